"""Each move's smallest gap to any hazard in the next frames, if everything keeps going straight.

This feeds observations and the cpu, never a collision, so it works in float32, which doubles the lanes.
A lane is one move at one sampled frame. Standing still comes first, and each sample's other moves follow.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.prefetch import Queue, fetch_some
from danmaku_env.compiler.records import Aligned, NarrowInts, new_records
from danmaku_env.compiler.vectors import (
    LANES,
    append_slots,
    at,
    bits,
    gather,
    greater,
    lesser,
    load,
    store,
    to_single,
    where,
)
from danmaku_env.core.arrays import Bytes, Floats, Singles
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.movement import landing_place
from danmaku_env.shooter.state import SCRATCH_SLOTS, Field, Rules, Squares

MOVES = len(MOVE_KEYS)
# The frames that each horizon of `features` looks at.
HORIZONS = ((1, 2), (3, 4), (5, 6, 7, 8), (10, 12, 14, 16))
SAMPLES = tuple(frame for horizon in HORIZONS for frame in horizon)
_MOVING = MOVES - 1  # a vector of fast moves, and one of slow ones
_ALL_LANES = _MOVING * (1 + len(SAMPLES))
_SIGHTINGS = LANES * (1 + len(SAMPLES))

f32 = np.float32
NO_LIMIT = 1e9
ROUNDING = 0.5  # px by which a shortcut errs on the safe side; far more than float32 loses


class Sight(NamedTuple):
    x: float  # from where the player moves
    y: float
    side: float  # of its hit box
    speed: float  # its fast one
    widest: float  # the widest gap that matters
    samples: int  # how many of SAMPLES are looked at
    lead: float  # frames that pass before the move begins


class Scratch(Aligned):
    """Working memory for one thread. Positions are relative to the player."""

    queue: Queue
    way_x: Annotated[Singles, _ALL_LANES]  # gone by then, per unit of speed
    way_y: Annotated[Singles, _ALL_LANES]
    frame: Annotated[Singles, _ALL_LANES]
    x: Annotated[Singles, _ALL_LANES]
    y: Annotated[Singles, _ALL_LANES]
    gap: Annotated[Singles, _ALL_LANES]
    # Eight squares at each sample, and which of those a move can reach.
    square_x: Annotated[Singles, _SIGHTINGS]
    square_y: Annotated[Singles, _SIGHTINGS]
    square_gap: Annotated[Singles, _SIGHTINGS]  # to a player who stands still
    square_half: Annotated[Singles, LANES]
    reachable: Annotated[NarrowInts, _SIGHTINGS]
    near: Annotated[NarrowInts, SCRATCH_SLOTS]
    passing: Annotated[Bytes, SCRATCH_SLOTS // LANES]  # a bit for each slot
    distances: Annotated[Floats, SCRATCH_SLOTS]  # squared
    keys: Annotated[NarrowInts, SCRATCH_SLOTS]  # for sorting by distance


@compiled
def lane_of(sample: int, move: int) -> int:
    return sample if move == 0 else _MOVING * (1 + sample) + move - 1


def new_scratch() -> Any:
    """An array of one Scratch record, with its lanes laid out."""
    array = new_records(Scratch, 1)
    scratch = array[0]
    for sample, frame in enumerate(SAMPLES):
        lanes = [lane_of(sample, move) for move in range(MOVES)]
        scratch.frame[lanes] = frame
        scratch.way_x[lanes], scratch.way_y[lanes] = (
            HEADING_X[MOVE_KEYS] * frame,
            HEADING_Y[MOVE_KEYS] * frame,
        )
    return array


@compiled
def lane_count(samples: int) -> int:
    return _MOVING * (1 + samples)


@compiled
def measure_gaps(scratch: Scratch, field: Field, rules: Rules, samples: int, widest: float) -> None:
    """Fill `gap` for the first few SAMPLES, up to `widest` px. A gap of 0 or less is a hit."""
    player, traits = field.player, rules.characters[field.character]
    fast, slow = traits.speed_fast * player.speed_factor, traits.speed_slow * player.speed_factor
    x, y = landing_place(field, rules)
    sight = Sight(x, y, rules.hit_side, fast, widest, samples, float(rules.action_delay))
    place_lanes(scratch, sight, slow)
    narrow_to_squares(scratch, field.bullets, sight)
    narrow_to_squares(scratch, field.enemies, sight)
    narrow_to_attacks(field, scratch, rules, sight)


@overridable
def narrow_to_attacks(field: Field, scratch: Scratch, rules: Rules, sight: Sight) -> None:
    """For a game's hazards that are not squares."""


