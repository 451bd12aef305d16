"""Copying matches at the cost of what is live in them."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.compiler.jit import entry_point, twin_of


@entry_point
def copy_matches(targets: Any, sources: Any) -> None:
    for index in range(len(sources)):
        copy_match(targets, sources, index)


def copy_match(targets: Any, sources: Any, index: int) -> None:
    targets[index : index + 1].view(np.uint8)[:] = sources[index : index + 1].view(np.uint8)


@twin_of(copy_match)
def _copy_live_slots(targets: Any, sources: Any, index: int) -> None:
    _copy_record(targets[index], sources[index])


def _holds_pools(member: Any) -> bool:
    record = getattr(member, "dtype", member) if isinstance(member, types.NestedArray) else member
    return isinstance(record, types.Record) and (
        "count" in record.fields or any(_holds_pools(each) for _, each in record.members)
    )


def _emit_copy(context: Any, builder: Any, record: Any, start: int, ends: list[Any]) -> None:
    """Behind the greater of its two counts, a pool holds zeros at both ends."""

    def at(offset: int) -> list[Any]:
        return [builder.gep(end, [cgutils.intp_t(start + offset)]) for end in ends]

    slots = None
    if "count" in record.fields:
        counts = at(record.offset("count"))
        a, b = (builder.load(builder.bitcast(count, cgutils.intp_t.as_pointer())) for count in counts)
        slots = builder.select(builder.icmp_signed(">", a, b), a, b)
    for name, member in record.members:
        offset, is_array = record.offset(name), isinstance(member, types.NestedArray)
        element, length = (member.dtype, member.nitems) if is_array else (member, 1)
        size = context.get_abi_sizeof(context.get_data_type(element))
        if _holds_pools(member):
            for index in range(length):
                _emit_copy(context, builder, element, start + offset + index * size, ends)
        else:
            count = slots if is_array and slots is not None else cgutils.intp_t(length)
            cgutils.raw_memcpy(builder, *at(offset), count, size)


def _copy_record_code(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _emit_copy(
            context, builder, source, 0, [builder.bitcast(end, cgutils.voidptr_t) for end in arguments]
        )

    return types.void(target, source), generate


_copy_record = intrinsic(_copy_record_code)
