"""The kernel that writes menus, with a thread for each game."""

from llgym.backends.cuda.device.primitives import thread_number
from llgym.backends.cuda.launch import Due
from llgym.backends.jit import menu_unit  # noqa: F401
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.core.primitives import address_of, bytes_at
from llgym.engine.menu_writer import write_menu


def observe_menu(batch: int, wanted: int, start: int, stop: int, due: int) -> None:
    """It writes the games whose mark is `wanted`."""
    b, index = batch_at(batch), start + thread_number()
    if index < stop and bytes_at(due)[index] == wanted:
        buffer = address_of(b.final_observations if wanted == Due.FINAL else b.observations)
        write_menu(b, index, buffer + 4 * index * b.observation_size)
