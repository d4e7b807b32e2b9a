"""The primitives that a GPU does in its own way, or that only the kernels use."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import cuda, int64, types
from numba.core import cgutils

from llgym.backends.jit.lowered_link import NETWORK_TYPE, as_integers
from llgym.backends.jit.lowered_primitives import GPU_EMITTERS, primitive, to_pointer
from llgym.backends.jit.lowering import BYTE, INT32, INT64, ArrayType
from llgym.core import primitives
from llgym.core.primitives import rule
from llgym.engine.policies import link


def on_gpu(function: Any) -> Callable[[Any], Any]:
    """Compile a primitive for GPUs with the decorated emitter, in place of its shared one."""
    return lambda emit: GPU_EMITTERS.setdefault(function, emit)


def words_at(address: int) -> Any:
    return ctypes.cast(address, ctypes.POINTER(ctypes.c_int32))


def take_number(counter: int) -> int:
    """Add 1 to the int32 at this address, atomically, and return what it held."""
    raise NotImplementedError("only a GPU runs this")


def scale_word(target: int, word: int, scales: int) -> None:
    """Write a word's 4 bytes times 4 scales, as float32. Both addresses are multiples of 16."""
    raise NotImplementedError("only a GPU runs this")


@rule
def thread_number() -> int:
    return cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x


@rule
def shared_memory() -> int:
    return int(np.int64(cuda.shared.array(0, int64).ctypes.data))


primitive(words_at, ArrayType(ctypes.c_int32), 1)(to_pointer)


@primitive(take_number, types.int64, 1)
def _take_number(builder: Any, counter: Any) -> Any:
    place = builder.inttoptr(counter, INT32.as_pointer())
    return builder.sext(builder.atomic_rmw("add", place, INT32(1), "monotonic"), INT64)


@primitive(scale_word, types.none, 3)
def _scale_word(builder: Any, target: Any, word: Any, scales: Any) -> None:
    floats = ir.VectorType(ir.FloatType(), 4)
    values = builder.bitcast(builder.trunc(word, INT32), ir.VectorType(BYTE, 4))
    factors = builder.load(builder.inttoptr(scales, floats.as_pointer()), align=16)
    products = builder.fmul(builder.uitofp(values, floats), factors)
    builder.store(products, builder.inttoptr(target, floats.as_pointer()), align=16)


@on_gpu(primitives.out_of_line)
def _out_of_line(builder: Any) -> None:
    builder.function.attributes.add("noinline")


@on_gpu(primitives.fetch)
def _fetch(builder: Any, *arguments: Any) -> None:
    pass


@on_gpu(link.consult)
def _consult(builder: Any, code: Any, *arguments: Any) -> Any:
    """By name, as `OPTIONAL_POLICIES` has it, where the CPU calls an address."""
    function = cgutils.get_or_insert_function(builder.module, NETWORK_TYPE, "network")
    return builder.call(function, as_integers(builder, arguments))


@on_gpu(primitives.zero_bytes)
def _zero(builder: Any, address: Any, size: Any) -> None:
    for (place,) in _pieces(builder, 8, size, address):
        builder.store(place.type.pointee(0), place)


@on_gpu(primitives.copy_bytes)
def _copy(builder: Any, target: Any, source: Any, size: Any) -> None:
    """By words, since that is all the alignment that the rows in shared memory have."""
    for to, origin in _pieces(builder, 4, size, target, source):
        builder.store(builder.load(origin), to)


@on_gpu(primitives.spread_bits)
def _spread_bits(builder: Any, target: Any, *planes: Any) -> None:
    """Four bytes at a time, by multiplying. A GPU would take a vector apart lane by lane."""
    words = builder.inttoptr(target, INT32.as_pointer())
    for index in range(8):
        word = INT32(0)
        for place, bits in enumerate(planes):
            shifted = builder.lshr(builder.trunc(bits, INT32), INT32(4 * index))
            copies = builder.mul(builder.and_(shifted, INT32(15)), INT32(0x204081 << place))
            word = builder.or_(word, builder.and_(copies, INT32(0x1010101 << place)))
        builder.store(word, builder.gep(words, [INT32(index)]))


def _pieces(builder: Any, wide: int, size: Any, *addresses: Any) -> Iterator[list[Any]]:
    """Emit two loops over these runs of memory, and yield the pointers inside each.

    A GPU stops at an access that is not aligned, so the wide loop runs only where all of them are.
    """
    low_bits = size
    for address in addresses:
        low_bits = builder.or_(low_bits, address)
    aligned = builder.icmp_signed("==", builder.and_(low_bits, INT64(wide - 1)), INT64(0))
    with builder.if_else(aligned) as branches:
        for branch, width in zip(branches, (wide, 1), strict=True):
            kind = ir.IntType(8 * width).as_pointer()
            with branch, cgutils.for_range(builder, builder.udiv(size, INT64(width))) as loop:
                yield [builder.gep(builder.inttoptr(at, kind), [loop.index]) for at in addresses]
