"""A grid around the player with a layer for each step ahead, in which hazards block cells.

A cell is as wide as a diagonal move carries the player in one step, so all eight neighbours are a step away.
"""

import math

from danmaku_agents.shooter.forecast import Forecast, centre_at
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record
from danmaku_env.core.arrays import Ints
from danmaku_env.navigation.timed import block_cells
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.observe.screen_rows import PlayerRow

STEP_FRAMES = 2
STEPS = 28
SIDE = 2 * STEPS + 1  # cells; the player's is STEPS, STEPS
_LAST = SIDE - 1


class Grid(Record):
    x: float  # the centre of the first cell
    y: float
    cell: float  # px
    safe_frames: int


@compiled
def centre_on(grid: Grid, player: PlayerRow) -> None:
    grid.cell = max(player.speed_fast * player.speed_factor * STEP_FRAMES * math.sqrt(0.5), 0.1)
    grid.x, grid.y = player.x - STEPS * grid.cell, player.y - STEPS * grid.cell
    grid.safe_frames = player.safe_frames


@compiled
def block(grid: Grid, forecast: Forecast, berth: float, blocked: Ints) -> None:
    """Block the cells off the field, and those that a hazard passes within `berth` px of around each step."""
    blocked.fill(0)
    _block_outside(grid, blocked)
    for slot in range(forecast.count):
        harmless = max(int(forecast.harmless_for[slot]), grid.safe_frames)
        for step in range(max(harmless // STEP_FRAMES, 1), STEPS + 1):
            if forecast.axis_y[slot] == 0.0:
                _block_upright(grid, forecast, slot, step, berth, blocked[step])
            else:
                _block_slanted(grid, forecast, slot, step, berth, blocked[step])


@compiled
def _block_outside(grid: Grid, blocked: Ints) -> None:
    left, right = _span(-grid.x, PLAYER_MAX_X, grid.cell)
    top, bottom = _span(
        (PLAYER_MIN_Y + PLAYER_MAX_Y) / 2 - grid.y, (PLAYER_MAX_Y - PLAYER_MIN_Y) / 2, grid.cell
    )
    outside = blocked[0]
    # Rounding must not put the player's own cell off the field.
    block_cells(outside, 0, 0, min(left, STEPS) - 1, _LAST)
    block_cells(outside, max(right, STEPS) + 1, 0, _LAST, _LAST)
    block_cells(outside, 0, 0, _LAST, min(top, STEPS) - 1)
    block_cells(outside, 0, max(bottom, STEPS) + 1, _LAST, _LAST)
    for step in range(1, STEPS + 1):
        for row in range(SIDE):
            blocked[step, row] = outside[row]


@compiled
def _block_upright(grid: Grid, forecast: Forecast, slot: int, step: int, berth: float, layer: Ints) -> None:
    x, y = centre_at(forecast, slot, float(step * STEP_FRAMES))
    half_width = forecast.half_length[slot] + berth + abs(forecast.vx[slot]) * STEP_FRAMES * 0.5
    half_height = forecast.half_breadth[slot] + berth + abs(forecast.vy[slot]) * STEP_FRAMES * 0.5
    reach = (step + 1) * grid.cell
    middle_x, middle_y = grid.x + STEPS * grid.cell, grid.y + STEPS * grid.cell
    if abs(x - middle_x) < reach + half_width and abs(y - middle_y) < reach + half_height:
        left, right = _span(x - grid.x, half_width, grid.cell)
        top, bottom = _span(y - grid.y, half_height, grid.cell)
        block_cells(layer, left, top, right, bottom)


@compiled
def _block_slanted(grid: Grid, forecast: Forecast, slot: int, step: int, berth: float, layer: Ints) -> None:
    """In each row, the cells that lie both within the hazard's breadth and within its length."""
    x, y = centre_at(forecast, slot, float(step * STEP_FRAMES))
    axis_x, axis_y = forecast.axis_x[slot], forecast.axis_y[slot]
    axis_x = axis_x if axis_x != 0.0 else 1e-9
    length, breadth = forecast.half_length[slot] + berth, forecast.half_breadth[slot] + berth
    for row in range(STEPS - step, STEPS + step + 1):
        dy = grid.y + row * grid.cell - y
        left, right = _span(x - grid.x + dy * axis_x / axis_y, breadth / abs(axis_y), grid.cell)
        start, end = _span(x - grid.x - dy * axis_y / axis_x, length / abs(axis_x), grid.cell)
        block_cells(layer, max(left, start), row, min(right, end), row)


@compiled
def _span(middle: float, half: float, cell: float) -> tuple[int, int]:
    """The first and last cell whose centre is within `half` px of `middle`."""
    return math.ceil((middle - half) / cell), math.floor((middle + half) / cell)
