"""Agents that try cheap tricks or lack weapons, with which calibrate.sh measures the game."""

import functools

import numpy as np

from danmaku_agents.shooter.blocks import Masked
from danmaku_agents.shooter.planner import Planner
from danmaku_agents.shooter.tactician import Tactician
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import View
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, UP


class _Holder:
    def __init__(self, keys: int) -> None:
        self._keys = keys

    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: View) -> KeyWords:
        return np.full(len(view.frames), self._keys, dtype=np.uint8)


top_left = functools.partial(_Holder, UP | LEFT)
top_right = functools.partial(_Holder, UP | RIGHT)
bottom_left = functools.partial(_Holder, DOWN | LEFT)
bottom_right = functools.partial(_Holder, DOWN | RIGHT)


def masked_tactician() -> Masked:
    return Masked(Tactician(), SHOT | BOMB)


def masked_planner() -> Masked:
    return Masked(Planner(), SHOT | BOMB)
