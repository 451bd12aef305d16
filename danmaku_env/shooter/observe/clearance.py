"""Looking ahead: the smallest gap to any hazard, for moves and moments, if everything keeps going straight.

This feeds observations and the cpu, never a collision, so it works in float32, which doubles the lanes.
A lane is one move at one moment. Standing still takes the first lanes, and each moment's other moves follow.
"""

from typing import Annotated, Any

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.records import Aligned, NarrowInts, new_records
from danmaku_env.compiler.vectors import (
    LANES,
    append_slots,
    gather,
    greater,
    lesser,
    load,
    root,
    store,
    to_single,
    where,
)
from danmaku_env.core.arrays import Floats, Singles
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y, Character
from danmaku_env.shooter.state.columns import Squares
from danmaku_env.shooter.state.records import SCRATCH_SLOTS, Attack, Field
from danmaku_env.shooter.state.rulebook import Rules

MOVES = len(MOVE_KEYS)
# The frames that each horizon of `features` looks at.
HORIZONS = ((1, 2), (3, 4), (5, 6, 7, 8), (10, 12, 14, 16))
MOMENTS = tuple(frame for horizon in HORIZONS for frame in horizon)
_MOVING = MOVES - 1  # a vector of fast moves, and one of slow ones
_ALL_LANES = _MOVING * (1 + len(MOMENTS))
_SIGHTINGS = LANES * (1 + len(MOMENTS))

f32 = np.float32
_NO_LIMIT = 1e9
_ROUNDING = 0.5  # px by which a shortcut errs on the safe side; far more than float32 loses

# The player's x and y, the side of its hit box and its fast speed; the widest gap that matters; the moments.
Sight = tuple[float, float, float, float, float, int]


class Scratch(Aligned):
    """Working memory for one thread. Positions are relative to the player."""

    way_x: Annotated[Singles, _ALL_LANES]  # gone by then, per unit of speed
    way_y: Annotated[Singles, _ALL_LANES]
    frame: Annotated[Singles, _ALL_LANES]
    x: Annotated[Singles, _ALL_LANES]
    y: Annotated[Singles, _ALL_LANES]
    gap: Annotated[Singles, _ALL_LANES]
    # Eight squares at each moment, and which of those a move can reach.
    square_x: Annotated[Singles, _SIGHTINGS]
    square_y: Annotated[Singles, _SIGHTINGS]
    square_gap: Annotated[Singles, _SIGHTINGS]  # to a player who stands still
    square_half: Annotated[Singles, LANES]
    reachable: Annotated[NarrowInts, _SIGHTINGS]
    near: Annotated[NarrowInts, SCRATCH_SLOTS]
    distances: Annotated[Floats, SCRATCH_SLOTS]


@compiled
def lane_of(moment: int, move: int) -> int:
    return moment if move == 0 else _MOVING * (1 + moment) + move - 1


def new_scratch() -> Any:
    """An array of one Scratch record, with its lanes laid out."""
    array = new_records(Scratch, 1)
    scratch = array[0]
    for moment, frame in enumerate(MOMENTS):
        lanes = [lane_of(moment, move) for move in range(MOVES)]
        scratch.frame[lanes] = frame
        scratch.way_x[lanes], scratch.way_y[lanes] = (
            HEADING_X[MOVE_KEYS] * frame,
            HEADING_Y[MOVE_KEYS] * frame,
        )
    return array


@compiled
def _lane_count(moments: int) -> int:
    return _MOVING * (1 + moments)


@compiled
def measure_gaps(scratch: Scratch, field: Field, rules: Rules, moments: int, widest: float) -> None:
    """Fill `gap` for the first few MOMENTS, up to `widest` px. A gap of 0 or less is a hit."""
    player, traits = field.player, rules.characters[field.character]
    fast, slow = traits.speed_fast * player.speed_factor, traits.speed_slow * player.speed_factor
    sight = (player.x, player.y, rules.hit_side, fast, widest, moments)
    place_lanes(scratch, sight, slow)
    narrow_to_squares(scratch, field.bullets, sight)
    narrow_to_squares(scratch, field.enemies, sight)
    for i in range(field.lasers.count):
        _narrow_to_attack(scratch, field.lasers.rows[i], rules, sight)
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind != Character.MIST.value:
            _narrow_to_attack(scratch, field.ex_attacks.rows[i], rules, sight)


def place_lanes(scratch: Scratch, sight: Sight, slow: float) -> None:
    """Put each lane where its move takes the player, stopping at the edges."""
    x, y, _, fast, widest, moments = sight
    lanes = np.arange(_lane_count(moments))
    speed = np.where(lanes & LANES, f32(slow), f32(fast))
    scratch.x[lanes] = np.clip(scratch.way_x[lanes] * speed, f32(-PLAYER_MAX_X - x), f32(PLAYER_MAX_X - x))
    scratch.y[lanes] = np.clip(scratch.way_y[lanes] * speed, f32(PLAYER_MIN_Y - y), f32(PLAYER_MAX_Y - y))
    scratch.gap[lanes] = widest


