"""What a view works out from the state: a seat's unit, and the cells that are closed or open to it."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.navigation.flood import NO_LIMIT, fill_steps, first_step
from danmaku_env.pursuit.kinds import NOBODY, Unit
from danmaku_env.pursuit.state import Batch, Board, Scratch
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


@entry_point
def find_seat_units(batch: Batch, seat: int, units: Ints) -> None:
    for index in range(len(units)):
        units[index] = seat_unit(batch.units[index], batch.matches[index].mover, seat)


@entry_point
def mark_all_blocked(batch: Batch, seat: int, blocked: Bools) -> None:
    for index in range(len(blocked)):
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        unit = max(seat_unit(board.units, board.match.mover, seat), 0)
        mark_blocked(board, board.units[unit], blocked[index])


@entry_point
def mark_reachable(batch: Batch, scratch: Scratch, reachable: Bools) -> None:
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


@entry_point
def arrow_towards(blocked: Bools, scratch: Scratch, start: tuple[int, int], x: int, y: int) -> int:
    fill_steps(blocked, start, NO_LIMIT, scratch.steps, scratch.queue)
    return first_step(scratch.steps, x, y)
