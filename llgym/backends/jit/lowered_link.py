"""The compiled twins of the calls to the network and the menu, and of the search's record."""

from typing import Any

from llvmlite import ir
from numba import types

from llgym.backends.jit.lowered_primitives import primitive, to_pointer
from llgym.backends.jit.lowering import INT64, POINTER, RecordType
from llgym.engine.menu_link import call_menu
from llgym.engine.policies import link, opinion, search

NETWORK_TYPE = ir.FunctionType(INT64, [INT64] * 7)

primitive(opinion.opinion_at, RecordType(opinion.Opinion), 1)(to_pointer)
primitive(search.search_at, RecordType(search.Search), 1)(to_pointer)


def as_integers(builder: Any, arguments: Any) -> list[Any]:
    return [builder.ptrtoint(a, INT64) if a.type == POINTER else a for a in arguments]


@primitive(call_menu, types.int64, 4)
@primitive(link.consult, types.int64, 8)
def _call(builder: Any, code: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(INT64, [INT64] * len(arguments))
    function = builder.inttoptr(code, kind.as_pointer())
    return builder.call(function, as_integers(builder, arguments))
