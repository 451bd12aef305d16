"""The bounded flood fill, and the ways that it finds.

A fill writes `steps`, shaped like the grid, and `queue`, which needs a row (x, y) for each cell.
"""

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.navigation.steps import ARROWS, greedy_step, is_free, is_inside, offset_of

UNREACHED = -1
NO_LIMIT = 2**31


def fill_scratch(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """`steps` and `queue` for a grid of this shape."""
    return np.empty(shape, dtype=np.int64), np.empty((shape[0] * shape[1], 2), dtype=np.int64)


@compiled
def fill_steps(blocked: Bools, start: tuple[int, int], limit: int, steps: Ints, queue: Ints) -> int:
    """Count the steps from `start` to each cell, up to `limit`, visiting none twice. Others get UNREACHED.

    Gives the number of cells reached. They are the first rows of `queue`, the nearest first.
    """
    steps.fill(UNREACHED)
    steps[start[1], start[0]] = 0
    queue[0, 0], queue[0, 1] = start
    visited, count = 0, 1
    while visited < count:
        x, y = queue[visited, 0], queue[visited, 1]
        visited += 1
        further = steps[y, x] + 1
        if further > limit:
            break
        for next_x, next_y in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if is_free(blocked, next_x, next_y) and steps[next_y, next_x] == UNREACHED:
                steps[next_y, next_x] = further
                queue[count, 0], queue[count, 1] = next_x, next_y
                count += 1
    return count


@compiled
def step_back(steps: Ints, x: int, y: int) -> int:
    """The arrow from a reached cell towards the fill's start, or 0 there."""
    if steps[y, x] > 0:
        for arrow in ARROWS:
            dx, dy = offset_of(arrow)
            if is_inside(steps, x + dx, y + dy) and steps[y + dy, x + dx] == steps[y, x] - 1:
                return arrow
    return 0


@compiled
def first_step(steps: Ints, x: int, y: int) -> int:
    """The first arrow of a shortest way from the fill's start to a cell, or 0 if there is none."""
    dx, dy = 0, 0
    for _ in range(steps[y, x]):
        dx, dy = offset_of(step_back(steps, x, y))
        x, y = x + dx, y + dy
    return greedy_step(-dx, -dy, True)


@compiled
def nearest_reached(queue: Ints, count: int, x: int, y: int) -> tuple[int, int]:
    """The reached cell nearest to (x, y) in a straight line. Of equals, the one with the fewest steps."""
    best, best_square = 0, -1
    for index in range(count):
        dx, dy = queue[index, 0] - x, queue[index, 1] - y
        if best_square < 0 or dx * dx + dy * dy < best_square:
            best, best_square = index, dx * dx + dy * dy
    return queue[best, 0], queue[best, 1]
