"""A search for a better list, which learns each card's worth from lists that vary at random."""

import numbers
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from llgym.analysis.answers.deals import (
    MOST_GAMES,
    Dealer,
    FieldChoice,
    field_of,
    lined_up,
    playable,
)
from llgym.analysis.answers.estimates import Difference, paired, rate
from llgym.analysis.answers.improvement import Improvement, Swap, pair_off
from llgym.analysis.answers.pilot import Pilot
from llgym.analysis.answers.swaps import Choices, Worths, starting_point
from llgym.analysis.arena.practice import MOST_MINUTES
from llgym.analysis.card_search import named_among
from llgym.analysis.workers import Progress, Workers
from llgym.cards.catalogue import card
from llgym.core.codes import MAX_COPIES, SLOTS
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck
from llgym.decks.legality import MAX_POINTS, Entry
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message

CollectionChoice = Mapping[str, int] | Iterable[str] | str | os.PathLike[str] | None
_SEARCH_SHARE, _ROUND_SHARE = 0.8, 0.025  # of the budget
_VARIANTS, _SWAPS_IN_A_VARIANT = 32, 2
_COPIES = (2, 3, 4, 4)  # that a variant's swap may take: more copies show their worth sooner
_STEPS_IN_A_ROUND = 4  # each swaps one copy
_CAUTION = 1.5  # standard deviations by which a swap must be believed to gain
_SEARCH, _MEASURE, _EXPLAIN = range(3)  # streams of deals
clock = time.monotonic


class _Round(NamedTuple):
    dealer: Dealer
    choices: Choices
    counts: np.ndarray
    mean: np.ndarray
    root: np.ndarray  # of the covariance

    def play(self, deals: range) -> tuple[np.ndarray, np.ndarray]:
        """Thompson sampling: each variant makes the swaps that one draw of the worths favours."""
        random = np.random.default_rng([self.dealer.pilot.seed, deals.start])
        variants = np.tile(self.counts, (_VARIANTS, 1))
        for variant in variants:
            worths = self.mean + self.root @ random.standard_normal(len(self.mean))
            for copies in random.choice(_COPIES, _SWAPS_IN_A_VARIANT):
                if (after := self.choices.swapped(variant, worths, copies)) is not None:
                    variant[:] = after
        ids = np.array([entry.id for entry in self.choices.cards])
        reference = ids.repeat(self.counts).tolist()
        lists = np.array([lined_up(reference, ids.repeat(each).tolist()) for each in variants])
        return variants, self.dealer.points((lists, deals, _SEARCH))


class _Budget:
    """So many minutes, or so many games, or the `schedule` that an earlier budget came to."""

    def __init__(self, minutes: float, games: int | None, planned: Sequence[int]) -> None:
        self._seconds, self._games, self._began = 60 * minutes, games, clock()
        self._planned, self.played = planned, 0
        self.schedule: list[int] = []  # the games for each round, and last for the measuring

    @property
    def spent(self) -> float:
        if self._planned:
            rounds = len(self._planned) - 1
            return _SEARCH_SHARE * (len(self.schedule) / rounds if rounds else 1)
        return self.played / self._games if self._games else (clock() - self._began) / self._seconds

    def allot(self, share: float) -> int:
        """The games for the next part of the work, at the pace so far."""
        games = int(share * (self._games or (self.played and self.played / self.spent)))
        self.schedule.append(self._planned[len(self.schedule)] if self._planned else games)
        return self.schedule[-1]