@twin_of(place_lanes)
def _place_lanes_loop(scratch: Scratch, sight: Sight, slow: float) -> None:
    x, y, _, fast, widest, moments = sight
    for k in range(0, _lane_count(moments), LANES):
        speed = f32(slow) if k & LANES else f32(fast)
        way_x, way_y = load(scratch.way_x, k) * speed, load(scratch.way_y, k) * speed
        store(scratch.x, k, lesser(greater(way_x, -PLAYER_MAX_X - x), PLAYER_MAX_X - x))
        store(scratch.y, k, lesser(greater(way_y, PLAYER_MIN_Y - y), PLAYER_MAX_Y - y))
        store(scratch.gap, k, widest)


@compiled
def _may_come_near(dx: Any, dy: Any, vx: Any, vy: Any, room: Any, frames: float, speed: float) -> Any:
    """Whether a square can come within `room` of a player who moves at `speed`, now or by the end.

    On each of the four sides the distance is linear in time, so its two ends decide.
    """
    end_x, end_y, end_room = dx + vx * frames, dy + vy * frames, room + speed * frames
    back, end_back = room * -1.0, end_room * -1.0
    across = ((dx <= room) | (end_x <= end_room)) & ((dx >= back) | (end_x >= end_back))
    return across & ((dy <= room) | (end_y <= end_room)) & ((dy >= back) | (end_y >= end_back))


def narrow_to_squares(scratch: Scratch, pool: Squares, sight: Sight) -> None:
    """Lower each lane's gap to that of the nearest bullet or enemy."""
    x, y, side, speed, widest, moments = sight
    live = slice(pool.count)
    lanes = np.r_[:moments, _MOVING : _lane_count(moments)]
    dx, dy, vx, vy = pool.x[live] - x, pool.y[live] - y, pool.vx[live], pool.vy[live]
    half = (pool.side[live] + side) * 0.5
    near = _may_come_near(dx, dy, vx, vy, half + widest, float(MOMENTS[moments - 1]), speed)
    dx32, dy32, vx32, vy32, half32 = (column[near, None].astype(f32) for column in (dx, dy, vx, vy, half))
    across = dx32 + vx32 * scratch.frame[lanes] - scratch.x[lanes]
    down = dy32 + vy32 * scratch.frame[lanes] - scratch.y[lanes]
    gaps = np.maximum(np.abs(across), np.abs(down)) - half32
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], gaps.min(axis=0, initial=np.inf))


@twin_of(narrow_to_squares)
def _narrow_to_squares_loop(scratch: Scratch, pool: Squares, sight: Sight) -> None:
    """Most squares are far off, and most of the rest are within reach at a few moments only."""
    x, y, side, speed, widest, moments = sight
    frames = float(scratch.frame[moments - 1])
    found = _list_passing(scratch, pool, sight, frames)
    for first in range(0, found, LANES):
        slots = load(scratch.near, first)
        dx, dy = gather(pool.x, slots) - x, gather(pool.y, slots) - y
        vx, vy, half = gather(pool.vx, slots), gather(pool.vy, slots), (gather(pool.side, slots) + side) * 0.5
        near = _may_come_near(dx, dy, vx, vy, half + widest, frames, speed) & (slots < pool.count)
        course = (to_single(dx), to_single(dy), to_single(vx), to_single(vy))
        for index in range(_list_reachable(scratch, course, where(near, to_single(half), -_NO_LIMIT), sight)):
            _narrow_to_square(scratch, np.uint32(scratch.reachable[index]))


@compiled
def _list_passing(scratch: Scratch, pool: Squares, sight: Sight, frames: float) -> int:
    """List in `near` the slots, live or not, that sweep a box within the player's reach, and count them."""
    x, y, side, speed, widest, _ = sight
    reach, count, found = side * 0.5 + widest + speed * frames + _ROUNDING, pool.count, 0
    for i in range(0, count, LANES):
        way_x, way_y = load(pool.vx, i) * (frames * 0.5), load(pool.vy, i) * (frames * 0.5)
        across, down = (
            abs(load(pool.x, i) + way_x - x) - abs(way_x),
            abs(load(pool.y, i) + way_y - y) - abs(way_y),
        )
        passes = greater(across, down) - load(pool.side, i) * 0.5 <= reach
        found = append_slots(scratch.near, found, i, passes)
    store(scratch.near, found, 0)
    return found


