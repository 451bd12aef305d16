"""Controllers made of other Controllers."""

from typing import Any

import numpy as np

from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Controller, Reasoning, reasoning_of
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.keys import KEY_WORDS
from danmaku_env.core.lineup import ask


class Combined:
    """Presses every key that the mover or the gunner presses. Its reasoning is the mover's."""

    def __init__(self, mover: Controller, gunner: Controller) -> None:
        self.mover = _check_controller("mover", mover)
        self.gunner = _check_controller("gunner", gunner)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self.mover.reset(matches, seeds)
        self.gunner.reset(matches, seeds)

    def keys(self, view: Any) -> KeyWords:
        count = len(view.playing)
        keys = ask(self.mover, view, count) | ask(self.gunner, view, count)
        return keys.astype(np.uint8, copy=False)

    def explain(self, view: Any, match: int) -> Reasoning:
        return reasoning_of(self.mover, view, match)


class Masked:
    """A Controller that never presses the keys in `off`, such as SHOT | BOMB. It is not told so."""

    def __init__(self, inner: Controller, off: int) -> None:
        self.inner = _check_controller("inner", inner)
        self._kept = ~np.uint8(check_integer("off", off, 0, KEY_WORDS - 1))

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self.inner.reset(matches, seeds)

    def keys(self, view: Any) -> KeyWords:
        return ask(self.inner, view, len(view.playing)).astype(np.uint8, copy=False) & self._kept

    def explain(self, view: Any, match: int) -> Reasoning:
        return reasoning_of(self.inner, view, match)


def _check_controller(what: str, candidate: object) -> Controller:
    if isinstance(candidate, Controller) and not isinstance(candidate, type):
        return candidate
    raise DanmakuError(f"{what} must be a Controller, such as Dodger() or controller(AGENT)()")
