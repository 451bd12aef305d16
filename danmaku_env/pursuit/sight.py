"""What a view works out from the state: a seat's unit, and the cells that are closed or open to it."""

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.navigation.flood import fill_steps
from danmaku_env.pursuit.kinds import NOBODY, Unit
from danmaku_env.pursuit.state import Batch, Board, Scratch, new_scratch
from danmaku_env.pursuit.turns import PLAYING
from danmaku_env.pursuit.units import mark_blocked


@compiled
def seat_unit(units: Rows[Unit], mover: int, seat: int) -> int:
    """The seat's living unit whose turn it is, or comes soonest."""
    for later in range(len(units)):
        index = (mover + later) % len(units)
        if units[index].seat == seat and units[index].alive:
            return index
    return NOBODY


def seat_units(batch: Batch, seat: int) -> Ints:
    units = np.empty(len(batch.matches), dtype=np.int64)
    _find_seat_units(batch, seat, units)
    return units


def blocked_cells(batch: Batch, seat: int) -> Bools:
    blocked = _empty_grids(batch)
    _mark_all_blocked(batch, seat, blocked)
    return blocked


def reachable_cells(batch: Batch) -> Bools:
    reachable = _empty_grids(batch)
    _mark_reachable(batch, new_scratch(batch), reachable)
    return reachable


def _empty_grids(batch: Batch) -> Bools:
    return np.zeros((len(batch.matches), *batch.walls.shape[1:]), dtype=bool)


@entry_point
def _find_seat_units(batch: Batch, seat: int, units: Ints) -> None:
    for index in range(len(units)):
        units[index] = seat_unit(batch.units[index], batch.matches[index].mover, seat)


@entry_point
def _mark_all_blocked(batch: Batch, seat: int, blocked: Bools) -> None:
    for index in range(len(blocked)):
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        unit = max(seat_unit(board.units, board.match.mover, seat), 0)
        mark_blocked(board, board.units[unit], blocked[index])


@entry_point
def _mark_reachable(batch: Batch, scratch: Scratch, reachable: Bools) -> None:
    for index in range(len(reachable)):
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        if board.match.outcome == PLAYING:
            unit = board.units[board.match.mover]
            mark_blocked(board, unit, scratch.blocked)
            count = fill_steps(
                scratch.blocked, (unit.x, unit.y), unit.move_points, scratch.steps, scratch.queue
            )
            for cell in range(count):
                reachable[index, scratch.queue[cell, 1], scratch.queue[cell, 0]] = True
