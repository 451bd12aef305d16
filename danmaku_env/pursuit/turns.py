"""Turns: what a key word does, whose go is next, and how a match ends."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.game import Outcome
from danmaku_env.core.keys import SHOT
from danmaku_env.navigation.steps import offset_of
from danmaku_env.pursuit.kinds import HUNTER, NOBODY, PREY, SWEEPER, Unit
from danmaku_env.pursuit.state import Board
from danmaku_env.pursuit.units import move, nearest_of, strike, strike_target

# A unit rests in one of so many turns: prey in the last of them, and a sweeper in the first.
_PREY_CYCLE = 3
_SWEEPER_CYCLE = 2

PLAYING, WIN, LOSS, TIMEOUT = (
    outcome.value for outcome in (Outcome.PLAYING, Outcome.WIN, Outcome.LOSS, Outcome.TIMEOUT)
)


@compiled
def prepare(unit: Unit, turn: int) -> None:
    """Give a unit its points for a turn, counted from 0."""
    prey_rests = unit.seat == PREY and turn % _PREY_CYCLE == _PREY_CYCLE - 1
    sweeper_rests = unit.seat == SWEEPER and turn % _SWEEPER_CYCLE == 0
    unit.move_points = 0 if prey_rests or sweeper_rests else unit.full_move_points
    unit.can_strike = unit.attack_range > 0


@compiled
def act(board: Board, keys: int) -> None:
    """Play a key word for the unit whose turn it is: the move, then the strike."""
    match = board.match
    unit = board.units[match.mover]
    if unit.seat == HUNTER:
        match.steps += 1
    dx, dy = offset_of(keys)
    moves = unit.move_points > 0 and (dx != 0 or dy != 0)
    if moves:
        move(board, unit, dx, dy)
    strikes = (keys & SHOT) != 0 and strike(board.units, unit)
    match.outcome = _outcome(board)
    if match.outcome == PLAYING and not ((moves or strikes) and _has_more_to_do(board, unit)):
        _pass_turn(board)
    if match.outcome == PLAYING and match.mover == 0 and match.steps >= board.rules.max_steps:
        match.outcome = TIMEOUT


@compiled
def _outcome(board: Board) -> int:
    hunter = board.units[0]
    if not hunter.alive:
        return LOSS
    return WIN if nearest_of(board.units, hunter, PREY) == NOBODY else PLAYING


@compiled
def _has_more_to_do(board: Board, unit: Unit) -> bool:
    return unit.alive and (unit.move_points > 0 or strike_target(board.units, unit) != NOBODY)


@compiled
def _pass_turn(board: Board) -> None:
    """On to the next unit that has something to do. After the last, the hunter starts a new turn."""
    match = board.match
    while True:
        prepare(board.units[match.mover], match.turns + 1)
        match.mover = (match.mover + 1) % len(board.units)
        if match.mover == 0:
            match.turns += 1
            return
        if _has_more_to_do(board, board.units[match.mover]):
            return
