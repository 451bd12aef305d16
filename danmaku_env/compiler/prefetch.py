"""Bringing the next match into the cache while this one is observed. Uncompiled, it does nothing.

A batch outgrows the processor's nearest caches. Prefetches that come in a burst gain nothing, so they are
queued, and the code that works on scratch memory alone issues a few at a time.
"""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from danmaku_env.compiler.jit import twin_of
from danmaku_env.compiler.records import CACHE_LINE, Aligned, is_pool

_STRETCH = 2 * CACHE_LINE  # bytes that one address stands for
_AT_ONCE = 8  # addresses
_ROOM = 512


class Queue(Aligned):
    done: int
    end: int
    addresses: Annotated[NDArray[np.int64], _ROOM + 2 * _AT_ONCE]


def queue_front(queue: Queue, array: Any, length: int) -> None:
    """Queue the first `length` elements of a contiguous array."""


def queue_head(queue: Queue, record: Any) -> None:
    """Queue all of a record but its pools' columns and its arrays of records."""


def fetch_some(queue: Queue) -> None:
    """Call it after every 50 ns or so of work."""


@twin_of(queue_front)
def _queue_front(queue: Queue, array: Any, length: int) -> None:
    """It writes whole groups of addresses, so that the loop seldom goes round twice."""
    start, first = _address(array), queue.end
    added: Any = min(np.uint32(length * array.itemsize + _STRETCH - 1) // _STRETCH, _ROOM - first)
    for group in range(0, added, 2 * _AT_ONCE):
        addresses = queue.addresses[np.uint32(first + group) :]
        for index in range(2 * _AT_ONCE):
            addresses[index] = start + (group + index) * _STRETCH
    queue.end = first + added


@twin_of(queue_head)
def _queue_head(queue: Queue, record: Any) -> None:
    heads, end = _heads(record), queue.end
    if end + len(heads) <= _ROOM:
        for index in range(len(heads)):
            queue.addresses[np.uint32(end + index)] = heads[index]
        queue.end = end + len(heads)


@twin_of(fetch_some)
def _fetch_some(queue: Queue) -> None:
    done = queue.done
    if done < queue.end:
        for index in range(_AT_ONCE):
            _fetch(queue.addresses[np.uint32(done + index)])
        queue.done = done + _AT_ONCE


def _head_lines(dtype: Any, start: int) -> Iterator[int]:
    if not dtype.base.names:
        yield from range(start - start % CACHE_LINE, start + dtype.itemsize, CACHE_LINE)
    for member, offset in (dtype.fields or {}).values():
        if not (is_pool(dtype) and member.shape):
            yield from _head_lines(member, start + offset)


def _heads_code(typing_context: Any, record: Any) -> Any:
    offsets = [0]
    for line in sorted(_head_lines(record.dtype, 0)):
        if line >= offsets[-1] + _STRETCH:
            offsets.append(line)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.ptrtoint(values[0], cgutils.intp_t)
        return cgutils.pack_array(builder, [builder.add(start, start.type(each)) for each in offsets])

    return types.UniTuple(types.int64, len(offsets))(record), generate


def _address_code(typing_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, values[0]).data, cgutils.intp_t)

    return types.int64(array), generate


def _fetch_code(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read_soon_as_data = [cgutils.int32_t(0), cgutils.int32_t(2), cgutils.int32_t(1)]
        for offset in range(0, _STRETCH, CACHE_LINE):
            byte = builder.inttoptr(builder.add(values[0], cgutils.intp_t(offset)), cgutils.voidptr_t)
            builder.call(fetch, [byte, *to_read_soon_as_data])

    return types.void(types.int64), generate


_heads, _address, _fetch = map(intrinsic, (_heads_code, _address_code, _fetch_code))
