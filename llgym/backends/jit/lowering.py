"""Teaches Numba's CPU and CUDA targets the engine's records.

A record or an array is one pointer, and each integer read from it is an int64. So compiled
arithmetic matches Python's, indexing has no wrap-around to pay for, and nothing is counted.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

BYTE, INT16, INT32, INT64 = map(ir.IntType, (8, 16, 32, 64))
POINTER = BYTE.as_pointer()
FLOATS = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}


class RecordType(types.Type):
    def __init__(self, layout: Any) -> None:
        self.layout = layout
        self.fields = dict(layout._fields_)
        super().__init__(f"llgym.{layout.__name__}")


class ArrayType(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"llgym.{item.__name__}s")


class BitsType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("llgym.bits", types.int64)


@register_model(RecordType)
@register_model(ArrayType)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, POINTER)


@register_model(BitsType)
class BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, INT64.as_pointer())


def type_of(ctype: Any) -> Any:
    if issubclass(ctype, ctypes.Structure):
        return RecordType(ctype)
    if issubclass(ctype, ctypes.Array | ctypes._Pointer):
        return ArrayType(ctype._type_)
    return types.float64 if ctype in FLOATS else types.int64


def _typed(builder: Any, place: Any, ctype: Any) -> Any:
    llvm_type = FLOATS.get(ctype) or ir.IntType(8 * ctypes.sizeof(ctype))
    return builder.bitcast(place, llvm_type.as_pointer())


def _load(builder: Any, place: Any, ctype: Any) -> Any:
    if issubclass(ctype, ctypes.Structure | ctypes.Array):
        return place
    if issubclass(ctype, ctypes._Pointer):
        return builder.load(builder.bitcast(place, POINTER.as_pointer()))
    value = builder.load(_typed(builder, place, ctype))
    if ctype in FLOATS:
        return builder.fpext(value, ir.DoubleType())
    return (builder.zext if ctype is ctypes.c_uint8 else builder.sext)(value, INT64)


def _store(builder: Any, place: Any, ctype: Any, value: Any) -> None:
    place = _typed(builder, place, ctype)
    narrow = builder.fptrunc if ctype in FLOATS else builder.trunc
    builder.store(narrow(value, place.type.pointee), place)


def _field(builder: Any, record: Any, record_type: RecordType, name: str) -> Any:
    return builder.gep(record, [INT64(getattr(record_type.layout, name).offset)], inbounds=True)


def _item(builder: Any, array: Any, array_type: ArrayType, index: Any) -> Any:
    offset = builder.mul(index, INT64(ctypes.sizeof(array_type.item)), flags=["nsw"])
    return builder.gep(array, [offset], inbounds=True)


@infer_getattr
class RecordFields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:  # type: ignore[override]
        return type_of(record.fields[name]) if name in record.fields else None


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record_type: RecordType, record: Any, name: str) -> Any:
    return _load(builder, _field(builder, record, record_type, name), record_type.fields[name])


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    ctype = sig.args[0].fields[name]
    value = context.cast(builder, args[1], sig.args[1], type_of(ctype))
    _store(builder, _field(builder, args[0], sig.args[0], name), ctype, value)


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class ArrayItems(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if not isinstance(args[0], ArrayType):
            return None
        item = type_of(args[0].item)
        if len(args) == 2:
            return signature(item, args[0], types.int64)
        return signature(types.none, args[0], types.int64, item)


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _load(builder, _item(builder, args[0], sig.args[0], args[1]), sig.args[0].item)


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    _store(builder, _item(builder, args[0], sig.args[0], args[1]), sig.args[0].item, args[2])
    return context.get_dummy_value()
