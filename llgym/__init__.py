"""Reinforcement-learning environments for the Love Live! Official Card Game."""

from llgym.cards.catalogue import card, playable_cards
from llgym.cards.deck import Deck, DeckError
from llgym.cards.facts import Card, CardError

__version__ = "0.1.0"
__all__ = ["Card", "CardError", "Deck", "DeckError", "card", "playable_cards"]
