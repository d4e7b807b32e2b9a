"""The primitives that a GPU does in its own way, or that only the kernels use."""

from collections.abc import Callable
from typing import Any

from llgym.backends.jit.lowered_primitives import GPU_EMITTERS
from llgym.core import primitives


def on_gpu(function: Any) -> Callable[[Any], Any]:
    """Compile a primitive for GPUs with the decorated emitter, in place of its shared one."""
    return lambda emit: GPU_EMITTERS.setdefault(function, emit)


@on_gpu(primitives.prefetch)
def _prefetch(builder: Any, address: Any) -> None:
    pass
