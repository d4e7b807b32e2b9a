"""How the engine calls the network, which is compiled apart and only when it is first needed."""

from ctypes import CFUNCTYPE, addressof, c_int64
from importlib import import_module

from llgym.core.card_tables import Tables
from llgym.engine.state.record import GameState

_MachineCode = CFUNCTYPE(c_int64, *[c_int64] * 7)


def consult(
    code: int,
    g: GameState,
    db: Tables,
    weights: int,
    temperature: int,
    key: int,
    opinion: int,
    memory: int,
) -> int:
    """The network's action. `code` is the address of its machine code for the CPU, or 0.

    `weights` is the address of a `PackedNetwork`, and `opinion` that of an `Opinion` to fill, or 0.
    `memory` is 0, or the address of `local_bytes` in which the network keeps work for its next
    decision. It starts as `forget` leaves it, and no weights may change while it is in use.
    """
    if code:
        records = addressof(g), addressof(db)
        return _MachineCode(code)(*records, weights, temperature, key, opinion, memory)
    # An import statement would make the network part of the engine's digest.
    forward = import_module("llgym.engine.policies.network.forward")
    return forward.think(g, db, weights, temperature, key, opinion, memory)
