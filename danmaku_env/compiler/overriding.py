"""Compiled functions that a game may override for its own records, in the way of `functools.singledispatch`.

The type of the first argument chooses the function when the caller is compiled, so a call costs nothing.
"""

import functools
from collections.abc import Callable
from typing import Any, cast, get_type_hints

from numba.extending import overload

from danmaku_env.compiler.cache import OVERRIDE_SOURCES, record_type
from danmaku_env.compiler.jit import HELPER_OPTIONS, Function, source_digest
from danmaku_env.compiler.records import dtype_of

_OVERRIDES: dict[Callable[..., Any], dict[Any, Callable[..., Any]]] = {}  # by function, then by dtype


def overridable(default: Function) -> Function:
    by_dtype: dict[Any, Callable[..., Any]] = {}

    @functools.wraps(default)
    def dispatch(record: Any, *arguments: Any) -> Any:
        return by_dtype.get(record.dtype, default)(record, *arguments)

    def choose(*arguments: Any) -> Callable[..., Any]:
        return next((own for dtype, own in by_dtype.items() if record_type(dtype) == arguments[0]), default)

    overload(dispatch, jit_options=HELPER_OPTIONS, strict=False)(choose)
    _OVERRIDES[dispatch] = by_dtype
    return cast(Function, dispatch)


def overrides(function: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make the decorated function stand in for an overridable one, for the record that it takes first."""

    def register(own: Function) -> Function:
        dtype = dtype_of(next(iter(get_type_hints(own).values())))
        _OVERRIDES[function][dtype] = own
        OVERRIDE_SOURCES.add((dtype, source_digest(own.__module__)))
        return own

    return register
