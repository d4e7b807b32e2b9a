"""The chance that a live succeeds, from what its player may know."""

from collections.abc import Sequence

import numpy as np

from llgym.backends import backend_class
from llgym.backends.base import HEURISTIC
from llgym.backends.scratch import scratch_batch
from llgym.core.codes import Answer, Fact, Result, Zone
from llgym.core.primitives import each
from llgym.engine.batch import Command
from llgym.engine.rules.setup import index_cards
from llgym.engine.state.record import GameState, Status, Step
from llgym.game.game import Game
from llgym.game.one_record import tables

TRIALS = 1000


def live_chance(game: Game, picks: Sequence[int] = (), trials: int = TRIALS) -> float:
    """At a live set: the share of shuffles in which the mover passes the heart check.

    They take the actions `picks` and set no more. The heuristic makes their later choices.
    """
    if game.done or game.state.step != Step.SET_DOWN:
        raise ValueError("the chance of a live is only worked out while cards are being set")
    player, known = game.to_move, game.copy()
    # The opponent's hidden cards become blanks, since even their list is not the player's to know.
    rival = known.state.players[1 - player]
    for slot in each(rival.cards[Zone.DECK] | rival.cards[Zone.HAND] | rival.cards[Zone.SET]):
        rival.ids[slot] = 0
    index_cards(tables(), rival)
    known.state.turn_limit = known.turn

    batch = scratch_batch(backend_class(None), trials, seats=(HEURISTIC,), obs_dtype="uint8")
    batch.games[:] = batch.from_host(np.frombuffer(bytes(known.state), np.uint8))
    batch.players[:] = player
    batch.seeds[:trials] = batch.from_host(np.arange(trials))
    batch.run(Command.DETERMINIZE, 0, trials)
    for action in picks:
        batch.actions[:] = action
        batch.run(Command.ACT, 0, trials)
    first = GameState.from_buffer_copy(batch.to_host(batch.games[0]).data)
    still_setting = not first.status and (first.step, first.actor) == (Step.SET_DOWN, player)
    batch.actions[:] = Answer.PASS if still_setting else -1
    batch.run(Command.ROLLOUT, 0, trials)
    games = (GameState.from_buffer_copy(row) for row in batch.to_host(batch.games[:trials]))
    return sum(_succeeded(g, player) for g in games) / trials


def _succeeded(g: GameState, player: int) -> bool:
    # A game that is won ends before its turn is cleared away.
    fact = Fact.RESULT if g.status == Status.OVER else Fact.LAST_RESULT
    return g.players[player].history[fact] >= Result.SUCCEEDED
