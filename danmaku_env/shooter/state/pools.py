"""Adding to and removing from pools, which keep their live objects at the front and zeros behind them."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.records import wipe
from danmaku_env.compiler.vectors import LANES, WORD_SLOTS, bits, load, lowest_bit
from danmaku_env.shooter.state.records import Field, Match


@compiled
def other_field(match: Match, seat: int) -> Field:
    """In a match with one field that is the field itself, which sends nothing."""
    return match.fields[len(match.fields) - 1 - seat]


@compiled
def new_id(field: Field) -> int:
    field.next_id += 2
    return field.next_id


@compiled
def has_room(field: Field, count: int, capacity: int) -> bool:
    """Compiled indexing is unchecked, so every spawn asks this first. A refusal is counted."""
    if count >= capacity:
        field.tally.dropped += 1
        return False
    return True


@compiled
def remove_row(pool: Any, index: int) -> None:
    """Remove from a pool of records. The last row takes its place, so loops that remove run backwards."""
    pool.count -= 1
    pool.rows[index] = pool.rows[pool.count]
    wipe(pool.rows[pool.count])


def sweep(pool: Any) -> None:
    """Remove what is marked `gone` from a pool of columns, filling the holes from the back."""
    before = pool.count
    gone = pool.gone[:before] != 0
    after = before - np.count_nonzero(gone)
    holes = np.flatnonzero(gone[:after])
    movers = after + np.flatnonzero(~gone[after:])[::-1]
    for name in pool.dtype.names:
        column = pool[name]
        if np.ndim(column):
            column[holes] = column[movers]
            column[after:before] = 0
    pool.count = after


@twin_of(sweep)
def _sweep_loop(pool: Any) -> None:
    count = pool.count
    for first in range(0, count, WORD_SLOTS):
        marks = 0
        for i in range(first, min(first + WORD_SLOTS, count), LANES):
            marks |= bits(load(pool.gone, i) > 0) << (i - first)
        while marks:
            hole, marks = first + lowest_bit(marks), marks & (marks - 1)
            while pool.gone[hole]:
                count -= 1
                _move_slot(pool, count, hole)
    pool.count = count


def _move_slot_code(typing_context: Any, pool: Any, source: Any, target: Any) -> Any:
    """For every column: `column[target] = column[source]; column[source] = 0`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        record, source_index, target_index = arguments
        for name, column in pool.members:
            if isinstance(column, types.NestedArray):
                element = context.get_data_type(column.dtype)
                start = cgutils.get_record_member(builder, record, pool.offset(name), element)
                source_slot = builder.gep(start, [source_index])
                builder.store(builder.load(source_slot), builder.gep(start, [target_index]))
                builder.store(element(0), source_slot)

    return types.void(pool, types.int64, types.int64), generate


_move_slot = intrinsic(_move_slot_code)
