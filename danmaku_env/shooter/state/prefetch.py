"""Asking the processor for the next matches' memory while it works on this one. No result depends on it.

A batch outgrows the nearest caches, and the lines that a frame touches are too scattered to be foreseen.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.core.jit import compiled, twin_of
from danmaku_env.core.records import CACHE_LINE

_SLOTS_A_LINE = CACHE_LINE // 8


def prefetch_ahead(matches: Any, index: int, first_seat: int, end_seat: int) -> None:
    """Does nothing uncompiled."""


@twin_of(prefetch_ahead)
def _prefetch_ahead(matches: Any, index: int, first_seat: int, end_seat: int) -> None:
    """The counts are fetched a match earlier than the columns, since they say how much of those is live."""
    for seat in range(first_seat, end_seat):
        if index + 2 < len(matches):
            _fetch_heads(matches[index + 2].fields[seat])
        if index + 1 < len(matches):
            field = matches[index + 1].fields[seat]
            _fetch_motion(field.bullets)
            _fetch_motion(field.enemies)
            _fetch_motion(field.shots)


@compiled
def _fetch_motion(pool: Any) -> None:
    for slot in range(0, pool.count, _SLOTS_A_LINE):
        _fetch_slot(pool, slot)


def _fetch(builder: Any, address: Any, offsets: Any) -> None:
    start = builder.bitcast(address, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read_soon_as_data = [cgutils.int32_t(0), cgutils.int32_t(2), cgutils.int32_t(1)]
    for offset in offsets:
        builder.call(fetch, [builder.gep(start, [cgutils.intp_t(offset)]), *to_read_soon_as_data])


def _fetch_heads_code(typing_context: Any, field: Any) -> Any:
    """All that lies before the field's first pool, and each pool's count."""
    pools = [field.offset(name) for name, member in field.members if "count" in getattr(member, "fields", ())]
    lines = [*range(0, min(pools), CACHE_LINE), *pools]
    return types.void(field), lambda context, builder, _, arguments: _fetch(builder, arguments[0], lines)


def _fetch_slot_code(typing_context: Any, pool: Any, slot: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.gep(builder.bitcast(arguments[0], ir.DoubleType().as_pointer()), [arguments[1]])
        _fetch(builder, address, [pool.offset(column) for column in ("x", "y", "vx", "vy", "side")])

    return types.void(pool, types.int64), generate


_fetch_heads = intrinsic(_fetch_heads_code)
_fetch_slot = intrinsic(_fetch_slot_code)