@compiled
def _list_reachable(scratch: Scratch, course: Any, half: Any, sight: Sight) -> int:
    """Place eight squares at each moment, and list those that a move can come near. Gives their number."""
    (dx, dy, vx, vy), (_, _, _, speed, widest, moments), found = course, sight, 0
    still_x, still_y = scratch.x[0], scratch.y[0]
    store(scratch.square_half, 0, half)
    for moment in range(moments):
        frame, first = scratch.frame[moment], moment * LANES
        x, y = dx + vx * frame, dy + vy * frame
        gap = greater(abs(x - still_x), abs(y - still_y)) - half
        store(scratch.square_x, first, x)
        store(scratch.square_y, first, y)
        store(scratch.square_gap, first, gap)
        found = append_slots(
            scratch.reachable, found, first, gap < f32(widest + _ROUNDING) + f32(speed) * frame
        )
    return found


@compiled
def _narrow_to_square(scratch: Scratch, sighting: Any) -> None:
    moment = sighting // np.uint32(LANES)
    x, y, half = (
        scratch.square_x[sighting],
        scratch.square_y[sighting],
        scratch.square_half[sighting % np.uint32(LANES)],
    )
    scratch.gap[moment] = min(scratch.gap[moment], scratch.square_gap[sighting])
    for vector in range(_MOVING // LANES):
        k = _MOVING * (1 + np.int64(moment)) + vector * LANES
        gap = greater(abs(x - load(scratch.x, k)), abs(y - load(scratch.y, k))) - half
        store(scratch.gap, k, lesser(gap, load(scratch.gap, k)))


@compiled
def _narrow_to_attack(scratch: Scratch, attack: Attack, rules: Rules, sight: Sight) -> None:
    """A laser is a box in its own frame. An attack that stays harmless or out of reach is passed over."""
    x, y, side, speed, widest, moments = sight
    frames, armed = scratch.frame[moments - 1], attack.warning_frames - attack.age
    along_x, along_y, ahead = 1.0, 0.0, 0.0
    if attack.shape_kind == Shape.LASER.value:
        along_x, along_y, ahead = attack.along_x, attack.along_y, attack.width * 0.5
    dx, dy = attack.x + along_x * ahead - x, attack.y + along_y * ahead - y
    reach = widest + side + rules.hit_radius + (speed + abs(attack.vx) + abs(attack.vy)) * frames + _ROUNDING
    beside = abs(dy * along_x - dx * along_y) - attack.height * 0.5
    beyond = abs(dx * along_x + dy * along_y) - attack.width * 0.5
    if armed > frames or greater(beside, beyond) - attack.radius > reach:
        return
    course = (f32(dx), f32(dy), f32(attack.vx), f32(attack.vy), f32(armed))
    if attack.shape_kind == Shape.CIRCLE.value:
        narrow_to_circle(scratch, moments, course, f32(attack.radius + rules.hit_radius))
    else:
        halves = f32((attack.width + side) * 0.5), f32((attack.height + side) * 0.5)
        narrow_to_box(scratch, moments, course, (f32(along_x), f32(along_y)), halves)


def narrow_to_circle(scratch: Scratch, moments: int, course: tuple[Any, ...], radius: Any) -> None:
    """`course` is the centre's offset, its velocity, and the first frame at which it can hit."""
    dx, dy, vx, vy, armed = course
    lanes = np.flatnonzero(scratch.frame[: _lane_count(moments)] >= armed)
    across = dx + vx * scratch.frame[lanes] - scratch.x[lanes]
    down = dy + vy * scratch.frame[lanes] - scratch.y[lanes]
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], np.sqrt(across * across + down * down) - radius)


@twin_of(narrow_to_circle)
def _narrow_to_circle_loop(scratch: Scratch, moments: int, course: tuple[Any, ...], radius: Any) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(0, _lane_count(moments), LANES):
        frame = load(scratch.frame, k)
        across, down = dx + vx * frame - load(scratch.x, k), dy + vy * frame - load(scratch.y, k)
        gap = root(across * across + down * down) - radius
        store(scratch.gap, k, lesser(where(frame >= armed, gap, _NO_LIMIT), load(scratch.gap, k)))


def narrow_to_box(
    scratch: Scratch, moments: int, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    lanes = np.flatnonzero(scratch.frame[: _lane_count(moments)] >= armed)
    x = dx + vx * scratch.frame[lanes] - scratch.x[lanes]
    y = dy + vy * scratch.frame[lanes] - scratch.y[lanes]
    along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
    gaps = np.maximum(np.abs(along) - halves[0], np.abs(across) - halves[1])
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], gaps)


@twin_of(narrow_to_box)
def _narrow_to_box_loop(
    scratch: Scratch, moments: int, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(0, _lane_count(moments), LANES):
        frame = load(scratch.frame, k)
        x, y = dx + vx * frame - load(scratch.x, k), dy + vy * frame - load(scratch.y, k)
        along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
        gap = greater(abs(along) - halves[0], abs(across) - halves[1])
        store(scratch.gap, k, lesser(where(frame >= armed, gap, _NO_LIMIT), load(scratch.gap, k)))
