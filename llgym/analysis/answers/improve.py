"""A better list: a search, a check of each swap, and a measure of the gain."""

import math
import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from llgym.analysis.answers.checking import (
    CHECK_PROGRESS,
    helpful_swaps,
    points_of_each,
    with_swaps,
)
from llgym.analysis.answers.deals import (
    MOST_GAMES,
    Dealer,
    FieldChoice,
    field_of,
    playable,
)
from llgym.analysis.answers.estimates import Difference, paired, rate
from llgym.analysis.answers.improvement import Improvement
from llgym.analysis.answers.pilot import SHARE, Pilot
from llgym.analysis.answers.searching import MEASURE, Budget, Learner, search
from llgym.analysis.answers.swaps import Choices, Worths, starting_point
from llgym.analysis.card_search import named_among
from llgym.analysis.practice import MOST_MINUTES
from llgym.analysis.workers import Progress
from llgym.cards.catalogue import card
from llgym.core.codes import MAX_COPIES, SLOTS
from llgym.decks.choices import DeckChoice
from llgym.decks.deck import Deck
from llgym.decks.legality import MAX_POINTS, Entry
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message

CollectionChoice = Mapping[str, int] | Iterable[str] | str | os.PathLike[str] | None
MINUTES = 5.0
_GAMES_IN_THE_DEFAULT = 600_000  # about what one core plays in that time
_PRACTICE_SHARE = 0.2  # of the budget: the deck's practice at first, and both lists' at the end
_MEASURE_SHARE = 0.1  # of the rest


def improve(
    deck: DeckChoice,
    field: FieldChoice = None,
    minutes: float = MINUTES,
    seed: int = 0,
    *,
    lock: str | Iterable[str] = (),
    collection: CollectionChoice = None,
    max_swaps: int | None = None,
    games: int | None = None,
    schedule: Sequence[int] = (),
    agent: Any = "champion",
    practise: bool = True,
    num_threads: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
    on_found: Callable[[Deck], object] | None = None,
) -> Improvement:
    """Search for a list that does better against a field, within the deck rules and the points.

    Cards in `lock` lose no copy, and at most `max_swaps` copies change. `collection` is what may
    come in: {number: copies}, some numbers, or a file. `games` is a budget in place of `minutes`,
    with which the result repeats. So is `schedule`, which a result's recipe holds. `on_found` is
    given each new list that the search moves to, before anything is measured.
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
    size = games / _GAMES_IN_THE_DEFAULT if games else minutes / MINUTES
    practice = pilot.practice_for(size, practise)
    with pilot.workers(num_threads, progress, ray) as workers:
        learner = Learner(dealer.practised([deck], practice, workers, 0.07), workers)
        left = 1 - _PRACTICE_SHARE * bool(practice)
        budget = Budget(left * minutes, games and math.ceil(left * games), schedule)
        counts = search(learner, choices, worths, counts, budget, workers, on_found)
        whole = budget.allot(1)
        swaps = helpful_swaps(learner, deck, choices.deck(counts, deck.name), whole, workers)
        new = with_swaps(deck, swaps)
        # The search's pilot knows the new list better than the old, so another learns them both.
        workers.share_done += (1 - workers.share_done) * CHECK_PROGRESS
        if swaps and not workers.stopped:
            dealer = dealer.practised([deck, new], practice, workers, 0.6)
        dealer = dealer if dealer.pilot.practice else learner.first
        # Even after a stop, one whole job is played.
        games_left = max(_MEASURE_SHARE * whole, SHARE * workers.stopped)
        after, before = points_of_each(dealer, [new, deck], games_left, MEASURE, workers)
    if after.sum() <= before.sum() and deck.points <= MAX_POINTS:
        new, swaps, after = deck, [], before
    limits = {"lock": locked, "collection": owned, "max_swaps": max_swaps, "practise": practise}
    effort = {"minutes": float(minutes), "games": games, "schedule": budget.schedule}
    return Improvement(
        agent=pilot.name,
        seed=pilot.seed,
        recipe=dealer.pilot.recipe(workers, deck=deck, field=opponents, **limits, **effort),
        deck=new,
        changes=tuple(sorted(swaps, key=lambda swap: -swap.gain.value)),
        before=rate(before),
        after=rate(after),
        difference=paired(after - before) if swaps else Difference(0, 0, 0),
        games=len(after),
        searched=budget.searched,
    )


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
