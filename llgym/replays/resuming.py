"""The games that a replay's frames show, to be judged or played on."""

from llgym.game.game import Game
from llgym.replays.format import Replay
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message


def decisions_of(replay: Replay) -> list[tuple[int, Game, int]]:
    """The index of each frame with a decision, the game there, and the action that was taken."""
    if divergence := replay.divergence():
        raise ValueError(Message("diverges", why=divergence))
    assert replay.start is not None
    game, decisions = Game.from_position(replay.start.position), []
    for index, frame in enumerate(replay.frames):
        if frame.decision and index >= replay.start.frame:
            decisions.append((index, game.copy(), frame.decision.chosen))
            game.step(frame.decision.chosen)
    return decisions


def game_at(replay: Replay, frame: int) -> Game:
    """The game at the first decision from this index of `frames` on, with its shuffles to come."""
    whole_number("frame", frame, 0, len(replay.frames) - 1)
    decisions = decisions_of(replay)
    for index, game, _ in decisions:
        if index >= frame:
            return game
    if not decisions:
        assert replay.start is not None
        return Game.from_position(replay.start.position)
    _, game, chosen = decisions[-1]
    game.step(chosen)
    return game
