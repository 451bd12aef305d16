"""A flood fill through space and time, to the cell with the best firing position and the most room."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from danmaku_agents.per_match import Remembering, memory_for
from danmaku_agents.shooter.aiming import best_firing_spot
from danmaku_agents.shooter.blocks import Combined
from danmaku_agents.shooter.forecast import (
    Forecast,
    Tracks,
    bend_courses,
    centre_at,
    foresee,
    gap_from_centre,
)
from danmaku_agents.shooter.gunners import Charger
from danmaku_agents.shooter.motion import clamp_x, clamp_y, nearest_move, velocity_of
from danmaku_agents.shooter.scene import Scene, scene_of, sight_of
from danmaku_agents.shooter.timed_grid import SIDE, STEP_FRAMES, STEPS, Grid, block, centre_on
from danmaku_agents.shooter.timing import least_frames, next_beat, players_ahead, stale
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Record, Rows, new_records
from danmaku_env.core.arrays import Bools, Floats, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.navigation.timed import fill_in_time, trace_in_time
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT
from danmaku_env.shooter.observe.screen_rows import PlayerRow
from danmaku_env.shooter.view import ShooterView

_BERTHS = (6.0, 3.0, 1.0)  # px kept from hazards
_MAX_ROOM = 3  # cells; more room than this is no better
_ROOM_WORTH = 12.0  # px of distance from the firing spot that a cell of room makes up for
_HEIGHT_WORTH = 0.75  # against a px sideways
_REPLAN = 6  # frames, unless a hit is near
_ALARM = 5  # steps; with no way safe for longer, it searches every frame
_MARGIN = 176.0  # px around the player from which hazards are read
_HIT_WORTH = 1000.0  # px from the way
_OVERRUN = 4  # frames after a move's end in which a hit still counts, by half as much each
_DRAWN_CELL = 4.0  # px


class _Plan(Record):
    made: int  # the frame
    expires: int
    steps: int  # that are safe
    grid: Grid
    goal_x: float
    goal_y: float
    x: Annotated[Floats, STEPS + 1]  # by step
    y: Annotated[Floats, STEPS + 1]
    rooms: Annotated[Ints, (_MAX_ROOM + 1) * SIDE]  # rows of the cells reached, then of those with more room
    tracks: Tracks
    key: int  # for a player whose moves outlast a step


class _Scratch(NamedTuple):
    forecasts: Rows[Forecast]
    blocked: Ints
    reached: Ints
    path: Ints


class Tactician(Combined):
    def __init__(self) -> None:
        super().__init__(_Navigator(), Charger())


class _Navigator(Remembering):
    record = _Plan

    def keys(self, view: ShooterView) -> KeyWords:
        plans, frames = memory_for(view, self._memory), view.frames
        due = stale(view, plans)
        if due.any():
            blocked, reached = np.empty((2, STEPS + 1, SIDE), dtype=np.int64)
            path = np.empty((STEPS + 1, 2), dtype=np.int64)
            scratch = _Scratch(new_records(Forecast, 1), blocked, reached, path)
            _replan(scene_of(view, STEPS * STEP_FRAMES, _MARGIN), frames, due, scratch, plans)
        if least_frames(view) > STEP_FRAMES:
            return np.where(view.playing, plans["key"], 0).astype(np.uint8)
        keys = np.zeros(len(plans), dtype=np.uint8)
        _follow(players_ahead(view), frames, view.playing, plans, keys)
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        plan = self._memory[match]
        if plan.expires == 0:
            return Reasoning()
        cells = np.full((int(HEIGHT / _DRAWN_CELL), int(2 * HALF_WIDTH / _DRAWN_CELL)), np.nan)
        _draw_scores(self._memory, match, cells)
        path = np.stack([plan.x, plan.y], axis=1)[: plan.steps + 1]
        return Reasoning(f"cells safe for {plan.steps * STEP_FRAMES} frames", cells=cells, path=path)


@entry_point
def _replan(scene: Scene, frames: Ints, due: Bools, scratch: _Scratch, plans: Rows[_Plan]) -> None:
    for match in range(len(plans)):
        if due[match]:
            plan, player = plans[match], scene.players[match]
            hazards, enemies, _ = sight_of(scene, match)
            foresee(scratch.forecasts[0], player, hazards)
            bend_courses(scratch.forecasts[0], hazards, plan.tracks, frames[match], scene.delay)
            centre_on(plan.grid, player)
            plan.goal_x, plan.goal_y = best_firing_spot(player, enemies)
            _find_way(plan, scratch)
            plan.made = frames[match]
            plan.expires = next_beat(plan.made, _REPLAN if plan.steps > _ALARM else 1)
            if scene.least_frames > STEP_FRAMES:
                plan.key = _straight_move(plan, scratch.forecasts[0], player, scene.least_frames)
                plan.expires = plan.made + 1


@compiled
def _straight_move(plan: _Plan, forecast: Forecast, player: PlayerRow, frames: int) -> int:
    """So long a move cannot follow the way's bends: take the safe one that ends nearest to the way."""
    step = min((frames + STEP_FRAMES - 1) // STEP_FRAMES, STEPS)
    best, least = 0, math.inf
    for key in MOVE_KEYS:
        vx, vy = velocity_of(player, key)
        cost, weight = 0.0, _HIT_WORTH
        for frame in range(1, frames + _OVERRUN + 1):
            x = clamp_x(player.x + vx * player.speed_factor * frame)
            y = clamp_y(player.y + vy * player.speed_factor * frame)
            if frame == frames:
                cost += abs(x - plan.x[step]) + abs(y - plan.y[step])
            weight *= 0.5 if frame > frames else 1.0
            cost += weight if _touches(plan, forecast, float(frame), x, y) else 0.0
        if cost < least:
            best, least = int(key), cost
    return best


@compiled
def _find_way(plan: _Plan, scratch: _Scratch) -> None:
    """Try each berth until one leaves a way to the last step."""
    for berth in _BERTHS:
        _flood(plan, scratch, berth)
        if plan.steps == STEPS:
            break
    _choose_way(plan, scratch)
    if _cuts_a_corner(plan, scratch.forecasts[0]):
        _flood(plan, scratch, plan.grid.cell * 0.5)
        _choose_way(plan, scratch)


@compiled
def _flood(plan: _Plan, scratch: _Scratch, berth: float) -> None:
    block(plan.grid, scratch.forecasts[0], berth, scratch.blocked)
    plan.steps = fill_in_time(scratch.blocked, SIDE, (STEPS, STEPS), scratch.reached)


@compiled
def _cuts_a_corner(plan: _Plan, forecast: Forecast) -> bool:
    """Under a berth of less than half a cell, a diagonal step between free cells may still clip a hazard."""
    for step in range(min(_REPLAN // STEP_FRAMES, plan.steps)):
        frame = (step + 0.5) * STEP_FRAMES
        x, y = (plan.x[step] + plan.x[step + 1]) * 0.5, (plan.y[step] + plan.y[step + 1]) * 0.5
        if _touches(plan, forecast, frame, x, y):
            return True
    return False


@compiled
def _touches(plan: _Plan, forecast: Forecast, frame: float, x: float, y: float) -> bool:
    for slot in range(forecast.count):
        centre_x, centre_y = centre_at(forecast, slot, frame)
        harmful = frame > max(forecast.harmless_for[slot], plan.grid.safe_frames)
        if harmful and gap_from_centre(forecast, slot, x - centre_x, y - centre_y) <= 0.0:
            return True
    return False


@compiled
def _choose_way(plan: _Plan, scratch: _Scratch) -> None:
    _measure_room(scratch.reached[plan.steps], plan.rooms)
    best, best_score = (STEPS, STEPS), -math.inf
    for row in range(SIDE):
        for column in range(SIDE if plan.rooms[row] else 0):
            score = _score(plan, column, row)
            if score > best_score:
                best, best_score = (column, row), score
    trace_in_time(scratch.reached, plan.steps, best, scratch.path)
    for step in range(STEPS + 1):
        cell = scratch.path[min(step, plan.steps)]
        plan.x[step], plan.y[step] = (
            plan.grid.x + cell[0] * plan.grid.cell,
            plan.grid.y + cell[1] * plan.grid.cell,
        )


@compiled
def _measure_room(reached: Ints, rooms: Ints) -> None:
    """A cell has one more cell of room than the least of its eight neighbours."""
    for row in range(SIDE):
        rooms[row] = reached[row]
    for start in range(0, _MAX_ROOM * SIDE, SIDE):
        rooms[start + SIDE] = rooms[start + 2 * SIDE - 1] = 0
        for row in range(start + 1, start + SIDE - 1):
            columns = rooms[row - 1] & rooms[row] & rooms[row + 1]
            rooms[row + SIDE] = columns & (columns << 1) & (columns >> 1)


@compiled
def _score(plan: _Plan, column: int, row: int) -> float:
    room = -1
    for level in range(_MAX_ROOM + 1):
        room += (plan.rooms[level * SIDE + row] >> column) & 1
    dx = plan.grid.x + column * plan.grid.cell - plan.goal_x
    dy = plan.grid.y + row * plan.grid.cell - plan.goal_y
    return room * _ROOM_WORTH - abs(dx) - abs(dy) * _HEIGHT_WORTH if room >= 0 else -math.inf


@entry_point
def _follow(
    players: Rows[PlayerRow], frames: Ints, playing: Bools, plans: Rows[_Plan], keys: KeyWords
) -> None:
    for match in range(len(plans)):
        if playing[match]:
            plan, player = plans[match], players[match]
            step, done = divmod(frames[match] - plan.made, STEP_FRAMES)
            left = STEP_FRAMES - done
            vx, vy = (plan.x[step + 1] - player.x) / left, (plan.y[step + 1] - player.y) / left
            keys[match] = nearest_move(player, vx, vy)


@entry_point
def _draw_scores(plans: Rows[_Plan], match: int, cells: Floats) -> None:
    plan = plans[match]
    for y in range(cells.shape[0]):
        for x in range(cells.shape[1]):
            column = math.floor(((x + 0.5) * _DRAWN_CELL - HALF_WIDTH - plan.grid.x) / plan.grid.cell + 0.5)
            row = math.floor(((y + 0.5) * _DRAWN_CELL - plan.grid.y) / plan.grid.cell + 0.5)
            if 0 <= column < SIDE and 0 <= row < SIDE and _score(plan, column, row) > -math.inf:
                cells[y, x] = _score(plan, column, row)
