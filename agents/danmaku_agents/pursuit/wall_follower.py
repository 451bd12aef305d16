"""The wall follower: closes in on x and y in turn, and follows an obstacle until the way is free."""

import numpy as np

from danmaku_agents.per_match import cleared
from danmaku_agents.pursuit.situation import Situation, foreseen, per_unit, quarry_of, situation_of
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import new_records
from danmaku_env.core.arrays import Array, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.navigation.steps import WallMemory, offset_of, wall_step
from danmaku_env.pursuit.kinds import NOBODY
from danmaku_env.pursuit.units import gap, nearest_of
from danmaku_env.pursuit.view import PursuitView

_STEPS_SHOWN = 24


class WallFollower:
    def __init__(self) -> None:
        self._memories = new_records(WallMemory, (0, 0))  # matches by units

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._memories = cleared(self._memories, matches)

    def keys(self, view: PursuitView) -> KeyWords:
        self._memories = per_unit(self._memories, view)
        keys = np.zeros(len(self._memories), dtype=np.uint8)
        _follow(situation_of(view), self._memories, keys)
        return keys

    def explain(self, view: PursuitView, match: int) -> Reasoning:
        situation, memories = foreseen(view, match), per_unit(self._memories, view)[[match]]
        own = situation.own[0]
        if own == NOBODY:
            return Reasoning()
        note = "following an obstacle" if memories[0, own].blocked_gap else "closing in"
        unit, keys = situation.units[0, own], np.zeros(1, dtype=np.uint8)
        path = [(unit.x, unit.y)]
        for _ in range(_STEPS_SHOWN):
            _follow(situation, memories, keys)
            dx, dy = offset_of(keys.item())
            if dx or dy:
                unit.x, unit.y = unit.x + dx, unit.y + dy
                path.append((unit.x, unit.y))
        return Reasoning(note, path=np.array(path, dtype=np.float64))


@entry_point
def _follow(situation: Situation, memories: Array, keys: KeyWords) -> None:
    for match, own in enumerate(situation.own):
        if own != NOBODY:
            units, blocked = situation.units[match], situation.blocked[match]
            unit = units[own]
            target = units[nearest_of(units, unit, quarry_of(unit))]
            keys[match] = SHOT
            if unit.move_points > 0 and (gap(unit, target) > 1 or not blocked[target.y, target.x]):
                keys[match] |= wall_step(
                    blocked, (unit.x, unit.y), (target.x, target.y), memories[match, own]
                )
