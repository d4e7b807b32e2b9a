"""The search for a better list, which learns each card's worth from lists that vary at random."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from llgym.agents.champion.agent import IntegerAgent
from llgym.analysis.answers.deals import (
    Dealer,
    lined_up,
)
from llgym.analysis.answers.pilot import SetUp, points_of
from llgym.analysis.answers.swaps import Choices, Worths
from llgym.analysis.practice import new_practice
from llgym.analysis.workers import Workers
from llgym.core.codes import SLOTS
from llgym.decks.deck import Deck

_SEARCH_SHARE, _ROUND_SHARE = 0.7, 0.025  # of the budget
SEARCH_PROGRESS = 0.62
_VARIANTS, _SWAPS_IN_A_VARIANT = 32, 2
_COPIES = (2, 3, 4, 4)  # that a variant's swap may take: more copies show their worth sooner
_STEPS_IN_A_ROUND = 4  # each swaps one copy
_CAUTION = 1.5  # standard deviations by which a swap must be believed to gain
_GENTLENESS = 0.6  # the pilot learns on as it would this far into a practice
_SEARCH, MEASURE, CHECK = range(3)  # streams of deals; each further check has the next
clock = time.monotonic


class _Round(NamedTuple):
    dealer: Dealer
    choices: Choices
    counts: np.ndarray
    mean: np.ndarray
    root: np.ndarray  # of the covariance

    def set_up(self, deals: range) -> SetUp[tuple[np.ndarray, np.ndarray]]:
        """Thompson sampling: each variant makes the swaps that one draw of the worths favours."""
        random = np.random.default_rng([self.dealer.pilot.seed, deals.start])
        variants = np.tile(self.counts, (_VARIANTS, 1))
        for variant in variants:
            worths = self.mean + self.root @ random.standard_normal(len(self.mean))
            for copies in random.choice(_COPIES, _SWAPS_IN_A_VARIANT):
                if (after := self.choices.swapped(variant, worths, copies)) is not None:
                    variant[:] = after
        ids = self.choices.ids
        reference = ids.repeat(self.counts).tolist()
        lists = np.array([lined_up(reference, ids.repeat(each).tolist()) for each in variants])
        records = self.dealer.dealt(lists, deals, _SEARCH)
        return records, lambda played: (variants, points_of(played).reshape(_VARIANTS, -1))


class Learner:
    """Has the dealer's pilot go on learning as the list changes, if it is one that practises."""

    def __init__(self, dealer: Dealer, workers: Workers) -> None:
        self.first = self.dealer = dealer
        self._workers, pilot = workers, dealer.pilot
        if isinstance(player := pilot.agent, IntegerAgent) and pilot.practice:
            self._practice = new_practice(player.weights, dealer.opponents, 0, pilot.seed)

    def practise(self, lists: np.ndarray, games: float) -> int:
        """Returns the games played. More cores do not hasten learning, so there is a limit."""
        count = 0 if self._workers.stopped else min(int(games), self.first.pilot.practice // 8)
        if count:
            for part in self._practice.rounds(count):
                self._practice.play(lists, len(part), _GENTLENESS, self._workers.on_threads)
            pilot = self.dealer.pilot.with_weights(self._practice.weights)
            self.dealer = replace(self.dealer, pilot=pilot)
        return count


class Budget:
    """So many minutes, or so many games, or the `schedule` that an earlier budget came to."""

    def __init__(self, minutes: float, games: int | None, planned: Sequence[int]) -> None:
        self._seconds, self._games, self._began = 60 * minutes, games, clock()
        self._planned, self.searched, self.practised = planned, 0, 0
        self.schedule: list[int] = []  # the games for each round, and last the whole budget's

    @property
    def played(self) -> int:
        return self.searched + 2 * self.practised  # as a game takes twice as long to learn from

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


def search(
    learner: Learner,
    choices: Choices,
    worths: Worths,
    counts: np.ndarray,
    budget: Budget,
    workers: Workers,
    on_found: Callable[[Deck], object] | None,
) -> np.ndarray:
    mean, covariance = worths.belief()
    share = len(learner.dealer.shares(0, SLOTS, _VARIANTS)[0])
    while (spent := budget.spent) < _SEARCH_SHARE and not workers.stopped:
        start, dealer, tried = budget.searched // _VARIANTS, learner.dealer, []
        shares = max(1, budget.allot(_ROUND_SHARE) // (_VARIANTS * share))
        jobs = dealer.shares(start, start + shares * share, _VARIANTS)
        common = _Round(dealer, choices, counts, mean, np.linalg.cholesky(covariance))
        pace = SEARCH_PROGRESS / _SEARCH_SHARE
        span = pace * spent, pace * min(spent + _ROUND_SHARE, _SEARCH_SHARE)
        for lists, points in dealer.pilot.map(workers, _Round.set_up, common, jobs, span):
            worths.learn(lists, points)
            budget.searched += points.size
            tried += [choices.ids.repeat(variant) for variant in lists]
        budget.practised += learner.practise(np.array(tried), len(tried) * share / 4)
        mean, covariance = worths.belief()
        variances = covariance.diagonal()
        doubts = np.sqrt(np.maximum(np.add.outer(variances, variances) - 2 * covariance, 0))
        for _ in range(_STEPS_IN_A_ROUND):
            if (after := choices.swapped(counts, mean, 1, _CAUTION * doubts)) is not None:
                counts = after
                worths.fade(1)
                if on_found:
                    on_found(choices.deck(counts, ""))
    return counts
