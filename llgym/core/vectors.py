"""Arithmetic on runs of int16 values, as plain Python. Each takes the addresses of its runs.

`llgym.backends.jit.lowered_vectors` has the compiled twins. Sums wrap alike in both, so any
weights give the same result on every processor.
"""

import ctypes
import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

LANES = 16  # values that are added at once
BLOCK = 32  # values that are multiplied at once
INT16_MIN, INT16_MAX = -(1 << 15), (1 << 15) - 1
_LANE_BITS = 1 << np.arange(LANES)


def _run(address: int, size: int) -> np.ndarray:
    return np.asarray((ctypes.c_int16 * size).from_address(address))


def add_lanes(target: int, one: int, other: int) -> None:
    np.add(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


def subtract_lanes(target: int, one: int, other: int) -> None:
    np.subtract(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


def add_byte_lanes(target: int, one: int, other: int) -> None:
    """Add two runs of int8 values. A sum below 0 becomes 0."""
    runs = (np.asarray((ctypes.c_int8 * LANES).from_address(at)) for at in (one, other))
    _run(target, LANES)[:] = np.add(*runs, dtype=np.int16).clip(0)


def unequal_lanes(one: int, other: int) -> int:
    """The lanes that differ, as bits."""
    return int((_run(one, LANES) != _run(other, LANES)) @ _LANE_BITS)


def negative_lanes(source: int) -> int:
    """The lanes below 0, as bits."""
    return int((_run(source, LANES) < 0) @ _LANE_BITS)


def sum_lanes(source: int, lanes: int) -> int:
    """The sum of the lanes in a constant set."""
    return int(_run(source, LANES) @ (lanes & _LANE_BITS != 0).astype(np.int64))


def sum_rows(target: int, table: int, rows: int, count: int) -> None:
    """Add up the runs of a table whose numbers are at `rows`. There is at least one."""
    runs = [_run(table + 2 * LANES * row, LANES) for row in _run(rows, count).tolist()]
    np.sum(runs, axis=0, dtype=np.int16, out=_run(target, LANES))


def take_changes(values: int, last: int, size: int) -> int:
    """Move the values to `last`, and leave by how much each rose. Returns 1 if that wraps."""
    rises = _run(values, size).astype(np.int32) - _run(last, size)
    _run(last, size)[:] = _run(values, size)
    _run(values, size)[:] = rises
    return int((_run(values, size) != rises).any())


def scale_lanes(target: int, source: int, scales: int) -> None:
    """Write each value times its scale, as float32."""
    out, factors = (
        np.asarray((ctypes.c_float * LANES).from_address(at)) for at in (target, scales)
    )
    np.multiply(_run(source, LANES), factors, out=out)


def dot_block(one: int, other: int) -> int:
    return int(_run(one, BLOCK).astype(np.int32) @ _run(other, BLOCK).astype(np.int32))


@dataclass(frozen=True)
class Layer:
    """Decorates an empty function, to make it a matrix product of these sizes.

    The function writes `(inputs @ weights >> shift) + biases`, with weights that are `interleaved`.
    A `running` one also takes the address of int32 sums, which it adds to the product and replaces.
    """

    inputs: int
    outputs: int
    floor: int  # 0 makes it a ReLU
    running: bool = False

    def __call__(self, named: Callable[[], None]) -> Callable[..., None]:
        @functools.wraps(named)
        def layer(
            target: int, inputs: int, weights: int, biases: int, shift: int, kept: int = 0
        ) -> None:
            pairs = _run(weights, self.inputs * self.outputs).reshape(-1, self.outputs, 2)
            products = pairs.astype(np.int32) * _run(inputs, self.inputs).reshape(-1, 1, 2)
            sums = products.sum(axis=(0, 2), dtype=np.int32)
            if self.running:
                totals = np.asarray((ctypes.c_int32 * self.outputs).from_address(kept))
                sums = np.add(totals, sums, out=totals)
            sums = (sums >> shift) + _run(biases, self.outputs)
            _run(target, self.outputs)[:] = sums.clip(self.floor, INT16_MAX)

        LAYERS[layer] = self
        return layer


LAYERS: dict[Callable[..., None], Layer] = {}


def interleaved(weights: np.ndarray) -> np.ndarray:
    """An (inputs, outputs) matrix by pair of inputs, and then by output.

    Processors multiply neighbouring values and add the two products in one instruction.
    """
    return weights.reshape(len(weights) // 2, 2, -1).transpose(0, 2, 1).ravel()
