"""Games as plain JSON. docs/games.md describes the keys."""

import zlib
from collections.abc import Mapping
from typing import Any

from llgym.backends import backend_class
from llgym.cards.linker import card_tables
from llgym.engine.batch import Command
from llgym.engine.state.chance import mix
from llgym.engine.state.record import GameState
from llgym.game.one_record import run_on
from llgym.game.positions.in_progress import pack, unpack
from llgym.game.positions.nodes import Node
from llgym.game.positions.reader import read_position, root_of
from llgym.game.positions.writer import keys_say_everything, write_position
from llgym.game.seeds import engine_seed
from llgym.game.views import GAME_DTYPE

IN_PROGRESS = "in_progress"
_LAYOUT_DIGEST = zlib.crc32(repr(GAME_DTYPE).encode())


def record_version() -> str:
    """Changes with the record's layout and the compiled cards, which give a record its meaning."""
    return f"{zlib.crc32(card_tables().data, _LAYOUT_DIGEST):08x}"


def position_from_record(record: bytes | bytearray) -> dict[str, Any]:
    g = GameState.from_buffer_copy(record)
    position = write_position(g)
    if not keys_say_everything(g):
        position[IN_PROGRESS] = pack(record)
    return position


def record_from_position(
    position: Mapping[str, Any], seed: int = 0, backend: str | None = None
) -> bytes:
    """The game at the position's first decision. A bad position raises a `ValueError`."""
    root = root_of(position)
    if IN_PROGRESS in root.entries():
        record = _resumed(root, engine_seed(seed))
    else:
        record = read_position(position, engine_seed(seed))
    run_on(record, backend_class(backend), Command.INDEX)
    return bytes(record)


def _resumed(root: Node, seed: int) -> bytearray:
    try:
        record = unpack(root.at(IN_PROGRESS))
        g = GameState.from_buffer(record)
        if write_position(g) | {IN_PROGRESS: root.value[IN_PROGRESS]} != root.value:
            root.refuse("its other keys were edited, or its cards now have other values")
    except ValueError as error:
        raise ValueError(
            f"{error}, so it cannot resume in the middle of a step. "
            f'Remove "{IN_PROGRESS}" to start from the other keys at the beginning of the phase.'
        ) from None
    g.key ^= mix(seed)
    return record
