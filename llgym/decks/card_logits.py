"""How much a deck builder likes a card: by itself, and beside the cards already chosen.

A logit is the logarithm of the odds of a card against others of its cost. Each is a weighted sum
of terms that come from a card's printed values and its compiled scripts, so they hold for any card.
The weights make decks resemble the lists of the field that are not held out: after changing one,
compare them with `benchmarks/constructed.py`.
"""

from collections.abc import Sequence

import numpy as np

from llgym.cards.card import COLOURS, Card
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Tables
from llgym.core.codes import Does
from llgym.decks.requirements import Scripts

Terms = dict[str, np.ndarray]
WEIGHTS = {
    "points": 2.2,
    "requirements": -0.27,
    "hearts": 0.45,
    "blades": 0.45,
    "blade heart": 0.9,
    "finds cards": 0.75,
    "recovers cards": 1.0,
    "leaves or waits": 0.3,
    "gains blades or energy": 0.4,
    "hinders": 0.65,
    "score": 0.2,
    "needs": -0.2,
    "colours needed": -0.15,
    "adds score": 0.5,
    "member required": 0.33,
    "live required": 0.85,
    "member's requirement met": 0.1,
    "live's requirement met": 0.3,
    "hearts for a live": 2.5,
    "all the colours of a live": 2.5,
    "blade heart for a live": 0.4,
    "live for these hearts": 1.5,
    "colours of another member": -0.9,
    "needs beyond another live's": -0.65,
}
MOST_ASKED = 5.0  # a long script counts for no more than one that asks for 1 card in 150


class CardLogits:
    """Terms for some cards. In a matrix, a row is a card in the deck and a column a candidate."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        self.scripts = Scripts(Tables.from_buffer(card_tables().data), [card.id for card in cards])
        self.live = np.array([card.kind == "live" for card in cards])
        self.colours = np.array(
            [[(card.hearts or card.needs).get(name, 0) for name in COLOURS] for card in cards]
        )
        self.yells = np.array([[card.yell.get(name, 0) for name in COLOURS] for card in cards])
        self.hearts = np.array([sum((card.hearts or card.needs).values()) for card in cards])
        self.shares = self.colours / np.maximum(self.colours.sum(axis=1, keepdims=True), 1)
        # How much a live cares about colours: 0 if any will do, and 1 if it needs six or more.
        self.fussiness = self.live * np.minimum(self.colours.sum(axis=1), 6) / 6
        self.asked, self.granted = self._requirements()

    def weighted(self) -> tuple[np.ndarray, np.ndarray]:
        """The logit of each card alone, and what four copies of each add to every other's."""
        alone, beside = (
            sum(WEIGHTS[name] * term for name, term in terms.items())
            for terms in (self.alone(), self.beside())
        )
        return np.asarray(alone), np.asarray(beside)

    def alone(self) -> Terms:
        cards, live, member, doing = self.cards, self.live, ~self.live, self.scripts.doing
        return {
            "points": np.array([card.points > 0 for card in cards]),
            "requirements": self.asked,
            "hearts": member * self.hearts,
            "blades": np.array([card.blades or 0 for card in cards]),
            "blade heart": member & np.array([bool(card.yell) for card in cards]),
            "finds cards": member & doing(Does.LOOKS | Does.MILLS),
            "recovers cards": member & doing(Does.RECOVERS),
            "leaves or waits": member & doing(Does.RETIRES | Does.WAITS),
            "gains blades or energy": member & doing(Does.BLADES | Does.ENERGY),
            "hinders": member & doing(Does.HINDERS),
            "score": np.array([card.score or 0 for card in cards]),
            "needs": live * self.hearts,
            "colours needed": live * (self.colours > 0).sum(axis=1),
            "adds score": live & doing(Does.SCORE),
        }

    def beside(self) -> Terms:
        live, member, shares = self.live, ~self.live, self.shares
        useful = self.fussiness[:, None] * np.sqrt(shares)
        supplied = useful @ shares.T * member
        overlap = sum(np.minimum.outer(colour, colour) for colour in shares.T)
        # A stage built for a live has mostly that live's colours, and a few of every other.
        stage = (0.75 * shares[live, None] + 0.04) * np.maximum(self.hearts[live], 6)[:, None]
        lacking = np.zeros_like(self.granted)
        lacking[np.ix_(live, live)] = np.maximum(self.colours[live] - stage, 0).sum(axis=2)
        return {
            "member required": self.granted * member,
            "live required": self.granted * live,
            "member's requirement met": self.granted.T * member,
            "live's requirement met": self.granted.T * live,
            "hearts for a live": supplied,
            "all the colours of a live": self.fussiness[:, None] * overlap * member,
            "blade heart for a live": useful @ self.yells.T * member,
            "live for these hearts": supplied.T,
            "colours of another member": shares @ shares.T * np.outer(member, member),
            "needs beyond another live's": self.fussiness[:, None] * lacking,
        }

    def _requirements(self) -> tuple[np.ndarray, np.ndarray]:
        """How much each card asks for, and how much of it each other card grants.

        A requirement counts for more, the fewer cards of their kind can meet it.
        """
        asked = np.zeros(len(self.cards))
        granted = np.zeros((len(self.cards),) * 2)
        for index in range(len(self.cards)):
            for requirement in self.scripts.requirements(index):
                kinds = np.isin(self.live, self.live[requirement])
                rarity = np.log(kinds.sum() / requirement.sum())
                asked[index] += rarity
                granted[index] += rarity * requirement
        scale = MOST_ASKED / np.maximum(asked, MOST_ASKED)
        return asked * scale, granted * scale[:, None]
