"""Adding to and removing from pools, which keep their live objects at the front and zeros behind them."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.records import move_slot
from danmaku_env.compiler.vectors import LANES, WORD_SLOTS, bits, load, lowest_bit
from danmaku_env.duel.state import Field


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
    move_slot(pool, pool.count, index)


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
                move_slot(pool, count, hole)
    pool.count = count
