"""Looking ahead: the smallest gap to any hazard, for moves and moments, if everything keeps going straight.

This feeds observations and the cpu, never a collision, so it works in float32, which doubles the lanes.
"""

import math
from typing import Annotated, Any

import numpy as np

from danmaku_env.core.arrays import Bytes, Floats, Ints, Singles
from danmaku_env.core.jit import compiled, twin_of
from danmaku_env.core.keys import DIRECTIONS, HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.core.minimum import greater, lesser, minimum
from danmaku_env.core.records import Aligned, new_records
from danmaku_env.core.shapes import Shape, cos, sin
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y, Character
from danmaku_env.shooter.state.columns import Squares
from danmaku_env.shooter.state.pools import vector_slots
from danmaku_env.shooter.state.records import SCRATCH_SLOTS, Attack, Field
from danmaku_env.shooter.state.rulebook import Rules

MOVES = len(MOVE_KEYS)
# The frames that each horizon of `features` looks at.
HORIZONS = ((1, 2), (3, 4), (5, 6, 7, 8), (10, 12, 14, 16))
MOMENTS = tuple(frame for horizon in HORIZONS for frame in horizon)
_FORESIGHT_LANES = 208  # moments by moves, rounded up to whole vectors
_GLANCE_LANES = 16

f32 = np.float32
_NO_LIMIT = f32(1e9)


class Foresight(Aligned):
    """A lane for each moment and move, with positions relative to the player. This one serves `features`."""

    fast_x: Annotated[Singles, _FORESIGHT_LANES]  # the way gone by then, per unit of fast speed
    fast_y: Annotated[Singles, _FORESIGHT_LANES]
    slow_x: Annotated[Singles, _FORESIGHT_LANES]
    slow_y: Annotated[Singles, _FORESIGHT_LANES]
    frame: Annotated[Singles, _FORESIGHT_LANES]
    x: Annotated[Singles, _FORESIGHT_LANES]
    y: Annotated[Singles, _FORESIGHT_LANES]
    gap: Annotated[Singles, _FORESIGHT_LANES]


class Glance(Aligned):
    """The same for the cpu: one frame of the nine fast moves."""

    fast_x: Annotated[Singles, _GLANCE_LANES]
    fast_y: Annotated[Singles, _GLANCE_LANES]
    slow_x: Annotated[Singles, _GLANCE_LANES]
    slow_y: Annotated[Singles, _GLANCE_LANES]
    frame: Annotated[Singles, _GLANCE_LANES]
    x: Annotated[Singles, _GLANCE_LANES]
    y: Annotated[Singles, _GLANCE_LANES]
    gap: Annotated[Singles, _GLANCE_LANES]


class Scratch(Aligned):
    """Working memory for one thread."""

    foresight: Foresight
    glance: Glance
    is_near: Annotated[Bytes, SCRATCH_SLOTS]
    near: Annotated[Ints, SCRATCH_SLOTS]
    distances: Annotated[Floats, SCRATCH_SLOTS]


def new_scratch() -> Any:
    """An array of one Scratch record, with its lanes laid out."""
    scratch = new_records(Scratch, 1)
    _lay_out(scratch[0].foresight, np.tile(MOVE_KEYS, len(MOMENTS)), np.repeat(MOMENTS, MOVES))
    _lay_out(scratch[0].glance, np.array(DIRECTIONS), np.ones(len(DIRECTIONS)))
    return scratch


def _lay_out(lanes: Any, keys: Any, frames: Any) -> None:
    used, slow = slice(len(keys)), keys & SLOW != 0
    lanes.frame[used] = frames
    lanes.fast_x[used], lanes.fast_y[used] = (
        HEADING_X[keys] * frames * ~slow,
        HEADING_Y[keys] * frames * ~slow,
    )
    lanes.slow_x[used], lanes.slow_y[used] = HEADING_X[keys] * frames * slow, HEADING_Y[keys] * frames * slow


