"""The network as a unit of its own for the compilers: one function of seven integers."""

from llgym.backends.jit import lowered_link, lowered_vectors  # noqa: F401
from llgym.backends.jit.lowered_primitives import primitive, to_pointer
from llgym.backends.jit.lowering import RecordType
from llgym.core.card_tables import Tables
from llgym.engine.policies.network import layout
from llgym.engine.policies.network.forward import think
from llgym.engine.state.record import GameState


def game_at(address: int) -> GameState:
    return GameState.from_address(address)


def tables_at(address: int) -> Tables:
    return Tables.from_address(address)


for _reader, _layout in {
    game_at: GameState,
    tables_at: Tables,
    layout.network_at: layout.PackedNetwork,
    layout.activations_at: layout.Activations,
    layout.memory_at: layout.Memory,
    layout.journal_at: layout.Journal,
}.items():
    primitive(_reader, RecordType(_layout), 1)(to_pointer)
lowered_vectors.lower_layers()


def network(
    game: int, tables: int, weights: int, temperature: int, key: int, opinion: int, memory: int
) -> int:
    return think(game_at(game), tables_at(tables), weights, temperature, key, opinion, memory)
