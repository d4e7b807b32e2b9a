"""How the engine calls the network, which is compiled apart and only when it is first needed."""

from ctypes import CFUNCTYPE, addressof, c_int16, c_int64
from importlib import import_module
from typing import Annotated

from llgym.core.card_tables import Tables
from llgym.core.records import I64, Record, record
from llgym.engine.state.record import ACTION_COUNT, GameState

ONE = 256  # 1.0 as a logit, a temperature or a hidden value
CERTAIN = 1 << 14  # a win chance of 1
_MachineCode = CFUNCTYPE(c_int64, *[c_int64] * 6)


@record
class Opinion(Record):
    """All that the network makes of a decision."""

    win_chance: I64  # of the player to move
    logits: Annotated[list[int], c_int16 * ACTION_COUNT]  # written for legal actions only


def opinion_at(address: int) -> Opinion:
    return Opinion.from_address(address)


def consult(
    code: int, g: GameState, db: Tables, weights: int, temperature: int, key: int, opinion: int
) -> int:
    """The network's action. `code` is the address of its machine code for the CPU, or 0.

    `weights` is the address of a `Network`. `opinion` is that of an `Opinion` to fill in, or 0.
    """
    if code:
        return _MachineCode(code)(addressof(g), addressof(db), weights, temperature, key, opinion)
    # An import statement would make the network part of the engine's digest.
    forward = import_module("llgym.engine.policies.network.forward")
    return forward.think(g, db, weights, temperature, key, opinion)
