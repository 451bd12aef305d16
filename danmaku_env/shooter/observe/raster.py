"""Painting shapes onto small uint8 canvases, for the observations that are images."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.memory import fill, paint_word
from danmaku_env.compiler.records import Aligned, NarrowInts
from danmaku_env.compiler.vectors import (
    LANES,
    append_slots,
    at,
    bits,
    floor,
    greater,
    lesser,
    load,
    slots_from,
    store,
)
from danmaku_env.core.arrays import Bytes, Singles
from danmaku_env.shooter.state import SCRATCH_SLOTS, Squares

# The field position of the canvas's top left corner, then cells per px across and down.
Lens: TypeAlias = tuple[float, float, float, float]

WORD = 8  # cells that are painted at a stroke; no canvas is narrower
_ROWS = 4  # that are painted at a stroke, so that most bullets take one and no branch is mispredicted


class Extents(Aligned):
    """Working memory for one thread: the cells of each square, or the columns of each row of a body."""

    first_row: Annotated[NarrowInts, SCRATCH_SLOTS]
    end_row: Annotated[NarrowInts, SCRATCH_SLOTS]
    first_column: Annotated[NarrowInts, SCRATCH_SLOTS]
    end_column: Annotated[NarrowInts, SCRATCH_SLOTS]
    visible: Annotated[NarrowInts, SCRATCH_SLOTS]
    keys_vector: Annotated[Singles, SCRATCH_SLOTS]


@compiled
def within(cell: float, limit: int) -> Any:
    return np.int32(lesser(greater(cell, 0.0), float(limit)))


@compiled
def cells_touched(centre: float, half: float, scale: float, limit: int) -> tuple[Any, Any]:
    """The range of cells that a stretch of px touches."""
    first, last = np.floor((centre - half) * scale), np.floor((centre + half) * scale)
    return within(first, limit), within(last + 1.0, limit)


@compiled
def paint_box(canvas: Bytes, lens: Lens, box: tuple[float, float, float, float], shade: int) -> None:
    """Fill every cell that a box, given by its centre and half sides, touches."""
    left, top, scale_x, scale_y = lens
    x, y, half_width, half_height = box
    height, width = canvas.shape
    first_row, end_row = cells_touched(y - top, half_height, scale_y, height)
    first_column, end_column = cells_touched(x - left, half_width, scale_x, width)
    for row in range(first_row, end_row):
        fill(canvas, row * width + first_column, row * width + end_column, shade)


def paint_squares(
    canvas: Bytes, lens: Lens, pool: Squares, frames: float, shade: int, extents: Extents
) -> None:
    """Paint a pool as it will stand after `frames` of straight flight."""
    left, top, scale_x, scale_y = lens
    live = slice(pool.count)
    half = np.reshape(at(pool.side, live), (-1, 1)) * 0.5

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
        found = append_slots(extents.visible, found, i, bits(visible & (slots_from(i) < count)))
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
    """`cells_touched` for eight stretches, whose edges are given in cells. Gives which are on the canvas."""
    first, end = greater(floor(edges[0]), 0.0), lesser(floor(edges[1]) + 1.0, limit)
    store(firsts, slot, lesser(first, limit))
    store(ends, slot, greater(end, 0.0))
    return first < end


@compiled
def _paint_rows(canvas: Bytes, rows: tuple[Any, Any], columns: tuple[Any, Any], shade: int) -> None:
    """The first few of the rows, which are given by the first and the last."""
    (row, last_row), column, width = rows, np.int64(columns[0]), canvas.shape[1]
    while True:
        start, mask = word_at(column, columns[1], width)
        for below in range(_ROWS):
            paint_word(canvas, min(row + below, last_row) * width + start, mask, shade)
        column += WORD
        if column >= columns[1]:
            break


@compiled
def word_at(column: Any, end_column: Any, width: int) -> tuple[int, Any]:
    """Where a word that stays within the row starts, and which of its bytes lie in the range of columns."""
    start = min(column, width - WORD)
    length = min(end_column - column, WORD)
    return start, ~np.uint64(0) >> np.uint64(8 * (WORD - length)) << np.uint64(8 * (column - start))
