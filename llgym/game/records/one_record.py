"""Runs backend commands on a single game record, so that a `Game` owns nothing but its bytes."""

from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.backends.scratch import scratch_batch
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Tables
from llgym.engine.batch import Command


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
    batch = scratch_batch(backend, 1, max_turns=0, **settings)
    # Python's own copies are never cut short by another thread, as NumPy's can be.
    batch.games[0] = batch.from_host(np.frombuffer(bytes(record), np.uint8))
    for name, value in (inputs or {}).items():
        batch.buffers[name][0] = value
    batch.run(command)
    batch.wait()
    if command != Command.OBSERVE:
        record[:] = batch.to_host(batch.games).tobytes()
    return batch
