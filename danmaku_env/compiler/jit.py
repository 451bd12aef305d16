"""Compilation with numba. With NUMBA_DISABLE_JIT=1 the same source runs as plain NumPy."""

import ast
import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numba
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from danmaku_env.compiler.cache import CheckedCache, announce_compiling
from danmaku_env.compiler.pipeline import EntryPipeline, HelperPipeline

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Without the runtime there is no reference counting, and no allocation: callers pass scratch arrays in.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
HELPER_OPTIONS = {**_OPTIONS, "pipeline_class": HelperPipeline}


def compiled(function: Function) -> Function:
    """Let compiled code call this function. Called from Python, it runs as it is written."""
    register_jitable(**HELPER_OPTIONS)(function)
    return function


def twin_of(vectorised: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make the decorated loop stand in for a NumPy function in compiled code."""

    def register(loop: Function) -> Function:
        overload(vectorised, jit_options=HELPER_OPTIONS, strict=False)(lambda *arguments: loop)
        return loop

    return register


class entry_point(Generic[Arguments, Result]):
    """A function that Python calls: compiled on first use, cached on disk, and run without the GIL."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        # Taken now, so that it describes the code that is loaded even if a file is edited before first use.
        self._digest = source_digest(function.__module__)
        self.call: Callable[Arguments, Result] = function if numba.config.DISABLE_JIT else self._first_call

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return self.call(*arguments, **keywords)

    def _first_call(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        self.call = self._dispatcher
        return self(*arguments, **keywords)

    @functools.cached_property
    def _dispatcher(self) -> Any:
        return _dispatcher(self._function, self._digest)

    def specialised(self, *arguments: Any) -> tuple[Callable[..., Result], Any]:
        """The function for just these types of argument, which it does not check, and its address."""
        if numba.config.DISABLE_JIT:
            return self._function, self._function
        signature = tuple(map(numba.typeof, arguments))
        function = self._dispatcher.compile(signature)
        result = self._dispatcher.overloads[signature]
        return function, result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def call_at(address: Any, arguments: tuple[Any, ...]) -> None:
    """Call a specialised entry point that returns nothing, without compiling it into the caller."""
    address(*arguments)


def _call_code(typing_context: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        convention, kinds, none = context.call_conv, tuple(arguments), numba.types.none
        function = builder.inttoptr(values[0], convention.get_function_type(none, kinds).as_pointer())
        status, _ = convention.call_function(
            builder, function, none, kinds, cgutils.unpack_tuple(builder, values[1])
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)

    return numba.types.void(address, arguments), generate


_call = intrinsic(_call_code)


@twin_of(call_at)
def _call_by_address(address: Any, arguments: tuple[Any, ...]) -> None:
    _call(address, arguments)


def _dispatcher(function: Callable[..., Any], digest: str) -> Any:
    dispatcher = numba.njit(nogil=True, pipeline_class=EntryPipeline, **_OPTIONS)(function)
    name = f"{function.__name__}_checked" if numba.config.BOUNDSCHECK else function.__name__
    try:
        dispatcher._cache = CheckedCache(function, name, digest)
    except RuntimeError:  # nowhere to write: compile in every process
        announce_compiling()
    return dispatcher


def source_digest(module: str) -> str:
    """A digest of a module's source and of every project module that it imports, however indirectly."""
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imported = _source_and_imports(name)
            waiting += imported
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:12]


@functools.cache
def _source_and_imports(module: str) -> tuple[bytes, list[str]]:
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("danmaku_"):
            for alias in statement.names:
                submodule = f"{statement.module}.{alias.name}"
                imported.append(submodule if submodule in sys.modules else str(statement.module))
    return source, imported
