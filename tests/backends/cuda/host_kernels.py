"""Runs the LLVM that numba-cuda made for the GPU on this CPU instead.

The simulator runs the kernels as Python, so it cannot see a mistake in typing or lowering.
"""

import ctypes
import functools
import re

import llvmlite.binding as llvm

from llgym.backends.cuda.ptx import kernel_modules

H100 = (9, 0)
REGISTERS = ("tid.x", "ntid.x", "ctaid.x")
AXES = (".x", ".y", ".z")
RUNTIME = """
@tile = global [49152 x i8] zeroinitializer, align 4
define void @host.barrier0() { ret void }
""" + "".join(
    f"@{name} = global i32 0\n"
    f"define i32 @host.read.ptx.sreg.{name}() {{ %value = load i32, ptr @{name} ret i32 %value }}\n"
    for name in (register.replace(".x", axis) for register in REGISTERS for axis in AXES)
)


@functools.cache
def _engine(name):
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    whole = llvm.parse_assembly(RUNTIME)
    for text in kernel_modules(name, H100):
        text = re.sub(r"(?m)^(target |!nvvm).*$", "", text).replace(" addrspace(3)", "")
        text = re.sub(r"_cudapy_smem_\d+", "tile", text).replace("addrspacecast", "bitcast")
        text = re.sub(r'call i32 asm sideeffect "[^"]*dynamic_smem_size.*', "add i32 0, 0", text)
        whole.link_in(llvm.parse_assembly(text.replace("llvm.nvvm.", "host.")))
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0, jit=True)
    engine = llvm.create_mcjit_compiler(whole, machine)
    engine.finalize_object()
    return engine


def launch(name, blocks, threads, shared_bytes, arguments):
    """Threads run one after another, so the kernel with barriers gets one thread a block."""
    engine = _engine(name)
    signature = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(arguments))
    kernel = signature(engine.get_function_address(name))
    thread, size, block = (
        ctypes.c_int32.from_address(engine.get_global_value_address(each)) for each in REGISTERS
    )
    size.value = 1 if shared_bytes else threads
    for block.value in range(blocks):
        for thread.value in range(size.value):
            kernel(*arguments)
