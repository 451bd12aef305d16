"""Filling, copying and sharing memory. Offsets count a contiguous array's elements as if it were flat."""

import threading
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.compiler.jit import twin_of

_LOCK = threading.Lock()


def fill(cells: Any, first: int, end: int, byte: int) -> None:
    """Set every byte of a range of elements."""
    cells.reshape(-1)[first:end].view("u1")[:] = byte


@twin_of(fill)
def _fill_bytes(cells: Any, first: int, end: int, byte: int) -> None:
    _set_bytes(cells, first, max(end - first, 0) * cells.itemsize, byte)


def copy_range(target: Any, to: int, source: Any, start: int, count: int) -> None:
    """The two ranges may not overlap."""
    target.reshape(-1)[to : to + count] = source.reshape(-1)[start : start + count]


@twin_of(copy_range)
def _copy_range_bytes(target: Any, to: int, source: Any, start: int, count: int) -> None:
    _copy_bytes(target, to, source, start, count * source.itemsize)


def fetch_and_add(counter: Any, amount: int) -> int:
    """Add to the first element, atomically, and give what it was."""
    with _LOCK:
        counter[0] += amount
        return int(counter[0] - amount)


@twin_of(fetch_and_add)
def _fetch_and_add(counter: Any, amount: int) -> Any:
    return _add(counter, amount)


def _add_code(typing_context: Any, counter: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = _address(context, builder, counter, values[0], cgutils.intp_t(0))
        return builder.atomic_rmw("add", first, values[1], "monotonic")

    return types.int64(counter, types.int64), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


def _set_bytes_code(typing_context: Any, cells: Any, first: Any, count: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.memset(builder, _address(context, builder, cells, *values[:2]), *values[2:])

    return types.void(cells, types.int64, types.int64, types.uint8), generate


def _copy_bytes_code(typing_context: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ends = (
            _address(context, builder, target, *values[:2]),
            _address(context, builder, source, *values[2:4]),
        )
        cgutils.raw_memcpy(builder, *ends, values[4], 1)

    return types.void(target, types.int64, source, types.int64, types.int64), generate


def _paint_word_code(typing_context: Any, cells: Any, first: Any, mask: Any, shade: Any) -> Any:
    """Set those of eight bytes that are set in the mask, the lowest byte first. For compiled code only."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        mask, shade = values[2:]
        word = builder.bitcast(_address(context, builder, cells, *values[:2]), mask.type.as_pointer())
        paint = builder.and_(builder.mul(shade, mask.type(0x0101010101010101)), mask)
        kept = builder.and_(builder.load(word, align=1), builder.not_(mask))
        builder.store(builder.or_(kept, paint), word, align=1)

    return types.void(cells, types.int64, types.uint64, types.int64), generate


_set_bytes, _copy_bytes, paint_word = map(intrinsic, (_set_bytes_code, _copy_bytes_code, _paint_word_code))
_add = intrinsic(_add_code)
