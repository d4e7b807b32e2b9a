"""Prepares the tables from which the engine draws constructed decks."""

import ctypes
import functools
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from llgym.cards.card import Card
from llgym.cards.catalogue import Catalogue, catalogue
from llgym.core.card_tables import Ids
from llgym.core.codes import DECK_SIZE, MAX_COPIES
from llgym.core.deck_tables import LOGIT_UNIT, RUNG_SIZE, RUNGS, WHIMS, DeckTables
from llgym.decks.card_logits import CardLogits

# The lowest cost of each band of members, and the fewest hearts needed in each band of lives.
BANDS = {"member": (0, 4, 7, 9, 11, 13, 15, 17), "live": (0, 6, 11)}
EASY, MEDIUM, HARD = BANDS["live"]
# A cost for every four members. A baton touch takes a member from one step up to the next.
LADDERS = (
    (2, 2, 4, 4, 4, 4, 9, 9, 9, 9, 13, 15),
    (2, 2, 4, 4, 4, 4, 4, 9, 9, 11, 11, 15),
    (2, 2, 2, 4, 4, 4, 4, 4, 9, 13, 13, 15),
    (2, 2, 2, 4, 4, 4, 4, 9, 9, 11, 13, 17),
    (2, 2, 2, 2, 4, 4, 4, 4, 9, 11, 11, 15),
    (2, 2, 2, 2, 4, 4, 4, 9, 9, 15, 15, 17),
    (2, 2, 2, 2, 2, 4, 4, 9, 9, 13, 15, 15),
    (2, 2, 2, 2, 2, 4, 4, 7, 9, 13, 13, 15),
    (2, 2, 2, 2, 2, 4, 4, 4, 9, 11, 15, 15),
    (2, 2, 2, 2, 2, 4, 4, 4, 4, 11, 13, 17),
    (2, 2, 2, 2, 2, 4, 7, 7, 13, 13, 15, 15),
    (2, 2, 2, 2, 2, 2, 2, 4, 9, 11, 13, 15),
    (2, 2, 2, 2, 2, 2, 4, 4, 4, 11, 11, 15),
    (2, 2, 2, 2, 2, 2, 4, 7, 7, 13, 13, 15),
    (2, 2, 2, 2, 2, 2, 2, 7, 7, 13, 13, 17),
    (2, 2, 2, 2, 2, 2, 2, 4, 4, 11, 11, 13),
)
SPREADS = (
    *[(HARD, MEDIUM, EASY)] * 3,
    (HARD, HARD, EASY),
    (HARD, HARD, MEDIUM),
    (HARD, MEDIUM, MEDIUM),
    (HARD, EASY, EASY),
    (MEDIUM, MEDIUM, EASY),
)
COPIES = (1, 2, 2, 2, 3, 3, *[4] * 10)
# From decks that mix every series to those that keep to one.
LOYALTIES = (0, 0.5, 1, 1.5, 2, 2, 2.5, 2.5, 3, 3, 3.5, 4, 4, 5, 6, 8)


class RatedPool(NamedTuple):
    """A card pool in order of place, with logits in whole parts of LOGIT_UNIT."""

    ids: np.ndarray
    groups: np.ndarray  # a column of booleans for each group
    steps: np.ndarray  # the number of each card's band; no live's is next to a member's
    alone: np.ndarray
    beside: np.ndarray  # what four of the row's card add to the logit of the column's
    bands: dict[str, dict[int, range]]  # the places of each band, by kind and lower bound


def rated_pool(pool: tuple[Ids, Ids]) -> RatedPool:
    return _rated_pool(pool, catalogue())


def deck_tables(pool: tuple[Ids, Ids]) -> np.ndarray:
    """The bytes of `DeckTables`, and the square after them."""
    return _deck_tables(pool, catalogue())


def _level(card: Card) -> int:
    return card.cost or sum(card.needs.values())


@functools.lru_cache(maxsize=4)
def _rated_pool(pool: tuple[Ids, Ids], known: Catalogue) -> RatedPool:
    members, lives = (sorted(map(known.by_id.__getitem__, ids), key=_level) for ids in pool)
    cards = lives + members
    alone, beside = (np.rint(LOGIT_UNIT * logs) for logs in CardLogits(cards).weighted())
    groups = list(dict.fromkeys(group for card in cards for group in card.groups))
    steps = [-bisect(BANDS["live"], _level(card)) for card in lives]
    steps += [bisect(BANDS["member"], _level(card)) for card in members]
    return RatedPool(
        np.array([card.id for card in cards], np.int16),
        np.array([[group in card.groups for group in groups] for card in cards], bool),
        np.array(steps, np.int8),
        alone.astype(np.int16),
        beside.clip(-128, 127).astype(np.int8),
        {"live": _bands(lives, 0), "member": _bands(members, len(lives))},
    )


def _bands(cards: Sequence[Card], first_place: int) -> dict[int, range]:
    """A small band takes in its neighbours until it could fill the deck, so none runs out."""
    bounds, least = BANDS[cards[0].kind], DECK_SIZE[cards[0].kind] // MAX_COPIES
    starts = np.searchsorted([_level(card) for card in cards], bounds).tolist()
    bands = {}
    for bound, start, stop in zip(bounds, starts, [*starts[1:], len(cards)], strict=True):
        size = max(stop - start, least)
        start = first_place + max(0, min((start + stop - size) // 2, len(cards) - size))
        bands[bound] = range(start, start + size)
    return bands


def _plans(bands: dict[str, dict[int, range]]) -> Iterator[tuple[int, int, int]]:
    """Any rung may come first. Then come the lives, which say what colours the members need."""
    lives, members = bands["live"], bands["member"]
    for spread, ladder in product(SPREADS, LADDERS):
        # The dearest members ask for most, so the others are chosen to suit them.
        costs = [max(bound for bound in members if bound <= cost) for cost in ladder[::-1]]
        rungs = [lives[needs] for needs in spread] + [members[cost] for cost in costs]
        for first in range(RUNGS):
            lives_end = len(spread) + (first >= len(spread))
            for index, places in enumerate([rungs[first], *rungs[:first], *rungs[first + 1 :]]):
                end = 1 if index == 0 else lives_end if index < lives_end else RUNGS
                yield places.start, places.stop, RUNG_SIZE * end


@functools.lru_cache(maxsize=4)
def _deck_tables(pool: tuple[Ids, Ids], known: Catalogue) -> np.ndarray:
    ids, groups, _, alone, beside, bands = _rated_pool(pool, known)
    memory = np.zeros(ctypes.sizeof(DeckTables) + beside.size, np.uint8)
    memory[ctypes.sizeof(DeckTables) :] = beside.ravel().astype(np.int16) + 128
    tables = DeckTables.from_buffer(memory.data)
    plans = np.array(list(_plans(bands)), np.int16)
    tables.card_count, tables.plan_count = len(ids), len(plans) // RUNGS
    np.asarray(tables.plans).view(np.int16)[: plans.size] = plans.ravel()
    np.asarray(tables.places)[ids] = np.arange(len(ids))
    tables.groups[: len(ids)] = (groups @ (1 << np.arange(groups.shape[1]))).tolist()
    tables.ids[: len(ids)], tables.logits[: len(ids)] = ids.tolist(), alone.tolist()
    gumbel = -np.log(-np.log((np.arange(WHIMS) + 0.5) / WHIMS))
    tables.whims[:] = [round(LOGIT_UNIT * whim) for whim in gumbel]
    tables.loyalties[:] = [round(LOGIT_UNIT * loyalty) for loyalty in LOYALTIES]
    tables.copies[:] = COPIES
    return memory
