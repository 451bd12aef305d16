"""Painting shapes onto small uint8 canvases, for the `grid` and `pixels` observations."""

import math
from typing import Any, TypeAlias

import numpy as np

from danmaku_env.core.arrays import Bytes
from danmaku_env.core.jit import compiled, twin_of
from danmaku_env.core.shapes import Body, Shape, body_touches, cos, sin
from danmaku_env.shooter.state.columns import Squares

# The field position of the canvas's top left corner, then cells per px across and down.
Lens: TypeAlias = tuple[float, float, float, float]


@compiled
def _cells(start: float, end: float, scale: float, limit: int) -> tuple[int, int]:
    """The range of cells that a stretch of px touches."""
    return max(math.floor(start * scale), 0), max(min(math.floor(end * scale) + 1, limit), 0)


@compiled
def paint_box(canvas: Bytes, lens: Lens, box: tuple[float, float, float, float], shade: int) -> None:
    """Fill every cell that a box, given by its centre and half sides, touches."""
    left, top, scale_x, scale_y = lens
    x, y, half_width, half_height = box
    first_row, end_row = _cells(y - top - half_height, y - top + half_height, scale_y, canvas.shape[0])
    first_column, end_column = _cells(x - left - half_width, x - left + half_width, scale_x, canvas.shape[1])
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            canvas[row, column] = shade


def paint_squares(canvas: Bytes, lens: Lens, pool: Squares, frames: float, shade: int) -> None:
    """Paint a pool as it will stand after `frames` of straight flight."""
    left, top, scale_x, scale_y = lens
    live = slice(pool.count)
    half = pool.side[live, None] * 0.5

    def touched(centres: Any, scale: float, limit: int) -> Any:
        cells = np.arange(limit)
        return (cells >= np.floor((centres - half) * scale)) & (cells <= np.floor((centres + half) * scale))

    rows = touched(pool.y[live, None] + pool.vy[live, None] * frames - top, scale_y, canvas.shape[0])
    columns = touched(pool.x[live, None] + pool.vx[live, None] * frames - left, scale_x, canvas.shape[1])
    canvas[rows.T @ columns] = shade


@twin_of(paint_squares)
def _paint_squares_loop(canvas: Bytes, lens: Lens, pool: Squares, frames: float, shade: int) -> None:
    for i in range(pool.count):
        half = pool.side[i] * 0.5
        box = (pool.x[i] + pool.vx[i] * frames, pool.y[i] + pool.vy[i] * frames, half, half)
        paint_box(canvas, lens, box, shade)


def paint_body(canvas: Bytes, lens: Lens, body: Body, frames: float, shade: int) -> None:
    """Paint the cells in which a player as large as a cell would touch the body."""
    left, top, scale_x, scale_y = lens
    cell = 1.0 / min(scale_x, scale_y)
    dx: Any = (np.arange(canvas.shape[1]) + 0.5) / scale_x - (body.x + body.vx * frames - left)
    dy: Any = (np.arange(canvas.shape[0])[:, None] + 0.5) / scale_y - (body.y + body.vy * frames - top)
    canvas[body_touches(body, dx, dy, cell, cell * 0.5)] = shade


@twin_of(paint_body)
def _paint_body_loop(canvas: Bytes, lens: Lens, body: Body, frames: float, shade: int) -> None:
    left, top, scale_x, scale_y = lens
    cell = 1.0 / min(scale_x, scale_y)
    x, y = body.x + body.vx * frames - left, body.y + body.vy * frames - top
    end_x, end_y, reach = x, y, max(body.radius, body.width * 0.5, body.height * 0.5) + cell
    if body.shape_kind == Shape.LASER.value:
        end_x, end_y = x + cos(body.angle) * body.width, y + sin(body.angle) * body.width
        reach = body.height + cell
    first_row, end_row = _cells(min(y, end_y) - reach, max(y, end_y) + reach, scale_y, canvas.shape[0])
    first_column, end_column = _cells(min(x, end_x) - reach, max(x, end_x) + reach, scale_x, canvas.shape[1])
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            if body_touches(body, (column + 0.5) / scale_x - x, (row + 0.5) / scale_y - y, cell, cell * 0.5):
                canvas[row, column] = shade
