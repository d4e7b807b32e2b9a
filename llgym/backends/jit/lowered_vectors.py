"""The compiled twins of `llgym.core.vectors`.

They name no processor. LLVM turns the sums of neighbouring products into AVX2's `vpmaddwd`, VNNI's
`vpdpwssd` or NEON's `smull`, whichever the machine has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from llgym.backends.jit.lowered_primitives import primitive
from llgym.backends.jit.lowering import INT16, INT32, INT64
from llgym.core import vectors
from llgym.core.vectors import BLOCK, INT16_MAX, LANES

ALIGNMENT = 4  # of every run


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


@primitive(vectors.dot_block, types.int64, 2)
def _dot(builder: Any, *sources: Any) -> Any:
    sums = _paired_products(builder, *(_load(builder, at, BLOCK) for at in sources))
    while half := sums.type.count // 2:
        sums = builder.add(*(_picked(builder, sums, range(n, n + half)) for n in (0, half)))
    return builder.sext(builder.extract_element(sums, INT32(0)), INT64)


@primitive(vectors.dense_block, types.none, 7)
def dense_block(builder: Any, *arguments: Any) -> None:
    target, inputs, size, weights, biases, shift, floor = arguments
    total = cgutils.alloca_once_value(builder, ir.Constant(ir.VectorType(INT32, BLOCK), None))
    with cgutils.for_range(builder, builder.ashr(size, INT64(1))) as loop:
        pair = builder.gep(builder.inttoptr(inputs, INT32.as_pointer()), [loop.index])
        copies = _spread(builder, builder.load(pair, align=ALIGNMENT), BLOCK)
        copies = builder.bitcast(copies, ir.VectorType(INT16, 2 * BLOCK))
        row = builder.add(weights, builder.mul(loop.index, INT64(4 * BLOCK)))
        products = _paired_products(builder, copies, _load(builder, row, 2 * BLOCK))
        builder.store(builder.add(builder.load(total), products), total)
    sums = builder.ashr(builder.load(total), _spread(builder, builder.trunc(shift, INT32), BLOCK))
    sums = builder.add(sums, _widened(builder, _load(builder, biases, BLOCK)))
    for comparison, bound in ((">", builder.trunc(floor, INT32)), ("<", INT32(INT16_MAX))):
        bounds = _spread(builder, bound, BLOCK)
        sums = builder.select(builder.icmp_signed(comparison, sums, bounds), sums, bounds)
    _store(builder, target, builder.trunc(sums, ir.VectorType(INT16, BLOCK)))
