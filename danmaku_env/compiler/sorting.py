"""A bitonic sorting network over vectors. No branch depends on the numbers. For compiled code only."""

from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.prefetch import Queue, fetch_some
from danmaku_env.compiler.records import NarrowInts
from danmaku_env.compiler.vectors import LANES, greater, lesser, load, slots_from, store, swapped, where


@compiled
def sort(keys: NarrowInts, end: int, queue: Queue) -> None:
    """Put the keys before `end`, a multiple of LANES, in rising order, and prefetch meanwhile."""
    for i in range(0, end, LANES):
        store(keys, i, _sorted(load(keys, i)))
    run = LANES
    while run < end:
        for first in range(0, end - run, 2 * run):
            fetch_some(queue)
            _merge(keys, first, run, min(first + 2 * run, end))
        run *= 2


@compiled
def _merge(keys: NarrowInts, first: int, run: int, end: int) -> None:
    """Merge a sorted run with the one after it. What lies behind `end` counts as too great ever to move."""
    middle = first + run
    for high in range(middle, end, LANES):
        low = 2 * middle - LANES - high
        own, mirrored = load(keys, low), swapped(load(keys, high), 7)
        store(keys, low, lesser(own, mirrored))
        store(keys, high, swapped(greater(own, mirrored), 7))
    gap = run // 2
    while gap >= LANES:
        high = first + gap
        while high < end:
            below, above = load(keys, high - gap), load(keys, high)
            store(keys, high - gap, lesser(below, above))
            store(keys, high, greater(below, above))
            high = (high + LANES) | gap
        gap //= 2
    for i in range(first, end, LANES):
        store(keys, i, _merged(load(keys, i)))


@compiled
def _sorted(keys: Any) -> Any:
    keys = _ordered(keys, swapped(keys, 1), 1)
    keys = _ordered(keys, swapped(keys, 3), 2)
    keys = _ordered(keys, swapped(keys, 1), 1)
    return _merged_halves(_ordered(keys, swapped(keys, 7), 4))


@compiled
def _merged(keys: Any) -> Any:
    return _merged_halves(_ordered(keys, swapped(keys, 4), 4))


@compiled
def _merged_halves(keys: Any) -> Any:
    keys = _ordered(keys, swapped(keys, 2), 2)
    return _ordered(keys, swapped(keys, 1), 1)


@compiled
def _ordered(keys: Any, partners: Any, bit: int) -> Any:
    """Of each pair, the lane whose number has this bit gets the greater."""
    return where((slots_from(0) & bit) == 0, lesser(keys, partners), greater(keys, partners))
