"""The kernels that take a thread for each game."""

from llgym.backends.cuda.device.primitives import thread_number, words_at
from llgym.backends.cuda.launch import NEXT_EPISODE, Due
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.core.primitives import bytes_at, longs_at
from llgym.engine.batch import Awaiting, Command
from llgym.engine.driver import operate, sample_action
from llgym.engine.episodes import next_episode, step_game

NO_MEMORY = 0  # a thread has none to spare for the network


def play(
    batch: int, command: int, start: int, stop: int, order: int, due: int, actions: int, blamed: int
) -> None:
    """Carry out a command, and mark in `due` what `observe` is to write.

    With an `order`, `start` and `stop` are places in it, and they are left empty.
    A game keeps its first fault until the host reads it, with the action of the time in `blamed`.
    """
    index = place = start + thread_number()
    if place >= stop:
        return
    if order:
        index = words_at(order)[place] - 1
        if index < 0:
            return
        words_at(order)[place] = 0
    b, marks = batch_at(batch), bytes_at(due)
    b.actions[index] = longs_at(actions)[index]
    earlier_fault = b.faults[index]
    if command == NEXT_EPISODE:
        if marks[index] == Due.FINAL:
            next_episode(b, index, NO_MEMORY)
            marks[index] = Due.CURRENT
    elif command > Command.OBSERVE:
        operate(b, index, command, NO_MEMORY)
    elif command == Command.OBSERVE:
        marks[index] = Due.CURRENT
    elif step_game(b, index, command, NO_MEMORY):
        marks[index] = Due.FINAL if b.awaiting[index] == Awaiting.DEAL else Due.CURRENT
    else:
        marks[index] = Due.NOTHING
    if earlier_fault:
        b.faults[index] = earlier_fault
    elif b.faults[index]:
        longs_at(blamed)[index] = b.actions[index]


def sample(batch: int, start: int, stop: int) -> None:
    b, index = batch_at(batch), start + thread_number()
    if index < stop:
        b.choices[index] = sample_action(b, index)