def improve(
    deck: DeckChoice,
    field: FieldChoice = None,
    minutes: float = 5.0,
    seed: int = 0,
    *,
    lock: str | Iterable[str] = (),
    collection: CollectionChoice = None,
    max_swaps: int | None = None,
    games: int | None = None,
    schedule: Sequence[int] = (),
    agent: Any = "champion",
    num_threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> Improvement:
    """Search for a list that does better against a field, within the deck rules and the points.

    Cards in `lock` lose no copy, and at most `max_swaps` copies change. `collection` is what may
    come in: {number: copies}, some numbers, or a file. `games` is a budget in place of `minutes`,
    with which the result repeats. So is `schedule`, which a result's recipe holds.
    """
    real = isinstance(minutes, numbers.Real) and not isinstance(minutes, bool)
    if not real or not 0 < minutes <= MOST_MINUTES:
        raise ValueError(Message("minutes", limit=MOST_MINUTES, given=repr(minutes)))
    games = None if games is None else whole_number("games", games, 1, 100 * MOST_GAMES)
    schedule = [whole_number("schedule", part, 0, 100 * MOST_GAMES) for part in schedule]
    max_swaps = SLOTS if max_swaps is None else whole_number("max_swaps", max_swaps, 0)
    deck, opponents, pilot = playable(deck), field_of(field), Pilot.of(agent, seed)
    names = [lock] if isinstance(lock, str) else lock
    locked = [entry.number for name in names for entry in named_among(deck.cards, name)]
    owned = _owned(collection)
    choices, worths = starting_point(deck, opponents, locked, owned, max_swaps)
    counts, dealer = _within_points(choices, worths), Dealer.of(pilot, opponents)
    with pilot.workers(num_threads, progress, ray) as workers:
        budget = _Budget(minutes, games, schedule)
        counts = _search(dealer, choices, worths, counts, budget, workers)
        found = choices.deck(counts, deck.name)
        answer = _measured(dealer, deck, found, budget, workers)
    limits = {"lock": locked, "collection": owned, "max_swaps": max_swaps}
    effort = {"minutes": float(minutes), "games": games, "schedule": budget.schedule}
    return answer(recipe=pilot.recipe(workers, deck=deck, field=opponents, **limits, **effort))


def _owned(collection: CollectionChoice) -> dict[str, int] | None:
    if collection is None:
        return None
    # The readers' libraries would slow down `import llgym`.
    from llgym.decks.collection import owned_cards, read_collection

    if isinstance(collection, str | os.PathLike):
        return read_collection(collection)
    if isinstance(collection, Mapping):
        return owned_cards(Entry("", str(number), n) for number, n in collection.items())
    return {card(getattr(number, "number", number)).number: MAX_COPIES for number in collection}


def _within_points(choices: Choices, worths: Worths) -> np.ndarray:
    """Where the swaps are limited, the dearest cards go first."""
    counts, (mean, _) = choices.start, worths.belief()
    while (points := counts @ choices.points) > MAX_POINTS:
        after = choices.swapped(counts, mean - choices.points, 1)
        if after is None:
            raise ValueError(
                Message(
                    "stuck_points",
                    points=choices.start @ choices.points,
                    count=points,
                    limit=MAX_POINTS,
                )
            )
        counts = after
    return counts


def _search(
    dealer: Dealer,
    choices: Choices,
    worths: Worths,
    counts: np.ndarray,
    budget: _Budget,
    workers: Workers,
) -> np.ndarray:
    mean, covariance = worths.belief()
    share = len(dealer.shares(0, SLOTS, _VARIANTS)[0])
    while (spent := budget.spent) < _SEARCH_SHARE and not workers.stopped:
        start = budget.played // _VARIANTS
        shares = max(1, budget.allot(_ROUND_SHARE) // (_VARIANTS * share))
        jobs = dealer.shares(start, start + shares * share, _VARIANTS)
        common = _Round(dealer, choices, counts, mean, np.linalg.cholesky(covariance))
        for lists, points in workers.map(_Round.play, common, jobs, (spent, spent + _ROUND_SHARE)):
            worths.learn(lists, points)
            budget.played += points.size
        mean, covariance = worths.belief()
        variances = covariance.diagonal()
        doubts = np.sqrt(np.maximum(np.add.outer(variances, variances) - 2 * covariance, 0))
        for _ in range(_STEPS_IN_A_ROUND):
            if (after := choices.swapped(counts, mean, 1, _CAUTION * doubts)) is not None:
                counts = after
                worths.fade(1)
    return counts


def _measured(
    dealer: Dealer, old: Deck, new: Deck, budget: _Budget, workers: Workers
) -> Callable[..., Improvement]:
    """Half of the games that are left measure the gain, and half each swap's part in it."""
    swaps, began = pair_off(old, new), min(budget.spent, 1)
    halfway, games = (began + 1) / 2, budget.allot((1 - _SEARCH_SHARE) / 2)

    def play(others: list[Counter[str]], stream: int, span: tuple[float, float]) -> np.ndarray:
        listed = [[card(n).id for n in each.elements()] for each in [Counter(new.cards), *others]]
        lists = np.array([lined_up(listed[0], ids) for ids in listed])
        shares = dealer.shares(0, max(2, games // len(lists)), len(lists))
        jobs = ((lists, deals, stream) for deals in shares)
        return np.hstack(list(workers.map(Dealer.points, dealer, jobs, span)))

    after, before = play([Counter(old.cards)], _MEASURE, (began, halfway))
    gains = [difference := paired(after - before) if swaps else Difference(0, 0, 0)]
    if len(swaps) > 1:
        undone = [Counter(new.cards) - Counter({b: n}) + Counter({a: n}) for a, b, n in swaps]
        whole, *without = play(undone, _EXPLAIN, (halfway, 1))
        gains = [paired(whole - points) for points in without]
    changes = [Swap(*swap, gain) for swap, gain in zip(swaps, gains, strict=False)]
    return partial(
        Improvement,
        agent=dealer.pilot.name,
        seed=dealer.pilot.seed,
        deck=new,
        changes=tuple(sorted(changes, key=lambda swap: -swap.gain.value)),
        before=rate(before),
        after=rate(after),
        difference=difference,
        games=len(after),
        searched=budget.played,
    )
