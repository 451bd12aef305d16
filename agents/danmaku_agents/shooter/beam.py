"""Beam search over sequences of the 17 moves.

A line is a sequence of legs, each one move held for a few frames. After every leg the beam keeps the
cheapest line in each cell of a coarse grid, so it holds ways out in all directions, not one way many times.
"""

import functools
import math
from typing import Annotated, NamedTuple

import numpy as np

from danmaku_agents.shooter.forecast import CAPACITY, Forecast, centre_at, gap_from_centre
from danmaku_agents.shooter.motion import clamp_x, clamp_y, velocity_of
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.keys import MOVE_KEYS, RIGHT
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y
from danmaku_env.shooter.observe.screen_rows import PlayerRow

_LEG_FRAMES = np.array([2, 4, 4, 8, 8, 12, 12])  # for a player who can change moves in every frame
LEGS = len(_LEG_FRAMES)
MOVES = len(MOVE_KEYS)

_FAST_RIGHT = MOVE_KEYS.tolist().index(RIGHT)
_COLUMNS = 5
_ROWS = 5
_WIDTH = _COLUMNS * _ROWS
_SAMPLES = 4  # frames of a leg in which the gaps are measured at a time
_MAX_PASSES = 4  # of _SAMPLES each
_POINTS = _SAMPLES * MOVES

# Costs. A hit outweighs everything else, and counts for less the further off, and so the less sure, it is.
_HIT = 1000.0
_FADE = 0.93  # a frame
_COMFORT = 8.0  # px; a smaller gap costs up to _GRAZE
_GRAZE = 60.0
_OFF_GOAL_X = 0.004  # a px and frame
_OFF_GOAL_Y = 0.003
_EDGE_ROOM = 24.0  # px; nearer the sides or the bottom there are fewer ways out
_CORNERED = 0.01  # a px and frame

_CERTAINTY = np.cumprod(np.full(_LEG_FRAMES.sum(), _FADE))[np.cumsum(_LEG_FRAMES) - _LEG_FRAMES]  # by leg
NO_HIT = 2**31  # in place of a frame

# Cells on the rim favour lines that go far out. Without this the pull of the goal stops the beam spreading.
_OUTWARD = 0.3  # a px
_OUTWARD_X = np.array([-1, *[0] * (_COLUMNS - 2), 1]) * _OUTWARD
_OUTWARD_Y = np.array([-1, *[0] * (_ROWS - 2), 1]) * _OUTWARD


class Legs(NamedTuple):
    frames: Ints
    ends: Ints
    passes: int  # over each leg; a player who is tied to a move cannot mend a miss later


