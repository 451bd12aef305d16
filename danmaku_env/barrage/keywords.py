"""The keywords that decide how a Barrage match plays, and the tables that they become."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from danmaku_env.barrage.generator.families import FAMILIES, FAMILY_SETS
from danmaku_env.barrage.library import program_tables
from danmaku_env.barrage.pattern_files import PatternTexts, load_pattern_texts
from danmaku_env.barrage.state import EPISODE_FRAMES, Library, Plan
from danmaku_env.bulletml.state import EMITTER_SLOTS
from danmaku_env.compiler.records import new_records
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.shooter.figures import Figures, default_values
from danmaku_env.shooter.kinds import DIFFICULTIES

MAX_FRAMES = 10**7

_GENERATOR_DEFAULTS = {"start_level": 0, "num_levels": 0, "families": "train", "split": "train"}
KEYWORDS = ("difficulty", "max_frames", "patterns", *_GENERATOR_DEFAULTS)


@dataclass(frozen=True)
class Pressure:
    """Pairs are for the first frame and for frame 1,200."""

    ranks: tuple[float, float]
    entry_frames: tuple[int, ...]  # of a generated level's emitters, besides the sentry
    quotas: tuple[float, float]  # with files, emitters go on entering while there are fewer bullets


PRESSURES = {
    "easy": Pressure((0.0, 0.6), (0, 260, 580, 900), (40, 220)),
    "normal": Pressure((0.15, 1.0), (0, 100, 340, 600, 820, 1000), (140, 400)),
    "hard": Pressure((0.5, 1.0), (0, 60, 220, 420, 620, 820, 1000), (260, 550)),
    "lunatic": Pressure((0.8, 1.0), (0, 30, 120, 280, 440, 600, 760, 920), (420, 700)),
}


@dataclass(frozen=True)
class BarrageSetup:
    game: str
    difficulty: str
    max_frames: int
    start_level: int
    num_levels: int
    families: tuple[str, ...]  # none with files
    split: str
    files: PatternTexts

    @classmethod
    def from_keywords(cls, game: str, keywords: Mapping[str, Any]) -> "BarrageSetup":
        given = _GENERATOR_DEFAULTS | dict(keywords)
        start_level = check_integer("start_level", given["start_level"], 0, MAX_SEED - 1)
        num_levels = check_integer("num_levels", given["num_levels"], 0, MAX_SEED - start_level)
        families = _check_families(given["families"])
        split = check_name("split", given["split"], ("train", "test"))
        files = () if given.get("patterns") is None else load_pattern_texts(given["patterns"])
        for keyword, default in _GENERATOR_DEFAULTS.items():
            if files and given[keyword] != default:
                raise DanmakuError(f"{keyword} is for generated levels, and patterns takes their place")
        return cls(
            game=game,
            difficulty=check_name("difficulty", given.get("difficulty", "normal"), DIFFICULTIES),
            max_frames=check_integer("max_frames", given.get("max_frames", EPISODE_FRAMES), 1, MAX_FRAMES),
            start_level=start_level,
            num_levels=num_levels,
            families=() if files else families,
            split=split,
            files=files,
        )

    def as_keywords(self) -> dict[str, Any]:
        common: dict[str, Any] = {"difficulty": self.difficulty, "max_frames": self.max_frames}
        if self.files:
            return common | {"patterns": dict(self.files)}
        sets = {families: name for name, families in FAMILY_SETS.items()}
        families = sets.get(self.families, list(self.families))
        levels = {"start_level": self.start_level, "num_levels": self.num_levels}
        return common | levels | {"families": families, "split": self.split}

    def fill_rules(self, rules: Any) -> None:
        for name, value in default_values(Figures, self.difficulty).items():
            rules[name] = value
        rules.life, rules.seats, rules.rounds_to_win, rules.max_frames = 1, 1, 1, self.max_frames

    def build_library(self) -> Library:
        plans, pressure = new_records(Plan, 1), PRESSURES[self.difficulty]
        plan, entry_frames = plans[0], (0, *pressure.entry_frames)
        plan.start_level, plan.level_count = self.start_level, self.num_levels or MAX_SEED - self.start_level
        plan.test_split, plan.file_count = self.split == "test", len(self.files)
        plan.first_rank, plan.last_rank = pressure.ranks
        plan.first_quota, plan.last_quota = pressure.quotas
        plan.has_sentry, plan.emitter_count = True, EMITTER_SLOTS if self.files else len(entry_frames)
        plan.entry_frames[: len(entry_frames)] = entry_frames
        return Library(plans, *program_tables(self.families, self.files))


def _check_families(given: object) -> tuple[str, ...]:
    """Names of families or of sets of them, in a list or between commas. Their order does not matter."""
    names = [name.strip() for name in given.split(",")] if isinstance(given, str) else given
    if not isinstance(names, list | tuple | set | frozenset) or not names:
        raise DanmakuError(f"families must be one name or a list of them, not {reprlib.repr(given)}")
    checked = [check_name("family", name, [*FAMILY_SETS, *FAMILIES]) for name in names]
    chosen = {family for name in checked for family in FAMILY_SETS.get(name, (name,))}
    return tuple(family for family in FAMILIES if family in chosen)
