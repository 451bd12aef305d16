"""Numba pipelines that optimise and emit an entry point once, together with all of its helpers.

Left alone, numba does both for every helper, and again at each level of the calls above it.
"""

import copy
import functools
import gc
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        """Loops of unknown length stay rolled. Ours are short, and a remainder loop mispredicts once more."""
        option = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.runtime.disable")])
        loop = module.add_metadata([option, option])
        loop.operands = (loop, option)
        for function in module.functions:
            for block in function.blocks:
                if block.terminator.opname == "br":
                    block.terminator.set_metadata("llvm.loop", loop)
        super().add_ir_module(module)


class _HelperLibrary(_Library):
    """Only ever linked into others."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Without machine code there is no variable in which to store the function's environment."""
        codegen = copy.copy(self._codegen)
        codegen.set_env = lambda name, environment: None
        return codegen


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Private helpers are inlined more readily, and cannot be mistaken for another entry point's."""
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        super()._optimize_final_module()


class HelperPipeline(Compiler):  # type: ignore[misc]
    library: type[JITCodeLibrary] = _HelperLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class EntryPipeline(HelperPipeline):
    library = _EntryLibrary

    def compile_extra(self, function: Any) -> Any:
        """Numba formats the types of every call, for a log that is off. With our records that takes seconds.

        So the texts are remembered for the length of this compilation, which holds numba's global lock.
        The garbage collector rests too, since its passes over numba's many objects take a tenth of the time.
        """
        original, collects = types.Record.__repr__, gc.isenabled()
        gc.disable()
        types.Record.__repr__ = functools.cache(original)
        try:
            return super().compile_extra(function)
        finally:
            types.Record.__repr__ = original
            if collects:
                gc.enable()