@functools.cache
def legs_for(least_frames: int) -> Legs:
    frames = -(-_LEG_FRAMES // least_frames) * least_frames
    return Legs(frames, np.cumsum(frames), min(math.ceil(least_frames / _SAMPLES), _MAX_PASSES))


class _Line(Record):
    """A line up to the end of one leg."""

    cost: float  # infinite in a cell that no line ends in
    rank: float  # what it competes for its cell with; lower wins
    x: float
    y: float
    parent: int  # its cell after the leg before
    move: int
    hit_frame: int  # the end of its first leg with a hit, or NO_HIT


class _Layer(Record):
    lines: Annotated[Rows[_Line], _WIDTH]


class Beam(Record):
    """Working space for one search."""

    layers: Annotated[Rows[_Layer], LEGS + 1]
    goal_x: float
    goal_y: float
    safe_frames: int
    # Of this leg.
    frames: int
    end: int
    certainty: float
    vx: Annotated[Floats, MOVES]
    vy: Annotated[Floats, MOVES]
    # The corner of the grid for this leg, and its cells to a px.
    left: float
    top: float
    columns_per_px: float
    rows_per_px: float
    # By hazard: its centre halfway through this leg, and how near a line must start for it to matter.
    hazard_x: Annotated[Floats, CAPACITY]
    hazard_y: Annotated[Floats, CAPACITY]
    reach: Annotated[Floats, CAPACITY]
    slack: Annotated[Floats, CAPACITY]
    # By sample and then move: the fan of legs that leave one line's end.
    frame: Annotated[Floats, _MAX_PASSES * _POINTS]
    dx: Annotated[Floats, _MAX_PASSES * _POINTS]
    dy: Annotated[Floats, _MAX_PASSES * _POINTS]
    x: Annotated[Floats, _POINTS]
    y: Annotated[Floats, _POINTS]
    gaps: Annotated[Floats, _POINTS]
    # By move.
    least_gap: Annotated[Floats, MOVES]
    end_x: Annotated[Floats, MOVES]
    end_y: Annotated[Floats, MOVES]
    costs: Annotated[Floats, MOVES]


class Route(Record):
    """The cheapest line of a search."""

    moves: Annotated[Ints, LEGS]
    x: Annotated[Floats, LEGS + 1]  # where it starts, and where each leg ends
    y: Annotated[Floats, LEGS + 1]
    hit_frame: int
    # Of the cheapest line that starts with each move; infinite if none was kept.
    costs: Annotated[Floats, MOVES]


@compiled
def search(
    beam: Beam, forecast: Forecast, legs: Legs, player: PlayerRow, goal: tuple[float, float], route: Route
) -> None:
    _begin(beam, player, goal)
    for leg in range(LEGS):
        beam.frames, beam.end, beam.certainty = legs.frames[leg], legs.ends[leg], _CERTAINTY[leg]
        ceiling = _lay_grid(beam, leg) + _HIT * beam.certainty
        _prepare_leg(beam, forecast, legs.passes * _SAMPLES)
        for cell in range(_WIDTH):
            line = beam.layers[leg].lines[cell]
            if line.cost < ceiling:
                _measure_gaps(beam, forecast, line, legs.passes)
                _price_moves(beam, line)
                _keep_cheapest(beam, cell, leg)
    _trace(beam, route)


@compiled
def _begin(beam: Beam, player: PlayerRow, goal: tuple[float, float]) -> None:
    beam.goal_x, beam.goal_y = goal
    beam.safe_frames = player.safe_frames
    for move in range(MOVES):
        vx, vy = velocity_of(player, MOVE_KEYS[move])
        beam.vx[move], beam.vy[move] = vx * player.speed_factor, vy * player.speed_factor
    for leg in range(LEGS + 1):
        for cell in range(_WIDTH):
            line = beam.layers[leg].lines[cell]
            line.cost = line.rank = math.inf
    root = beam.layers[0].lines[0]
    root.cost, root.x, root.y, root.hit_frame = 0.0, player.x, player.y, NO_HIT


@compiled
def _stride(beam: Beam) -> float:
    """Px that the player can cover in this leg."""
    return float(beam.vx[_FAST_RIGHT] * beam.frames)


@compiled
def _lay_grid(beam: Beam, leg: int) -> float:
    """Spread the grid over all that the beam can reach in this leg. Returns the cheapest line's cost."""
    left = top = cheapest = math.inf
    right = bottom = -math.inf
    for cell in range(_WIDTH):
        line = beam.layers[leg].lines[cell]
        if line.cost < math.inf:
            left, right = min(left, line.x), max(right, line.x)
            top, bottom = min(top, line.y), max(bottom, line.y)
            cheapest = min(cheapest, line.cost)
    stride = _stride(beam)
    beam.left, beam.top = clamp_x(left - stride) - 0.5, clamp_y(top - stride) - 0.5
    beam.columns_per_px = _COLUMNS / (clamp_x(right + stride) + 0.5 - beam.left)
    beam.rows_per_px = _ROWS / (clamp_y(bottom + stride) + 0.5 - beam.top)
    return cheapest


@compiled
def _prepare_leg(beam: Beam, forecast: Forecast, samples: int) -> None:
    frames, end = beam.frames, beam.end
    for sample in range(samples):
        elapsed = ((sample + 1) * frames + samples - 1) // samples
        for move in range(MOVES):
            point = sample * MOVES + move
            beam.frame[point] = end - frames + elapsed
            beam.dx[point], beam.dy[point] = beam.vx[move] * elapsed, beam.vy[move] * elapsed
    half, stride = (frames - 1) * 0.5, _stride(beam)
    for slot in range(forecast.count):
        beam.hazard_x[slot], beam.hazard_y[slot] = centre_at(forecast, slot, end - half)
        speed = abs(forecast.vx[slot]) + abs(forecast.vy[slot])
        harmless = max(forecast.harmless_for[slot], float(beam.safe_frames)) >= end
        beam.reach[slot] = -math.inf if harmless else stride + speed * half + _COMFORT


@compiled
def _measure_gaps(beam: Beam, forecast: Forecast, line: _Line, passes: int) -> None:
    for point in range(_POINTS):
        beam.gaps[point] = _COMFORT
    for slot in range(forecast.count):
        dx, dy = line.x - beam.hazard_x[slot], line.y - beam.hazard_y[slot]
        beam.slack[slot] = gap_from_centre(forecast, slot, dx, dy) - beam.reach[slot]
    for first in range(0, passes * _POINTS, _POINTS):
        for point in range(_POINTS):
            beam.x[point] = clamp_x(line.x + beam.dx[first + point])
            beam.y[point] = clamp_y(line.y + beam.dy[first + point])
        frames = beam.frame[first:]
        for slot in range(forecast.count):
            if beam.slack[slot] < 0.0:
                for point in range(_POINTS):
                    x, y = centre_at(forecast, slot, frames[point])
                    gap = gap_from_centre(forecast, slot, beam.x[point] - x, beam.y[point] - y)
                    beam.gaps[point] = min(beam.gaps[point], gap)


@compiled
def _price_moves(beam: Beam, line: _Line) -> None:
    frames, certainty = beam.frames, beam.certainty
    for move in range(MOVES):
        gap = beam.gaps[move]
        for sample in range(1, _SAMPLES):
            gap = min(gap, beam.gaps[sample * MOVES + move])
        x, y = clamp_x(line.x + beam.vx[move] * frames), clamp_y(line.y + beam.vy[move] * frames)
        closeness = 1.0 - gap * (1.0 / _COMFORT)
        danger = _GRAZE * closeness * closeness + (_HIT if gap <= 0.0 else 0.0)
        beam.costs[move] = line.cost + danger * certainty + _place_cost(beam, x, y) * frames
        beam.least_gap[move], beam.end_x[move], beam.end_y[move] = gap, x, y


@compiled
def _place_cost(beam: Beam, x: float, y: float) -> float:
    cornered = max(abs(x) + _EDGE_ROOM - PLAYER_MAX_X, 0.0) + max(y + _EDGE_ROOM - PLAYER_MAX_Y, 0.0)
    return abs(x - beam.goal_x) * _OFF_GOAL_X + abs(y - beam.goal_y) * _OFF_GOAL_Y + cornered * _CORNERED


@compiled
def _keep_cheapest(beam: Beam, parent: int, leg: int) -> None:
    hit_frame = beam.layers[leg].lines[parent].hit_frame
    for move in range(MOVES):
        x, y = beam.end_x[move], beam.end_y[move]
        column, row = int((x - beam.left) * beam.columns_per_px), int((y - beam.top) * beam.rows_per_px)
        line = beam.layers[leg + 1].lines[move if leg == 0 else row * _COLUMNS + column]
        rank = beam.costs[move] - (x * _OUTWARD_X[column] + y * _OUTWARD_Y[row] if leg < LEGS - 1 else 0.0)
        if rank < line.rank:
            line.rank = rank
            line.cost, line.x, line.y, line.parent, line.move = beam.costs[move], x, y, parent, move
            line.hit_frame = min(hit_frame, beam.end) if beam.least_gap[move] <= 0.0 else hit_frame


@compiled
def _trace(beam: Beam, route: Route) -> None:
    for move in range(MOVES):
        route.costs[move] = math.inf
    ends, best = beam.layers[LEGS].lines, 0
    for cell in range(_WIDTH):
        if ends[cell].cost < math.inf:
            first = _first_move(beam, cell)
            route.costs[first] = min(route.costs[first], ends[cell].cost)
        if ends[cell].cost < ends[best].cost:
            best = cell
    route.hit_frame = ends[best].hit_frame
    for leg in range(LEGS, -1, -1):
        line = beam.layers[leg].lines[best]
        route.x[leg], route.y[leg] = line.x, line.y
        if leg > 0:
            route.moves[leg - 1], best = line.move, line.parent


@compiled
def _first_move(beam: Beam, cell: int) -> int:
    for leg in range(LEGS, 1, -1):
        cell = beam.layers[leg].lines[cell].parent
    return beam.layers[1].lines[cell].move
