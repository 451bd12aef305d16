"""The Levels that a batch is playing, and the BulletML that they have brought with them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from danmaku_env.barrage.keywords import BarrageSetup, Choice
from danmaku_env.barrage.level import Level, digest_of, ids_by_number
from danmaku_env.barrage.library import library_of, own_code
from danmaku_env.barrage.plans import head_of
from danmaku_env.bulletml.code import Code

_SPARE_LEVELS = 64  # kept beyond twice the batch, so that a small batch seldom has to tidy up
_STARTS = ("first_program", "first_command", "first_token")


class LevelsInPlay:
    """A match names its level by the id in its plan, so cloning one needs no word to this."""

    def __init__(self, matches: Any, setup: BarrageSetup) -> None:
        self.library = self._base = library_of(setup.files)._replace(plans=setup.plan())
        self._plans, self._bytes = matches["plans"][:, 0], matches["plans"].view(np.uint8)
        self._ids, self._numbers = matches["level_id"], self._plans["start_level"]
        self._head_for_numbers = head_of(setup.plan(any_level=False))
        seeded = self.library.plans[0]
        self._start_level, self._level_count = int(seeded.start_level), int(seeded.level_count)
        self._id_of = _ids_of_numbers(setup)
        self._levels: dict[int, Level] = {}
        self._starts: dict[str, tuple[int, ...]] = {}  # in the library's tables, by text

    def level_of(self, match: int) -> Level | None:
        return self._levels.get(int(self._ids[match]))

    def choose(self, seeds: Mapping[int, int], choices: Mapping[int, Choice]) -> None:
        """Write the ids and the plans that matches will start with. Without a choice, the seed picks."""
        for match, seed in seeds.items():
            if match not in choices:
                self._ids[match] = self._id_of(self._start_level + seed % self._level_count)
        levels = {}
        for match, choice in choices.items():
            if isinstance(choice, Level):
                packed, number, level_id = choice.packed_plan, choice.number, choice.id
                levels[match] = choice
            else:
                packed, number, level_id = self._head_for_numbers, choice, self._id_of(choice)
            self._bytes[match].data[: len(packed)] = packed
            self._numbers[match], self._ids[match] = number, level_id
        if levels:
            self.enter(levels)

    def enter(self, levels: Mapping[int, Level | None]) -> None:
        """Call it once these matches have these levels' plans."""
        texts = {}
        for match, level in levels.items():
            if level is not None:
                self._levels[level.id] = level
                if level.bulletml is not None:
                    texts[match] = level.bulletml
        if len(self._levels) > 2 * len(self._ids) + _SPARE_LEVELS:
            playing = {match: self.level_of(match) for match in range(len(self._ids))}
            self.library, self._levels, self._starts = self._base, {}, {}
            self.enter(playing)
        elif texts:
            self._link(texts)

    def _link(self, texts: dict[int, str]) -> None:
        if new := [text for text in dict.fromkeys(texts.values()) if text not in self._starts]:
            codes: list[Any] = [self.library.code, *map(own_code, new)]
            ends = np.cumsum([[len(table) for table in code] for code in codes], axis=0)
            tables: list[Any] = [
                np.concatenate(each, dtype=each[0].dtype) for each in zip(*codes, strict=True)
            ]
            self.library = self.library._replace(code=Code(*tables))
            self._starts.update(zip(new, map(tuple, ends.tolist()), strict=False))
        for match, text in texts.items():
            for name, start in zip(_STARTS, self._starts[text], strict=True):
                self._plans[name][match] = start


def _ids_of_numbers(setup: BarrageSetup) -> Callable[[int], int]:
    """No Level plays as a file of `patterns` does, so that has an id of its own."""
    if setup.files:
        return [digest_of(repr((setup.difficulty, *file)).encode()) for file in setup.files].__getitem__
    return ids_by_number(Level.generate(0, setup.difficulty, setup.split, setup.families))
