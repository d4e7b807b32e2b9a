"""The champion's practice with some decks: where it starts, what it costs, and how it is kept."""

import functools
import hashlib
import io
import numbers
import os
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from llgym.agents.base import Agent, backend_of
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import Weights, read_weights
from llgym.analysis.workers import Progress, Workers
from llgym.backends.jit.sources import source_digest
from llgym.cards.linker import card_tables
from llgym.decks.choices import DeckChoice, list_ids
from llgym.decks.deck import Deck
from llgym.decks.field import tournament
from llgym.game.seeds import checked_seed
from llgym.utils.cache import drop_oldest, read_cached, store_cached
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message
from llgym.utils.paths import DATA, cache_folder

if TYPE_CHECKING:
    from llgym.train.league.practice import Practice

GAMES = 20_000  # for each deck, under the defaults
MOST_GAMES, MOST_MINUTES = 10**9, 7 * 24 * 60
# The champion after long practice with the tournament's lists. All practice goes on from there.
FIELD_PILOT = DATA / "field-pilot.npz"
_MOST_FOR_A_FIELD = 4  # decks' worth of games, for a field of other lists
_MOST_KEPT = 200
_MAKERS = __name__, "llgym.engine.driver", "llgym.engine.policies.network.forward"

Lists = Sequence[Sequence[int]]


def practise(
    deck: DeckChoice,
    minutes: float | None = None,
    field: Sequence[DeckChoice] | None = None,
    seed: int = 0,
    *,
    games: int | None = None,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> IntegerAgent:
    """The champion after play with this deck, against itself and against `field`.

    The budget is `games`, 20,000 by default, with which the result repeats and is cached; or else
    `minutes`. `field` is the tournament's lists unless one is given. `progress` is given the share
    that is done, and returns True to stop there. The agent takes its best move, and has `.save`.
    """
    if minutes is not None and games is not None:
        raise ValueError("the budget is minutes or games, not both")
    rivals = tournament() if field is None else field
    if isinstance(rivals, Deck | str | os.PathLike) or not len(rivals):
        raise ValueError(f"field must be a list of one or more decks, not {field!r}")
    own, others = list_ids("deck", deck), [list_ids("each deck of field", each) for each in rivals]
    seed = checked_seed(seed)
    with Workers(num_threads, progress=progress) as workers:
        if minutes is None:
            games = whole_number("games", GAMES if games is None else games, 1, MOST_GAMES)
            weights = learnt(
                _shipped(FIELD_PILOT), _rows([own]), _rows(others), games, seed, workers
            )
        else:
            weights = _for_a_time([own], others, 60 * checked_minutes(minutes), seed, workers)
    return IntegerAgent(weights, seed, greedy=True)


def checked_minutes(minutes: Any) -> float:
    real = isinstance(minutes, numbers.Real) and not isinstance(minutes, bool)
    if not real or not 0 <= minutes <= MOST_MINUTES:
        raise ValueError(Message("practice_minutes", limit=MOST_MINUTES, given=repr(minutes)))
    return float(minutes)


def is_champion(player: Any) -> bool:
    """Only today's champion and the master practise. Any other agent is taken as it is given."""
    return type(player) is IntegerAgent and all(
        np.array_equal(array, player.weights[name]) for name, array in _shipped("champion").items()
    )


def with_weights(player: Agent, weights: Weights, seed: int) -> IntegerAgent:
    """The champion or the master, playing in the same manner with a practised network."""
    assert isinstance(player, IntegerAgent)
    return IntegerAgent(weights, seed, backend_of(player), player.greedy, player.rollouts)


def practised(
    decks: Lists,
    field: Lists,
    games: int,
    seed: int,
    workers: Workers,
    span: tuple[float, float] = (0, 1),
) -> Weights:
    """One network for all the seats, after `games` games for each deck, or until a stop.

    Lists of the field that the shipped pilot has not practised get their turn first.
    """
    lists, rivals, weights = _rows(decks), _rows(field), _shipped(FIELD_PILOT)
    known = {tuple(deck.card_ids()) for deck in tournament()}
    new = rivals[[tuple(ids) not in known for ids in rivals]]
    # As many as there are decks get their share in the decks' own games.
    turns = min(max(len(new) - len(lists), 0), _MOST_FOR_A_FIELD)
    middle = span[0] + (span[1] - span[0]) * turns / (turns + len(lists))
    stages = (new, turns * games, (span[0], middle)), (lists, len(lists) * games, (middle, span[1]))
    for own, count, part in stages:
        if count and not workers.stopped:
            weights = learnt(weights, own, rivals, count, seed, workers, part)
    return weights


def learnt(
    start: Weights,
    lists: np.ndarray,
    field: np.ndarray,
    games: int,
    seed: int,
    workers: Workers,
    span: tuple[float, float] = (0, 1),
) -> Weights:
    """A cached result goes through the same progress, so that a stop repeats at the same place."""
    key = hashlib.sha256(repr((games, seed, len(lists), *map(source_digest, _MAKERS))).encode())
    for array in (lists, field, card_tables(), *start.values()):
        key.update(array.tobytes())
    path = cache_folder() / "practice" / f"{key.hexdigest()[:32]}.npz"
    stored, practice = read_cached(path), new_practice(start, field, games, seed)
    for part in practice.rounds(games):
        if stored is None:
            practice.play(lists, len(part), part.start / games, workers.on_threads)
        if workers.advance(span[0] + (span[1] - span[0]) * part.stop / games):
            break
    if stored is not None:
        return dict(np.load(io.BytesIO(stored)))
    if not workers.stopped:
        np.savez(archive := io.BytesIO(), allow_pickle=False, **practice.weights)
        store_cached(path, archive.getvalue())
        drop_oldest(path.parent, _MOST_KEPT)
    return practice.weights


def new_practice(*arguments: Any) -> "Practice":
    from llgym.train.league.practice import Practice  # which loads Numba

    return Practice(*arguments)


def _for_a_time(decks: Lists, field: Lists, seconds: float, seed: int, workers: Workers) -> Weights:
    practice = new_practice(_shipped(FIELD_PILOT), _rows(field), GAMES, seed)
    size, spent = len(next(practice.rounds(GAMES))), 0.0
    began = None
    while spent < 1 and not workers.stopped:
        practice.play(_rows(decks), size, spent, workers.on_threads)
        began = began or time.monotonic()  # the first round may have had to compile
        spent = min((time.monotonic() - began) / seconds, 1) if seconds else 1
        workers.advance(spent)
    return practice.weights


def _rows(lists: Lists) -> np.ndarray:
    """Neither the order of the lists nor a repeat of one changes what is learnt."""
    return np.unique(np.sort(np.array(lists, np.int16)), axis=0)


_shipped = functools.cache(read_weights)
