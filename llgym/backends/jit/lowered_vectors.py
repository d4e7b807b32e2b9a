"""The compiled twins of `llgym.core.vectors`.

They name no processor. LLVM turns the sums of neighbouring products into AVX2's `vpmaddwd`, VNNI's
`vpdpwssd` or NEON's `smull`, whichever the machine has.
"""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from llgym.backends.jit.lowered_primitives import primitive
from llgym.backends.jit.lowering import BYTE, INT16, INT32, INT64
from llgym.core import vectors
from llgym.core.vectors import BLOCK, INT16_MAX, INT16_MIN, LANES

ALIGNMENT = 4  # of every run
MOST_PAIRS = 48  # of inputs, whose zeros are found at once
RUN = ir.VectorType(INT16, LANES)


def _place(builder: Any, address: Any, size: int) -> Any:
    return builder.inttoptr(address, ir.VectorType(INT16, size).as_pointer())


def _load(builder: Any, address: Any, size: int) -> Any:
    return builder.load(_place(builder, address, size), align=ALIGNMENT)


def _store(builder: Any, address: Any, run: Any) -> None:
    builder.store(run, _place(builder, address, run.type.count), align=ALIGNMENT)


def _picked(builder: Any, run: Any, places: Any) -> Any:
    mask = ir.Constant(ir.VectorType(INT32, len(places)), list(places))
    return builder.shuffle_vector(run, run, mask)


def _spread(builder: Any, value: Any, size: int) -> Any:
    one = ir.Constant(ir.VectorType(INT32, 1), None)
    return _picked(builder, builder.insert_element(one, value, INT32(0)), [0] * size)


def _widened(builder: Any, run: Any) -> Any:
    return builder.sext(run, ir.VectorType(INT32, run.type.count))


def _paired_products(builder: Any, one: Any, other: Any) -> Any:
    products = builder.mul(_widened(builder, one), _widened(builder, other))
    evens, odds = (_picked(builder, products, range(n, one.type.count, 2)) for n in (0, 1))
    return builder.add(evens, odds)


@primitive(vectors.add_lanes, types.none, 3)
def _add(builder: Any, target: Any, *sources: Any) -> None:
    _store(builder, target, builder.add(*(_load(builder, at, LANES) for at in sources)))


@primitive(vectors.subtract_lanes, types.none, 3)
def _subtract(builder: Any, target: Any, *sources: Any) -> None:
    _store(builder, target, builder.sub(*(_load(builder, at, LANES) for at in sources)))


@primitive(vectors.add_byte_lanes, types.none, 3)
def _add_bytes(builder: Any, target: Any, *sources: Any) -> None:
    places = (builder.inttoptr(at, ir.VectorType(BYTE, LANES).as_pointer()) for at in sources)
    sums = builder.add(*(builder.sext(builder.load(at, align=ALIGNMENT), RUN) for at in places))
    zeros = RUN(None)
    _store(builder, target, builder.select(builder.icmp_signed(">", sums, zeros), sums, zeros))


def _as_bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), INT64)


@primitive(vectors.unequal_lanes, types.int64, 2)
def _unequal(builder: Any, *sources: Any) -> Any:
    runs = (_load(builder, at, LANES) for at in sources)
    return _as_bits(builder, builder.icmp_signed("!=", *runs))


@primitive(vectors.negative_lanes, types.int64, 1)
def _negative(builder: Any, source: Any) -> Any:
    return _as_bits(builder, builder.icmp_signed("<", _load(builder, source, LANES), RUN(None)))


@primitive(vectors.sum_lanes, types.int64, 2)
def _sum_lanes(builder: Any, source: Any, lanes: Any) -> Any:
    chosen = builder.bitcast(builder.trunc(lanes, INT16), ir.VectorType(ir.IntType(1), LANES))
    ones = builder.zext(chosen, RUN)
    return _total(builder, _paired_products(builder, _load(builder, source, LANES), ones))


@primitive(vectors.sum_rows, types.none, 4)
def _sum_rows(builder: Any, target: Any, table: Any, rows: Any, count: Any) -> None:
    total = cgutils.alloca_once_value(builder, RUN(None))
    with cgutils.for_range(builder, count) as loop:
        row = builder.load(builder.gep(builder.inttoptr(rows, INT16.as_pointer()), [loop.index]))
        at = builder.add(table, builder.mul(builder.sext(row, INT64), INT64(2 * LANES)))
        builder.store(builder.add(builder.load(total), _load(builder, at, LANES)), total)
    _store(builder, target, builder.load(total))


@primitive(vectors.take_changes, types.int64, 3)
def _take_changes(builder: Any, values: Any, last: Any, size: Any) -> Any:
    wrapped = cgutils.alloca_once_value(builder, RUN(None))  # in the sign bits
    with cgutils.for_range(builder, builder.udiv(size, INT64(LANES))) as loop:
        offset = builder.mul(loop.index, INT64(2 * LANES))
        new_at, old_at = builder.add(values, offset), builder.add(last, offset)
        new, old = _load(builder, new_at, LANES), _load(builder, old_at, LANES)
        rise = builder.sub(new, old)
        _store(builder, old_at, new)
        _store(builder, new_at, rise)
        wraps = builder.and_(builder.xor(new, old), builder.xor(new, rise))
        builder.store(builder.or_(builder.load(wrapped), wraps), wrapped)
    lanes = _as_bits(builder, builder.icmp_signed("<", builder.load(wrapped), RUN(None)))
    return builder.zext(builder.icmp_signed("!=", lanes, INT64(0)), INT64)


