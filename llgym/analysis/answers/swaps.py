"""The swaps that a list may make, and what the games so far say that each card is worth."""

import functools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from llgym.cards.card import FIRST_USER_ID, Card
from llgym.cards.catalogue import Catalogue, catalogue, playable_cards
from llgym.core.codes import MAX_COPIES, SLOTS
from llgym.decks.card_logits import CardLogits
from llgym.decks.deck import Deck
from llgym.decks.legality import MAX_POINTS

# The cards from outside the deck that are tried: with more, none would get enough games.
SHORTLIST = {"member": 150, "live": 40}
_COST_BANDS = (3, 5, 8, 10, 12, 14, 16)  # where each band after the first begins
# What is believed before any game, as win chance for one copy: a mean, and its doubt.
_HINTS = {"logit": (0.002, 0.002), "played": (0.004, 0.005), "chosen": (0.003, 0.003)}
_DOUBT_OF_A_BAND = 0.004
_DOUBT_OF_A_CARD = {"member": 0.006, "live": 0.015}
_VARIANCE_OF_A_GAME = 0.2  # what is left once its deal is allowed for
_KEPT_PER_SWAP = 0.97  # of the evidence, since a card's worth depends on the rest of the list


@dataclass(frozen=True)
class Choices:
    """A list is the number of copies of each of `cards`. The arrays have a value for each."""

    cards: tuple[Card, ...]
    live: np.ndarray
    points: np.ndarray
    start: np.ndarray
    least: np.ndarray
    most: np.ndarray
    max_swaps: int

    @property
    def ids(self) -> np.ndarray:
        return np.array([entry.id for entry in self.cards])

    def deck(self, counts: np.ndarray, name: str) -> Deck:
        return Deck({c.number: int(n) for c, n in zip(self.cards, counts, strict=True) if n}, name)

    def swapped(
        self, counts: np.ndarray, worths: np.ndarray, copies: int, caution: np.ndarray | None = None
    ) -> np.ndarray | None:
        """The list after the best allowed swap of up to so many copies; None if none gains.

        `caution[a, b]` is taken off the gain from a to b. A list that is over the point limit
        takes the best swap that lowers its points.
        """
        outs = np.flatnonzero(counts > self.least)
        sizes = np.minimum(
            np.minimum.outer((counts - self.least)[outs], self.most - counts), copies
        )
        extra, lacking = np.maximum(counts - self.start, 0), np.maximum(self.start - counts, 0)
        swaps = extra.sum() - np.minimum(sizes, extra[outs, None]) + np.maximum(sizes - lacking, 0)
        room = MAX_POINTS - counts @ self.points
        dearer = sizes * (self.points - self.points[outs, None])
        gains = sizes * (worths - worths[outs, None] - (0 if caution is None else caution[outs]))
        allowed = (sizes > 0) & (self.live[outs, None] == self.live) & (swaps <= self.max_swaps)
        allowed &= dearer < 0 if room < 0 else (dearer <= room) & (gains > 0)
        if not allowed.any():
            return None
        row, added = divmod(int(np.where(allowed, gains, -np.inf).argmax()), len(counts))
        after = counts.copy()
        after[outs[row]] -= sizes[row, added]
        after[added] += sizes[row, added]
        return after


class Worths:
    """A Bayesian linear model: each copy of a card adds its worth to a list's win rate."""

    def __init__(self, mean: np.ndarray, covariance: np.ndarray) -> None:
        self._prior_mean, self._prior_precision = mean, np.linalg.inv(covariance)
        self._precision, self._pull = np.zeros_like(covariance), np.zeros_like(mean)

    def learn(self, lists: np.ndarray, points: np.ndarray) -> None:
        """From the points of some lists, a row each, in the same deals."""
        offsets = lists - lists.mean(axis=0)
        self._precision += offsets.T @ offsets * (points.shape[1] / _VARIANCE_OF_A_GAME)
        self._pull += offsets.T @ points.sum(axis=1) / _VARIANCE_OF_A_GAME

    def fade(self, swaps: int) -> None:
        self._precision *= _KEPT_PER_SWAP**swaps
        self._pull *= _KEPT_PER_SWAP**swaps

    def belief(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the covariance."""
        covariance = np.linalg.inv(self._prior_precision + self._precision)
        return covariance @ (self._prior_precision @ self._prior_mean + self._pull), covariance


@functools.lru_cache(maxsize=1)
def _logits(cards: Catalogue) -> tuple[np.ndarray, np.ndarray]:
    return CardLogits(playable_cards()).weighted()


def starting_point(
    deck: Deck,
    field: Sequence[Deck],
    locked: Collection[str],
    owned: Mapping[str, int] | None,
    max_swaps: int,
) -> tuple[Choices, Worths]:
    """Shortlists the cards that suit the deck on paper, or that lists like it play."""
    cards, own = playable_cards(), Counter(deck.cards)

    def copies(listed: Mapping[str, int]) -> np.ndarray:
        return np.array([listed.get(entry.number, 0) for entry in cards])

    start, live = copies(own), np.array([entry.kind == "live" for entry in cards])
    most = np.full(len(cards), MAX_COPIES) if owned is None else copies(owned)
    most = np.clip(most, start, MAX_COPIES)
    bands = np.where(live, -1, np.digitize([entry.cost or 0 for entry in cards], _COST_BANDS))
    alone, beside = _logits(catalogue())
    logit = alone + start / MAX_COPIES @ beside
    for band in np.unique(bands):  # a logit is only against cards of the same cost
        peers = logit[bands == band]
        logit[bands == band] = (peers - peers.mean()) / (peers.std() or 1)
    lists = np.array([copies(other.cards) for other in field])
    likeness = (np.minimum(lists, start).sum(axis=1) / SLOTS) ** 2 + 0.01
    played = np.sqrt(likeness @ lists / (MAX_COPIES * likeness.sum()))
    hints = np.column_stack([logit, played, start > 0])
    means, doubts = np.array(list(_HINTS.values())).T

    # Someone who wrote a card wants it tried.
    promise = hints @ means + np.array([entry.id >= FIRST_USER_ID for entry in cards])
    kept = start > 0
    for kind, size in SHORTLIST.items():
        others = np.flatnonzero((live == (kind == "live")) & (most > 0) & (start == 0))
        kept[others[np.argsort(-promise[others], kind="stable")[:size]]] = True
    listed = tuple(cards[index] for index in np.flatnonzero(kept))
    choices = Choices(
        cards=listed,
        live=live[kept],
        points=np.array([entry.points for entry in listed]),
        start=start[kept],
        least=copies({number: own[number] for number in locked})[kept],
        most=most[kept],
        max_swaps=max_swaps,
    )
    shared = hints[kept] * doubts
    covariance = shared @ shared.T + np.equal.outer(bands[kept], bands[kept]) * _DOUBT_OF_A_BAND**2
    covariance += np.diag([_DOUBT_OF_A_CARD[entry.kind] ** 2 for entry in listed])
    return choices, Worths(hints[kept] @ means, covariance)
