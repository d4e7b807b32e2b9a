"""Sets of cards as bits: one for each slot, and one for their owner."""

from llgym.core.codes import ALL_SLOTS, SLOTS
from llgym.core.primitives import count, rule


@rule
def owned(player: int, slots: int) -> int:
    """A card set: these slots of this player."""
    return slots | player << SLOTS if slots else 0


@rule
def owner_of(cards: int) -> int:
    return cards >> SLOTS


@rule
def slots_of(cards: int) -> int:
    return cards & ALL_SLOTS


@rule
def narrowed(cards: int, slots: int) -> int:
    """Those of these cards that are in these slots."""
    return cards & (slots | ~ALL_SLOTS) if slots_of(cards & slots) else 0


@rule
def has(bits: int, position: int) -> int:
    return bits >> position & 1


@rule
def nth_bit(bits: int, index: int) -> int:
    """The position of the set bit that has `index` others below it. It halves without branching."""
    position = 0
    for halving in range(6):
        wider = position + (32 >> halving)
        position = wider if count(bits ^ bits >> wider << wider) <= index else position
    return position
