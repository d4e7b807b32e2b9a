"""The chance that a live succeeds, from what its player may know."""

from collections.abc import Sequence

import numpy as np

from llgym.agents.game_batch import GameBatch
from llgym.core.codes import Answer, Fact, Result, Zone
from llgym.core.primitives import each
from llgym.engine.rules.setup import index_cards
from llgym.engine.state.card_sets import slots_of
from llgym.engine.state.packed import action_index
from llgym.engine.state.record import Status, Step
from llgym.game.game import Game
from llgym.game.records.one_record import tables
from llgym.game.views import state_views
from llgym.utils.messages import Message

TRIALS = 1000


def live_chance(game: Game, picks: Sequence[int] = (), trials: int = TRIALS) -> float:
    """At a live set: the share of shuffles in which the mover passes the heart check.

    They take the actions `picks` and set no more. The heuristic makes their later choices.
    """
    games = once_set(game, picks, trials)
    games.play_out("heuristic")
    return float(cleared_in(games._records, game.to_move).mean())


def chance_if_last_pick(game: Game, action: int) -> float | None:
    """At a live set, the chance of the lives that would be down after this action, if any are."""
    g = game.state
    if g.step != Step.SET_DOWN:
        return None
    picks = [] if action == Answer.PASS else [action]
    slots = slots_of(g.choice.picked) | sum(1 << action_index(pick) for pick in picks)
    return live_chance(game, picks) if slots & g.players[g.to_move].lives else None


def once_set(game: Game, picks: Sequence[int], trials: int, seed: int = 0) -> GameBatch:
    """Shuffles of a game after the mover has set these cards. They end with the turn."""
    if game.done or game.state.step != Step.SET_DOWN:
        raise ValueError(Message("not_setting"))
    player, known = game.to_move, game.copy()
    # The opponent's hidden cards become blanks, since even their list is not the player's to know.
    rival = known.state.players[1 - player]
    for slot in each(rival.cards[Zone.DECK] | rival.cards[Zone.HAND] | rival.cards[Zone.SET]):
        rival.ids[slot] = 0
    index_cards(tables(), rival)
    known.state.turn_limit = known.turn

    games = GameBatch([known])[np.zeros(trials, int)].determinize(player, seed)
    for action in picks:
        games.step(np.full(trials, action))
    if is_setting(games[0], player):
        games.step(np.full(trials, Answer.PASS))
    return games


def is_setting(game: Game, player: int) -> bool:
    return not game.done and (game.state.step, game.state.actor) == (Step.SET_DOWN, player)


def cleared_in(records: np.ndarray, player: int) -> np.ndarray:
    """Whether the player's lives succeeded in the turn that has just ended."""
    games = state_views(records)
    history = games["players"]["history"][:, player]
    # A game that is won ends before its turn is cleared away.
    over = games["status"] == Status.OVER
    return np.where(over, history[:, Fact.RESULT], history[:, Fact.LAST_RESULT]) >= Result.SUCCEEDED
