"""The flood fill through space and time, where other cells are blocked at each step.

A row of cells is one integer with bit x for column x, so a whole row spreads in a few operations.
`blocked` and `reached` are int64 arrays of layers by rows. Layer t is the grid after t steps, and a step
goes to any of the eight neighbours or stays.
"""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Ints

MAX_COLUMNS = 62

# Staying comes first and diagonals last, so that ties give the calmest way.
_MOVES = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


@compiled
def block_cells(layer: Ints, left: int, top: int, right: int, bottom: int) -> None:
    """Block a rectangle of one layer, both ends included. It may lie partly or wholly off the grid."""
    left, right = max(left, 0), min(right, MAX_COLUMNS - 1)
    if left <= right:
        span = (2 << right) - (1 << left)
        for y in range(max(top, 0), min(bottom + 1, len(layer))):
            layer[y] |= span


@compiled
def has_cell(layer: Ints, x: int, y: int) -> bool:
    return 0 <= x < MAX_COLUMNS and 0 <= y < len(layer) and (layer[y] >> x) & 1 != 0


@compiled
def _spread(layer: Ints, y: int) -> int:
    """The cells of row y that are at most one step from a cell of the layer."""
    near: int = layer[max(y - 1, 0)] | layer[y] | layer[min(y + 1, len(layer) - 1)]
    return near | (near << 1) | (near >> 1)


@compiled
def fill_in_time(blocked: Ints, columns: int, start: tuple[int, int], reached: Ints) -> int:
    """Mark where one can be after each step. Gives the last layer that has a cell; layer 0 is `start`."""
    reached.fill(0)
    reached[0, start[1]] = 1 << start[0]
    whole_row = (1 << columns) - 1
    for time in range(1, len(blocked)):
        anywhere = 0
        for y in range(max(start[1] - time, 0), min(start[1] + time + 1, blocked.shape[1])):
            reached[time, y] = _spread(reached[time - 1], y) & ~blocked[time, y] & whole_row
            anywhere |= reached[time, y]
        if anywhere == 0:
            return time - 1
    return len(blocked) - 1


@compiled
def trace_in_time(reached: Ints, last: int, goal: tuple[int, int], path: Ints) -> None:
    """Write the cell (x, y) at each time 0..`last` of a way to a reached cell of that layer.

    The way moves early and waits late.
    """
    x, y = goal
    path[last, 0], path[last, 1] = x, y
    for time in range(last - 1, -1, -1):
        for dx, dy in _MOVES:
            if has_cell(reached[time], x + dx, y + dy):
                x, y = x + dx, y + dy
                break
        path[time, 0], path[time, 1] = x, y
