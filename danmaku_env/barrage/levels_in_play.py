"""The Levels that a batch is playing, and the BulletML that they have brought with them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from danmaku_env.barrage.level import Level
from danmaku_env.barrage.library import own_code
from danmaku_env.barrage.state import Library
from danmaku_env.bulletml.code import Code

_SPARE_LEVELS = 64  # kept beyond twice the batch, so that a small batch seldom has to tidy up
_STARTS = ("first_program", "first_command", "first_token")


class LevelsInPlay:
    """A match names its level by the id in its plan, so cloning one needs no word to this."""

    def __init__(self, plans: Any, library: Library) -> None:
        self._plans, self._ids, self._base = plans, plans["level_id"], library
        self._levels: dict[int, Level] = {}
        self._starts: dict[str, tuple[int, ...]] = {}  # in the library's tables, by text
        self.library = library

    def level_of(self, match: int) -> Level | None:
        return self._levels.get(int(self._ids[match]))

    def enter(self, matches: Iterable[int], levels: Iterable[Level | None]) -> None:
        """Call it once these matches have these levels' plans."""
        entered = [(match, level) for match, level in zip(matches, levels, strict=True) if level is not None]
        self._levels.update((level.id, level) for _, level in entered)
        if len(self._levels) > 2 * len(self._ids) + _SPARE_LEVELS:
            playing = self._ids.tolist()
            self._levels = {each: self._levels[each] for each in playing if each}
            if self._starts:
                self.library, self._starts = self._base, {}
                entered = [(match, self._levels[each]) for match, each in enumerate(playing) if each]
        texts = {match: level.bulletml for match, level in entered if level.bulletml is not None}
        if new := [text for text in dict.fromkeys(texts.values()) if text not in self._starts]:
            self._append(new)
        for match, text in texts.items():
            for name, start in zip(_STARTS, self._starts[text], strict=True):
                self._plans[name][match] = start

    def _append(self, texts: list[str]) -> None:
        codes: list[Any] = [self.library.code, *map(own_code, texts)]
        ends = np.cumsum([[len(table) for table in code] for code in codes], axis=0)
        tables: list[Any] = [np.concatenate(each, dtype=each[0].dtype) for each in zip(*codes, strict=True)]
        self.library = self.library._replace(code=Code(*tables))
        self._starts.update(zip(texts, map(tuple, ends.tolist()), strict=False))
