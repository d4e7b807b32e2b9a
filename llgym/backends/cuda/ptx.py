"""Translates the kernels to PTX. This is the only use of numba-cuda's private interfaces.

The `cuda` extra pins numba-cuda's minor version for this file's sake. No GPU is needed here.
"""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.cuda import codegen, compiler, dispatcher
from numba.cuda.core import callconv
from numba.cuda.cudadrv import nvrtc, nvvm
from numba.cuda.extending import overload

from llgym.backends.cuda import primitives  # noqa: F401
from llgym.backends.cuda.kernels import DEVICE_FUNCTIONS, KERNELS
from llgym.backends.jit.sources import own_source
from llgym.core.primitives import RULE_FUNCTIONS

_patching = threading.Lock()


class _ReturnInRegisters(callconv.CUDACABICallConv):
    """Numba's own convention returns through stack slots, whose addresses cost registers."""

    mangler = callconv.BaseCallConv.mangler

    def return_user_exc(self, builder: Any, *arguments: Any, **keywords: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.trap"), [])
        builder.unreachable()


def _distinct_modules(library: Any) -> list[Any]:
    """Stock numba-cuda lists a module once for each path of calls that leads to it.

    A caller must come before its callee: NVVM drops a function that nothing has called yet.
    """
    libraries = [library]
    for caller in libraries:
        callees = caller._linking_libraries.difference(libraries)
        libraries += sorted(callees, key=lambda callee: callee.name)
    return [each._module for each in libraries if isinstance(each, codegen.CUDACodeLibrary)]


@contextmanager
def _adjusted_compiler(capability: tuple[int, int]) -> Iterator[None]:
    device = SimpleNamespace(compute_capability=capability)
    with (
        _patching,
        # numba-cuda reads this name, which NumPy 2.5 dropped.
        patch.object(np, "row_stack", lambda arrays: np.vstack(arrays), create=True),
        patch.object(dispatcher, "get_current_device", lambda: device),
        patch.object(dispatcher, "compile_cuda", functools.partial(compiler.compile_cuda, abi="c")),
        patch.object(compiler, "CUDACABICallConv", _ReturnInRegisters),
        patch.object(codegen.CUDACodeLibrary, "modules", property(_distinct_modules)),
    ):
        yield


@functools.cache
def _register_rules() -> None:
    for function in (*RULE_FUNCTIONS, *DEVICE_FUNCTIONS):
        overload(function, target="cuda", strict=False)(own_source(function))


@functools.cache
def kernel_modules(name: str, capability: tuple[int, int]) -> list[str]:
    """The LLVM modules of a kernel and of all that it calls. The kernel's symbol is `name`."""
    kernel = KERNELS[name]
    signature = (numba.int64,) * kernel.__code__.co_argcount
    with _adjusted_compiler(capability):
        _register_rules()
        library, _ = compiler._compile_pyfunc_with_fixup(
            kernel, signature, device=False, debug=False, abi="numba", cc=capability
        )
        entry, *callees = library.llvm_strs
    return [entry.replace(f'@"{library._entry_name}"', f'@"{name}"'), *callees]


def kernel_ptx(name: str, capability: tuple[int, int]) -> bytes:
    # A fused multiply-add rounds once where the CPU rounds twice, which would change rewards.
    options = {"arch": nvrtc.get_arch_option(*capability), "opt": 3, "fma": False}
    return nvvm.compile_ir(kernel_modules(name, capability), **options).rstrip(b"\0")
