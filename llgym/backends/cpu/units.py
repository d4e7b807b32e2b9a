"""The engine and the network as machine code for the CPU, from the cache where it has them."""

import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.serialize import dumps

from llgym.backends.cpu import compiled
from llgym.backends.cpu.branch_weights import COUNTS_FILE
from llgym.backends.jit.sources import source_digest
from llgym.cache import read_cached, say_once, store_cached
from llgym.paths import cache_folder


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
    """A file is named by the sources and the processor, so any installs can share a folder."""
    context, name = cpu_target.target_context, entry.__name__
    context.refresh()
    sources = source_digest(compiled.__name__), source_digest(entry.__module__)
    counts = hashlib.sha256(COUNTS_FILE.read_bytes()).hexdigest()
    makers = sources, counts, sys.implementation.cache_tag, context.codegen().magic_tuple()
    digest = hashlib.sha256(repr(makers).encode()).hexdigest()[:16]
    path = cache_folder() / f"numba-{numba.__version__}" / f"{name}-{digest}.unit"
    if stored := read_cached(path):
        return CompileResult._rebuild(context, *pickle.loads(stored))
    say_once(f"compiling the {name}. This takes up to a minute, and happens once.")
    unit = compiled.compile_unit(entry, for_c)
    if not unit.library.has_dynamic_globals:  # addresses that hold in this process alone
        store_cached(path, dumps(unit._reduce()))
    return unit
