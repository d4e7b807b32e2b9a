"""The menu as a unit of its own for the compilers: one function of three integers."""

from llgym.backends.jit import lowered_vectors  # noqa: F401
from llgym.backends.jit.lowered_primitives import batch_at, primitive, to_pointer
from llgym.backends.jit.lowering import RecordType
from llgym.engine.menu_writer import Draft, draft_at, write_menu

primitive(draft_at, RecordType(Draft), 1)(to_pointer)


def menu(batch: int, index: int, target: int) -> int:
    return write_menu(batch_at(batch), index, target)
