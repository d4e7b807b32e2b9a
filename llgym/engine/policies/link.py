"""How the engine calls the network, which is compiled apart and only when it is first needed."""

from ctypes import CFUNCTYPE, addressof, c_int64
from importlib import import_module

from llgym.core.card_tables import Tables
from llgym.engine.state.record import GameState

_MachineCode = CFUNCTYPE(c_int64, *[c_int64] * 6)


def consult(
    code: int, g: GameState, db: Tables, weights: int, temperature: int, key: int, opinion: int
) -> int:
    """The network's action. `code` is the address of its machine code for the CPU, or 0.

    `weights` is the address of a `PackedNetwork`, and `opinion` that of an `Opinion` to fill, or 0.
    """
    if code:
        return _MachineCode(code)(addressof(g), addressof(db), weights, temperature, key, opinion)
    # An import statement would make the network part of the engine's digest.
    forward = import_module("llgym.engine.policies.network.forward")
    return forward.think(g, db, weights, temperature, key, opinion)
