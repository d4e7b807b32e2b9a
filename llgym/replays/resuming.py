"""The games that a replay's frames show, to be judged, played on or told again."""

import contextlib

from msgspec.structs import replace

from llgym.checks import whole_number
from llgym.game.game import Game
from llgym.replays.format import Replay
from llgym.replays.frames import Frame, Option
from llgym.replays.recorder import Recorder
from llgym.text.words import ENGLISH, Words


def decisions_of(replay: Replay) -> list[tuple[int, Game, int]]:
    """The index of each frame with a decision, the game there, and the action that was taken."""
    if divergence := replay.divergence():
        raise ValueError(f"today's rules and cards do not give this replay; {divergence}")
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


def retold(replay: Replay, words: Words) -> Replay:
    """The replay, with the values that another language needs.

    Version 1 has only English words, so it is played again, as far as today's rules agree with it.
    """
    if replay.version > 1 or replay.start is None or words.language == ENGLISH.language:
        return replay
    frames, first = list(replay.frames), replay.start.frame
    try:
        game = Game.from_position(replay.start.position, backend="python")
    except ValueError:
        return replay
    recorder = Recorder(game)
    with contextlib.suppress(ValueError):  # an action that is no longer legal
        for frame in frames[first:]:
            if frame.decision:
                game.step(frame.decision.chosen)
    again = recorder.replay()
    for index, (old, new) in enumerate(zip(frames[first:], again.frames, strict=False), first):
        if old.board != new.board or _offered(old).keys() != _offered(new).keys():
            break
        for action, option in _offered(new).items():
            option.probability = _offered(old)[action].probability
        frames[index] = new if index > first else replace(new, account=old.account)
    return replace(replay, frames=frames, cards=again.cards | replay.cards)


def _offered(frame: Frame) -> dict[int, Option]:
    return {option.id: option for option in frame.decision.options} if frame.decision else {}
