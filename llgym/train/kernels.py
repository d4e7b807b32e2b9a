"""The loops of `fused.py`, each doing in one pass what array operations would do in several.

They trust their indices. Row `i` of `rows` goes with row `at[i]` of `table`, and `d_x` is the
gradient of `x`.
"""

from functools import partial

import numpy as np
from numpy import float32 as f32
from numpy import ndarray as Array

from llgym.agents.jit import compiled

__all__: list[str] = []

kernel = partial(compiled, reorder=True)
Sparse = tuple[Array, Array, Array]  # each row's start, then the flat places and their values


@kernel
def pooled_layer(
    table: Array, at: Array, pools: Array, pool_at: Array, weight: Array, inputs: Sparse
) -> Array:
    """Return `rows = relu(table[at] + inputs @ weight)`, and do `pools[pool_at] += rows / 2`."""
    (starts, places, values), width = inputs, table.shape[1]
    rows = np.empty((len(at), width), f32)
    for i, place in enumerate(at):
        for j in range(width):
            rows[i, j] = table[place, j]
        base, last = i * len(weight), starts[i + 1] - 1
        # Four values a pass over the row. The last is repeated, times 0, to make up the four.
        for k in range(starts[i], last + 1, 4):
            m, n, o = min(k + 1, last), min(k + 2, last), min(k + 3, last)
            a, b, c, d = places[k] - base, places[m] - base, places[n] - base, places[o] - base
            w, x = values[k], values[m] * f32(m > k)
            y, z = values[n] * f32(n > m), values[o] * f32(o > n)
            for j in range(width):
                pair = w * weight[a, j] + x * weight[b, j]
                rows[i, j] += pair + y * weight[c, j] + z * weight[d, j]
        pool = pool_at[i]
        for j in range(width):
            result = f32(0) if rows[i, j] < 0 else rows[i, j]
            rows[i, j] = result
            pools[pool, j] += result * f32(0.5)
    return rows


@kernel
def pooled_layer_back(
    rows: Array, d_table: Array, at: Array, uses: tuple[Array, ...], d_weight: Array, inputs: Sparse
) -> None:
    """Add the gradients of the table and the weight, from those of the pools and `rows[taken]`."""
    (d_pools, pool_at, d_taken, taken), (starts, places, values) = uses, inputs
    # For each row, a linked list of its places in `taken`.
    last, earlier = np.empty(len(rows), np.int64), np.empty(len(taken), np.int64)
    last[:] = -1
    for k, i in enumerate(taken):
        earlier[k], last[i] = last[i], k
    width = rows.shape[1]
    d_row = np.empty(width, f32)
    for i, place in enumerate(at):
        pool, k = pool_at[i], last[i]
        for j in range(width):
            d_row[j] = d_pools[pool, j] * f32(0.5)
        while k >= 0:
            for j in range(width):
                d_row[j] += d_taken[k, j]
            k = earlier[k]
        for j in range(width):
            d_row[j] *= f32(rows[i, j] > 0)
            d_table[place, j] += d_row[j]
        for k in range(starts[i], starts[i + 1]):
            field, value = places[k] - i * len(d_weight), values[k]
            for j in range(width):
                d_weight[field, j] += value * d_row[j]


@kernel
def shifted_relu(rows: Array, table: Array, at: Array) -> None:
    """`rows = relu(rows + table[at])`"""
    for i, place in enumerate(at):
        for j in range(rows.shape[1]):
            total = rows[i, j] + table[place, j]
            rows[i, j] = f32(0) if total < 0 else total


@kernel
def shifted_relu_back(d_rows: Array, d_table: Array, at: Array, result: Array) -> None:
    """Turn the gradient of the `result` into that of the rows, and add that of the table."""
    for i, place in enumerate(at):
        for j in range(d_rows.shape[1]):
            passed = d_rows[i, j] * f32(result[i, j] > 0)
            d_rows[i, j] = passed
            d_table[place, j] += passed


@kernel
def dots(rows: Array, table: Array, at: Array) -> Array:
    """`(rows * table[at]).sum(1)`, for as many rows as `at` has."""
    out = np.empty(len(at), f32)
    for i, place in enumerate(at):
        total = f32(0)
        for j in range(rows.shape[1]):
            total += rows[i, j] * table[place, j]
        out[i] = total
    return out


@kernel
def dots_back(
    d_rows: Array, d_table: Array, at: Array, d_out: Array, rows: Array, table: Array
) -> None:
    """Write the gradient of the rows, and add that of the table."""
    for i, place in enumerate(at):
        factor = d_out[i]
        for j in range(rows.shape[1]):
            d_rows[i, j] = factor * table[place, j]
        for j in range(rows.shape[1]):
            d_table[place, j] += factor * rows[i, j]


@kernel
def put_columns(table: Array, columns: Array, values: Array) -> None:
    """`table[:, columns] = values`"""
    for i in range(len(table)):
        for j, column in enumerate(columns):
            table[i, column] = values[i, j]


@kernel
def regrouped(values: Array, places: Array, wanted: Array) -> Array:
    """The sum of the `values` at each `wanted` place. No other place is even cleared."""
    size = 0
    for used in (places, wanted):
        for place in used:
            size = max(size, place + 1)
    sums, out = np.empty(size, f32), np.empty(len(wanted), f32)
    for used in (places, wanted):
        for place in used:
            sums[place] = 0
    for i, place in enumerate(places):
        sums[place] += values[i]
    for i, place in enumerate(wanted):
        out[i] = sums[place]
    return out
