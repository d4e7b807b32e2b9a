"""Games as plain JSON. docs/games.md describes the keys."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

from llgym.backends import backend_class
from llgym.cards.linker import card_tables
from llgym.engine.basics import mix
from llgym.engine.batch import Command
from llgym.engine.state import GAME_BYTES, Game
from llgym.envs.one_record import run_on
from llgym.envs.positions.reader import read_position
from llgym.envs.positions.writer import keys_say_everything, write_position
from llgym.envs.views import GAME_DTYPE

IN_PROGRESS = "in_progress"
_LAYOUT_DIGEST = zlib.crc32(repr(GAME_DTYPE).encode())


def record_version() -> str:
    """Changes with the record's layout and the compiled cards, which give a record its meaning."""
    return f"{zlib.crc32(card_tables().data, _LAYOUT_DIGEST):08x}"


def position_from_record(record: bytes | bytearray) -> dict[str, Any]:
    g = Game.from_buffer_copy(record)
    position = write_position(g)
    if not keys_say_everything(g):
        packed = base64.b64encode(zlib.compress(record)).decode()
        position[IN_PROGRESS] = f"{record_version()}:{packed}"
    return position


def record_from_position(
    position: Mapping[str, Any], seed: int = 0, backend: str | None = None
) -> bytes:
    """The game at the position's first decision. A bad position raises a `ValueError`."""
    resumed = isinstance(position, Mapping) and IN_PROGRESS in position
    record = _resumed(position) if resumed else read_position(position, checked_seed(seed))
    if resumed:
        Game.from_buffer(record).key ^= mix(checked_seed(seed))
    else:
        run_on(record, backend_class(backend), Command.INDEX)
    return bytes(record)


def checked_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 1 << 63:
        raise ValueError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r}")
    return int(seed)


def _resumed(position: Mapping[str, Any]) -> bytearray:
    keys = dict(position)
    version, _, packed = str(keys.pop(IN_PROGRESS)).partition(":")
    try:
        if version != record_version():
            raise ValueError("it was saved by another release, or with other cards")
        record = bytearray(
            zlib.decompressobj().decompress(base64.b64decode(packed), GAME_BYTES + 1)
        )
        if write_position(Game.from_buffer(record)) != keys:
            raise ValueError("its other keys were edited")
    except (ValueError, zlib.error) as error:
        raise ValueError(
            f"position: cannot resume in the middle of a step: {error}. "
            f'Remove "{IN_PROGRESS}" to start from the other keys at the beginning of the phase.'
        ) from None
    return record
