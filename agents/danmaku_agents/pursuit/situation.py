"""What the compiled agents read from a view, and whom each unit is after."""

from typing import Any, NamedTuple

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.pursuit.kinds import HUNTER, NOBODY, PREY, SWEEPER, Unit
from danmaku_env.pursuit.view import PursuitView


class Situation(NamedTuple):
    units: Any  # Unit, matches by units
    blocked: Bools
    own: Ints  # the unit to move in each match, or NOBODY


def situation_of(view: PursuitView) -> Situation:
    """The whole batch, with a unit to move only where it is the seat's turn."""
    own = np.where(view.turn == view.seat, view.mover, NOBODY)
    return Situation(np.asarray(view.units), view.blocked, own)


def foreseen(view: PursuitView, match: int) -> Situation:
    """One match as a batch of one, as if the seat's turn had come."""
    own = np.where(view.playing[[match]], view.unit[[match]], NOBODY)
    return Situation(np.asarray(view.units)[[match]], view.blocked[[match]], own)


def per_unit(state: Array, view: PursuitView) -> Array:
    """An agent's state as matches by units. The first view tells how many there are, and zeroes it."""
    return state if state.shape == view.units.shape else np.zeros(view.units.shape, state.dtype)


@compiled
def quarry_of(unit: Unit) -> int:
    return PREY if unit.seat == HUNTER else HUNTER


@compiled
def threat_to(unit: Unit) -> int:
    """The seat that this unit can only run from."""
    if unit.seat == HUNTER:
        return SWEEPER
    return HUNTER if can_only_run(unit) else NOBODY


@compiled
def can_only_run(unit: Unit) -> bool:
    return unit.seat == PREY and unit.attack_range == 0
