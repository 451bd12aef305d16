"""Asking the processor for the next match's memory while it works on this one. No result depends on it.

A batch outgrows the nearest caches, and the lines that a frame touches are too scattered to be foreseen.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.core.jit import twin_of
from danmaku_env.core.records import CACHE_LINE, dtype_of
from danmaku_env.shooter.state.records import Bullets, Enemies, Field, Shots

_HEAD_LINES = 2  # of a pool of records: its count and its first row


def _offset(record: Any, name: str) -> int:
    return int(dtype_of(record).fields[name][1])  # type: ignore[index]


def _column_lines(pool: str, record: Any, columns: tuple[str, ...], slots: int) -> list[int]:
    start = _offset(Field, pool)
    within = range(0, 8 * slots, CACHE_LINE)
    lines = [start + _offset(record, column) + line for column in columns for line in within]
    return [start, start + _offset(record, "gone"), *lines]


_MOTION = ("x", "y", "vx", "vy", "side")
_BUSIEST_LINES = (
    *range(0, _offset(Field, "items") + CACHE_LINE, CACHE_LINE),
    *(
        _offset(Field, pool) + line * CACHE_LINE
        for pool in ("blasts", "casts", "lasers", "ex_attacks", "sent")
        for line in range(_HEAD_LINES)
    ),
    *_column_lines("shots", Shots, _MOTION, 8),
    *_column_lines("enemies", Enemies, (*_MOTION, "turn", "turn_from_frame", "turn_until_frame"), 16),
    *_column_lines("enemies", Enemies, ("hit_points", "kind"), 16)[2:],
    *_column_lines("bullets", Bullets, _MOTION, 64),
)


def prefetch(field: Field) -> None:
    """Does nothing uncompiled."""


def _fetch_code(typing_context: Any, field: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = builder.bitcast(arguments[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read_soon_as_data = [cgutils.int32_t(0), cgutils.int32_t(2), cgutils.int32_t(1)]
        for offset in _BUSIEST_LINES:
            builder.call(fetch, [builder.gep(start, [cgutils.intp_t(offset)]), *to_read_soon_as_data])

    return types.void(field), generate


_fetch = intrinsic(_fetch_code)


@twin_of(prefetch)
def _prefetch_lines(field: Field) -> None:
    _fetch(field)
