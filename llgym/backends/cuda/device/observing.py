"""The kernel that writes observations and masks.

Its loops are `while` loops, because a `range` with a step costs twice the instructions.
"""

from numba import cuda

from llgym.backends.cuda.device.primitives import scale_word, shared_memory, words_at
from llgym.backends.cuda.launch import OBSERVE_WARPS, ROW_PADDING, WARP, Due
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.core.primitives import address_of, bytes_at, longs_at, rule
from llgym.engine.batch import Batch
from llgym.engine.observation.cards import encode
from llgym.engine.state.record import ACTION_COUNT


def observe(batch: int, wanted: int, start: int, stop: int, due: int, rows: int) -> None:
    """A block per `rows` games, of which it writes those whose mark is `wanted`.

    One thread encodes each game into a row of shared memory. A whole warp clears that row before
    and copies it out after, so that neighbouring threads store to neighbouring addresses.
    """
    b, thread = batch_at(batch), cuda.threadIdx.x
    first = start + cuda.blockIdx.x * rows
    rows, marks = min(rows, stop - first), bytes_at(due + first)
    size, lane = b.observation_size, thread % WARP
    tile, stride = shared_memory(), size + ROW_PADDING
    row = thread // WARP
    while row < rows:
        if marks[row] == wanted:
            clear_row(tile + row * stride, size, lane)
        row += OBSERVE_WARPS
    cuda.syncthreads()
    if thread < rows and marks[thread] == wanted:
        index, out = first + thread, bytes_at(tile + thread * stride)
        encode(b.games[index], b.tables[0], b.players[index], b.mode, out)
    cuda.syncthreads()
    target = address_of(b.final_observations if wanted == Due.FINAL else b.observations)
    row = thread // WARP
    while row < rows:
        if marks[row] == wanted:
            store_row(b, target, first + row, tile + row * stride, lane)
            if wanted == Due.CURRENT:
                store_mask(b, first + row, lane)
        row += OBSERVE_WARPS


@rule
def clear_row(row: int, size: int, lane: int) -> None:
    column = 4 * lane
    while column < size:
        words_at(row + column)[0] = 0
        column += 4 * WARP


@rule
def store_row(b: Batch, buffer: int, index: int, source: int, lane: int) -> None:
    size, column = b.observation_size, 4 * lane
    if b.floats:
        target, patterns = buffer + 4 * index * size, b.patterns
        scales = address_of(b.scales) + 4 * (column & 15)
        while column < size:
            word = words_at(source + column)[0]
            scale_word(target + 4 * column, word, scales + 64 * patterns[column >> 4])
            column += 4 * WARP
    else:
        target = buffer + index * size
        while column < size:
            words_at(target + column)[0] = words_at(source + column)[0]
            column += 4 * WARP


@rule
def store_mask(b: Batch, index: int, lane: int) -> None:
    """A lane writes 16 actions, each bit in a byte of its own."""
    if 16 * lane < ACTION_COUNT:
        g = b.games[index]
        bits = g.legal[lane >> 2] >> 16 * (lane & 3)
        bits &= -int(g.status != 0) | -int(g.to_move == b.players[index])
        out = longs_at(address_of(b.masks) + index * ACTION_COUNT + 16 * lane)
        out[0] = spread_nibble(bits) | spread_nibble(bits >> 4) << 32
        out[1] = spread_nibble(bits >> 8) | spread_nibble(bits >> 12) << 32


@rule
def spread_nibble(bits: int) -> int:
    return (bits & 15) * 0x204081 & 0x1010101
