"""Which of the swaps that a search found really help."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from llgym.analysis.answers.deals import (
    Dealer,
    ids_of,
    lined_up,
)
from llgym.analysis.answers.estimates import Difference, paired
from llgym.analysis.answers.improvement import Swap, pair_off
from llgym.analysis.answers.searching import CHECK, SEARCH_PROGRESS, Learner
from llgym.analysis.workers import Workers
from llgym.decks.deck import Deck
from llgym.decks.legality import MAX_POINTS

_CHECKS, _CHECK_SHARE = 3, 0.06  # of the budget, for each
CHECK_PROGRESS = 0.8


def helpful_swaps(
    learner: Learner, old: Deck, new: Deck, whole: int, workers: Workers
) -> list[Swap]:
    """Each swap is measured by taking it back, on deals that the search never saw.

    Two swaps may each make the other needless, so only some go before the rest are measured again.
    """
    swaps = [Swap(*swap, Difference(0, 0, 0)) for swap in pair_off(old, new)]
    leads = {(swap.removed, swap.added): np.empty(0) for swap in swaps}
    spans = pairwise(np.linspace(SEARCH_PROGRESS, CHECK_PROGRESS, _CHECKS + 1).tolist())
    for check, span in enumerate(spans):
        if not swaps:
            break
        lists = [
            with_swaps(old, [s for s in swaps if s is not undone]) for undone in (None, *swaps)
        ]
        learner.practise(np.array(ids_of(lists)), whole * _CHECK_SHARE / 4)
        points = points_of_each(
            learner.dealer, lists, _CHECK_SHARE * whole, CHECK + check, workers, span
        )
        for swap, without in zip(swaps, points[1:], strict=True):
            pair = swap.removed, swap.added
            leads[pair] = np.append(leads[pair], points[0] - without)
        swaps = [replace(swap, gain=paired(leads[swap.removed, swap.added])) for swap in swaps]
        if workers.stopped:  # so few games would drop swaps at random
            break
        idle = sorted((s for s in swaps if s.gain.value <= 0), key=lambda swap: swap.gain.value)
        for swap in idle if check == _CHECKS - 1 else idle[: len(idle) // 2]:
            rest = [other for other in swaps if other is not swap]
            swaps = rest if with_swaps(old, rest).points <= MAX_POINTS else swaps
    return swaps


def with_swaps(deck: Deck, swaps: Sequence[Swap]) -> Deck:
    cards = Counter(deck.cards)
    for swap in swaps:
        cards.update({swap.removed: -swap.copies, swap.added: swap.copies})
    return Deck(+cards, deck.name)


def points_of_each(
    dealer: Dealer,
    decks: Sequence[Deck],
    games: float,
    stream: int,
    workers: Workers,
    span: tuple[float, float] = (0, 1),
) -> np.ndarray:
    """A row for each deck, from about so many games in all on the same deals."""
    lists = np.array([lined_up(decks[0].card_ids(), deck.card_ids()) for deck in decks])
    return dealer.points(workers, lists, range(max(2, int(games) // len(lists))), stream, span)
