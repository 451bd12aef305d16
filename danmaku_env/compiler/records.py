"""Record dtypes derived from annotated classes, so that each field is declared once and mypy checks its uses.

class Shots(Record):
    count: int
    x: Annotated[Floats, 32]             # a column
    marks: Annotated[Rows[Mark], 4]      # an array of records

A record with a `count` is a pool: its arrays are columns, with that many live slots and zeros behind them.
"""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Protocol, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from danmaku_env.compiler.jit import twin_of

Row = TypeVar("Row")

Single: TypeAlias = Annotated[float, "float32"]  # for observations; the state is all float64
Narrow: TypeAlias = Annotated[int, "int32"]  # where there are many of a record; read it through int()
NarrowInts: TypeAlias = NDArray[np.int32]

CACHE_LINE = 64  # bytes
_PAGE = 4096

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_, Single: np.float32, Narrow: np.int32}


class Record:
    """Describes a NumPy record. It is never instantiated: the values are `np.record`s."""


class Aligned(Record):
    """A record that starts on a cache line, as does each of its arrays, so that no vector straddles two.

    Its plain members come first, and then its small arrays and pools, so that they lie together.
    """


class _FastRecord(np.record):  # type: ignore[misc]
    """Reads and writes fields several times as fast as np.record, which sets the pace of plain NumPy mode."""

    __getattribute__ = np.void.__getattribute__
    __setattr__ = np.void.__setitem__

    def __getattr__(self, name: str) -> Any:
        try:
            return np.void.__getitem__(self, name)
        except ValueError:
            raise AttributeError(name) from None


class Rows(Protocol[Row]):
    """A one-dimensional array of records."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Row: ...
    def __setitem__(self, index: int, row: Row, /) -> None: ...


@functools.cache
def dtype_of(record: type[Record]) -> np.dtype[Any]:
    layout: dict[str, Any] = {"names": [], "formats": [], "offsets": [], "aligned": True}
    end, widest = 0, 1
    members = list(get_type_hints(record, include_extras=True).items())
    if issubclass(record, Aligned):
        members.sort(key=lambda member: _bulk(_field_dtype(member[1])))
    for name, hint in members:
        if hasattr(np.record, name):
            raise TypeError(f"{record.__name__}.{name} would be hidden by np.record.{name}")
        dtype = _field_dtype(hint)
        on_a_line = _is_aligned(hint) or (issubclass(record, Aligned) and get_origin(hint) is Annotated)
        alignment = CACHE_LINE if on_a_line else _alignment(dtype)
        offset = end + -end % alignment
        for key, value in (("names", name), ("formats", dtype), ("offsets", offset)):
            layout[key].append(value)
        end, widest = offset + dtype.itemsize, max(widest, alignment)
    return np.dtype((_FastRecord, np.dtype({**layout, "itemsize": end + -end % widest})))  # type: ignore[call-overload]


def is_pool(dtype: np.dtype[Any]) -> bool:
    return "count" in (dtype.names or ())


def _bulk(dtype: np.dtype[Any]) -> int:
    return dtype.itemsize // _PAGE + 1 if dtype.shape or is_pool(dtype) else 0


def _alignment(dtype: Any) -> int:
    """NumPy gives 1 for a record that has a class of its own."""
    members = (member for member, _ in (dtype.base.fields or {}).values())
    return int(max(map(_alignment, members), default=dtype.alignment))


def _is_aligned(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Aligned)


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


def new_records(record: Any, shape: int | tuple[int, ...]) -> Any:
    """A zeroed array of records, which serves both as `Rows[record]` and as an array."""
    dtype = dtype_of(record)
    return aligned_zeros(shape, dtype) if issubclass(record, Aligned) else np.zeros(shape, dtype)


def aligned_zeros(shape: int | tuple[int, ...], dtype: np.dtype[Any]) -> Any:
    """An array that begins at one of the processor's cache lines."""
    size = int(np.prod(shape)) * dtype.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def wipe(record: Any) -> None:
    """Set every field of a record to zero. Compiled, it costs only what is live in the record's pools."""
    for name in record.dtype.names:
        record[name] = 0


def pool_columns(dtype: Any, start: int = 0) -> Iterator[tuple[int, int, int, int]]:
    """For each column in a record, in bytes: its start, its end, where its count is, and a slot's size."""
    if dtype.shape and dtype.base.names:
        for index in range(dtype.shape[0]):
            yield from pool_columns(dtype.base, start + index * dtype.base.itemsize)
    for member, offset in (dtype.fields or {}).values():
        first = start + offset
        if is_pool(dtype) and member.shape:
            yield first, first + member.itemsize, start + dtype.fields["count"][1], member.base.itemsize
        else:
            yield from pool_columns(member, first)


def between_columns(dtype: Any) -> list[tuple[int, int]]:
    """The start and the end of each stretch of a record that is in no column."""
    edges = [0, *(edge for column in sorted(pool_columns(dtype)) for edge in column[:2]), dtype.itemsize]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start]


def _zero_bytes_code(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def at(offset: int, kind: Any = cgutils.int8_t) -> Any:
            return cgutils.get_record_member(builder, arguments[0], offset, kind)

        for start, _, count_at, slot_bytes in pool_columns(record.dtype):
            size = builder.mul(builder.load(at(count_at, cgutils.intp_t)), cgutils.intp_t(slot_bytes))
            cgutils.memset(builder, at(start), size, 0)
        for start, end in between_columns(record.dtype):
            cgutils.memset(builder, at(start), cgutils.intp_t(end - start), 0)

    return types.void(record), generate


_zero_bytes = intrinsic(_zero_bytes_code)


@twin_of(wipe)
def _wipe_bytes(record: Any) -> None:
    _zero_bytes(record)


def move_slot(pool: Any, source: int, target: int) -> None:
    """Move a slot in every column of a pool, and leave zeros where it was. A move onto itself clears it."""
    for name in _column_names(pool.dtype):
        column = pool[name]
        column[target] = column[source]
        column[source] = 0


@functools.cache
def _column_names(pool: Any) -> list[str]:
    return [name for name in pool.names if pool[name].shape]


def _move_slot_code(typing_context: Any, pool: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        record, source_index, target_index = arguments
        for name, column in pool.members:
            if isinstance(column, types.NestedArray):
                element = context.get_data_type(column.dtype)
                start = cgutils.get_record_member(builder, record, pool.offset(name), element)
                old, new = builder.gep(start, [source_index]), builder.gep(start, [target_index])
                size = context.get_abi_sizeof(element)
                cgutils.raw_memmove(builder, new, old, cgutils.intp_t(1), size)
                cgutils.memset(builder, old, cgutils.intp_t(size), 0)

    return types.void(pool, types.int64, types.int64), generate


_move_slot = intrinsic(_move_slot_code)


@twin_of(move_slot)
def _move_slot_bytes(pool: Any, source: int, target: int) -> None:
    _move_slot(pool, source, target)
