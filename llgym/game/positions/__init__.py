"""Games as plain JSON. docs/games.md describes the keys."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import msgspec

from llgym.backends import backend_class
from llgym.engine.batch import Command
from llgym.engine.rules.advance import stop_asking
from llgym.engine.state.chance import mix
from llgym.engine.state.record import GameState
from llgym.game.positions import version_1
from llgym.game.positions.checking import converted, plain, refuse
from llgym.game.positions.in_progress import WHERE, InProgress, read_progress, write_progress
from llgym.game.positions.reader import read_keys
from llgym.game.positions.schema import Position
from llgym.game.positions.vocabulary import VERSION
from llgym.game.positions.writer import keys_say_everything, write_position
from llgym.game.records.one_record import run_on, tables
from llgym.game.records.soundness import make_sound
from llgym.game.records.soundness.ranges import UnsoundError
from llgym.game.seeds import engine_seed
from llgym.utils.messages import Message, reason
from llgym.utils.printable import quoted

IN_PROGRESS = "in_progress"


def position_from_record(record: bytes | bytearray) -> dict[str, Any]:
    g = GameState.from_buffer_copy(record)
    position = write_position(g)
    if not keys_say_everything(g):
        position[IN_PROGRESS] = msgspec.to_builtins(write_progress(g))
        position[IN_PROGRESS]["check"] = _check_of(plain(position))
    return position


def record_from_position(
    position: Mapping[str, Any], seed: int = 0, backend: str | None = None
) -> bytes:
    """The game at the position's first decision. A bad position raises a `ValueError`."""
    record = read_position(position, engine_seed(seed))
    run_on(record, backend_class(backend), Command.INDEX)
    return bytes(record)


def checked_keys(position: Any) -> tuple[dict[str, Any], Position]:
    """A `plain` copy and its typed keys, if the position has the right shape."""
    try:
        given = plain(position)
    except RecursionError:
        refuse("position", Message("too_deep"))
    if isinstance(given, dict) and given.get("version", VERSION) not in range(1, VERSION + 1):
        known = Message("known_versions", newest=VERSION)
        refuse("position.version", Message("expected", why=known, given=quoted(given["version"])))
    keys = converted(given, Position, "position")
    if len(keys.players) != 2:
        refuse("position.players", Message("two_players"))
    return given, keys


def read_position(position: Any, seed: int) -> bytearray:
    """A record that has yet to be run to its first decision."""
    given, keys = checked_keys(position)
    if keys.in_progress is None:
        return read_keys(keys, seed)
    record = read_keys(keys, 0)  # version 1 checks a step against the stream as it was stored
    g = GameState.from_buffer(record)
    try:
        if keys.version == 1:
            read_progress(g, version_1.migrated(keys.in_progress, g))
        else:
            stored = converted(keys.in_progress, InProgress, WHERE)
            if stored.check != _check_of(given):
                refuse("position", Message("edited"))
            read_progress(g, stored)
        _check_step(g)
    except ValueError as error:
        raise ValueError(Message("cannot_resume", why=reason(error), key=IN_PROGRESS)) from None
    g.key ^= mix(seed)
    return record


def _check_step(g: GameState) -> None:
    """A checksum does not vouch for a step, since anybody can work one out."""
    if g.status:
        stop_asking(g)
    try:
        make_sound(g, tables())
    except UnsoundError as error:
        refuse(WHERE, str(error))


def _check_of(position: dict[str, Any]) -> str:
    """The checksum of a `plain` position, whatever the order of its keys."""
    unchecked = position | {IN_PROGRESS: position[IN_PROGRESS] | {"check": ""}}
    return f"{zlib.crc32(json.dumps(unchecked, sort_keys=True, default=repr).encode()):08x}"