@compiled
def measure_gaps(
    lanes: Any, scratch: Scratch, field: Field, rules: Rules, frames: float, widest: float
) -> None:
    """Fill `lanes.gap`, up to `widest` px. A gap of 0 or less is a hit. No lane lies beyond `frames`."""
    player, traits = field.player, rules.characters[field.character]
    fast, slow = traits.speed_fast * player.speed_factor, traits.speed_slow * player.speed_factor
    place_lanes(lanes, (player.x, player.y), (fast, slow), widest)
    sight = (player.x, player.y, rules.hit_side, frames, fast, widest)
    narrow_to_squares(lanes, scratch, field.bullets, sight)
    narrow_to_squares(lanes, scratch, field.enemies, sight)
    for i in range(field.lasers.count):
        _narrow_to_attack(lanes, field.lasers.rows[i], field, rules)
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind != Character.MIST.value:
            _narrow_to_attack(lanes, field.ex_attacks.rows[i], field, rules)


def place_lanes(lanes: Any, place: tuple[float, float], speeds: tuple[float, float], widest: float) -> None:
    """Put each lane where its move takes the player, stopping at the edges."""
    (x, y), fast, slow = place, f32(speeds[0]), f32(speeds[1])
    lanes.x = np.clip(
        lanes.fast_x * fast + lanes.slow_x * slow, f32(-PLAYER_MAX_X - x), f32(PLAYER_MAX_X - x)
    )
    lanes.y = np.clip(lanes.fast_y * fast + lanes.slow_y * slow, f32(PLAYER_MIN_Y - y), f32(PLAYER_MAX_Y - y))
    lanes.gap = widest


@twin_of(place_lanes)
def _place_lanes_loop(
    lanes: Any, place: tuple[float, float], speeds: tuple[float, float], widest: float
) -> None:
    (x, y), fast, slow = place, f32(speeds[0]), f32(speeds[1])
    left, right = f32(-PLAYER_MAX_X - x), f32(PLAYER_MAX_X - x)
    top, bottom = f32(PLAYER_MIN_Y - y), f32(PLAYER_MAX_Y - y)
    for k in range(len(lanes.gap)):
        lanes.x[k] = lesser(greater(lanes.fast_x[k] * fast + lanes.slow_x[k] * slow, left), right)
        lanes.y[k] = lesser(greater(lanes.fast_y[k] * fast + lanes.slow_y[k] * slow, top), bottom)
        lanes.gap[k] = widest


@compiled
def _may_come_near(dx: Any, dy: Any, vx: Any, vy: Any, room: Any, frames: float, speed: float) -> Any:
    """Whether a square can come within `room` of a player who moves at `speed`, now or by the end.

    On each of the four sides the distance is linear in time, so its two ends decide.
    """
    end_x, end_y, end_room = dx + vx * frames, dy + vy * frames, room + speed * frames
    across = ((dx <= room) | (end_x <= end_room)) & ((dx >= -room) | (end_x >= -end_room))
    return across & ((dy <= room) | (end_y <= end_room)) & ((dy >= -room) | (end_y >= -end_room))


def narrow_to_squares(lanes: Any, scratch: Scratch, pool: Squares, sight: tuple[float, ...]) -> None:
    """Lower each lane's gap to that of the nearest bullet or enemy."""
    x, y, side, frames, speed, widest = sight
    live = slice(pool.count)
    dx, dy, vx, vy = pool.x[live] - x, pool.y[live] - y, pool.vx[live], pool.vy[live]
    half = (pool.side[live] + side) * 0.5
    near = _may_come_near(dx, dy, vx, vy, half + widest, frames, speed)
    dx32, dy32, vx32, vy32, half32 = (column[near, None].astype(f32) for column in (dx, dy, vx, vy, half))
    across, down = dx32 + vx32 * lanes.frame - lanes.x, dy32 + vy32 * lanes.frame - lanes.y
    gaps = np.maximum(np.abs(across), np.abs(down)) - half32
    lanes.gap = np.minimum(lanes.gap, gaps.min(axis=0, initial=np.inf))