@primitive(vectors.scale_lanes, types.none, 3)
def _scale(builder: Any, target: Any, source: Any, scales: Any) -> None:
    floats = ir.VectorType(ir.FloatType(), LANES)
    values = builder.sitofp(_widened(builder, _load(builder, source, LANES)), floats)
    factors = builder.load(builder.inttoptr(scales, floats.as_pointer()), align=16)
    place = builder.inttoptr(target, floats.as_pointer())
    builder.store(builder.fmul(values, factors), place, align=16)


@primitive(vectors.dot_block, types.int64, 2)
def _dot(builder: Any, *sources: Any) -> Any:
    runs = (_load(builder, at, BLOCK) for at in sources)
    return _total(builder, _paired_products(builder, *runs))


def _total(builder: Any, sums: Any) -> Any:
    while half := sums.type.count // 2:
        sums = builder.add(*(_picked(builder, sums, range(n, n + half)) for n in (0, half)))
    return builder.sext(builder.extract_element(sums, INT32(0)), INT64)


def lower_layers() -> None:
    for function, layer in vectors.LAYERS.items():
        primitive(function, types.none, 5 + layer.running)(functools.partial(_layer, layer))


def _layer(layer: vectors.Layer, builder: Any, *arguments: Any) -> None:
    target, inputs, weights, biases, shift, *kept = arguments
    blocks = range(0, layer.outputs, BLOCK)
    zeros = ir.Constant(ir.VectorType(INT32, BLOCK), None)
    totals = [cgutils.alloca_once_value(builder, zeros) for _ in blocks]
    places = [_sums_at(builder, at, start) for at in kept for start in blocks]
    for place, total in zip(places, totals, strict=False):
        builder.store(builder.load(place, align=ALIGNMENT), total)
    for first in range(0, layer.inputs // 2, MOST_PAIRS):
        count = min(layer.inputs // 2 - first, MOST_PAIRS)
        with _each_pair(builder, builder.add(inputs, INT64(4 * first)), count) as (place, pair):
            copies = builder.bitcast(_spread(builder, pair, BLOCK), ir.VectorType(INT16, 2 * BLOCK))
            row = builder.add(weights, builder.mul(place, INT64(4 * layer.outputs)))
            for start, total in zip(blocks, totals, strict=True):
                at = builder.add(row, INT64(4 * (first * layer.outputs + start)))
                products = _paired_products(builder, copies, _load(builder, at, 2 * BLOCK))
                builder.store(builder.add(builder.load(total), products), total)
    for place, total in zip(places, totals, strict=False):
        builder.store(builder.load(total), place, align=ALIGNMENT)
    for start, total in zip(blocks, totals, strict=True):
        sums = builder.ashr(
            builder.load(total), _spread(builder, builder.trunc(shift, INT32), BLOCK)
        )
        added = _load(builder, builder.add(biases, INT64(2 * start)), BLOCK)
        sums = builder.add(sums, _widened(builder, added))
        for comparison, bound in ((">", INT16_MIN), ("<", INT16_MAX)):
            bounds = _spread(builder, INT32(bound), BLOCK)
            sums = builder.select(builder.icmp_signed(comparison, sums, bounds), sums, bounds)
        halves = builder.trunc(sums, ir.VectorType(INT16, BLOCK))
        # Raising the floor last lets LLVM clamp and narrow in one instruction.
        floors = ir.Constant(halves.type, [layer.floor] * BLOCK)
        halves = builder.select(builder.icmp_signed(">", halves, floors), halves, floors)
        _store(builder, builder.add(target, INT64(2 * start)), halves)


def _sums_at(builder: Any, sums: Any, start: int) -> Any:
    at = builder.add(sums, INT64(4 * start))
    return builder.inttoptr(at, ir.VectorType(INT32, BLOCK).as_pointer())


@contextmanager
def _each_pair(builder: Any, inputs: Any, count: int) -> Iterator[tuple[Any, Any]]:
    """A loop over the place and the 32 bits of each pair of inputs. Half are 0, and are skipped."""
    pairs = builder.inttoptr(inputs, INT32.as_pointer())
    every = ir.VectorType(INT32, count)
    values = builder.load(builder.inttoptr(inputs, every.as_pointer()), align=ALIGNMENT)
    bits = _as_bits(builder, builder.icmp_signed("!=", values, ir.Constant(every, None)))
    left = cgutils.alloca_once_value(builder, bits)
    with cgutils.for_range(builder, builder.ctpop(bits)):
        bits = builder.load(left)
        builder.store(builder.and_(bits, builder.sub(bits, INT64(1))), left)
        place = builder.cttz(bits, cgutils.true_bit)
        yield place, builder.load(builder.gep(pairs, [place]), align=ALIGNMENT)
