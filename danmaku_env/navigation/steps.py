"""Single steps on a grid: the greedy step, and following a wall."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record
from danmaku_env.core.arrays import Array, Bools
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, UP

ARROWS = (RIGHT, DOWN, LEFT, UP)  # clockwise


@compiled
def offset_of(keys: int) -> tuple[int, int]:
    """The step of a key word. Opposite arrows cancel, and of two axes the horizontal one counts."""
    across = (1 if keys & RIGHT else 0) - (1 if keys & LEFT else 0)
    down = (1 if keys & DOWN else 0) - (1 if keys & UP else 0)
    return across, 0 if across else down


@compiled
def is_inside(grid: Array, x: int, y: int) -> bool:
    rows: int = grid.shape[0]
    columns: int = grid.shape[1]
    return 0 <= x < columns and 0 <= y < rows


@compiled
def is_free(blocked: Bools, x: int, y: int) -> bool:
    return is_inside(blocked, x, y) and not blocked[y, x]


@compiled
def greedy_step(dx: float, dy: float, across_first: bool = True) -> int:
    """The arrow that closes in on a goal dx, dy away, or 0 on it. `across_first` decides if both differ."""
    if dx != 0 and (across_first or dy == 0):
        return RIGHT if dx > 0 else LEFT
    if dy != 0:
        return DOWN if dy > 0 else UP
    return 0


class WallMemory(Record):
    """What `wall_step` keeps between steps. All zeros is a fresh start."""

    goal_x: int
    goal_y: int
    heading: int  # the last arrow
    blocked_gap: int  # the Manhattan distance to the goal where the obstacle was met; 0 in the open


@compiled
def wall_step(blocked: Bools, start: tuple[int, int], goal: tuple[int, int], memory: WallMemory) -> int:
    """Close in on x and y in turn; when blocked, turn right and follow the obstacle until the way is free.

    The way counts as free once it leads nearer to the goal than where the obstacle was met. So a goal that
    stands still and can be reached always is.
    """
    if goal[0] != memory.goal_x or goal[1] != memory.goal_y:
        memory.goal_x, memory.goal_y = goal
        memory.blocked_gap = 0
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    gap = abs(dx) + abs(dy)
    if gap == 0:
        return 0
    across_first = (memory.heading & (LEFT | RIGHT)) == 0
    ahead = greedy_step(dx, dy, across_first)
    if memory.blocked_gap and not _can_step(blocked, start, ahead):
        ahead = greedy_step(dx, dy, not across_first)
    if (memory.blocked_gap == 0 or gap <= memory.blocked_gap) and _can_step(blocked, start, ahead):
        memory.blocked_gap = 0
        memory.heading = ahead
    elif memory.blocked_gap == 0:
        memory.blocked_gap = gap
        memory.heading = _first_free(blocked, start, ahead, 1)
    else:
        memory.heading = _first_free(blocked, start, memory.heading, 3)  # the obstacle is on the left
    return memory.heading


@compiled
def _can_step(blocked: Bools, start: tuple[int, int], arrow: int) -> bool:
    dx, dy = offset_of(arrow)
    return is_free(blocked, start[0] + dx, start[1] + dy)


@compiled
def _first_free(blocked: Bools, start: tuple[int, int], heading: int, right_turns: int) -> int:
    """Make so many right turns from `heading`, then more until a step is free. 0 if none is."""
    first = right_turns
    for index in range(len(ARROWS)):
        if ARROWS[index] == heading:
            first += index
    for index in range(first, first + len(ARROWS)):
        if _can_step(blocked, start, ARROWS[index % len(ARROWS)]):
            return ARROWS[index % len(ARROWS)]
    return 0
