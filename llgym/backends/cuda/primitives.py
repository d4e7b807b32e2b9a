"""The primitives that a GPU does in its own way, or that only the kernels use."""

from collections.abc import Callable
from typing import Any

from llgym.backends.jit import lowered_link  # noqa: F401
from llgym.backends.jit.lowered_primitives import GPU_EMITTERS
from llgym.backends.jit.lowering import INT64
from llgym.core import primitives
from llgym.engine.policies import link


def on_gpu(function: Any) -> Callable[[Any], Any]:
    """Compile a primitive for GPUs with the decorated emitter, in place of its shared one."""
    return lambda emit: GPU_EMITTERS.setdefault(function, emit)


@on_gpu(primitives.prefetch)
def _prefetch(builder: Any, address: Any) -> None:
    pass


@on_gpu(link.network_is_linked)
@on_gpu(link.consult)
def _no_network(builder: Any, *arguments: Any) -> Any:
    return INT64(0)
