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


def _run(address: int, size: int) -> np.ndarray:
    return np.asarray((ctypes.c_int16 * size).from_address(address))


def add_lanes(target: int, one: int, other: int) -> None:
    np.add(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


def subtract_lanes(target: int, one: int, other: int) -> None:
    np.subtract(_run(one, LANES), _run(other, LANES), out=_run(target, LANES))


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
    """

    inputs: int
    outputs: int
    floor: int  # 0 makes it a ReLU

    def __call__(self, named: Callable[[], None]) -> Callable[[int, int, int, int, int], None]:
        @functools.wraps(named)
        def layer(target: int, inputs: int, weights: int, biases: int, shift: int) -> None:
            pairs = _run(weights, self.inputs * self.outputs).reshape(-1, self.outputs, 2)
            products = pairs.astype(np.int32) * _run(inputs, self.inputs).reshape(-1, 1, 2)
            sums = (products.sum(axis=(0, 2), dtype=np.int32) >> shift) + _run(biases, self.outputs)
            _run(target, self.outputs)[:] = sums.clip(self.floor, INT16_MAX)

        LAYERS[layer] = self
        return layer


LAYERS: dict[Callable[..., None], Layer] = {}


def interleaved(weights: np.ndarray) -> np.ndarray:
    """An (inputs, outputs) matrix by pair of inputs, and then by output.

    Processors multiply neighbouring values and add the two products in one instruction.
    """
    return weights.reshape(len(weights) // 2, 2, -1).transpose(0, 2, 1).ravel()
