"""The network for a GPU. A thread has too few registers to sum all of a layer's outputs at once."""

import functools
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from llgym.backends.cuda.device.primitives import on_gpu
from llgym.backends.jit.lowering import INT16, INT32, INT64
from llgym.backends.jit.network_unit import network  # noqa: F401 (the table of kernels names it)
from llgym.core.vectors import INT16_MAX, LAYERS, Layer

OUTPUTS_AT_ONCE = 16
QUAD = ir.VectorType(INT32, 4)  # a pair of weights for each of four outputs, in one aligned load


def _layer(layer: Layer, builder: Any, *arguments: Any) -> None:
    target, inputs, weights, biases, shift, *kept = arguments

    def item(address: Any, kind: Any, index: Any, offset: int = 0) -> Any:
        first = builder.gep(builder.inttoptr(address, kind.as_pointer()), [index])
        return builder.gep(first, [INT64(offset)])

    def halves(word: Any) -> list[Any]:
        return [builder.ashr(half, INT32(16)) for half in (builder.shl(word, INT32(16)), word)]

    totals = [cgutils.alloca_once(builder, INT32) for _ in range(OUTPUTS_AT_ONCE)]
    with cgutils.for_range(builder, INT64(layer.outputs // OUTPUTS_AT_ONCE)) as outer:
        first = builder.mul(outer.index, INT64(OUTPUTS_AT_ONCE))
        columns = builder.add(weights, builder.mul(first, INT64(4)))
        for place, total in enumerate(totals):
            start = builder.load(item(kept[0], INT32, first, place)) if kept else INT32(0)
            builder.store(start, total)
        with cgutils.for_range(builder, INT64(layer.inputs // 2)) as inner:
            pair = halves(builder.load(item(inputs, INT32, inner.index)))
            row = builder.mul(inner.index, INT64(layer.outputs // 4))
            for place, total in enumerate(totals):
                if not place % 4:
                    quad = builder.load(item(columns, QUAD, row, place // 4), align=16)
                factors = halves(builder.extract_element(quad, INT32(place % 4)))
                for value, factor in zip(pair, factors, strict=True):
                    product = builder.mul(value, factor)
                    builder.store(builder.add(builder.load(total), product), total)
        for place, total in enumerate(totals):
            if kept:
                builder.store(builder.load(total), item(kept[0], INT32, first, place))
            value = builder.ashr(builder.load(total), builder.trunc(shift, INT32))
            bias = builder.load(item(biases, INT16, first, place))
            value = builder.add(value, builder.sext(bias, INT32))
            for comparison, bound in ((">", INT32(layer.floor)), ("<", INT32(INT16_MAX))):
                value = builder.select(builder.icmp_signed(comparison, value, bound), value, bound)
            builder.store(builder.trunc(value, INT16), item(target, INT16, first, place))


for _function, _sizes in LAYERS.items():
    on_gpu(_function)(functools.partial(_layer, _sizes))
