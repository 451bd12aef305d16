"""Agents that try cheap tricks or lack weapons, with which calibrate.sh measures the games."""

import numpy as np

from danmaku_agents import FunctionPolicy, controller
from danmaku_agents.shooter import Combined, Masked, Tapper
from danmaku_agents.shooter.reflex import Reflex
from danmaku_env.core.arrays import KeyWords
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, UP
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL
from danmaku_env.shooter.view import ShooterView


def _holding(keys: int) -> FunctionPolicy:
    return FunctionPolicy(lambda observations: np.full(len(observations), keys))


top_left, top_right = _holding(UP | LEFT), _holding(UP | RIGHT)
bottom_left, bottom_right = _holding(DOWN | LEFT), _holding(DOWN | RIGHT)


class _C1Gunner(Tapper):
    def keys(self, view: ShooterView) -> KeyWords:
        return (view.player.charge < GAUGE_PER_LEVEL) * np.uint8(SHOT)


def masked(agent: str, shot: bool = False, bomb: bool = False) -> Masked:
    """Of these two keys, it presses only those that are named as true."""
    return Masked(controller(agent)(), SHOT * (not shot) | BOMB * (not bomb))


def tapping(agent: str) -> Combined:
    return Combined(masked(agent, bomb=True), Tapper())


def firing_c1(agent: str) -> Combined:
    return Combined(masked(agent, bomb=True), _C1Gunner())


def reflex_at(x: float, y: float) -> Reflex:
    return Reflex(home=(x, y))
