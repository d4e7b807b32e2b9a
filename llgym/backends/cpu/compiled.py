"""Registers the engine with Numba, and compiles its CPU entry points once per source version."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numba
from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import overload

from llgym.backends.cpu import single_link
from llgym.backends.jit import lowered_link  # noqa: F401
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.backends.jit.sources import own_source, source_digest
from llgym.core.primitives import RULE_FUNCTIONS
from llgym.engine.driver import run_checked
from llgym.paths import cache_folder

JIT_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def _register(function: Any) -> None:
    """Let code compiled for the CPU call one of the engine's functions."""
    options: Any = JIT_OPTIONS | single_link.options(entry_point=False)
    overload(function, target="cpu", jit_options=options, strict=False)(own_source(function))


def _entry(address: int, command: int, start: int, stop: int) -> int:
    return run_checked(batch_at(address), command, start, stop)


@functools.cache
def entry_point() -> Callable[[int, int, int, int], int]:
    """The compiled `run_checked`, which takes the address of a `Batch` and releases the GIL."""
    with global_compiler_lock:
        return compiled_unit(_entry, "engine", __name__).entry_point


@functools.cache
def compiled_unit(entry: Any, name: str, module: str, for_c: bool = False) -> Any:
    """Numba's result for a function of integers, from the cache while `module` is unchanged."""
    for function in RULE_FUNCTIONS:
        _register(function)
    entry.__qualname__ = f"{name}_{source_digest(module)}"
    options: Any = JIT_OPTIONS | single_link.options(entry_point=True)
    dispatcher = numba.njit(nogil=True, **options | {"no_cfunc_wrapper": not for_c})(entry)
    try:
        dispatcher._cache = _EngineCache(entry)
    except RuntimeError:
        print(
            f"llgym: {cache_folder()} is not writable, so the {name} compiles at every start. "
            "Set LLGYM_CACHE_DIR to a folder that is.",
            file=sys.stderr,
        )
    signature = (numba.int64,) * entry.__code__.co_argcount
    with numba.core.event.install_listener("numba:compile", _FirstCompileNotice(name)):
        dispatcher.compile(signature)
    return dispatcher.overloads[signature]


class _CacheFolder(caching.InTreeCacheLocator):
    """The file's name holds the source digest, so installs at any path can share one folder."""

    def get_cache_path(self) -> str:
        return str(cache_folder() / f"numba-{numba.__version__}")


class _EngineCache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_CacheFolder]  # noqa: RUF012


class _FirstCompileNotice(numba.core.event.Listener):
    def __init__(self, name: str) -> None:
        self.name, self.told = name, False

    def on_start(self, event: Any) -> None:
        if not self.told:
            self.told = True
            cost = "This takes up to a minute, and happens once."
            print(f"llgym: compiling the {self.name}. {cost}", file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass
