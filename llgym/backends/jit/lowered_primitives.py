"""The compiled twins of `llgym.core.primitives`, as LLVM for the CPU and CUDA alike."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import (
    lower_builtin,
)

from llgym.backends.jit.lowering import (
    BYTE,
    INT16,
    INT32,
    INT64,
    POINTER,
    ArrayType,
    BitsType,
    RecordType,
)
from llgym.core import primitives
from llgym.engine.batch import Batch

# Where a GPU needs other code for a primitive, `llgym.backends.cuda.primitives` puts it here.
GPU_EMITTERS: dict[Any, Any] = {}


def primitive(function: Any, returns: Any, arity: int) -> Callable[[Any], Any]:
    """Compile calls of `function` with the decorated emitter. Integer arguments become int64."""

    def register(emit: Any) -> Any:
        @infer_global(function)
        class Typing(AbstractTemplate):
            def generic(self, args: Any, kws: Any) -> Any:
                widened = [
                    a if isinstance(a, RecordType | ArrayType) else types.int64 for a in args
                ]
                return signature(returns, *widened)

        @lower_builtin(function, *[types.Any] * arity)
        def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            on_gpu = builder.module.triple.startswith("nvptx")
            result = (GPU_EMITTERS.get(function, emit) if on_gpu else emit)(builder, *args)
            return context.get_dummy_value() if returns is types.none else result

        return emit

    return register


def batch_at(address: int) -> Batch:
    return Batch.from_address(address)


@primitive(batch_at, RecordType(Batch), 1)
@primitive(primitives.bytes_at, ArrayType(ctypes.c_uint8), 1)
@primitive(primitives.longs_at, ArrayType(ctypes.c_int64), 1)
def to_pointer(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, POINTER)


@primitive(primitives.address_of, types.int64, 1)
def _address(builder: Any, place: Any) -> Any:
    return builder.ptrtoint(place, INT64)


@primitive(primitives.out_of_line, types.none, 0)
def _out_of_line(builder: Any) -> None:
    pass


@primitive(primitives.never_inline, types.none, 0)
def _never_inline(builder: Any) -> None:
    builder.function.attributes.add("noinline")


@primitive(primitives.inline, types.none, 0)
def _inline(builder: Any) -> None:
    builder.function.attributes.add("alwaysinline")


@primitive(primitives.note, types.none, 4)
@primitive(primitives.note, types.none, 5)
def _note(builder: Any, *arguments: Any) -> None:
    pass


@primitive(primitives.count, types.int64, 1)
def _count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@primitive(primitives.lowest, types.int64, 1)
def _lowest(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


@primitive(primitives.highest, types.int64, 1)
def _highest(builder: Any, bits: Any) -> Any:
    return builder.sub(INT64(63), builder.ctlz(bits, cgutils.true_bit))


@primitive(primitives.multiply_63, types.int64, 2)
def _multiply(builder: Any, left: Any, right: Any) -> Any:
    return builder.and_(builder.mul(left, right), INT64(primitives.LOW_63))


@primitive(primitives.zero_bytes, types.none, 2)
def _zero(builder: Any, address: Any, size: Any) -> None:
    cgutils.memset(builder, to_pointer(builder, address), size, 0)


@primitive(primitives.copy_bytes, types.none, 3)
def _copy(builder: Any, target: Any, source: Any, size: Any) -> None:
    """Numba's `raw_memcpy` states no alignment, and NVVM then assumes the widest."""
    function = builder.module.declare_intrinsic("llvm.memcpy", [POINTER, POINTER, INT64])
    pointers = [to_pointer(builder, address) for address in (target, source)]
    call = builder.call(function, [*pointers, size, cgutils.false_bit], arg_attrs={0: (), 1: ()})
    for attributes in call.arg_attributes.values():
        attributes.align = 1


@primitive(primitives.weighted_sum, types.int64, 4)
def _weighted_sum(builder: Any, values: Any, masks: Any, weights: Any, size: Any) -> Any:
    words, longs = ir.VectorType(INT32, 8), ir.VectorType(INT64, 8)
    totals = cgutils.alloca_once_value(builder, longs(None))
    with cgutils.for_range(builder, builder.udiv(size, INT64(8))) as loop:
        value, mask, weight = (
            builder.load(
                builder.gep(builder.inttoptr(at, words.as_pointer()), [loop.index]), align=4
            )
            for at in (values, masks, weights)
        )
        factors = (builder.sext(each, longs) for each in (builder.and_(value, mask), weight))
        builder.store(builder.add(builder.load(totals), builder.mul(*factors)), totals)
    lanes = [builder.extract_element(builder.load(totals), INT32(lane)) for lane in range(8)]
    return functools.reduce(builder.add, lanes)


@primitive(primitives.fetch, types.none, 3)
def _fetch(builder: Any, address: Any, start: Any, stop: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [POINTER, INT32, INT32, INT32])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range(builder, stop, start) as line:
        place = builder.add(address, builder.mul(line.index, INT64(primitives.CACHE_LINE)))
        builder.call(function, [to_pointer(builder, place), INT32(1), INT32(3), INT32(1)])


def _load_lanes(builder: Any, address: Any, size: int, wide: Any, signed: bool = False) -> Any:
    lanes = builder.load(builder.inttoptr(address, ir.VectorType(BYTE, size).as_pointer()), align=1)
    return (builder.sext if signed else builder.zext)(lanes, ir.VectorType(wide, size))


def _store_lanes(builder: Any, address: Any, lanes: Any) -> None:
    builder.store(lanes, builder.inttoptr(address, lanes.type.as_pointer()), align=1)


def _lanes(item: Any, values: list[int]) -> Any:
    return ir.Constant(ir.VectorType(item, len(values)), [item(value) for value in values])


def _add_lanes(size: int, builder: Any, target: Any, one: Any, other: Any) -> None:
    """Clamping to a byte first is the form that LLVM turns into one saturating add."""
    sums = builder.add(*(_load_lanes(builder, at, size, INT16, signed=True) for at in (one, other)))
    for comparison, bound in ((">", -128), ("<", 127)):
        bounds = _lanes(INT16, [bound] * size)
        sums = builder.select(builder.icmp_signed(comparison, sums, bounds), sums, bounds)
    sums, zeros = builder.trunc(sums, ir.VectorType(BYTE, size)), _lanes(BYTE, [0] * size)
    _store_lanes(
        builder, target, builder.select(builder.icmp_signed(">", sums, zeros), sums, zeros)
    )


primitive(primitives.add_8_lanes, types.none, 3)(functools.partial(_add_lanes, 8))
primitive(primitives.add_16_lanes, types.none, 3)(functools.partial(_add_lanes, 16))


@primitive(primitives.spread_bits, types.none, 5)
def _spread_bits(builder: Any, target: Any, *planes: Any) -> None:
    result = zeros = _lanes(BYTE, [0] * 32)
    for place, bits in enumerate(planes):
        is_set = builder.bitcast(builder.trunc(bits, INT32), ir.VectorType(ir.IntType(1), 32))
        result = builder.or_(result, builder.select(is_set, _lanes(BYTE, [1 << place] * 32), zeros))
    _store_lanes(builder, target, result)


@primitive(primitives.scale_bytes, types.none, 6)
def _scale(
    builder: Any, target: Any, source: Any, scales: Any, patterns: Any, size: Any, streaming: Any
) -> None:
    floats = ir.VectorType(ir.FloatType(), 16)
    table, places = (builder.inttoptr(at, floats.as_pointer()) for at in (scales, target))

    def scale_run(index: Any, past_cache: bool) -> None:
        pattern = builder.load(to_pointer(builder, builder.add(patterns, index)))
        factors = builder.load(builder.gep(table, [builder.zext(pattern, INT64)]), align=4)
        run = builder.add(source, builder.shl(index, INT64(4)))
        values = builder.fmul(builder.sitofp(_load_lanes(builder, run, 16, INT32), floats), factors)
        store = builder.store(values, builder.gep(places, [index]), 64 if past_cache else 4)
        if past_cache:
            store.set_metadata("nontemporal", builder.module.add_metadata([INT32(1)]))

    with builder.if_else(builder.icmp_signed("!=", streaming, INT64(0))) as branches:
        for branch, past_cache in zip(branches, (True, False), strict=True):
            with branch, cgutils.for_range(builder, builder.ashr(size, INT64(6))) as loop:
                first = builder.shl(loop.index, INT64(2))
                for run in range(4):
                    scale_run(builder.add(first, INT64(run)), past_cache)


@primitive(primitives.finish_stores, types.none, 0)
def _finish_stores(builder: Any) -> None:
    builder.fence("seq_cst")


@primitive(primitives.local_bytes, ArrayType(ctypes.c_uint8), 0)
def _local_bytes(builder: Any) -> Any:
    place = cgutils.alloca_once(builder, BYTE, size=primitives.LOCAL_BYTES)
    place.align = 64
    return place


@primitive(primitives.each, BitsType(), 1)
def _each(builder: Any, bits: Any) -> Any:
    return cgutils.alloca_once_value(builder, bits)


@lower_builtin("getiter", BitsType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return args[0]


@lower_builtin("iternext", BitsType)
def _next_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    # Not under `iternext_impl`: the CUDA target ignores a wrapper that Numba's own modules made.
    bits = builder.load(args[0])
    builder.store(builder.and_(bits, builder.sub(bits, INT64(1))), args[0])
    pair = context.make_helper(builder, sig.return_type)
    pair.first = builder.cttz(bits, cgutils.false_bit)
    pair.second = builder.icmp_signed("!=", bits, INT64(0))
    return pair._getvalue()
