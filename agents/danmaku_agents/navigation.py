"""Grid searches as plain Python calls, which check their input and allocate what they need.

A grid is rows by columns, true where a cell is blocked. A cell is (x, y), with y pointing down. Compiled
agents call the routines behind these, in `danmaku_env.navigation`.
"""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import new_records
from danmaku_env.core.arrays import Bools, Floats, Ints
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.navigation.flood import (
    NO_LIMIT,
    UNREACHED,
    fill_scratch,
    fill_steps,
    nearest_reached,
    step_back,
)
from danmaku_env.navigation.influence import add_influence
from danmaku_env.navigation.steps import WallMemory, offset_of, wall_step
from danmaku_env.navigation.steps import greedy_step as greedy_step  # a public name of this module
from danmaku_env.navigation.timed import MAX_COLUMNS, fill_in_time, trace_in_time

Cell: TypeAlias = tuple[int, int]  # x, y


@dataclass(frozen=True, eq=False)
class Flood:
    steps: Ints  # rows by columns: the length of the shortest way to each cell, or -1
    cells: Ints  # the reached cells by (x, y), the nearest first

    @property
    def reachable(self) -> Bools:
        reachable: Bools = self.steps != UNREACHED
        return reachable

    def nearest(self, goal: Cell) -> Cell:
        """The reached cell that is nearest to `goal` in a straight line."""
        x, y = nearest_reached(self.cells, len(self.cells), *goal)
        return int(x), int(y)

    def path_to(self, goal: Cell) -> list[Cell]:
        """The cells of a shortest way, both ends included. Empty if `goal` was not reached."""
        x, y = _check_cell("goal", goal, self.steps.shape)
        path = []
        for _ in range(self.steps[y, x] + 1):
            path.append((x, y))
            dx, dy = offset_of(step_back(self.steps, x, y))
            x, y = x + dx, y + dy
        return path[::-1]


@dataclass(frozen=True, eq=False)
class TimedFlood:
    reachable: Bools  # layers by rows by columns: where one can be after each step
    last: int  # the last layer in which there is such a cell

    def path_to(self, goal: Cell) -> list[Cell]:
        """The cell at each time from 0 to `last`, on a way that ends at `goal`. Empty if there is none."""
        x, y = _check_cell("goal", goal, self.reachable.shape)
        if not self.reachable[self.last, y, x]:
            return []
        path = np.empty((self.last + 1, 2), dtype=np.int64)
        trace_in_time(_row_bits(self.reachable), self.last, (x, y), path)
        return [(x, y) for x, y in path.tolist()]


def flood_fill(blocked: ArrayLike, start: Cell, limit: int | None = None) -> Flood:
    """Find every cell within `limit` steps of `start`, by default at any distance."""
    grid = _check_grid(blocked, "rows", "columns")
    limit = NO_LIMIT if limit is None else check_integer("limit", limit, 0, NO_LIMIT)
    steps, queue = fill_scratch(grid.shape)
    count = _fill(grid, _check_cell("start", start, grid.shape), limit, steps, queue)
    return Flood(steps, queue[:count])


def flood_fill_in_time(blocked: ArrayLike, start: Cell) -> TimedFlood:
    """Flood a grid whose layer t is what is blocked after t steps. A step may be diagonal, or a wait."""
    grid = _check_grid(blocked, "layers", "rows", "columns")
    columns = check_integer("the number of columns", grid.shape[-1], 1, MAX_COLUMNS)
    reached = np.empty(grid.shape[:2], dtype=np.int64)
    last = fill_in_time(_row_bits(grid), columns, _check_cell("start", start, grid.shape), reached)
    return TimedFlood((reached[..., None] >> np.arange(columns)) & 1 == 1, last)


def follow_wall(blocked: ArrayLike, start: Cell, goal: Cell) -> list[Cell]:
    """The cells that a wall follower walks, both ends included. Empty if it never arrives."""
    grid = _check_grid(blocked, "rows", "columns")
    path = [_check_cell("start", start, grid.shape)]
    goal = _check_cell("goal", goal, grid.shape)
    if not flood_fill(grid, path[0]).reachable[goal[1], goal[0]]:
        return []
    grid[path[0][1], path[0][0]] = False
    memory = new_records(WallMemory, 1)[0]
    while path[-1] != goal:
        dx, dy = offset_of(wall_step(grid, path[-1], goal, memory))
        path.append((path[-1][0] + dx, path[-1][1] + dy))
    return path


def influence_map(blocked: ArrayLike, sources: Mapping[Cell, float], limit: int | None = None) -> Floats:
    """Each source adds its weight / (1 + steps) to the cells within `limit` steps. Blocked cells are NaN."""
    grid = _check_grid(blocked, "rows", "columns")
    scores = np.where(grid, np.nan, 0.0)
    for cell, weight in sources.items():
        flood = flood_fill(grid, cell, limit)
        add_influence(scores, flood.steps, flood.cells, weight)
    return scores


@entry_point
def _fill(blocked: Bools, start: Cell, limit: int, steps: Ints, queue: Ints) -> int:
    return fill_steps(blocked, start, limit, steps, queue)


def _row_bits(cells: Bools) -> Ints:
    bits: Ints = cells @ (1 << np.arange(cells.shape[-1]))
    return bits


def _check_grid(blocked: ArrayLike, *axes: str) -> Bools:
    grid = np.array(blocked, dtype=bool, order="C")
    if grid.ndim != len(axes) or not grid.size:
        raise DanmakuError(f"blocked must be an array of {' by '.join(axes)}, not of shape {grid.shape}")
    return grid


def _check_cell(what: str, cell: object, shape: tuple[int, ...]) -> Cell:
    parts = list(cell) if isinstance(cell, Iterable) else []
    if len(parts) != 2:
        raise DanmakuError(f"{what} must be a cell (x, y), not {reprlib.repr(cell)}")
    x = check_integer(f"the x of {what}", parts[0], 0, shape[-1] - 1)
    return x, check_integer(f"the y of {what}", parts[1], 0, shape[-2] - 1)
