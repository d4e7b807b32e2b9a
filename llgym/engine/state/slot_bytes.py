"""Arrays with a byte for each slot. A CPU works on all of one at once."""

from llgym.core.primitives import each, rule


@rule
def slots_below(values: list[int], slots: int, bound: int) -> int:
    """Those of these slots whose value is less than `bound`, which is from 0 to 127."""
    found = 0
    for slot in each(slots):
        found |= int(values[slot] < bound) << slot
    return found


@rule
def copy_slots(target: list[int], values: list[int], slots: int) -> None:
    """Copy the values of these slots into an array of zeros."""
    for slot in each(slots):
        target[slot] = values[slot]
