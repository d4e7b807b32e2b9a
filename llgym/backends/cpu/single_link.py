"""Compiles the engine as one unit. It uses Numba's private CPU interfaces.

Stock Numba optimises and emits every function again inside each of its callers. Here a function is
only lowered; the entry point then links them all, makes them private and optimises once.
"""

from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from llgym.backends.cpu import branch_weights

TESTED_NUMBA = (0, 68)


def _advise(module: Any, source: Any) -> None:
    """One 512-bit instruction can slow an Intel core's clock by a fifth, for all code.

    Saying that no function needs them leaves LLVM to use them only on processors where they pay.
    """
    branch_weights.weigh(module, source)
    for function in module.functions:
        if not function.is_declaration:
            set.add(function.attributes, '"min-legal-vector-width"="256"')
            _keep_loops_rolled(function)


def _keep_loops_rolled(function: Any) -> None:
    """A loop of unknown length is short here, so unrolling it only adds code to fetch."""
    module = function.module
    advice = module.add_metadata(["llvm.loop.unroll.runtime.disable"])
    loop = ir.MDValue(module, [], name=str(len(module.metadata)))
    loop.operands = loop, advice
    for block in function.blocks:
        if block.terminator.opname == "br":
            block.terminator.set_metadata("llvm.loop", loop)


class _NoEnvironments:
    def set_env(self, name: str, environment: Any) -> None:
        """Engine functions hold no Python objects, and have no machine code to put them in."""


class _Deferred(JITCodeLibrary):
    compiler_state: Any

    def add_ir_module(self, module: Any) -> None:
        _advise(module, self.compiler_state.func_ir)
        super().add_ir_module(module)

    @property
    def codegen(self) -> _NoEnvironments:
        return _NoEnvironments()

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Whole(JITCodeLibrary):
    compiler_state: Any

    def add_ir_module(self, module: Any) -> None:
        _advise(module, self.compiler_state.func_ir)
        super().add_ir_module(module)

    def finalize(self) -> None:
        module = self._final_module
        self._exported = {
            function.name for function in module.functions if not function.is_declaration
        }
        libraries = dict.fromkeys(self._linking_libraries)
        unvisited = list(libraries)
        while unvisited:
            library = unvisited.pop()
            if not isinstance(library, _Deferred):
                module.link_in(library._get_module_for_linking(), preserve=True)
                continue
            module.link_in(library._final_module, preserve=True)
            callees = [callee for callee in library._linking_libraries if callee not in libraries]
            libraries.update(dict.fromkeys(callees))
            unvisited += dict.fromkeys(callees)
        for function in module.functions:
            if not function.is_declaration and function.name not in self._exported:
                function.linkage = llvm.Linkage.internal
        self._linking_libraries: list[Any] = []
        super().finalize()

    def _get_module_for_linking(self) -> Any:
        """Nothing links to a unit, so only its names are stored: its bitcode is slow to read."""
        stubs = (f'define void @"{name}"() {{ ret void }}' for name in sorted(self._exported))
        return llvm.parse_assembly("\n".join(stubs))

    def _optimize_final_module(self) -> None:
        """The engine's loops are short, so vectorising them only adds code to fetch."""
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _FunctionCompiler(Compiler):
    library_class: Any = _Deferred

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        self.state.library.compiler_state = self.state
        return super().compile_extra(function)


class _EntryCompiler(_FunctionCompiler):
    library_class = _Whole


def options(entry_point: bool) -> dict[str, Any]:
    """Options for `numba.njit`. Other Numba versions take the stock path, which is only slower."""
    if numba.version_info.short != TESTED_NUMBA:
        return {}
    return {"pipeline_class": _EntryCompiler if entry_point else _FunctionCompiler}
