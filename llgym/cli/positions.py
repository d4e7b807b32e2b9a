"""The game that a command starts from: a position's file, or a frame of a replay."""

import json
from pathlib import Path

from llgym import Game, Replay
from llgym.replays.resuming import game_at
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message, placed, reason

FRAME_HELP = "the frame of the replay, as `llgym replay` counts them (default: its last)"
_GZIP, _LARGEST = b"\x1f\x8b", 1 << 20


def game_in(path: str, frame: int | None) -> Game:
    with Path(path).expanduser().open("rb") as file:
        data = file.read(_LARGEST + 1)
    if data.startswith(_GZIP):
        replay = Replay.load(Path(path).expanduser())
        last = len(replay.frames)
        return game_at(
            replay, whole_number("--frame", last if frame is None else frame, 1, last) - 1
        )
    if frame is not None:
        raise ValueError(Message("no_frames", file=path))
    if len(data) > _LARGEST:
        raise ValueError(placed(path, Message("large_position")))
    try:
        position = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(placed(path, Message("not_a_position", why=reason(error)))) from None
    return Game.from_position(position)
