"""Reinforcement-learning environments for the Love Live! Official Card Game."""

from llgym.agents import agent
from llgym.cards.catalogue import card, playable_cards
from llgym.cards.deck import Deck, DeckError
from llgym.cards.facts import Card, CardError
from llgym.cards.linker import add_cards
from llgym.envs.actions import Action
from llgym.envs.aec import aec_env
from llgym.envs.collecting import collect_scenarios
from llgym.envs.game import Game
from llgym.envs.options import Rewards
from llgym.envs.pool import Pool
from llgym.envs.registration import register_envs
from llgym.envs.scenarios import load_scenarios, save_scenarios
from llgym.envs.views import observation_views, state_views
from llgym.matches.round_robin import arena
from llgym.render.recorder import Recorder
from llgym.render.replay import Replay, ReplayError

__version__ = "0.1.0"
__all__ = [
    "Action",
    "Card",
    "CardError",
    "Deck",
    "DeckError",
    "Game",
    "Pool",
    "Recorder",
    "Replay",
    "ReplayError",
    "Rewards",
    "add_cards",
    "aec_env",
    "agent",
    "arena",
    "card",
    "collect_scenarios",
    "load_scenarios",
    "observation_views",
    "playable_cards",
    "save_scenarios",
    "state_views",
]

register_envs()
