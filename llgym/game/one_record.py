"""Runs backend commands on a single game record, so that a `Game` owns nothing but its bytes."""

import functools
import threading
from typing import Any

import numpy as np

from llgym.backends import Backend, Settings
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Tables


def tables() -> Tables:
    """The compiled cards of the current catalogue."""
    return Tables.from_buffer(card_tables().data)


def run_on(
    record: bytearray,
    backend: type[Backend],
    command: int,
    inputs: dict[str, int] | None = None,
    **settings: Any,
) -> Backend:
    """Carry out a `Command` on `record` in place, with `inputs` in the buffers that they name.

    The backend that is returned holds the outputs until this thread's next call.
    """
    batch = _batch_of_one(threading.get_ident(), id(card_tables()), backend, **settings)
    row = np.frombuffer(record, np.uint8)
    batch.games[0] = batch.from_host(row)
    for name, value in (inputs or {}).items():
        batch.buffers[name][0] = value
    batch.run(command)
    if not batch.on_host:
        batch.raise_faults()
    row[:] = batch.to_host(batch.games)[0]
    return batch


@functools.lru_cache(maxsize=128)
def _batch_of_one(thread: int, tables_id: int, backend: type[Backend], **settings: Any) -> Backend:
    """One for each thread and catalogue. It keeps its tables alive, so their id is not reused."""
    return backend(Settings(max_turns=0, **settings), 1)
