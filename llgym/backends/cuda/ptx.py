"""Translates the kernels to PTX. This is the only use of numba-cuda's private interfaces.

The CUDA extras pin numba-cuda's minor version for this file's sake. No GPU is needed here.
"""

import functools
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from llvmlite import ir
from numba import cuda
from numba.core import cgutils
from numba.cuda import codegen, compiler, dispatcher
from numba.cuda.core import callconv
from numba.cuda.cudadrv import nvrtc, nvvm
from numba.cuda.extending import overload

from llgym.backends.cuda.kernels import KERNELS, OPTIONAL_POLICIES
from llgym.backends.jit.sources import own_source
from llgym.core.primitives import RULE_FUNCTIONS
from llgym.engine.state.ahead import fetch_ahead

_patching = threading.Lock()
_optional_types: dict[Any, Any] = {}  # of each optional rule's arguments, as its callers gave them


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
        compiled = (each for each in callees if isinstance(each, codegen.CUDACodeLibrary))
        libraries += sorted(compiled, key=lambda callee: callee.name)
    return [each._module for each in libraries]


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


def _optional_names() -> list[str]:
    return [source.partition(":")[2] for each in OPTIONAL_POLICIES.values() for source in each]


@functools.cache
def _register(function: Any) -> None:
    optional = function.__name__ in _optional_names()
    implement = functools.partial(_call_by_name, function) if optional else own_source(function)
    if function is fetch_ahead:  # It serves a CPU's caches, and would cost registers here.
        implement = own_source(lambda g: None)
    overload(function, target="cuda", strict=False)(lambda *types: implement(*types))


def _call_by_name(function: Any, *types: Any) -> Any:
    """Callers of an optional rule are compiled once, and each kernel links what it wants there."""
    plain = _optional_types[function] = tuple(map(numba.types.unliteral, types))
    declared = cuda.declare_device(function.__name__, numba.int64(*plain), abi="c")
    return lambda *arguments: declared(*arguments)


def _with_optional_code(modules: list[str], wanted: dict[str, Any], capability: Any) -> list[str]:
    """Define each optional function that the modules declare: as itself, or as a trap."""
    undefined = _optional_names()
    for module in modules:
        for name in list(undefined):
            if declaration := re.search(rf'(?m)^declare (.* @"{name}"\(.*)', module):
                undefined.remove(name)
                if name in wanted:
                    added = _device_modules(wanted[name], capability)
                    modules += [each for each in added if each not in modules]
                else:
                    head = "".join(re.findall(r"(?m)^target .*\n", module))
                    version = module[module.index("!nvvmir.version") :]
                    trap = 'call void asm sideeffect "trap;", ""()\nunreachable'
                    modules.append(f"{head}define {declaration[1]} {{\n{trap}\n}}\n{version}")
    return modules


def _device_modules(function: Any, capability: Any) -> list[str]:
    """The function's symbol is its plain name."""
    types = _optional_types.get(function, (numba.int64,) * function.__code__.co_argcount)
    compiled = compiler.compile_cuda(function, numba.int64, types, cc=capability, abi="c")
    symbol = compiled.fndesc.llvm_func_name
    # NVVM would copy the whole network into each of its callers.
    compiled.library.get_function(symbol).attributes.add("noinline")
    body, *callees = compiled.library.llvm_strs
    return [body.replace(f'@"{symbol}"', f'@"{function.__name__}"'), *callees]


@functools.cache
def kernel_modules(name: str, capability: tuple[int, int]) -> list[str]:
    """The LLVM modules of a kernel and of all that it calls. The kernel's symbol is `name`."""
    kernel = resolve_name(KERNELS[name].source)
    wanted = {each.__name__: each for each in map(resolve_name, KERNELS[name].optional_sources)}
    signature = (numba.int64,) * kernel.__code__.co_argcount
    with _adjusted_compiler(capability):
        for function in RULE_FUNCTIONS:
            _register(function)
        library, _ = compiler._compile_pyfunc_with_fixup(
            kernel, signature, device=False, debug=False, abi="numba", cc=capability
        )
        entry, *callees = library.llvm_strs
        entry = entry.replace(f'@"{library._entry_name}"', f'@"{name}"')
        return _with_optional_code([entry, *callees], wanted, capability)


def kernel_ptx(name: str, capability: tuple[int, int]) -> bytes:
    # A fused multiply-add rounds once where the CPU rounds twice, which would change rewards.
    options = {"arch": nvrtc.get_arch_option(*capability), "opt": 3, "fma": False}
    return nvvm.compile_ir(kernel_modules(name, capability), **options).rstrip(b"\0")
