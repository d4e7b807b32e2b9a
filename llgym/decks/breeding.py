"""New decks from the fitter decks of a population, for training."""

import numpy as np

from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import SLOTS
from llgym.core.deck_tables import LOGIT_UNIT, RUNG_SIZE
from llgym.decks.choices import PoolChoice, pool_ids
from llgym.decks.construction import RatedPool, rated_pool

RIVALS = 3  # a parent is the fittest of so many decks
SUITORS = 24  # its mate is the most like it of so many other parents
MOST_SWAPS = 20  # of a deck that is built around a card
FOCUS = 2  # how much more that card counts than another, in choosing the rest
WHIM = 2.5  # with less, the same few cards would suit every deck
LOYALTY = 4  # the logit of a group that the whole deck is in


def breed(
    decks: np.ndarray,
    fitness: np.ndarray,
    count: int,
    rng: np.random.Generator,
    card_pool: PoolChoice = None,
    crossed: int = 4,
    swapped: int = 2,
) -> np.ndarray:
    """`count` legal children of legal decks, which are rows of 60 ascending card ids.

    A child is a fit parent in which up to `crossed` cards give way to cards of a related parent,
    and then up to `swapped` to any that suit it. All the copies of a card are replaced together,
    by a card of a like cost or need. Only the order of `fitness` matters.
    """
    pool = rated_pool(pool_ids(card_pool))
    population = _places(pool, decks)
    holds = np.zeros((len(population), len(pool.ids)), bool)
    np.put_along_axis(holds, population, True, axis=1)

    rivals = rng.integers(len(population), size=(count, 1 + SUITORS, RIVALS))
    fittest = np.take_along_axis(rivals, np.asarray(fitness)[rivals].argmax(2, keepdims=True), 2)
    parents, suitors = fittest[:, 0, 0], fittest[:, 1:, 0]
    children, rows = population[parents], np.arange(count)
    shared = holds[suitors[:, :, None], children[:, None, :]].sum(axis=2)
    mates = suitors[rows, (shared % SLOTS).argmax(axis=1)]  # a twin has nothing to give

    logits = _logits(pool, children) + rng.gumbel(size=(count, len(pool.ids)))
    logits[holds[parents]] = -np.inf
    for swap in range(crossed + swapped):
        leaving = children[rows, rng.integers(SLOTS, size=count)]
        steps = np.abs(pool.steps - pool.steps[leaving, None])
        # A new card may come from the next band, so that curves can change too.
        reach = rng.integers(2, size=(count, 1))
        allowed = (steps == 0) & holds[mates] if swap < crossed else steps <= reach
        offered = np.where(allowed, logits, -np.inf)
        best = offered.argmax(axis=1)
        coming = np.where(np.isfinite(offered[rows, best]), best, leaving)
        children = np.where(children == leaving[:, None], coming[:, None], children)
        logits[rows, coming] = -np.inf
    return np.sort(pool.ids[children], axis=1)


def built_around(decks: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """`count` legal decks, each made for one card, which may be any.

    Each begins as one of `decks` that suits the card, and keeps its curve and some of its cards.
    The others give way to those that suit the card and what is there already.
    """
    pool, rows = rated_pool(pool_ids(None)), np.arange(count)
    models, chosen = _places(pool, decks), rng.integers(len(pool.ids), size=count)
    suiting = _logits(pool, models)[:, chosen] + 2 * rng.gumbel(size=(len(models), count))
    children = models[suiting.argmax(axis=0)]
    copies = (children[:, :, None] == children[:, None, :]).sum(axis=2)
    misfit = 10 * np.abs(pool.steps[children] - pool.steps[chosen, None]) - copies
    misfit = np.where(children == chosen[:, None], -np.inf, misfit + rng.random(children.shape))
    leaving = children[rows, misfit.argmin(axis=1)]
    children = np.where(children == leaving[:, None], chosen[:, None], children)

    swaps, whims = rng.integers(4, MOST_SWAPS + 1, count), rng.gumbel(size=(count, len(pool.ids)))
    pull = FOCUS * pool.beside[chosen] / LOGIT_UNIT + WHIM * whims
    for swap in range(MOST_SWAPS):
        if swap % 4 == 0:
            logits = _logits(pool, children) + pull
        np.put_along_axis(logits, children, -np.inf, axis=1)
        leaving = children[rows, rng.integers(SLOTS, size=count)]
        best = np.where(pool.steps == pool.steps[leaving, None], logits, -np.inf).argmax(axis=1)
        coming = np.where((swap < swaps) & (leaving != chosen), best, leaving)
        children = np.where(children == leaving[:, None], coming[:, None], children)
    return np.sort(pool.ids[children], axis=1)


def _places(pool: RatedPool, decks: np.ndarray) -> np.ndarray:
    place_of = np.full(CARD_IDS, -1)
    place_of[pool.ids] = np.arange(len(pool.ids))
    if (place_of[decks] < 0).any():
        raise ValueError("the decks hold cards that are not in card_pool")
    return place_of[decks]


def _logits(pool: RatedPool, decks: np.ndarray) -> np.ndarray:
    """How well each card would suit each deck."""
    beside = sum(pool.beside[places].astype(np.int16) for places in decks.T[::RUNG_SIZE])
    in_group = np.minimum(pool.groups[decks].mean(axis=1) @ pool.groups.T, 1)
    return (pool.alone + beside) / LOGIT_UNIT + LOYALTY * in_group
