"""Painting lasers and EX attacks, which are not squares."""

import math
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.memory import paint_word
from danmaku_env.compiler.vectors import greater, lesser
from danmaku_env.core.arrays import Bytes
from danmaku_env.core.shapes import Shape, body_touches, circles_touch, rects_touch
from danmaku_env.duel.state import Attack
from danmaku_env.shooter.observe.raster import WORD, Extents, Lens, cells_touched, within, word_at

_SLACK = 1e-3  # px, far more than the rounding error of a row's ends and far less than a cell
_ENDLESS = 1e9


def paint_body(canvas: Bytes, lens: Lens, body: Attack, frames: float, shade: int, extents: Extents) -> None:
    """Paint the cells in which a player as large as a cell would touch the body."""
    left, top, scale_x, scale_y = lens
    cell = 1.0 / min(scale_x, scale_y)
    dx: Any = (np.arange(canvas.shape[1]) + 0.5) / scale_x - (body.x + body.vx * frames - left)
    dy: Any = (np.arange(canvas.shape[0])[:, None] + 0.5) / scale_y - (body.y + body.vy * frames - top)
    canvas[body_touches(body, dx, dy, cell, cell * 0.5)] = shade


@twin_of(paint_body)
def _paint_body_loop(
    canvas: Bytes, lens: Lens, body: Attack, frames: float, shade: int, extents: Extents
) -> None:
    """Every shape is convex, so a row of it is one run of cells, and only its ends need the test."""
    left, top, scale_x, scale_y = lens
    height, width = canvas.shape
    cell = 1.0 / min(scale_x, scale_y)
    x, y = body.x + body.vx * frames - left, body.y + body.vy * frames - top
    along_x, along_y, ahead = 1.0, 0.0, 0.0
    if body.shape_kind == Shape.LASER.value:
        along_x, along_y, ahead = body.along_x, body.along_y, body.width * 0.5
    radius = body.radius + cell * 0.5 if body.shape_kind == Shape.CIRCLE.value else 0.0
    outline = (radius, along_x, along_y, ahead, body.width + cell, body.height + cell)
    reach = radius + (abs(along_y) * body.width + abs(along_x) * body.height) * 0.5 + cell
    first_row, end_row = cells_touched(y + along_y * ahead, reach, scale_y, height)
    for run in range(end_row - first_row):
        dy = (np.int32(first_row + run) + 0.5) / scale_y - y
        low, high = _row_ends(outline, dy)
        first, last = (
            np.ceil((x + low - _SLACK) * scale_x - 0.5),
            np.floor((x + high + _SLACK) * scale_x - 0.5),
        )
        first, last = greater(first, 0.0), lesser(last, width - 1.0)
        first_in = _outline_holds(outline, (first + 0.5) / scale_x - x, dy)
        last_in = _outline_holds(outline, (last + 0.5) / scale_x - x, dy)
        second_in = _outline_holds(outline, (first + 1.5) / scale_x - x, dy)
        extents.first_column[run] = within(first if first_in else first + 1.0, width)
        end = last + 1.0 if last_in else last
        extents.end_column[run] = within(end if first_in | second_in else 0.0, width)
    for run in range(end_row - first_row):
        column, end_column = np.int64(extents.first_column[run]), extents.end_column[run]
        while column < end_column:
            start, mask = word_at(column, end_column, width)
            paint_word(canvas, (first_row + run) * width + start, mask, shade)
            column += WORD


@compiled
def _outline_holds(outline: tuple[float, ...], dx: float, dy: float) -> bool:
    """`body_touches`, with its sine and cosine taken beforehand. A radius of 0 stands for a box."""
    radius, along_x, along_y, ahead, length, thickness = outline
    along, across = dx * along_x + dy * along_y, dy * along_x - dx * along_y
    return circles_touch(dx, dy, radius) if radius else rects_touch(along - ahead, across, length, thickness)


@compiled
def _row_ends(outline: tuple[float, ...], dy: float) -> tuple[float, float]:
    """The least and the greatest dx within the outline. They mean nothing on a row that misses it."""
    radius, along_x, along_y, ahead, length, thickness = outline
    half_chord = math.sqrt(greater(radius * radius - dy * dy, 0.0))
    low_along, high_along = _solve(along_x, ahead - dy * along_y, length * 0.5)
    low_across, high_across = _solve(along_y, dy * along_x, thickness * 0.5)
    low, high = greater(low_along, low_across), lesser(high_along, high_across)
    return (-half_chord if radius else low), (half_chord if radius else high)


@compiled
def _solve(slope: float, middle: float, half: float) -> tuple[float, float]:
    """The range of dx in which `slope * dx` is within `half` of `middle`."""
    inverse = 1.0 / slope if slope else 0.0
    spread = half * abs(inverse) if slope else _ENDLESS
    return middle * inverse - spread, middle * inverse + spread
