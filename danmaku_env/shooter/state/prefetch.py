"""Asking the processor for the next match's memory while it works on this one. No result depends on it.

A batch outgrows the nearest caches, and the lines that a frame touches are too scattered to be foreseen.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.compiler.jit import twin_of
from danmaku_env.compiler.records import CACHE_LINE
from danmaku_env.compiler.vectors import LANES

_MOTION = ("x", "y", "vx", "vy", "side")
# By pool: how many slots are usually live at most, and the columns that every frame reads.
_BUSY_COLUMNS = {
    "enemies": (24, (*_MOTION, "turn", "turn_from_frame", "turn_until_frame", "hit_points", "kind", "gone")),
    "shots": (8, (*_MOTION, "gone")),
    "bullets": (192, ("gone", "kind", "runner", "tint")),
}
_SENDING = ("frame", "mark", "tally", "sent")  # all that a frame reads of a field without a player
_SMALL = 512  # bytes: a record of up to this size is fetched whole, and of other members the start


def prefetch_next(matches: Any, index: int, seats: int) -> None:
    """Does nothing uncompiled."""


@twin_of(prefetch_next)
def _prefetch_next(matches: Any, index: int, seats: int) -> None:
    """A field's counts are fetched a match earlier than its columns, of which they say how much is live."""
    if index + 1 < len(matches):
        match, later = matches[index + 1], matches[min(index + 2, len(matches) - 1)]
        _fetch_start(match)
        for seat in range(seats):
            bullets = match.fields[seat].bullets
            for slot in range(0, bullets.count, LANES):
                _fetch_motion(bullets, slot)
            _fetch_slot(bullets, bullets.count)  # where bullets are added, and taken to fill holes
            _fetch_field(later.fields[seat])
        if seats < len(match.fields):
            _fetch_sender(match.fields[seats])


def fetch_front(array: Any, count: int) -> None:
    """Ask for the first `count` elements. Does nothing uncompiled."""


@twin_of(fetch_front)
def _fetch_front(array: Any, count: int) -> None:
    for offset in range(0, count * array.itemsize, CACHE_LINE):
        _fetch_byte(array, offset)


def _busy_offsets(field: Any, names: Container[str]) -> Iterator[int]:
    for name, member in field.members:
        if name not in names or isinstance(member, types.NestedArray):
            continue
        start, size = field.offset(name), 1
        if isinstance(member, types.Record):
            size = member.size if member.size <= _SMALL else 2 * CACHE_LINE
        yield from (*range(start, start + size, CACHE_LINE), start + size - 1)
        slots, columns = _BUSY_COLUMNS.get(name, (0, ()))
        for column in set(columns).intersection(getattr(member, "fields", ())):
            array, first = member.typeof(column), start + member.offset(column)
            yield from range(first, first + min(slots, array.nitems) * array.dtype.bitwidth // 8, CACHE_LINE)


def _fetch(builder: Any, address: Any, offsets: Iterable[int]) -> None:
    start = builder.bitcast(address, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read_soon_as_data = [cgutils.int32_t(0), cgutils.int32_t(2), cgutils.int32_t(1)]
    for line in sorted({offset // CACHE_LINE for offset in offsets}):
        builder.call(fetch, [builder.gep(start, [cgutils.intp_t(line * CACHE_LINE)]), *to_read_soon_as_data])


def _fetcher(offsets_in: Callable[[Any], Iterable[int]]) -> Any:
    """A compiled function that fetches the same parts of any record of one type."""

    def code(typing_context: Any, record: Any) -> Any:
        offsets = list(offsets_in(record))
        return types.void(record), lambda _, builder, __, values: _fetch(builder, values[0], offsets)

    return intrinsic(code)


def _fetch_byte_code(typing_context: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = builder.bitcast(
            context.make_array(array)(context, builder, values[0]).data, cgutils.voidptr_t
        )
        _fetch(builder, builder.gep(start, [values[1]]), [0])

    return types.void(array, types.int64), generate


def _fetch_slot_code(typing_context: Any, pool: Any, slot: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for name, column in pool.members:
            if isinstance(column, types.NestedArray) and name not in _MOTION:
                element = context.get_data_type(column.dtype)
                start = cgutils.get_record_member(builder, values[0], pool.offset(name), element)
                _fetch(builder, builder.gep(start, [values[1]]), [0])

    return types.void(pool, types.int64), generate


def _fetch_motion_code(typing_context: Any, pool: Any, slot: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.gep(builder.bitcast(values[0], ir.DoubleType().as_pointer()), [values[1]])
        _fetch(builder, address, map(pool.offset, _MOTION))

    return types.void(pool, types.int64), generate


_fetch_start = _fetcher(lambda record: [0, CACHE_LINE])
_fetch_field = _fetcher(lambda field: _busy_offsets(field, field.fields))
_fetch_sender = _fetcher(lambda field: _busy_offsets(field, _SENDING))
_fetch_byte, _fetch_slot = intrinsic(_fetch_byte_code), intrinsic(_fetch_slot_code)
_fetch_motion = intrinsic(_fetch_motion_code)
