"""The game's own players, which take any seat that is given BUILT_IN."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Ints
from danmaku_env.core.keys import SHOT
from danmaku_env.core.streams import below
from danmaku_env.navigation.flood import NO_LIMIT, UNREACHED, fill_steps, first_step, step_back
from danmaku_env.navigation.steps import ARROWS, is_free, offset_of
from danmaku_env.pursuit.kinds import HUNTER, NOBODY, PREY, SWEEPER, Behaviour, Unit
from danmaku_env.pursuit.state import Board, Scratch
from danmaku_env.pursuit.units import unit_at


@compiled
def survey(board: Board, scratch: Scratch, seat: int) -> None:
    """Count each cell's steps from the hunter, once for all units of a seat. Prey are in a sweeper's way."""
    if seat == PREY and board.rules.behaviour < Behaviour.FLEE:
        return
    for y in range(board.walls.shape[0]):
        for x in range(board.walls.shape[1]):
            scratch.blocked[y, x] = board.walls[y, x]
    for index in range(len(board.units)):
        other = board.units[index]
        if other.alive and (seat, other.seat) in ((SWEEPER, PREY), (HUNTER, SWEEPER)):
            scratch.blocked[other.y, other.x] = True
    fill_steps(scratch.blocked, (board.units[0].x, board.units[0].y), NO_LIMIT, scratch.steps, scratch.queue)


@compiled
def built_in_keys(board: Board, steps: Ints) -> int:
    """The key word of the unit whose turn it is, given its seat's survey."""
    unit = board.units[board.match.mover]
    if unit.seat == HUNTER:
        return _hunt(board, steps) | SHOT
    if unit.seat == SWEEPER:
        return step_back(steps, unit.x, unit.y)
    if board.rules.behaviour == Behaviour.STILL:
        return 0
    return _prey_arrow(board, unit, steps) | SHOT


@compiled
def _hunt(board: Board, steps: Ints) -> int:
    """Walk up to the nearest prey by the shortest way, whatever the danger."""
    arrow, fewest = 0, NO_LIMIT
    for index in range(len(board.units)):
        prey = board.units[index]
        if prey.alive and prey.seat == PREY and UNREACHED < steps[prey.y, prey.x] < fewest:
            arrow, fewest = first_step(steps, prey.x, prey.y), steps[prey.y, prey.x]
    return 0 if fewest == 1 and board.units[0].attack_range > 0 else arrow


@compiled
def _prey_arrow(board: Board, unit: Unit, steps: Ints) -> int:
    """The best of staying and the free neighbours, with ties drawn at random."""
    best, best_appeal, ties = 0, _appeal(board, steps, unit.x, unit.y), 1
    for arrow in ARROWS:
        dx, dy = offset_of(arrow)
        x, y = unit.x + dx, unit.y + dy
        if is_free(board.walls, x, y) and unit_at(board.units, x, y) == NOBODY:
            appeal = _appeal(board, steps, x, y)
            if appeal > best_appeal:
                best_appeal, ties = appeal, 0
            if appeal == best_appeal:
                ties += 1
                if below(board.match.stream, ties) == 0:
                    best = arrow
    return best


@compiled
def _appeal(board: Board, steps: Ints, x: int, y: int) -> int:
    if board.rules.behaviour == Behaviour.WANDER:
        return 0
    from_hunter: int = steps[y, x]
    return from_hunter if board.rules.behaviour == Behaviour.FLEE else -from_hunter
