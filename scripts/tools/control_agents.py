"""Agents that try cheap tricks or lack weapons, with which calibrate.sh measures the game."""

import numpy as np

from danmaku_agents import FunctionPolicy
from danmaku_agents.shooter.blocks import Masked
from danmaku_agents.shooter.planner import Planner
from danmaku_agents.shooter.tactician import Tactician
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, UP


def _holding(keys: int) -> FunctionPolicy:
    return FunctionPolicy(lambda observations: np.full(len(observations), keys))


top_left, top_right = _holding(UP | LEFT), _holding(UP | RIGHT)
bottom_left, bottom_right = _holding(DOWN | LEFT), _holding(DOWN | RIGHT)


def masked_tactician() -> Masked:
    return Masked(Tactician(), SHOT | BOMB)


def masked_planner() -> Masked:
    return Masked(Planner(), SHOT | BOMB)
