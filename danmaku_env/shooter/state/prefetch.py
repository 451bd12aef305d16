"""Asking the processor for the next match's memory while it works on this one. No result depends on it.

A batch outgrows the nearest caches, and the lines that a frame touches are too scattered to be foreseen.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.core.jit import twin_of
from danmaku_env.core.records import CACHE_LINE
from danmaku_env.core.vectors import LANES

_MOTION = ("x", "y", "vx", "vy", "side")
# By pool: how many slots are usually live at most, and the columns that every frame reads.
_BUSY_COLUMNS = {
    "enemies": (24, (*_MOTION, "turn", "turn_from_frame", "turn_until_frame", "hit_points", "kind", "gone")),
    "shots": (8, (*_MOTION, "gone")),
    "bullets": (192, ("gone",)),
}
_SMALL = 512  # bytes: a record of up to this size is fetched whole, and of other members the start


def prefetch_next(matches: Any, index: int, seats: int) -> None:
    """Does nothing uncompiled."""


@twin_of(prefetch_next)
def _prefetch_next(matches: Any, index: int, seats: int) -> None:
    """The bullets' count is fetched a match earlier than their columns, of which it says how much is live."""
    if index + 1 < len(matches):
        match, later = matches[index + 1], matches[min(index + 2, len(matches) - 1)]
        _fetch_start(match)
        for seat in range(seats):
            field = match.fields[seat]
            _fetch_start(later.fields[seat].bullets)
            _fetch_field(field)
            for slot in range(0, field.bullets.count, LANES):
                _fetch_motion(field.bullets, slot)


def _busy_offsets(field: Any) -> Iterator[int]:
    for name, member in field.members:
        start = field.offset(name)
        if isinstance(member, types.Record):
            size = member.size if member.size <= _SMALL else 2 * CACHE_LINE
        else:
            size = _SMALL // 2 if isinstance(member, types.NestedArray) else 1
        yield from (*range(start, start + size, CACHE_LINE), start + size - 1)
        slots, columns = _BUSY_COLUMNS.get(name, (0, ()))
        for column in set(columns).intersection(getattr(member, "fields", ())):
            array, first = member.typeof(column), start + member.offset(column)
            yield from range(first, first + min(slots, array.nitems) * array.dtype.bitwidth // 8, CACHE_LINE)


def _fetch(builder: Any, address: Any, offsets: Any) -> None:
    start = builder.bitcast(address, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read_soon_as_data = [cgutils.int32_t(0), cgutils.int32_t(2), cgutils.int32_t(1)]
    for line in sorted({offset // CACHE_LINE for offset in offsets}):
        builder.call(fetch, [builder.gep(start, [cgutils.intp_t(line * CACHE_LINE)]), *to_read_soon_as_data])


def _fetch_start_code(typing_context: Any, record: Any) -> Any:
    return types.void(record), lambda _, builder, __, values: _fetch(builder, values[0], [0, CACHE_LINE])


def _fetch_field_code(typing_context: Any, field: Any) -> Any:
    return types.void(field), lambda _, builder, __, values: _fetch(builder, values[0], _busy_offsets(field))


def _fetch_motion_code(typing_context: Any, pool: Any, slot: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.gep(builder.bitcast(values[0], ir.DoubleType().as_pointer()), [values[1]])
        _fetch(builder, address, map(pool.offset, _MOTION))

    return types.void(pool, types.int64), generate


_fetch_start = intrinsic(_fetch_start_code)
_fetch_field = intrinsic(_fetch_field_code)
_fetch_motion = intrinsic(_fetch_motion_code)
