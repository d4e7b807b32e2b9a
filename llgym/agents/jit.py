"""Compiles the networks' loops with Numba, and keeps the result for later runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def compiled(function: Callable[..., Any], reorder: bool = False) -> Callable[..., Any]:
    """With `reorder`, sums vectorise and may round differently. NaN spreads either way."""
    liberties = {"reassoc", "contract"} if reorder else False
    jit = partial(numba.njit, nogil=True, error_model="numpy", fastmath=liberties)
    try:
        return jit(cache=True)(function)
    except RuntimeError:  # No folder can be written.
        return jit()(function)
