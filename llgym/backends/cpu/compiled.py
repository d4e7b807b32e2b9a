"""Registers the engine with Numba and compiles it for the CPU.

An edit here, or in anything that this imports, makes every install compile again.
"""

import functools
from typing import Any

import numba
from numba.extending import overload

from llgym.backends.cpu import single_link
from llgym.backends.cpu.vectorised import STAND_INS
from llgym.backends.jit import lowered_link  # noqa: F401
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.backends.jit.sources import own_source
from llgym.core.primitives import RULE_FUNCTIONS
from llgym.engine.driver import run_checked

JIT_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def _register(function: Any) -> None:
    """Let code compiled for the CPU call one of the engine's functions."""
    options: Any = JIT_OPTIONS | single_link.options(entry_point=False)
    source = own_source(STAND_INS.get(function, function))
    overload(function, target="cpu", jit_options=options, strict=False)(source)


def engine(address: int, command: int, start: int, stop: int) -> int:
    return run_checked(batch_at(address), command, start, stop)


def compile_unit(entry: Any, for_c: bool) -> Any:
    """Numba's result for a function of integers."""
    for function in RULE_FUNCTIONS:
        _register(function)
    options: Any = JIT_OPTIONS | single_link.options(entry_point=True)
    dispatcher = numba.njit(nogil=True, **options | {"no_cfunc_wrapper": not for_c})(entry)
    signature = (numba.int64,) * entry.__code__.co_argcount
    dispatcher.compile(signature)
    return dispatcher.overloads[signature]