def place_lanes(scratch: Scratch, sight: Sight, slow: float) -> None:
    """Put each lane where its move takes the player, stopping at the edges."""
    x, y, _, fast, widest, samples, _ = sight
    lanes = np.arange(lane_count(samples))
    speed = np.where(lanes & LANES, f32(slow), f32(fast))
    scratch.x[lanes] = np.clip(scratch.way_x[lanes] * speed, f32(-PLAYER_MAX_X - x), f32(PLAYER_MAX_X - x))
    scratch.y[lanes] = np.clip(scratch.way_y[lanes] * speed, f32(PLAYER_MIN_Y - y), f32(PLAYER_MAX_Y - y))
    scratch.gap[lanes] = widest


@twin_of(place_lanes)
def _place_lanes_loop(scratch: Scratch, sight: Sight, slow: float) -> None:
    x, y, _, fast, widest, samples, _ = sight
    for k in range(0, lane_count(samples), LANES):
        speed = f32(slow) if k & LANES else f32(fast)
        way_x, way_y = load(scratch.way_x, k) * speed, load(scratch.way_y, k) * speed
        store(scratch.x, k, lesser(greater(way_x, -PLAYER_MAX_X - x), PLAYER_MAX_X - x))
        store(scratch.y, k, lesser(greater(way_y, PLAYER_MIN_Y - y), PLAYER_MAX_Y - y))
        store(scratch.gap, k, widest)


@compiled
def _out_of_reach(dx: Any, dy: Any, vx: Any, vy: Any, room: Any, frames: float, speed: float) -> Any:
    """Above 0 if a square cannot come within `room` of a player who moves at `speed`, now or by the end.

    On each of the four sides the distance is linear in time, so its two ends decide.
    """
    end_x, end_y, end_room = dx + vx * frames, dy + vy * frames, room + speed * frames
    across = greater(lesser(dx - room, end_x - end_room), greater(dx + room, end_x + end_room) * -1.0)
    down = greater(lesser(dy - room, end_y - end_room), greater(dy + room, end_y + end_room) * -1.0)
    return greater(across, down)


def narrow_to_squares(scratch: Scratch, pool: Squares, sight: Sight) -> None:
    """Lower each lane's gap to that of the nearest bullet or enemy."""
    x, y, side, speed, widest, samples, lead = sight
    live = slice(pool.count)
    lanes = np.r_[:samples, _MOVING : lane_count(samples)]
    vx, vy = pool.vx[live], pool.vy[live]
    dx, dy = pool.x[live] + vx * lead - x, pool.y[live] + vy * lead - y
    half = np.full(pool.count, (at(pool.side, live) + side) * 0.5)
    near = _out_of_reach(dx, dy, vx, vy, half + widest, float(SAMPLES[samples - 1]), speed) <= 0
    dx32, dy32, vx32, vy32, half32 = (column[near, None].astype(f32) for column in (dx, dy, vx, vy, half))
    across = dx32 + vx32 * scratch.frame[lanes] - scratch.x[lanes]
    down = dy32 + vy32 * scratch.frame[lanes] - scratch.y[lanes]
    gaps = np.maximum(np.abs(across), np.abs(down)) - half32
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], gaps.min(axis=0, initial=np.inf))


