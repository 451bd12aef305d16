"""The `features` observation, which has one size for all maps and is from the seat's own side."""

import numpy as np
from gymnasium import spaces

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.core.arrays import Singles
from danmaku_env.navigation.steps import is_free
from danmaku_env.pursuit.kinds import HUNTER, NOBODY, PREY, SWEEPER, Unit
from danmaku_env.pursuit.sight import seat_unit
from danmaku_env.pursuit.state import Batch, Board
from danmaku_env.pursuit.units import gap, nearest_of, strike_target

# By seat: whom it is after, and who is after it.
_QUARRY = (PREY, NOBODY, HUNTER)
_THREAT = (SWEEPER, HUNTER, NOBODY)

_RADIUS = 3  # cells from the window's centre to its edge
_SIDE = 2 * _RADIUS + 1
_PLANE = _SIDE * _SIDE
_HALF_WAY = 4  # a distance of so many cells reads 0.5, and no distance reads 1

_OWN = ("hit_points", "move_points", "can_strike", "foe_in_range", "attack_range")
_OTHER = ("present", "side_x", "side_y", "dx", "dy", "gap", "will_move", "hit_points")
_OFFSETS = range(-_RADIUS, _RADIUS + 1)
FEATURE_NAMES = (
    *(f"{plane}[{dx},{dy}]" for plane in ("wall", "quarry", "threat") for dy in _OFFSETS for dx in _OFFSETS),
    *_OWN,
    *(f"{whose}_{name}" for whose in ("quarry", "threat") for name in _OTHER),
)
_QUARRY_PLANE, _THREAT_PLANE = _PLANE, 2 * _PLANE
_OWN_START, _QUARRY_START, _THREAT_START = map(
    FEATURE_NAMES.index, ("hit_points", "quarry_present", "threat_present")
)


def observation_space() -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (len(FEATURE_NAMES),), np.float32)


def observe(batch: Batch, seat: int) -> Singles:
    features = np.zeros((len(batch.matches), len(FEATURE_NAMES)), dtype=np.float32)
    _observe_all(batch, seat, features)
    return features


@entry_point
def _observe_all(batch: Batch, seat: int, features: Singles) -> None:
    for index in range(len(features)):
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        own = 0 if seat == HUNTER else seat_unit(board.units, board.match.mover, seat)
        if own != NOBODY:
            unit, row = board.units[own], features[index]
            _write_window(board, unit, row)
            _write_own(board, unit, row[_OWN_START:])
            _write_nearest(board, unit, _QUARRY[seat], row[_QUARRY_START:])
            _write_nearest(board, unit, _THREAT[seat], row[_THREAT_START:])


@compiled
def _write_window(board: Board, unit: Unit, out: Singles) -> None:
    left, top = unit.x - _RADIUS, unit.y - _RADIUS
    for row in range(_SIDE):
        for column in range(_SIDE):
            out[row * _SIDE + column] = 0.0 if is_free(board.walls, left + column, top + row) else 1.0
    for index in range(len(board.units)):
        other = board.units[index]
        column, row = other.x - left, other.y - top
        if other.alive and 0 <= column < _SIDE and 0 <= row < _SIDE:
            if other.seat == _QUARRY[unit.seat]:
                out[_QUARRY_PLANE + row * _SIDE + column] = 1.0
            elif other.seat == _THREAT[unit.seat]:
                out[_THREAT_PLANE + row * _SIDE + column] = 1.0


@compiled
def _write_own(board: Board, unit: Unit, out: Singles) -> None:
    _write(
        out,
        (
            unit.hit_points / unit.full_hit_points if unit.alive else 0.0,
            unit.move_points / unit.full_move_points,
            1.0 if unit.can_strike else 0.0,
            0.0 if strike_target(board.units, unit) == NOBODY else 1.0,
            _squash(unit.attack_range),
        ),
    )


@compiled
def _write_nearest(board: Board, unit: Unit, seat: int, out: Singles) -> None:
    nearest = nearest_of(board.units, unit, seat)
    if nearest != NOBODY:
        other = board.units[nearest]
        dx, dy = other.x - unit.x, other.y - unit.y
        side_x, side_y = float(np.sign(dx)), float(np.sign(dy))
        will_move, health = 1.0 if other.move_points else 0.0, other.hit_points / other.full_hit_points
        _write(
            out, (1.0, side_x, side_y, _squash(dx), _squash(dy), _squash(gap(unit, other)), will_move, health)
        )


@compiled
def _write(out: Singles, values: tuple[float, ...]) -> None:
    for index in range(len(values)):
        out[index] = values[index]


@compiled
def _squash(cells: int) -> float:
    return cells / (abs(cells) + _HALF_WAY)
