"""Influence maps: a score for each cell, summed from what attracts and what repels."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Bools, Floats, Ints
from danmaku_env.navigation.steps import ARROWS, is_free, offset_of


@compiled
def add_influence(scores: Floats, steps: Ints, reached: Ints, weight: float) -> None:
    """Add weight / (1 + steps) on the cells that a fill reached, `queue[:count]`. It goes round walls."""
    for index in range(len(reached)):
        x, y = reached[index, 0], reached[index, 1]
        scores[y, x] += weight / (1 + steps[y, x])


@compiled
def add_open_influence(scores: Floats, source: tuple[float, float], weight: float, reach: float) -> None:
    """Add weight / (1 + distance) within `reach` of a point, for a grid without walls. Units are cells."""
    rows, columns = scores.shape
    x, y = source
    for row in range(max(math.ceil(y - reach), 0), min(math.floor(y + reach) + 1, rows)):
        for column in range(max(math.ceil(x - reach), 0), min(math.floor(x + reach) + 1, columns)):
            distance = math.sqrt((column - x) * (column - x) + (row - y) * (row - y))
            if distance <= reach:
                scores[row, column] += weight / (1.0 + distance)


@compiled
def best_step(scores: Floats, blocked: Bools, x: int, y: int) -> int:
    """The arrow to the free neighbour with the highest score, or 0 if none beats staying."""
    best, best_score = 0, scores[y, x]
    for arrow in ARROWS:
        dx, dy = offset_of(arrow)
        if is_free(blocked, x + dx, y + dy) and scores[y + dy, x + dx] > best_score:
            best, best_score = arrow, scores[y + dy, x + dx]
    return best
