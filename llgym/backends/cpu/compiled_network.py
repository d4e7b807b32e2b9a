"""Compiles the network for the CPU. The engine calls it through its address."""

from numba.core.compiler_lock import global_compiler_lock

from llgym.backends.cpu.compiled import compiled_unit
from llgym.backends.jit.network_unit import network


def network_address() -> int:
    with global_compiler_lock:
        unit = compiled_unit(network, "network", __name__, for_c=True)
    return unit.library.get_pointer_to_function(unit.fndesc.llvm_cfunc_wrapper_name)
