"""The keywords that decide how a Barrage match plays."""

import numbers
import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from danmaku_env.barrage.generator.families import FAMILY_SETS
from danmaku_env.barrage.level import Level
from danmaku_env.barrage.library import PatternTexts
from danmaku_env.barrage.pattern_files import load_patterns
from danmaku_env.barrage.plans import check_families, check_pressure, new_plan
from danmaku_env.barrage.state import EPISODE_FRAMES, MAX_FRAMES
from danmaku_env.bulletml.state import EMITTER_SLOTS
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.shooter.figures import Figures, default_values
from danmaku_env.shooter.kinds import DIFFICULTIES

# Recordings of format 1 replay under 1: every file is kept, and no emitter is held at the field's edge.
FILE_RULES = 2
MAX_LEVELS = 10**6

_GENERATOR_DEFAULTS = {"start_level": 0, "num_levels": 0, "families": "train", "split": "train"}
KEYWORDS = ("difficulty", "max_frames", "levels", "patterns", "file_rules", *_GENERATOR_DEFAULTS)

Choice = Level | int  # a number is a generated level under the game's keywords, or with `patterns` a file
Levels = tuple[Choice, ...] | Callable[[int], Any]  # empty unless they are chosen


@dataclass(frozen=True)
class BarrageSetup:
    game: str
    difficulty: str
    max_frames: int
    start_level: int
    num_levels: int
    families: tuple[str, ...]  # none with files
    split: str
    levels: Levels
    files: PatternTexts
    left_out: Mapping[str, str]
    file_rules: int

    @classmethod
    def from_keywords(cls, game: str, keywords: Mapping[str, Any]) -> "BarrageSetup":
        given = _GENERATOR_DEFAULTS | dict(keywords)
        start_level = check_integer("start_level", given["start_level"], 0, MAX_SEED - 1)
        num_levels = check_integer("num_levels", given["num_levels"], 0, MAX_SEED - start_level)
        families = check_families(given["families"])
        split = check_name("split", given["split"], ("train", "test"))
        file_rules = check_integer("file_rules", given.get("file_rules", FILE_RULES), 1, FILE_RULES)
        patterns, levels = given.get("patterns"), given.get("levels")
        files, left_out = ((), {}) if patterns is None else load_patterns(patterns, strict=file_rules > 1)
        for keyword, default in _GENERATOR_DEFAULTS.items():
            if files and given[keyword] != default:
                raise DanmakuError(f"{keyword} is for generated levels, and patterns takes their place")
        if levels is not None and (start_level or num_levels):
            raise DanmakuError("levels takes the place of start_level and num_levels; give one or the other")
        return cls(
            game=game,
            difficulty=check_name("difficulty", given.get("difficulty", "normal"), DIFFICULTIES),
            max_frames=check_integer("max_frames", given.get("max_frames", EPISODE_FRAMES), 1, MAX_FRAMES),
            start_level=start_level,
            num_levels=num_levels,
            families=() if files else families,
            split=split,
            levels=check_levels(levels, files),
            files=files,
            left_out=left_out,
            file_rules=file_rules,
        )

    def as_keywords(self) -> dict[str, Any]:
        """Without `levels`."""
        common: dict[str, Any] = {"difficulty": self.difficulty, "max_frames": self.max_frames}
        if self.files:
            older = {} if self.file_rules == FILE_RULES else {"file_rules": self.file_rules}
            return common | {"patterns": dict(self.files)} | older
        sets = {families: name for name, families in FAMILY_SETS.items()}
        families = sets.get(self.families, list(self.families))
        levels = {"start_level": self.start_level, "num_levels": self.num_levels}
        return common | levels | {"families": families, "split": self.split}

    def fill_rules(self, rules: Any) -> None:
        for name, value in default_values(Figures, self.difficulty).items():
            rules[name] = value
        rules.life, rules.seats, rules.rounds_to_win, rules.max_frames = 1, 1, 1, self.max_frames

    def plan(self, any_level: bool = True) -> Any:
        """An array of one: for whichever level the seed picks, or else for just its `start_level`."""
        plans = new_plan(check_pressure(self.difficulty), self.split, self.families)
        plan = plans[0]
        if any_level:
            plan.start_level = self.start_level
            plan.level_count = len(self.files) or self.num_levels or MAX_SEED - self.start_level
        if self.files:
            plan.draws_files, plan.emitter_count = True, EMITTER_SLOTS
            plan.holds_emitters = self.file_rules > 1
        return plans


def check_choice(given: object, files: PatternTexts) -> Choice:
    if isinstance(given, Level):
        return given
    last = len(files) - 1 if files else MAX_SEED - 1
    if isinstance(given, int | np.integer) and not isinstance(given, bool) and 0 <= given <= last:
        return int(given)
    if isinstance(given, str | os.PathLike):
        return Level.load(given)
    if isinstance(given, Mapping):
        return Level.from_dict(given, played_before=True)
    kinds = f"a Level, a file's path or a whole number from 0 to {last:,}"
    raise DanmakuError(f"a level must be {kinds}, not {reprlib.repr(given)}")


def check_levels(levels: object, files: PatternTexts) -> Levels:
    if levels is None or callable(levels):
        return () if levels is None else levels
    if isinstance(levels, np.ndarray):
        levels = levels.tolist()
    if isinstance(levels, numbers.Integral) and not isinstance(levels, bool):
        raise DanmakuError(
            f"levels={levels} is unclear: give levels=[{levels}] for that one level, "
            f"or num_levels={levels} for so many"
        )
    if isinstance(levels, str | bytes) or not isinstance(levels, Sequence):
        levels = [levels]
    if not 1 <= len(levels[: MAX_LEVELS + 1]) <= MAX_LEVELS:
        raise DanmakuError(f"levels must hold 1 to {MAX_LEVELS:,} levels, not {reprlib.repr(levels)}")
    return tuple(check_choice(level, files) for level in levels)
