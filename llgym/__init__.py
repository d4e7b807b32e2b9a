"""Reinforcement-learning environments for the Love Live! Official Card Game."""

from llgym.cards.catalogue import card, playable_cards
from llgym.cards.deck import Deck, DeckError
from llgym.cards.facts import Card, CardError
from llgym.envs.actions import Action
from llgym.envs.game import Game
from llgym.envs.views import observation_views, state_views

__version__ = "0.1.0"
__all__ = [
    "Action",
    "Card",
    "CardError",
    "Deck",
    "DeckError",
    "Game",
    "card",
    "observation_views",
    "playable_cards",
    "state_views",
]
