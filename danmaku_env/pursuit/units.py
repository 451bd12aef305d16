"""What a unit can do: move, catch and strike."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bools
from danmaku_env.navigation.steps import is_free
from danmaku_env.pursuit.kinds import HUNTER, NOBODY, PREY, SWEEPER, Unit
from danmaku_env.pursuit.state import Board


@compiled
def gap(unit: Unit, other: Unit) -> int:
    return abs(unit.x - other.x) + abs(unit.y - other.y)


@compiled
def unit_at(units: Rows[Unit], x: int, y: int) -> int:
    for index in range(len(units)):
        if units[index].alive and units[index].x == x and units[index].y == y:
            return index
    return NOBODY


@compiled
def nearest_of(units: Rows[Unit], unit: Unit, seat: int) -> int:
    """The living unit of a seat with the smallest gap to `unit`."""
    nearest = NOBODY
    for index in range(len(units)):
        other = units[index]
        if (
            other.alive
            and other.seat == seat
            and (nearest < 0 or gap(unit, other) < gap(unit, units[nearest]))
        ):
            nearest = index
    return nearest


@compiled
def catches(unit: Unit, other: Unit) -> bool:
    """Whether `unit` catches `other` by being in its cell."""
    if unit.seat == HUNTER:
        return other.seat == PREY and unit.attack_range == 0
    return unit.seat == SWEEPER and other.seat == HUNTER


@compiled
def mark_blocked(board: Board, unit: Unit, blocked: Bools) -> None:
    """The cells that a unit cannot enter, or not alive."""
    for y in range(blocked.shape[0]):
        for x in range(blocked.shape[1]):
            blocked[y, x] = board.walls[y, x]
    for index in range(len(board.units)):
        other = board.units[index]
        if other.alive and gap(unit, other) > 0 and not catches(unit, other):
            blocked[other.y, other.x] = True


@compiled
def move(board: Board, unit: Unit, dx: int, dy: int) -> None:
    """A blocked move spends its point too."""
    unit.move_points -= 1
    x, y = unit.x + dx, unit.y + dy
    if not is_free(board.walls, x, y):
        return
    occupant = unit_at(board.units, x, y)
    if occupant != NOBODY:
        other = board.units[occupant]
        if catches(unit, other):
            other.alive = False
        elif unit.seat == HUNTER and other.seat == SWEEPER:
            unit.alive = False
        else:
            return
    unit.x, unit.y = x, y


@compiled
def strike_target(units: Rows[Unit], unit: Unit) -> int:
    """Whom a strike would hit now: the weakest foe in range, and of equals the first."""
    target = NOBODY
    if unit.alive and unit.can_strike:
        foes = PREY if unit.seat == HUNTER else HUNTER
        for index in range(len(units)):
            other = units[index]
            in_range = other.alive and other.seat == foes and gap(unit, other) <= unit.attack_range
            if in_range and (target == NOBODY or other.hit_points < units[target].hit_points):
                target = index
    return target


@compiled
def strike(units: Rows[Unit], unit: Unit) -> bool:
    """Gives whether there was anyone to strike."""
    target = strike_target(units, unit)
    if target == NOBODY:
        return False
    unit.can_strike = False
    units[target].hit_points -= 1
    units[target].alive = units[target].hit_points > 0
    return True
