"""A minimum that compiles to one vector instruction.

`min` adds several for NaNs. From `x[i] = x[i] if x[i] < y else y` the compiler makes a masked store,
which is very slow on AMD processors without AVX-512.
"""

from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from danmaku_env.core.jit import compiled, twin_of


@compiled
def lesser(a: Any, b: Any) -> Any:
    """For a result that is not stored back in place of `a` or `b`."""
    return a if a < b else b


@compiled
def greater(a: Any, b: Any) -> Any:
    return a if a > b else b


def minimum(a: Any, b: Any) -> Any:
    """Of two floats of one type, neither of them NaN."""
    return min(a, b)


def _minimum_code(typing_context: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        function = builder.module.declare_intrinsic(
            "llvm.minnum", [kind], ir.FunctionType(kind, [kind, kind])
        )
        return builder.call(function, arguments, fastmath=["nnan"])

    return (a(a, b), generate) if a == b else None


_minimum = intrinsic(_minimum_code)


@twin_of(minimum)
def _minimum_instruction(a: Any, b: Any) -> Any:
    return _minimum(a, b)
