"""Batches to work in for a moment, kept because making one costs more than most commands."""

import functools
import threading
from typing import Any

from llgym.backends.base import Backend, Settings
from llgym.cards.linker import card_tables


def scratch_batch(backend: type[Backend], count: int, **settings: Any) -> Backend:
    """A batch of at least `count` games, with these `Settings` and whatever was left in it.

    It is the caller's until the same thread asks for one like it.
    """
    size = 1 << (count - 1).bit_length()
    return _kept(threading.get_ident(), id(card_tables()), backend, size, **settings)


@functools.lru_cache(maxsize=128)
def _kept(
    thread: int, tables_id: int, backend: type[Backend], size: int, **settings: Any
) -> Backend:
    """A batch keeps its tables alive, so their id is not reused."""
    return backend(Settings(**settings), size)
