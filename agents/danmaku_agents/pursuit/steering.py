"""Steering behaviours: seek the quarry, avoid walls and flee a threat, under a top speed and acceleration."""

import math

import numpy as np

from danmaku_agents.per_match import cleared
from danmaku_agents.pursuit.situation import (
    Situation,
    can_only_run,
    foreseen,
    per_unit,
    quarry_of,
    situation_of,
    threat_to,
)
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Array, Bools, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.navigation.steps import greedy_step, is_free, offset_of
from danmaku_env.pursuit.kinds import NOBODY, Unit
from danmaku_env.pursuit.units import gap, nearest_of
from danmaku_env.pursuit.view import PursuitView

# A vector is a complex number x + iy, so that times i is a right turn.
_GOALS = ("seek", "avoid", "flee")
_SEEK, _AVOID, _FLEE = 5.0, 50.0, 1.0
_TOP_SPEED = 1.0  # cells a step
_ACCELERATION = 1.2


class Steering:
    def __init__(self) -> None:
        self._velocities: Array = np.zeros((0, 0), dtype=np.complex128)  # matches by units

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._velocities = cleared(self._velocities, matches)

    def keys(self, view: PursuitView) -> KeyWords:
        self._velocities = per_unit(self._velocities, view)
        return _steer(situation_of(view), self._velocities)[0]

    def explain(self, view: PursuitView, match: int) -> Reasoning:
        forces = _steer(foreseen(view, match), per_unit(self._velocities, view)[[match]])[1][0].tolist()
        arrows = {goal: (force.real, force.imag) for goal, force in zip(_GOALS, forces, strict=True)}
        return Reasoning("weighted goals", forces=arrows)


def _steer(situation: Situation, velocities: Array) -> tuple[KeyWords, Array]:
    """Update the velocities. Gives the key words, and the forces as matches by goals."""
    keys = np.zeros(len(velocities), dtype=np.uint8)
    forces = np.zeros((len(velocities), len(_GOALS)), dtype=np.complex128)
    _steer_all(situation, velocities, forces, keys)
    return keys, forces


@entry_point
def _steer_all(situation: Situation, velocities: Array, forces: Array, keys: KeyWords) -> None:
    for match, own in enumerate(situation.own):
        if own != NOBODY:
            units, velocity = situation.units[match], velocities[match, own]
            unit = units[own]
            seek = 0j if can_only_run(unit) else _towards(units, unit, quarry_of(unit)) * _SEEK
            flee = -_towards(units, unit, threat_to(unit)) * _FLEE
            course = _accelerated(velocity, seek + flee)
            avoid = (
                0j
                if _has_arrived(units, unit)
                else _way_round(situation.blocked[match], unit, course, velocity)
            )
            forces[match, 0], forces[match, 1], forces[match, 2] = seek, avoid, flee
            velocities[match, own] = _accelerated(velocity, seek + avoid + flee)
            keys[match] = _nearest_arrow(velocities[match, own]) | SHOT


@compiled
def _towards(units: Rows[Unit], unit: Unit, seat: int) -> complex:
    """The direction of a seat's nearest unit."""
    nearest = nearest_of(units, unit, seat)
    if nearest == NOBODY:
        return 0j
    return _at_most(1.0, complex(units[nearest].x - unit.x, units[nearest].y - unit.y))


@compiled
def _has_arrived(units: Rows[Unit], unit: Unit) -> bool:
    """The quarry that it strikes is no obstacle to steer round."""
    return unit.attack_range > 0 and gap(unit, units[nearest_of(units, unit, quarry_of(unit))]) == 1


@compiled
def _way_round(blocked: Bools, unit: Unit, course: complex, velocity: complex) -> complex:
    """No force if the next cell on the course is free. Else aside, first the way it drifts, or back."""
    dx, dy = offset_of(_nearest_arrow(course))
    ahead = complex(dx, dy)
    if is_free(blocked, unit.x + dx, unit.y + dy):
        return 0j
    aside = ahead * 1j if (velocity * ahead.conjugate()).imag >= 0.0 else ahead * -1j
    for way in (aside, -aside):
        if is_free(blocked, unit.x + int(way.real), unit.y + int(way.imag)):
            return way * _AVOID
    return -ahead * _AVOID


@compiled
def _accelerated(velocity: complex, force: complex) -> complex:
    return velocity + _at_most(_ACCELERATION, _at_most(_TOP_SPEED, force) - velocity)


@compiled
def _at_most(limit: float, vector: complex) -> complex:
    length = math.sqrt(vector.real * vector.real + vector.imag * vector.imag)
    return vector * (limit / length) if length > limit else vector


@compiled
def _nearest_arrow(vector: complex) -> int:
    return greedy_step(vector.real, vector.imag, abs(vector.real) >= abs(vector.imag))
