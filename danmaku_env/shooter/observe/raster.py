"""Painting shapes onto small uint8 canvases, for the observations that are images."""

import math
from typing import Annotated, Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.records import Aligned, NarrowInts
from danmaku_env.compiler.vectors import LANES, append_slots, floor, greater, lesser, load, slots_from, store
from danmaku_env.core.arrays import Bytes
from danmaku_env.core.shapes import Shape, body_touches, circles_touch, rects_touch
from danmaku_env.shooter.state.columns import Squares
from danmaku_env.shooter.state.records import SCRATCH_SLOTS, Attack

# The field position of the canvas's top left corner, then cells per px across and down.
Lens: TypeAlias = tuple[float, float, float, float]

_WORD = 8  # cells that are painted at a stroke; no canvas is narrower
_ROWS = 4  # that are painted at a stroke, so that most bullets take one and no branch is mispredicted
_SLACK = 1e-3  # px, far more than the rounding error of a row's ends and far less than a cell
_ENDLESS = 1e9


class Extents(Aligned):
    """Working memory for one thread: the cells of each square, or the columns of each row of a body."""

    first_row: Annotated[NarrowInts, SCRATCH_SLOTS]
    end_row: Annotated[NarrowInts, SCRATCH_SLOTS]
    first_column: Annotated[NarrowInts, SCRATCH_SLOTS]
    end_column: Annotated[NarrowInts, SCRATCH_SLOTS]
    visible: Annotated[NarrowInts, SCRATCH_SLOTS]


@compiled
def _within(cell: float, limit: int) -> Any:
    return np.int32(lesser(greater(cell, 0.0), float(limit)))


@compiled
def _cells(centre: float, half: float, scale: float, limit: int) -> tuple[Any, Any]:
    """The range of cells that a stretch of px touches."""
    first, last = np.floor((centre - half) * scale), np.floor((centre + half) * scale)
    return _within(first, limit), _within(last + 1.0, limit)


def fill(cells: Bytes, first: int, end: int, shade: int) -> None:
    """Fill a range of a contiguous array's cells, counted as if it were flat."""
    cells.reshape(-1)[first:end] = shade


@twin_of(fill)
def _fill_bytes(cells: Bytes, first: int, end: int, shade: int) -> None:
    _set_bytes(cells, first, max(end - first, 0), shade)


@compiled
def paint_box(canvas: Bytes, lens: Lens, box: tuple[float, float, float, float], shade: int) -> None:
    """Fill every cell that a box, given by its centre and half sides, touches."""
    left, top, scale_x, scale_y = lens
    x, y, half_width, half_height = box
    height, width = canvas.shape
    first_row, end_row = _cells(y - top, half_height, scale_y, height)
    first_column, end_column = _cells(x - left, half_width, scale_x, width)
    for row in range(first_row, end_row):
        fill(canvas, row * width + first_column, row * width + end_column, shade)


def paint_squares(
    canvas: Bytes, lens: Lens, pool: Squares, frames: float, shade: int, extents: Extents
) -> None:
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
def _paint_squares_loop(
    canvas: Bytes, lens: Lens, pool: Squares, frames: float, shade: int, extents: Extents
) -> None:
    left, top, scale_x, scale_y = lens
    height, width = canvas.shape
    first_row, end_row = extents.first_row, extents.end_row
    first_column, end_column = extents.first_column, extents.end_column
    count, found = pool.count, 0
    for i in range(0, count, LANES):
        x = load(pool.x, i) + load(pool.vx, i) * frames - left
        y = load(pool.y, i) + load(pool.vy, i) * frames - top
        half = load(pool.side, i) * 0.5
        visible = _store_cells(first_row, end_row, i, ((y - half) * scale_y, (y + half) * scale_y), height)
        visible = visible & _store_cells(
            first_column, end_column, i, ((x - half) * scale_x, (x + half) * scale_x), width
        )
        found = append_slots(extents.visible, found, i, visible & (slots_from(i) < count))
    for index in range(found):
        slot = np.uint32(extents.visible[index])
        row, last_row = np.int64(first_row[slot]), end_row[slot] - 1
        while True:
            _paint_rows(canvas, (row, last_row), (first_column[slot], end_column[slot]), shade)
            row += _ROWS
            if row > last_row:
                break


@compiled
def _store_cells(firsts: Any, ends: Any, slot: int, edges: tuple[Any, Any], limit: int) -> Any:
    """`_cells` for eight stretches, whose edges are given in cells. Gives which are on the canvas."""
    first, end = greater(floor(edges[0]), 0.0), lesser(floor(edges[1]) + 1.0, limit)
    store(firsts, slot, lesser(first, limit))
    store(ends, slot, greater(end, 0.0))
    return first < end


@compiled
def _paint_rows(canvas: Bytes, rows: tuple[Any, Any], columns: tuple[Any, Any], shade: int) -> None:
    """The first few of the rows, which are given by the first and the last."""
    (row, last_row), column, width = rows, np.int64(columns[0]), canvas.shape[1]
    while True:
        start, mask = _word_at(column, columns[1], width)
        for below in range(_ROWS):
            _paint_word(canvas, min(row + below, last_row) * width + start, mask, shade)
        column += _WORD
        if column >= columns[1]:
            break


@compiled
def _word_at(column: Any, end_column: Any, width: int) -> tuple[int, Any]:
    """Where a word that stays within the row starts, and which of its bytes lie in the range of columns."""
    start = min(column, width - _WORD)
    length = min(end_column - column, _WORD)
    return start, ~np.uint64(0) >> np.uint64(8 * (_WORD - length)) << np.uint64(8 * (column - start))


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
    first_row, end_row = _cells(y + along_y * ahead, reach, scale_y, height)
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
        extents.first_column[run] = _within(first if first_in else first + 1.0, width)
        end = last + 1.0 if last_in else last
        extents.end_column[run] = _within(end if first_in | second_in else 0.0, width)
    for run in range(end_row - first_row):
        column, end_column = np.int64(extents.first_column[run]), extents.end_column[run]
        while column < end_column:
            start, mask = _word_at(column, end_column, width)
            _paint_word(canvas, (first_row + run) * width + start, mask, shade)
            column += _WORD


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


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cells = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(cells.data, [arguments[1]])


def _set_bytes_code(typing_context: Any, cells: Any, first: Any, count: Any, shade: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, _address(context, builder, signature, arguments), *arguments[2:])

    return types.void(cells, types.int64, types.int64, types.uint8), generate


def _paint_word_code(typing_context: Any, cells: Any, first: Any, mask: Any, shade: Any) -> Any:
    """Paint those of eight cells whose bytes are set in the mask, the lowest byte first."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        mask, shade = arguments[2:]
        word = builder.bitcast(_address(context, builder, signature, arguments), mask.type.as_pointer())
        paint = builder.and_(builder.mul(shade, mask.type(0x0101010101010101)), mask)
        kept = builder.and_(builder.load(word, align=1), builder.not_(mask))
        builder.store(builder.or_(kept, paint), word, align=1)

    return types.void(cells, types.int64, types.uint64, types.int64), generate


_set_bytes = intrinsic(_set_bytes_code)
_paint_word = intrinsic(_paint_word_code)