@twin_of(narrow_to_squares)
def _narrow_to_squares_loop(scratch: Scratch, pool: Squares, sight: Sight) -> None:
    """Most squares are far off, and most of the rest are within reach at a few samples only."""
    x, y, side, speed, widest, samples, lead = sight
    frames = float(scratch.frame[samples - 1])
    fetch_some(scratch.queue)
    found = _list_passing(scratch, pool, sight, frames)
    for first in range(0, found, LANES):
        fetch_some(scratch.queue)
        slots = load(scratch.near, first)
        vx, vy, half = gather(pool.vx, slots), gather(pool.vy, slots), (gather(pool.side, slots) + side) * 0.5
        dx, dy = gather(pool.x, slots) + vx * lead - x, gather(pool.y, slots) + vy * lead - y
        near = (to_single(_out_of_reach(dx, dy, vx, vy, half + widest, frames, speed)) <= 0) & (
            slots < pool.count
        )
        course = (to_single(dx), to_single(dy), to_single(vx), to_single(vy))
        fetch_some(scratch.queue)
        reachable = _list_reachable(scratch, course, where(near, to_single(half), -NO_LIMIT), sight)
        fetch_some(scratch.queue)
        # From both ends of the list, so that the two seldom wait for the same sample's gaps.
        for index in range((reachable + 1) >> 1):
            _narrow_to_square(scratch, np.uint32(scratch.reachable[index]))
            _narrow_to_square(scratch, np.uint32(scratch.reachable[np.uint32(reachable - 1 - index)]))


@compiled
def _list_passing(scratch: Scratch, pool: Squares, sight: Sight, frames: float) -> int:
    """List in `near` the slots, live or not, that sweep a box within the player's reach, and count them."""
    x, y, side, speed, widest, _, lead = sight
    reach, count, found = side * 0.5 + widest + speed * frames + ROUNDING, pool.count, 0
    middle, sides = lead + frames * 0.5, pool.side
    for i in range(0, count, LANES):
        vx, vy = load(pool.vx, i), load(pool.vy, i)
        across = abs(load(pool.x, i) + vx * middle - x) - abs(vx) * (frames * 0.5)
        down = abs(load(pool.y, i) + vy * middle - y) - abs(vy) * (frames * 0.5)
        scratch.passing[np.uint32(i) >> 3] = bits(greater(across, down) - load(sides, i) * 0.5 <= reach)
    for i in range(0, count, LANES):  # apart, or each load above would wait to learn where this store goes
        found = append_slots(scratch.near, found, i, scratch.passing[np.uint32(i) >> 3])
    store(scratch.near, found, 0)
    return found


@compiled
def _list_reachable(scratch: Scratch, course: Any, half: Any, sight: Sight) -> int:
    """Place eight squares at each sample, and list those that a move can come near. Gives their number."""
    (dx, dy, vx, vy), (_, _, _, speed, widest, samples, _), found = course, sight, 0
    still_x, still_y = scratch.x[0], scratch.y[0]
    store(scratch.square_half, 0, half)
    for sample in range(samples):
        frame, first = scratch.frame[sample], sample * LANES
        x, y = dx + vx * frame, dy + vy * frame
        gap = greater(abs(x - still_x), abs(y - still_y)) - half
        store(scratch.square_x, first, x)
        store(scratch.square_y, first, y)
        store(scratch.square_gap, first, gap)
        scratch.passing[sample] = bits(gap < f32(widest + ROUNDING) + f32(speed) * frame)
    for sample in range(samples):
        found = append_slots(scratch.reachable, found, sample * LANES, scratch.passing[sample])
    return found


@compiled
def _narrow_to_square(scratch: Scratch, sighting: Any) -> None:
    sample = sighting // np.uint32(LANES)
    x, y, half = (
        scratch.square_x[sighting],
        scratch.square_y[sighting],
        scratch.square_half[sighting % np.uint32(LANES)],
    )
    scratch.gap[sample] = min(scratch.gap[sample], scratch.square_gap[sighting])
    for vector in range(_MOVING // LANES):
        k = _MOVING * (1 + np.int64(sample)) + vector * LANES
        gap = greater(abs(x - load(scratch.x, k)), abs(y - load(scratch.y, k))) - half
        store(scratch.gap, k, lesser(gap, load(scratch.gap, k)))
