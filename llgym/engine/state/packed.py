"""Values that hold two numbers: an action's block and index, and a card's owner and slot.

Both are packed alike, so they share three functions, and compilers see only those.
"""

from llgym.core.primitives import rule
from llgym.engine.state.record import BLOCK_SIZE

_LOW_BITS = BLOCK_SIZE.bit_length() - 1


@rule
def _packed(high: int, low: int) -> int:
    return high * BLOCK_SIZE + low


@rule
def _high(packed: int) -> int:
    return packed >> _LOW_BITS


@rule
def _low(packed: int) -> int:
    return packed & BLOCK_SIZE - 1


# An action's index is a slot, or one of the opponent's rows, or in block 0 the answer itself.
action_id, action_block, action_index = _packed, _high, _low
# One card of either player, in a byte. The owner of NO_CARD is NOBODY.
card_ref, ref_owner, ref_slot = _packed, _high, _low
