"""The engine, the network and the menu as machine code for the CPU, kept in the cache."""

import functools
import hashlib
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from llgym.backends.cpu import compiled
from llgym.backends.cpu.branch_weights import COUNTS_FILE
from llgym.backends.jit.sources import source_digest
from llgym.backends.jit.stored import load_unit, store_unit, unit_path
from llgym.utils.cache import say_once


@functools.cache
def entry_point() -> Callable[[int, int, int, int], int]:
    """The compiled `run_checked`, which takes the address of a `Batch` and releases the GIL."""
    with global_compiler_lock:
        return _unit(compiled.engine).entry_point


def unit_address(name: str) -> int:
    """The engine calls "network" and "menu" through their addresses."""
    entry = resolve_name(f"llgym.backends.jit.{name}_unit:{name}")
    with global_compiler_lock:
        unit = _unit(entry, for_c=True)
    return unit.library.get_pointer_to_function(unit.fndesc.llvm_cfunc_wrapper_name)


@functools.cache
def _unit(entry: Any, for_c: bool = False) -> Any:
    sources = source_digest(compiled.__name__), source_digest(entry.__module__)
    path = unit_path(entry.__name__, *sources, hashlib.sha256(COUNTS_FILE.read_bytes()).hexdigest())
    if (unit := load_unit(path)) is None:
        say_once(f"compiling the {entry.__name__}. This takes up to a minute, and happens once.")
        store_unit(path, unit := compiled.compile_unit(entry, for_c))
    return unit
