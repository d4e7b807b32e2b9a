"""Seeds, as games, environments and agents take them."""

import operator
from typing import Any

from llgym.core.primitives import LOW_63
from llgym.utils.messages import Message


def checked_seed(seed: Any) -> int:
    if not hasattr(seed, "__index__") or seed < 0:
        raise ValueError(Message("bad_seed", given=repr(seed)))
    return operator.index(seed)


def engine_seed(seed: Any) -> int:
    """The 63 bits of a seed that decide a game."""
    return checked_seed(seed) & LOW_63
