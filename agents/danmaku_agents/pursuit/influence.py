"""The influence agent: cells score more near its quarry and less near a threat, and it steps uphill."""

import numpy as np

from danmaku_agents.pursuit.situation import (
    Situation,
    can_only_run,
    foreseen,
    quarry_of,
    situation_of,
    threat_to,
)
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.core.arrays import Floats, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.navigation.flood import NO_LIMIT, fill_scratch, fill_steps
from danmaku_env.navigation.influence import add_influence, best_step
from danmaku_env.pursuit.kinds import NOBODY, Unit
from danmaku_env.pursuit.view import PursuitView

_ATTRACTION = 1.0
_REPULSION = -10.0
_BERTH = 1  # steps kept from a threat, beyond those of its next turn


class Influence:
    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: PursuitView) -> KeyWords:
        return _climb(situation_of(view))[0]

    def explain(self, view: PursuitView, match: int) -> Reasoning:
        situation = foreseen(view, match)
        if situation.own[0] == NOBODY:
            return Reasoning()
        return Reasoning("scores", cells=np.where(situation.blocked[0], np.nan, _climb(situation)[1]))


def _climb(situation: Situation) -> tuple[KeyWords, Floats]:
    """The key words, and the scores in the last match that had a unit to move."""
    keys, scores = np.zeros(len(situation.own), dtype=np.uint8), np.empty(situation.blocked.shape[1:])
    _climb_all(situation, scores, *fill_scratch(scores.shape), keys)
    return keys, scores


@entry_point
def _climb_all(situation: Situation, scores: Floats, steps: Ints, queue: Ints, keys: KeyWords) -> None:
    for match, own in enumerate(situation.own):
        if own != NOBODY:
            units, blocked = situation.units[match], situation.blocked[match]
            scores.fill(0.0)
            for index in range(len(units)):
                weight, reach = _influence_of(units[index], units[own])
                if weight != 0.0:
                    count = fill_steps(blocked, (units[index].x, units[index].y), reach, steps, queue)
                    add_influence(scores, steps, queue[:count], weight)
            keys[match] = best_step(scores, blocked, units[own].x, units[own].y) | SHOT


@compiled
def _influence_of(other: Unit, unit: Unit) -> tuple[float, int]:
    """The weight of another unit, and the steps that it reaches."""
    if other.alive and other.seat == threat_to(unit):
        return _REPULSION, NO_LIMIT if can_only_run(unit) else other.move_points + _BERTH
    return _ATTRACTION if other.alive and other.seat == quarry_of(unit) else 0.0, NO_LIMIT
