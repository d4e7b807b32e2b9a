"""Checks of a caller's numbers, which every layer shares."""

import numbers
from typing import Any

from llgym.utils.messages import Message

LARGEST_LIMIT = 1 << 30  # a game counts its turns and steps in 32 bits


def whole_number(name: str, value: Any, least: int, most: int = LARGEST_LIMIT) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(Message("not_whole", name=name, given=repr(value)))
    if not least <= int(value) <= most:
        raise ValueError(Message("out_of_range", name=name, least=least, most=most, given=value))
    return int(value)
