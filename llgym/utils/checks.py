"""Checks of a caller's numbers, which every layer shares."""

import numbers
from typing import Any

LARGEST_LIMIT = 1 << 30  # a game counts its turns and steps in 32 bits


def whole_number(name: str, value: Any, least: int, most: int = LARGEST_LIMIT) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)
