"""Compiles the card network's loops with Numba, and keeps the result for later runs."""

from collections.abc import Callable
from typing import Any

import numba

from llgym.backends.jit.stored import CheckedCache


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy")
    dispatcher._cache = CheckedCache(function)
    return dispatcher
