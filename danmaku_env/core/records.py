"""Record dtypes derived from annotated classes, so that each field is declared once and mypy checks its uses.

class Shots(Record):
    count: int
    x: Annotated[Floats, 32]             # a column
    marks: Annotated[Rows[Mark], 4]      # an array of records
"""

import functools
from typing import Annotated, Any, Protocol, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.core.jit import twin_of

Row = TypeVar("Row")

Single: TypeAlias = Annotated[float, "float32"]  # for observations; the state is all float64

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_, Single: np.float32}


class Record:
    """Describes a NumPy record. It is never instantiated: the values are `np.record`s."""


class Rows(Protocol[Row]):
    """A one-dimensional array of records."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Row: ...
    def __setitem__(self, index: int, row: Row, /) -> None: ...


@functools.cache
def dtype_of(record: type[Record]) -> np.dtype[Any]:
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        if hasattr(np.record, name):
            raise TypeError(f"{record.__name__}.{name} would be hidden by np.record.{name}")
        fields.append((name, _field_dtype(hint)))
    return np.dtype((np.record, np.dtype(fields, align=True)))


def _field_dtype(hint: Any) -> np.dtype[Any]:
    if hint in _SCALARS:
        return np.dtype(_SCALARS[hint])
    if get_origin(hint) is not Annotated:
        return dtype_of(hint)
    array, length = get_args(hint)
    element = get_args(array)[-1]
    if get_origin(element) is np.dtype:
        element = get_args(element)[0]
    return np.dtype((dtype_of(element) if get_origin(array) is Rows else element, (length,)))


def new_records(record: type[Record], shape: int | tuple[int, ...]) -> Any:
    """A zeroed array of records, which serves both as `Rows[record]` and as an array."""
    return np.zeros(shape, dtype_of(record))


def wipe(record: Any) -> None:
    """Set every field of a record to zero."""
    for name in record.dtype.names:
        record[name] = 0


def _zero_bytes_code(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], context.get_constant(types.intp, record.size), 0)

    return types.void(record), generate


_zero_bytes = intrinsic(_zero_bytes_code)


@twin_of(wipe)
def _wipe_bytes(record: Any) -> None:
    _zero_bytes(record)
