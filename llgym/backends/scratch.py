"""Batches to work in for a moment, kept because making one costs more than most commands."""

import functools
import threading
from typing import Any

from llgym.backends.base import Backend, Settings
from llgym.cards.linker import card_tables


class _Kept(threading.local):
    """One thread's batches, which go when it ends."""

    def __init__(self) -> None:
        self.tables: object = None  # the compiled cards that they were made with
        self.batch = functools.lru_cache(maxsize=128)(_new_batch)


def _new_batch(backend: type[Backend], size: int, **settings: Any) -> Backend:
    return backend(Settings(**settings), size)


_kept = _Kept()


def scratch_batch(backend: type[Backend], count: int, **settings: Any) -> Backend:
    """A batch of at least `count` games, with these `Settings` and whatever was left in it.

    It is the caller's until the same thread asks for one like it.
    """
    if _kept.tables is not (tables := card_tables()):
        _kept.tables = tables
        _kept.batch.cache_clear()
    return _kept.batch(backend, 1 << (count - 1).bit_length(), **settings)
