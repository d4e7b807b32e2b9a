"""Arithmetic on runs of int16 values, as plain Python. Each takes the addresses of its runs.

`llgym.backends.jit.lowered_vectors` has the compiled twins. Sums wrap alike in both, so any
weights give the same result on every processor.
"""

import ctypes

import numpy as np

LANES = 16  # values that are added at once
BLOCK = 32  # outputs of a layer that are worked out at once
INT16_MIN, INT16_MAX = -(1 << 15), (1 << 15) - 1


def _run(address: int, size: int) -> np.ndarray:
    return np.frombuffer((ctypes.c_int16 * size).from_address(address), np.int16)


def add_lanes(target: int, one: int, other: int) -> None:
    np.add(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


def subtract_lanes(target: int, one: int, other: int) -> None:
    np.subtract(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


def dot_block(one: int, other: int) -> int:
    return int(_run(one, BLOCK).astype(np.int32) @ _run(other, BLOCK).astype(np.int32))


def dense_block(
    target: int, inputs: int, size: int, weights: int, biases: int, shift: int, floor: int
) -> None:
    """Write BLOCK outputs: `(inputs @ weights >> shift) + biases`, held to `floor` and INT16_MAX.

    The weights lie in the order of `interleaved`.
    """
    pairs = _run(weights, size * BLOCK).reshape(-1, BLOCK, 2).astype(np.int32)
    sums = (pairs * _run(inputs, size).reshape(-1, 1, 2)).sum(axis=(0, 2), dtype=np.int32)
    _run(target, BLOCK)[:] = np.clip((sums >> shift) + _run(biases, BLOCK), floor, INT16_MAX)


def interleaved(weights: np.ndarray) -> np.ndarray:
    """An (inputs, outputs) matrix by block of outputs, then by pair of inputs, then by output.

    Processors multiply neighbouring values and add the two products in one instruction.
    """
    return weights.reshape(len(weights) // 2, 2, -1, BLOCK).transpose(2, 0, 3, 1).ravel()
