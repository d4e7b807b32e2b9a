"""Machine code that takes the place of a few rules on a CPU. Other backends run the rules."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from llgym.backends.jit.lowering import BYTE, INT32, INT64
from llgym.core.codes import SLOTS
from llgym.engine.state import card_sets, slot_bytes

STAND_INS: dict[Any, Any] = {}
BIT = ir.IntType(1)
HALF = ir.VectorType(BYTE, 32)
HALVES = (0, SLOTS - 32)  # they overlap, so as to stay within a byte for each slot


def in_place_of(rule: Any, returns: Any) -> Callable[[Any], None]:
    def register(emit: Any) -> None:
        def lower(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            result = emit(builder, *cgutils.unpack_tuple(builder, packed[0]))
            return context.get_dummy_value() if returns is types.none else result

        emitted: Any = intrinsic(lambda context, arguments: (returns(arguments), lower))
        STAND_INS[rule] = lambda *arguments: emitted(arguments)

    return register


def _half(builder: Any, pointer: Any, start: int) -> Any:
    return builder.bitcast(builder.gep(pointer, [INT64(start)]), HALF.as_pointer())


@in_place_of(slot_bytes.slots_below, types.int64)
def _slots_below(builder: Any, values: Any, slots: Any, bound: Any) -> Any:
    limits = builder.insert_element(HALF(None), builder.trunc(bound, BYTE), INT32(0))
    limits = builder.shuffle_vector(limits, limits, ir.VectorType(INT32, 32)(None))
    found = INT64(0)
    for start in HALVES:
        below = builder.icmp_signed(
            "<", builder.load(_half(builder, values, start), align=1), limits
        )
        bits = builder.zext(builder.bitcast(below, INT32), INT64)
        found = builder.or_(found, builder.shl(bits, INT64(start)))
    return builder.and_(found, slots)


@in_place_of(slot_bytes.copy_slots, types.none)
def _copy_slots(builder: Any, target: Any, values: Any, slots: Any) -> None:
    for start in HALVES:
        bits = builder.trunc(builder.lshr(slots, INT64(start)), INT32)
        wanted = builder.bitcast(bits, ir.VectorType(BIT, 32))
        kept = builder.select(
            wanted, builder.load(_half(builder, values, start), align=1), HALF(None)
        )
        builder.store(kept, _half(builder, target, start), align=1)


def _nth_bit(builder: Any, bits: Any, index: Any) -> Any:
    kind = ir.FunctionType(INT64, [INT64, INT64])
    deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
    bit = builder.call(deposit, [builder.shl(INT64(1), index), bits])
    return builder.cttz(bit, cgutils.false_bit)


if "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[2]:
    in_place_of(card_sets.nth_bit, types.int64)(_nth_bit)
