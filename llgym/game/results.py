"""Reads how a round or a game came out, and why."""

from llgym.core.codes import NO_SCORE, Zone
from llgym.core.primitives import count, each
from llgym.engine.rules.turn import LIVES_TO_WIN
from llgym.engine.state.record import NOBODY, GameState, Status
from llgym.engine.state.stats import total_score
from llgym.game.records.one_record import tables
from llgym.scene.events import Ended, Judged
from llgym.scene.table import seat


def round_result(g: GameState) -> Judged:
    """For a game whose scores have just been compared."""
    totals = [total_score(g, tables(), player) for player in range(2)]
    first, second = (None if total == NO_SCORE else total for total in totals)
    keepers, bars = [seat(player) for player in each(g.keepers)], []
    if first == second:
        reason = "no_live" if first is None else "tie"
    else:
        reason = "only_live" if NO_SCORE in totals else "higher_score"
    if reason == "tie":
        barred = (player for player in range(2) if player not in keepers)
        bars = ["two_lives" if _lives(g, p) >= LIVES_TO_WIN - 1 else "ability" for p in barred]
    player = keepers[0] if len(keepers) == 1 else seat(g.first)
    return Judged(reason, (first, second), keepers, bars, player=player)


def game_result(g: GameState) -> Ended:
    """For a game that the rules, or the limit on its turns, have ended."""
    if g.winner != NOBODY:
        return Ended("won", player=seat(g.winner))
    drawn = "both_won" if _lives(g, 0) >= LIVES_TO_WIN else "endless"
    return Ended("stopped" if g.status == Status.TRUNCATED else drawn, player=seat(g.first))


def _lives(g: GameState, player: int) -> int:
    return count(g.players[player].cards[Zone.SUCCESS])
