"""The engine's decorators, and the few operations that each compiler supplies in its own way.

These are the plain Python versions; `llgym.backends.jit.lowered_primitives` has the compiled ones.
"""

import contextlib
import ctypes
import operator
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from llgym.core.records import codes

F = TypeVar("F", bound=Callable[..., Any])

LOW_63 = (1 << 63) - 1
CACHE_LINE = 64
LOCAL_BYTES = 9216  # the largest observation, or the network's work
RULE_FUNCTIONS: list[Callable[..., Any]] = []


def rule(function: F) -> F:
    """Mark a function as part of the engine. It stays plain Python until a backend compiles it."""
    RULE_FUNCTIONS.append(function)
    return function


def out_of_line() -> None:
    """Called first in a large function, keeps CUDA's compiler from copying it into callers."""


def never_inline() -> None:
    """The same for every compiler, where a loop that calls this needs its registers."""


def inline() -> None:
    """Called first in a function, has compilers copy it into its callers, constants and all."""


def count(bits: int) -> int:
    return bits.bit_count()


def lowest(bits: int) -> int:
    """The position of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


def highest(bits: int) -> int:
    """The position of the highest set bit. There must be one."""
    return bits.bit_length() - 1


def each(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        yield lowest(bits)
        bits &= bits - 1


def multiply_63(left: int, right: int) -> int:
    return left * right & LOW_63


def address_of(place: Any) -> int:
    """The address of a record, of an array, or of what a pointer points to."""
    return ctypes.addressof(place.contents if isinstance(place, ctypes._Pointer) else place)


def bytes_at(address: int) -> list[int]:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_uint8))  # type: ignore[return-value]


def longs_at(address: int) -> list[int]:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))  # type: ignore[return-value]


def local_bytes() -> list[int]:
    """LOCAL_BYTES of memory that last until the caller returns."""
    return (ctypes.c_uint8 * LOCAL_BYTES)()  # type: ignore[return-value]


def fetch(address: int, start: int, stop: int) -> None:
    """Hint that these cache lines are about to be used. More than about 12 at once would stall."""


def zero_bytes(address: int, size: int) -> None:
    ctypes.memset(address, 0, size)


def copy_bytes(target: int, source: int, size: int) -> None:
    ctypes.memmove(target, source, size)


def weighted_sum(values: int, masks: int, weights: int, size: int) -> int:
    """The sum of `(value & mask) * weight` over the int32s at these addresses, 8 at a time."""
    value, mask, weight = (
        np.asarray((ctypes.c_int32 * size).from_address(at)) for at in (values, masks, weights)
    )
    return int((value & mask) @ weight.astype(np.int64))


def add_8_lanes(target: int, one: int, other: int) -> None:
    """Write the sums of 8 pairs of signed bytes, each held to 0 to 127."""
    lanes = ctypes.c_int8 * 8
    sums = map(operator.add, lanes.from_address(one), lanes.from_address(other))
    lanes.from_address(target)[:] = [max(0, min(total, 127)) for total in sums]


def add_16_lanes(target: int, one: int, other: int) -> None:
    for half in (0, 8):
        add_8_lanes(target + half, one + half, other + half)


def spread_bits(target: int, ones: int, twos: int, fours: int, eights: int) -> None:
    """Write 32 bytes at a multiple of 4, each made of one bit of each of four sets."""
    octets = bytearray(32)
    for place, bits in enumerate((ones, twos, fours, eights)):
        for position in each(bits & 0xFFFFFFFF):
            octets[position] |= 1 << place
    ctypes.memmove(target, bytes(octets), 32)


def finish_stores() -> None:
    """Make streamed stores visible to other threads."""


def scale_bytes(
    target: int, source: int, scales: int, patterns: int, size: int, streaming: int
) -> None:
    """Write `size` float32 values: each run of 16 source bytes, times the scales of its pattern.

    `size` is a multiple of 64. With `streaming`, compiled code writes past the caches, and `target`
    must be 64-byte aligned.
    """
    runs = np.asarray((ctypes.c_uint8 * (size // 16)).from_address(patterns))
    factors = np.asarray((ctypes.c_float * 16 * (int(runs.max()) + 1)).from_address(scales))
    values = np.asarray((ctypes.c_uint8 * size).from_address(source))
    np.multiply(
        values, factors[runs].ravel(), out=np.asarray((ctypes.c_float * size).from_address(target))
    )


@codes
class Note:
    """What the engine tells a listener, with a player, a set of slots and one or two numbers."""

    TURN = 0  # the first player; the turn
    PLAYED = 1  # the area
    ABILITY = 2  # begins, by id
    DECLINED = 3  # the ability's id
    MOVED = 4  # the Zone that they left; the Zone or Place that they went to
    REVEALED = 5
    REFRESHED = 6
    YELLED = 7
    CHECKED = 8  # the lives; a Result
    SCORED = 9  # the lives; the total
    WAITED = 10
    READIED = 11
    REPOSITIONED = 12  # the new area
    GAINED = 13  # the amount; the Stat
    ENERGY = 14  # the amount; the EnergyJob
    DECIDING = 15  # the action that is about to be taken
    ENDED = 16  # the episode, before any autoreset
    STEPPING = 17  # the Step of the turn that is about to be taken
    ONLY_ANSWER = 18  # the action that is about to be taken without asking


Listener = Callable[[int, int, int, int, int], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextlib.contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Within this block, the uncompiled engine hands the listener each note as it is made."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def note(what: int, player: int, cards: int, number: int, detail: int = 0) -> None:
    """Tell the listener, if any. Compiled code leaves this out."""
    if tell := _listener.get():
        tell(what, player, cards, number, detail)
