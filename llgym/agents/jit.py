"""Compiles the networks' loops with Numba, and keeps the result for later runs."""

from collections.abc import Callable
from typing import Any

import numba

from llgym.backends.jit.stored import CheckedCache


def compiled(function: Callable[..., Any], reorder: bool = False) -> Callable[..., Any]:
    """With `reorder`, sums vectorise and may round differently. NaN spreads either way."""
    liberties = {"reassoc", "contract"} if reorder else False
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", fastmath=liberties)
    dispatcher._cache = CheckedCache(function)
    return dispatcher
