"""The two CUDA kernels: `play` changes games, and `observe` writes what their players see.

Every argument is an int64, so that a launch depends on no compiler's way of passing arrays.
"""

import ctypes
from typing import Any

import numpy as np
from numba import cuda, int32

from llgym.backends.cuda.launch import NEXT_EPISODE, ROW_PADDING, Due
from llgym.backends.jit.lowered_primitives import batch_at, primitive, to_pointer
from llgym.backends.jit.lowering import ArrayType
from llgym.core.primitives import address_of, bytes_at
from llgym.engine.batch import Awaiting, Batch, Command
from llgym.engine.driver import operate
from llgym.engine.episodes import next_episode, step_game
from llgym.engine.observation.cards import encode
from llgym.engine.state.record import ACTION_COUNT


def words_at(address: int) -> Any:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int32))


def longs_at(address: int) -> Any:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int64))


def floats_at(address: int) -> Any:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_float))


primitive(words_at, ArrayType(ctypes.c_int32), 1)(to_pointer)
primitive(longs_at, ArrayType(ctypes.c_int64), 1)(to_pointer)
primitive(floats_at, ArrayType(ctypes.c_float), 1)(to_pointer)


def play(
    batch: int, command: int, start: int, stop: int, due: int, actions: int, blamed: int
) -> None:
    """A thread per game. Marks in `due` what `observe` is to write.

    A game keeps its first fault until the host reads it, with the action of the time in `blamed`.
    """
    index = start + cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
    if index >= stop:
        return
    b, marks = batch_at(batch), bytes_at(due)
    b.actions[index] = longs_at(actions)[index]
    earlier_fault = b.faults[index]
    if command == NEXT_EPISODE:
        if marks[index] == Due.FINAL:
            next_episode(b, index)
            marks[index] = Due.CURRENT
    elif command > Command.OBSERVE:
        operate(b, index, command)
    elif command == Command.OBSERVE:
        marks[index] = Due.CURRENT
    elif step_game(b, index, command):
        marks[index] = Due.FINAL if b.awaiting[index] == Awaiting.DEAL else Due.CURRENT
    else:
        marks[index] = Due.NOTHING
    if earlier_fault:
        b.faults[index] = earlier_fault
    elif b.faults[index]:
        longs_at(blamed)[index] = b.actions[index]


def observe(batch: int, wanted: int, start: int, stop: int, due: int, rows: int) -> None:
    """A block per `rows` games, of which it writes those whose mark is `wanted`.

    One thread encodes each game into a row of shared memory. All threads then copy each row out
    together, so that neighbouring threads store to neighbouring addresses.
    """
    b, marks = batch_at(batch), bytes_at(due)
    thread, threads = cuda.threadIdx.x, cuda.blockDim.x
    first = start + cuda.blockIdx.x * rows
    rows = min(rows, stop - first)
    tile = int(np.int64(cuda.shared.array(0, int32).ctypes.data))
    stride = b.observation_size + ROW_PADDING
    for word in range(thread, rows * stride >> 2, threads):
        words_at(tile)[word] = 0
    cuda.syncthreads()
    for row in range(thread, rows, threads):
        index = first + row
        if marks[index] == wanted:
            out = bytes_at(tile + row * stride)
            encode(b.games[index], b.tables[0], b.players[index], b.mode, out, 0)
    cuda.syncthreads()
    target = address_of(b.final_observations if wanted == Due.FINAL else b.observations)
    for row in range(rows):
        if marks[first + row] == wanted:
            store_row(b, first + row, tile + row * stride, target, thread, threads)
            if wanted == Due.CURRENT:
                store_mask(b, first + row, thread, threads)


def store_row(b: Batch, index: int, source: int, target: int, thread: int, threads: int) -> None:
    size = b.observation_size
    if b.floats:
        values, floats = bytes_at(source), floats_at(target + 4 * index * size)
        for column in range(thread, size, threads):
            scale = b.scales[16 * b.patterns[column >> 4] + (column & 15)]
            floats[column] = np.float32(values[column]) * np.float32(scale)
    else:
        words, out = words_at(source), words_at(target + index * size)
        for word in range(thread, size >> 2, threads):
            out[word] = words[word]


def store_mask(b: Batch, index: int, thread: int, threads: int) -> None:
    g = b.games[index]
    offered = 15 if g.status or g.to_move == b.players[index] else 0
    out = words_at(address_of(b.masks) + index * ACTION_COUNT)
    for word in range(thread, ACTION_COUNT >> 2, threads):
        four_bits = g.legal[word >> 4] >> 4 * (word & 15) & offered
        out[word] = four_bits * 0x204081 & 0x1010101  # each bit moves to a byte of its own


KERNELS = {"play": play, "observe": observe}
DEVICE_FUNCTIONS = (store_row, store_mask)
