"""The tactician: a flood fill finds the shortest way to strike the weakest quarry, and the way out again."""

import numpy as np

from danmaku_agents.navigation import Cell, flood_fill
from danmaku_agents.pursuit.situation import (
    Situation,
    can_only_run,
    foreseen,
    quarry_of,
    situation_of,
    threat_to,
)
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.errors import check_integer
from danmaku_env.core.keys import SHOT
from danmaku_env.navigation.flood import (
    NO_LIMIT,
    UNREACHED,
    fill_scratch,
    fill_steps,
    first_step,
    nearest_reached,
)
from danmaku_env.pursuit.kinds import NOBODY, Unit
from danmaku_env.pursuit.units import gap
from danmaku_env.pursuit.view import PursuitView

_NOWHERE = (-1, -1)


class Tactician:
    def __init__(self, search_distance: int | None = None) -> None:
        """`search_distance` bounds the flood fill, in steps. By default it covers the map."""
        distance = NO_LIMIT if search_distance is None else search_distance
        self._limit = check_integer("search_distance", distance, 1, NO_LIMIT)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: PursuitView) -> KeyWords:
        return self._plan(situation_of(view))[0]

    def explain(self, view: PursuitView, match: int) -> Reasoning:
        situation = foreseen(view, match)
        if situation.own[0] == NOBODY:
            return Reasoning()
        unit = situation.units[0, situation.own[0]]
        flood = flood_fill(situation.blocked[0], (unit.x, unit.y), self._limit)
        return Reasoning(
            "getting away" if _gets_away(unit) else "cells by fewest steps",
            cells=np.where(flood.reachable, -flood.steps, np.nan),
            path=np.array(flood.path_to(self._plan(situation)[1][0]), dtype=np.float64),
        )

    def _plan(self, situation: Situation) -> tuple[KeyWords, Ints]:
        """Each match's key word, and its goal as (x, y)."""
        keys, goals = np.zeros(len(situation.own), np.uint8), np.zeros((len(situation.own), 2), np.int64)
        _plan_all(situation, self._limit, *fill_scratch(situation.blocked.shape[1:]), keys, goals)
        return keys, goals


@entry_point
def _plan_all(
    situation: Situation, distance: int, steps: Ints, queue: Ints, keys: KeyWords, goals: Ints
) -> None:
    for match, own in enumerate(situation.own):
        if own != NOBODY:
            units = situation.units[match]
            unit = units[own]
            limit = min(distance, unit.move_points) if _gets_away(unit) else distance
            reached = queue[: fill_steps(situation.blocked[match], (unit.x, unit.y), limit, steps, queue)]
            x, y = (
                _refuge(units, unit, reached)
                if _gets_away(unit)
                else _attack_cell(units, unit, steps, reached)
            )
            # A strike waits for the last step, of the way or of the turn.
            strikes = min(steps[y, x], unit.move_points) <= 1
            keys[match] = first_step(steps, x, y) | (SHOT if strikes else 0)
            goals[match, 0], goals[match, 1] = x, y


@compiled
def _gets_away(unit: Unit) -> bool:
    return can_only_run(unit) or (unit.attack_range > 0 and not unit.can_strike)


@compiled
def _refuge(units: Rows[Unit], unit: Unit, reached: Ints) -> Cell:
    """The reached cell that is furthest from the nearest foe."""
    best, most_room = 0, -1
    for cell in range(len(reached)):
        room = NO_LIMIT
        for index in range(len(units)):
            other = units[index]
            if other.alive and other.seat in (quarry_of(unit), threat_to(unit)):
                room = min(room, abs(other.x - reached[cell, 0]) + abs(other.y - reached[cell, 1]))
        if room > most_room:
            best, most_room = cell, room
    return reached[best, 0], reached[best, 1]


@compiled
def _attack_cell(units: Rows[Unit], unit: Unit, steps: Ints, reached: Ints) -> Cell:
    """Where to get at the weakest quarry that can be reached, or else the reached cell nearest to one."""
    goal, target, best_rank = _NOWHERE, 0, (2, 0, 0)
    for index in range(len(units)):
        other = units[index]
        if other.alive and other.seat == quarry_of(unit):
            x, y = _striking_cell(unit, other, steps)
            rank = (0, other.hit_points, steps[y, x]) if x >= 0 else (1, other.hit_points, gap(unit, other))
            if rank < best_rank:
                goal, target, best_rank = (x, y), index, rank
    return goal if goal[0] >= 0 else nearest_reached(reached, len(reached), units[target].x, units[target].y)


@compiled
def _striking_cell(unit: Unit, target: Unit, steps: Ints) -> Cell:
    """A reached cell in range: the furthest from the target in this turn, or else the one reached soonest."""
    rows, columns = steps.shape
    best, best_rank, reach = _NOWHERE, (NO_LIMIT, 0, 0), unit.attack_range
    for y in range(max(target.y - reach, 0), min(target.y + reach + 1, rows)):
        for x in range(max(target.x - reach, 0), min(target.x + reach + 1, columns)):
            distance = abs(x - target.x) + abs(y - target.y)
            if distance <= reach and steps[y, x] != UNREACHED:
                rank = (max(steps[y, x] - unit.move_points, 0), -distance, steps[y, x])
                if rank < best_rank:
                    best, best_rank = (x, y), rank
    return best