@twin_of(narrow_to_squares)
def _narrow_to_squares_loop(lanes: Any, scratch: Scratch, pool: Squares, sight: tuple[float, ...]) -> None:
    x, y, side, frames, speed, widest = sight
    count, any_near = pool.count, False
    for i in range(vector_slots(pool)):
        room = (pool.side[i] + side) * 0.5 + widest
        near = _may_come_near(pool.x[i] - x, pool.y[i] - y, pool.vx[i], pool.vy[i], room, frames, speed)
        scratch.is_near[i] = near
        any_near |= near
    if not any_near:
        return
    found = 0
    for i in range(count):  # without a branch, which would be mispredicted for every near one
        scratch.near[found] = i
        found += scratch.is_near[i]
    for index in range(found):
        i = scratch.near[index]
        dx, dy, vx, vy = f32(pool.x[i] - x), f32(pool.y[i] - y), f32(pool.vx[i]), f32(pool.vy[i])
        half = f32((pool.side[i] + side) * 0.5)
        for k in range(len(lanes.gap)):
            across, down = dx + vx * lanes.frame[k] - lanes.x[k], dy + vy * lanes.frame[k] - lanes.y[k]
            lanes.gap[k] = minimum(lanes.gap[k], greater(abs(across), abs(down)) - half)


@compiled
def _narrow_to_attack(lanes: Any, attack: Attack, field: Field, rules: Rules) -> None:
    """All three shapes are a box in the shape's own frame; a circle is an empty box with a radius."""
    along_x, along_y, ahead = 1.0, 0.0, 0.0
    if attack.shape_kind == Shape.LASER.value:
        along_x, along_y, ahead = cos(attack.angle), sin(attack.angle), attack.width * 0.5
    dx, dy = attack.x + along_x * ahead - field.player.x, attack.y + along_y * ahead - field.player.y
    course = (f32(dx), f32(dy), f32(attack.vx), f32(attack.vy), f32(attack.warning_frames - attack.age))
    if attack.shape_kind == Shape.CIRCLE.value:
        narrow_to_circle(lanes, course, f32(attack.radius + rules.hit_radius))
    else:
        halves = f32((attack.width + rules.hit_side) * 0.5), f32((attack.height + rules.hit_side) * 0.5)
        narrow_to_box(lanes, course, (f32(along_x), f32(along_y)), halves)


def narrow_to_circle(lanes: Any, course: tuple[Any, ...], radius: Any) -> None:
    """`course` is the centre's offset, its velocity, and the first frame at which it can hit."""
    dx, dy, vx, vy, armed = course
    across, down = dx + vx * lanes.frame - lanes.x, dy + vy * lanes.frame - lanes.y
    gaps = np.sqrt(across * across + down * down) - radius
    lanes.gap = np.where(lanes.frame >= armed, np.minimum(lanes.gap, gaps), lanes.gap)


@twin_of(narrow_to_circle)
def _narrow_to_circle_loop(lanes: Any, course: tuple[Any, ...], radius: Any) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(len(lanes.gap)):
        across, down = dx + vx * lanes.frame[k] - lanes.x[k], dy + vy * lanes.frame[k] - lanes.y[k]
        gap = f32(math.sqrt(across * across + down * down)) - radius
        lanes.gap[k] = minimum(lanes.gap[k], gap if lanes.frame[k] >= armed else _NO_LIMIT)


def narrow_to_box(
    lanes: Any, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    x, y = dx + vx * lanes.frame - lanes.x, dy + vy * lanes.frame - lanes.y
    along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
    gaps = np.maximum(np.abs(along) - halves[0], np.abs(across) - halves[1])
    lanes.gap = np.where(lanes.frame >= armed, np.minimum(lanes.gap, gaps), lanes.gap)


@twin_of(narrow_to_box)
def _narrow_to_box_loop(
    lanes: Any, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(len(lanes.gap)):
        x, y = dx + vx * lanes.frame[k] - lanes.x[k], dy + vy * lanes.frame[k] - lanes.y[k]
        along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
        gap = greater(abs(along) - halves[0], abs(across) - halves[1])
        lanes.gap[k] = minimum(lanes.gap[k], gap if lanes.frame[k] >= armed else _NO_LIMIT)
