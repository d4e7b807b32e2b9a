"""What the network makes of a decision, and the units that it is in."""

from ctypes import c_int16
from typing import Annotated

from llgym.core.records import I64, Record, record
from llgym.engine.state.record import ACTION_COUNT

ONE = 256  # 1.0 as a logit, a temperature or a hidden value
CERTAIN = 1 << 14  # a win chance of 1


@record
class Opinion(Record):
    """All that the network makes of a decision."""

    win_chance: I64  # of the player to move
    logits: Annotated[list[int], c_int16 * ACTION_COUNT]  # written for legal actions only


def opinion_at(address: int) -> Opinion:
    return Opinion.from_address(address)
