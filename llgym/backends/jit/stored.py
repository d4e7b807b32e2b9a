"""Numba's machine code in our cache. Numba's own would run a damaged file."""

import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from llgym.backends.jit.sources import source_digest
from llgym.utils.cache import read_cached, store_cached
from llgym.utils.paths import cache_folder


def unit_path(name: str, *makers: str) -> Path:
    """A file is named by the sources and the processor, so any installs can share a folder."""
    machine = sys.implementation.cache_tag, cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((makers, machine)).encode()).hexdigest()[:16]
    return cache_folder() / f"numba-{numba.__version__}" / f"{name}-{digest}.unit"


def load_unit(path: Path) -> Any:
    """None if the file is missing or damaged."""
    context, stored = cpu_target.target_context, read_cached(path)
    return CompileResult._rebuild(context, *pickle.loads(stored)) if stored else None


def store_unit(path: Path, unit: Any) -> None:
    if not unit.library.has_dynamic_globals:  # addresses that hold in this process alone
        store_cached(path, dumps(unit._reduce()))


class CheckedCache(NullCache):
    """The cache of one `numba.njit` function."""

    def __init__(self, function: Any) -> None:
        self._name, self._module = function.__name__, function.__module__

    def _path(self, signature: Any) -> Path:
        return unit_path(self._name, self._module, source_digest(self._module), repr(signature))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()  # It is slow, and only code that allocates needs it.
        return load_unit(self._path(sig))

    def save_overload(self, sig: Any, cres: Any) -> None:
        store_unit(self._path(sig), cres)


def compiled(function: Callable[..., Any], fastmath: bool = False) -> Callable[..., Any]:
    """A loop that Numba compiles once, and that lets other threads run."""
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", fastmath=fastmath)
    dispatcher._cache = CheckedCache(function)
    return dispatcher
