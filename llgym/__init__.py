"""Reinforcement-learning environments for the Love Live! Official Card Game."""

from llgym.agents import agent
from llgym.agents.game_batch import GameBatch
from llgym.analysis.answers.compare import compare
from llgym.analysis.answers.hands import hand_odds
from llgym.analysis.answers.improve import improve
from llgym.analysis.answers.lives import live_odds
from llgym.analysis.answers.report import deck_report
from llgym.analysis.answers.review import review
from llgym.analysis.arena.round_robin import arena
from llgym.analysis.card_search import find_cards
from llgym.analysis.evaluation.evaluate import evaluate
from llgym.analysis.evaluation.response import best_response
from llgym.analysis.practice import practise
from llgym.analysis.repeating import repeat
from llgym.cards.card import Card, CardError
from llgym.cards.catalogue import card, playable_cards
from llgym.cards.linker import add_cards
from llgym.decks.deck import Deck, DeckError
from llgym.decks.field import field
from llgym.envs.adapters.pettingzoo import aec_env
from llgym.envs.adapters.pool import Pool
from llgym.envs.collecting import collect_scenarios
from llgym.envs.options import Rewards
from llgym.envs.registration import register_envs
from llgym.envs.scenarios import load_scenarios, save_scenarios
from llgym.game.actions import Action
from llgym.game.game import Game
from llgym.game.views import observation_views, state_views
from llgym.replays.format import Replay, ReplayError
from llgym.replays.recorder import Recorder
from llgym.utils.version import __version__ as __version__

__all__ = [
    "Action",
    "Card",
    "CardError",
    "Deck",
    "DeckError",
    "Game",
    "GameBatch",
    "Pool",
    "Recorder",
    "Replay",
    "ReplayError",
    "Rewards",
    "add_cards",
    "aec_env",
    "agent",
    "arena",
    "best_response",
    "card",
    "collect_scenarios",
    "compare",
    "deck_report",
    "evaluate",
    "field",
    "find_cards",
    "hand_odds",
    "improve",
    "live_odds",
    "load_scenarios",
    "observation_views",
    "playable_cards",
    "practise",
    "repeat",
    "review",
    "save_scenarios",
    "state_views",
]

register_envs()
