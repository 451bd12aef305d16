"""A list of opponents in one seat, of which each episode meets one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.controller import Controller, View, name_of
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import ask


class OpponentPool:
    """A Controller. None among its `opponents` is the game's own player."""

    lowest_key = BUILT_IN

    def __init__(self, opponents: Sequence[Controller | None], built_in_name: str) -> None:
        self._names = [built_in_name if each is None else name_of(each) for each in opponents]
        self._controllers = list({id(each): each for each in opponents if each is not None}.values())
        places = {id(each): place for place, each in enumerate(self._controllers)}
        self._controller_of = np.array([places.get(id(each), -1) for each in opponents])
        self.drawn = np.zeros(0, dtype=np.int64)  # by match, an index into `opponents`

    @property
    def name(self) -> str:
        return " or ".join(dict.fromkeys(self._names[index] for index in self.drawn)) or "a list of opponents"

    def reset(self, matches: Ints, seeds: Ints) -> None:
        for controller in self._controllers:
            controller.reset(matches.copy(), seeds.copy())
        if not len(self.drawn):
            self.drawn = np.zeros(len(matches), dtype=np.int64)
        self.drawn[matches] = seeds % len(self._names)  # an opponent's seeds are hashes

    def keys(self, view: View) -> Array:
        keys = np.full(len(self.drawn), BUILT_IN)
        places, playing = self._controller_of[self.drawn], view.playing
        for place, controller in enumerate(self._controllers):
            own = (places == place) & playing
            if own.any():
                part: Any = _PartOfView(view, own)
                keys[own] = ask(controller, part, len(keys))[own]
        return keys


class _PartOfView:
    """A view in which other opponents' matches seem to have ended, so that no time is spent on them."""

    def __init__(self, view: View, playing: Bools) -> None:
        self._view, self.playing = view, playing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)
