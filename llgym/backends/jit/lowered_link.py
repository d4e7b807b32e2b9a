"""The compiled twins of `llgym.engine.policies.link`, and of the search's working record."""

from typing import Any

from llvmlite import ir
from numba import types

from llgym.backends.jit.lowered_primitives import primitive, to_pointer
from llgym.backends.jit.lowering import INT64, POINTER, RecordType
from llgym.engine.policies import link, search

NETWORK_TYPE = ir.FunctionType(INT64, [INT64] * 6)

primitive(link.opinion_at, RecordType(link.Opinion), 1)(to_pointer)
primitive(search.search_at, RecordType(search.Search), 1)(to_pointer)


def as_integers(builder: Any, arguments: Any) -> list[Any]:
    return [builder.ptrtoint(a, INT64) if a.type == POINTER else a for a in arguments]


@primitive(link.consult, types.int64, 7)
def _consult(builder: Any, code: Any, *arguments: Any) -> Any:
    function = builder.inttoptr(code, NETWORK_TYPE.as_pointer())
    return builder.call(function, as_integers(builder, arguments))
