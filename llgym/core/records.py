"""Fixed-layout records and named codes, which plain Python, Numba and CUDA all read alike.

In Python a record is a ctypes structure. `llgym.backends.jit.lowering` teaches Numba the same
layouts. Every integer field reads as a signed 64-bit value in both.
"""

import ctypes
import itertools
import types
import typing
from typing import Annotated, Any, TypeVar

T = TypeVar("T")

I8 = Annotated[int, ctypes.c_int8]
U8 = Annotated[int, ctypes.c_uint8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]
F64 = Annotated[float, ctypes.c_double]

BytePointer = Annotated[list[int], ctypes.POINTER(ctypes.c_uint8)]
I8Pointer = Annotated[list[int], ctypes.POINTER(ctypes.c_int8)]
I16Pointer = Annotated[list[int], ctypes.POINTER(ctypes.c_int16)]
I32Pointer = Annotated[list[int], ctypes.POINTER(ctypes.c_int32)]
I64Pointer = Annotated[list[int], ctypes.POINTER(ctypes.c_int64)]
F32Pointer = Annotated[list[float], ctypes.POINTER(ctypes.c_float)]
F64Pointer = Annotated[list[float], ctypes.POINTER(ctypes.c_double)]

Record = ctypes.Structure


def record(cls: type[T]) -> type[T]:
    """Lay out a `Record` subclass from its annotations, in order."""
    fields = [(name, _ctype(hint)) for name, hint in cls.__annotations__.items()]
    cls._fields_ = fields  # type: ignore[attr-defined]
    return cls


def _ctype(hint: Any) -> Any:
    return hint.__metadata__[0] if typing.get_origin(hint) is Annotated else hint


class _Unnumbered(int):
    """The first number of a code's family, until `codes` gives it one of its own."""


def auto(family: int = 0) -> int:
    """A code whose number means nothing: it gets the first free one from `family` up."""
    return _Unnumbered(family)


def codes(cls: type[T]) -> type[T]:
    """Turn a class of integer constants into a module, which Numba folds at compile time."""
    named = {name: code for name, code in vars(cls).items() if name.isupper()}
    families = {name: int(code) for name, code in named.items() if isinstance(code, _Unnumbered)}
    taken = {code for name, code in named.items() if name not in families}
    for name, family in families.items():
        named[name] = code = next(n for n in itertools.count(family) if n not in taken)
        taken.add(code)
        if any(family < later <= code for later in families.values()):
            raise ValueError(f"the family of {cls.__name__}.{name} is full")
    namespace = types.ModuleType(cls.__name__, cls.__doc__)
    vars(namespace).update(named)
    return typing.cast(type[T], namespace)


def code_count(namespace: Any, below: int = 1 << 62) -> int:
    """The length of an array that has a place for each code under `below`."""
    return 1 + max(code for code in code_names(namespace) if code < below)


def bit_set(*members: int) -> int:
    """A set of codes, which the engine tests with `has`."""
    assert max(members) < 63
    return sum({1 << member for member in members})


def code_names(namespace: Any) -> dict[int, str]:
    """The lower-case name of each code; of two names for one code, the first."""
    names: dict[int, str] = {}
    for name, code in vars(namespace).items():
        if name.isupper():
            names.setdefault(code, name.lower())
    return names
