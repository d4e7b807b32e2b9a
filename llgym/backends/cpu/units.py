"""The engine and the network as machine code for the CPU, from the cache where it has them."""

import functools
import hashlib
from collections.abc import Callable
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from llgym.backends.cpu import compiled
from llgym.backends.cpu.branch_weights import COUNTS_FILE
from llgym.backends.jit.sources import source_digest
from llgym.backends.jit.stored import load_unit, store_unit, unit_path
from llgym.cache import say_once


@functools.cache
def entry_point() -> Callable[[int, int, int, int], int]:
    """The compiled `run_checked`, which takes the address of a `Batch` and releases the GIL."""
    with global_compiler_lock:
        return _unit(compiled.engine).entry_point


def network_address() -> int:
    """The engine calls the network through its address."""
    from llgym.backends.jit.network_unit import network

    with global_compiler_lock:
        unit = _unit(network, for_c=True)
    return unit.library.get_pointer_to_function(unit.fndesc.llvm_cfunc_wrapper_name)


@functools.cache
def _unit(entry: Any, for_c: bool = False) -> Any:
    sources = source_digest(compiled.__name__), source_digest(entry.__module__)
    path = unit_path(entry.__name__, *sources, hashlib.sha256(COUNTS_FILE.read_bytes()).hexdigest())
    if (unit := load_unit(path)) is None:
        say_once(f"compiling the {entry.__name__}. This takes up to a minute, and happens once.")
        store_unit(path, unit := compiled.compile_unit(entry, for_c))
    return unit
