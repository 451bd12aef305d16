"""Greedy chasers: one cell closer to the nearest quarry at each move, blind to walls."""

import numpy as np

from danmaku_agents.per_match import memory_for, reseeded
from danmaku_agents.pursuit.situation import Situation, foreseen, quarry_of, situation_of
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.core.streams import Stream, below
from danmaku_env.navigation.steps import greedy_step
from danmaku_env.pursuit.kinds import NOBODY
from danmaku_env.pursuit.units import nearest_of
from danmaku_env.pursuit.view import PursuitView

_PURPOSE = 120  # keeps these draws apart from the game's


class Chaser:
    """Steps along the axis that differs, or along a random one if both do."""

    _draws_axis = True

    def __init__(self) -> None:
        self._streams = new_records(Stream, 0)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._streams = reseeded(self._streams, matches, seeds, _PURPOSE)

    def keys(self, view: PursuitView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        _chase(situation_of(view), self._draws_axis, memory_for(view, self._streams), keys)
        return keys

    def explain(self, view: PursuitView, match: int) -> Reasoning:
        (units,), _, (own,) = foreseen(view, match)
        if own == NOBODY:
            return Reasoning()
        unit = units[own]
        target = units[nearest_of(units, unit, quarry_of(unit))]
        corner = [] if self._draws_axis else [(target.x, unit.y)]
        path = np.array([(unit.x, unit.y), *corner, (target.x, target.y)], dtype=np.float64)
        return Reasoning("straight at the nearest", path=path)


class AxisChaser(Chaser):
    """Matches x first, then y."""

    _draws_axis = False


@entry_point
def _chase(situation: Situation, draws_axis: bool, streams: Rows[Stream], keys: KeyWords) -> None:
    for match, own in enumerate(situation.own):
        if own != NOBODY:
            units = situation.units[match]
            unit = units[own]
            target = units[nearest_of(units, unit, quarry_of(unit))]
            across_first = not draws_axis or below(streams[match], 2) == 0
            keys[match] = greedy_step(target.x - unit.x, target.y - unit.y, across_first) | SHOT
