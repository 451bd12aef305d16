"""The keywords that decide how a match plays, and the Rules record that they become."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.shapes import cos, sin
from danmaku_env.core.task import check_mapping
from danmaku_env.duel import blitz
from danmaku_env.duel.figures import check_figures, figure_values
from danmaku_env.duel.patterns.toml_format import (
    BUILT_IN_SETS,
    SCALED_KEYS,
    Pattern,
    as_document,
    load_patterns,
)
from danmaku_env.duel.rulebook import (
    FORMATIONS,
    RANDOM_CHARACTER,
    EmitterKind,
    Origin,
)
from danmaku_env.shooter.figures import NEVER
from danmaku_env.shooter.kinds import CHARACTER_NAMES, DIFFICULTIES, EnemyKind

_MAX_ROUNDS = 100
_MAX_START_FRAME = 100_000


@dataclass(frozen=True)
class Mode:
    """What sets Survival, Versus and Blitz apart."""

    seats: int
    keywords: tuple[str, ...]
    weights: dict[str, float]  # of the reward's terms
    figures: dict[str, float | tuple[float, ...]] = field(default_factory=dict)  # in place of the defaults


_KEYWORDS = ("difficulty", "character", "opponent_character", "max_frames", "patterns", "rules")
MODES = {
    "survival": Mode(
        1, (*_KEYWORDS, "start_frame"), {"alive": 0.005, "hit": -1.0, "kill": 0.0, "gauge": 0.0}
    ),
    "versus": Mode(
        2,
        (*_KEYWORDS, "opponent", "rounds_to_win"),
        {"win": 3.0, "hit": -1.0, "opponent_hit": 1.0, "kill": 0.0, "gauge": 0.0},
    ),
}
MODES["blitz"] = replace(MODES["versus"], figures=blitz.FIGURES)


@dataclass(frozen=True)
class DuelSetup:
    """Of Survival, Versus or Blitz."""

    game: str
    difficulty: str
    characters: tuple[str, str]  # by seat
    max_frames: int
    rounds_to_win: int
    start_frames: tuple[int, int]  # the earliest and the latest
    pattern_set: str | None  # None for the user's own patterns
    patterns: tuple[Pattern, ...]
    figure_overrides: dict[str, float]

    @classmethod
    def from_keywords(cls, game: str, keywords: Mapping[str, Any]) -> "DuelSetup":
        first, second = (
            check_name(key, keywords.get(key, "orb"), [*CHARACTER_NAMES, "random"])
            for key in ("character", "opponent_character")
        )
        patterns = keywords.get("patterns", "train")
        return cls(
            game=game,
            difficulty=check_name("difficulty", keywords.get("difficulty", "normal"), DIFFICULTIES),
            characters=(first, second),
            max_frames=check_integer("max_frames", keywords.get("max_frames", 36_000), 1, NEVER - 1),
            rounds_to_win=check_integer("rounds_to_win", keywords.get("rounds_to_win", 1), 1, _MAX_ROUNDS),
            start_frames=check_start_frames(keywords.get("start_frame", 0)),
            pattern_set=patterns if isinstance(patterns, str) and patterns in BUILT_IN_SETS else None,
            patterns=load_patterns(patterns),
            figure_overrides=check_figures(check_mapping("rules", keywords.get("rules"))),
        )

    def as_keywords(self) -> dict[str, Any]:
        keywords: dict[str, Any] = {
            "difficulty": self.difficulty,
            "character": self.characters[0],
            "opponent_character": self.characters[1],
            "max_frames": self.max_frames,
            "patterns": self.pattern_set or as_document(self.patterns),
            "rules": dict(self.figure_overrides),
        }
        if MODES[self.game].seats == 2:
            keywords["rounds_to_win"] = self.rounds_to_win
        if any(self.start_frames):
            keywords["start_frame"] = list(self.start_frames)
        return keywords

    def fill_rules(self, rules: Any) -> None:
        overrides = {**MODES[self.game].figures, **self.figure_overrides}
        for name, value in figure_values(self.difficulty, overrides).items():
            rules[name] = value
        rules.seats = MODES[self.game].seats
        rules.max_frames = self.max_frames
        rules.rounds_to_win = self.rounds_to_win
        rules.chosen_characters = [
            RANDOM_CHARACTER if name == "random" else CHARACTER_NAMES.index(name) for name in self.characters
        ]
        rules.shot_shares = rules.blast_shares = rules.ring_shares = 1.0
        rules.shot_shares[EnemyKind.SPIRIT] = rules.spirit_shot_share
        rules.shot_shares[EnemyKind.ACTIVE_SPIRIT] = rules.active_spirit_shot_share
        rules.blast_shares[[EnemyKind.SPIRIT, EnemyKind.ACTIVE_SPIRIT]] = rules.spirit_blast_share
        rules.formations[:] = list(FORMATIONS.values())
        _fill_patterns(rules, self.patterns)
        _fill_decks(rules, self.patterns)


def check_start_frames(value: object) -> tuple[int, int]:
    if isinstance(value, range) and value.step == 1:
        value = (value.start, value.stop - 1)
    ends = value if isinstance(value, list | tuple) else (value, value)
    if len(ends) != 2:
        raise DanmakuError(
            f"start_frame must be a frame or a pair [earliest, latest], not {len(ends)} values"
        )
    earliest, latest = (check_integer("start_frame", end, 0, _MAX_START_FRAME) for end in ends)
    if earliest > latest:
        raise DanmakuError(f"the earliest start_frame ({earliest}) is after the latest ({latest})")
    return earliest, latest


def _fill_patterns(rules: Any, patterns: tuple[Pattern, ...]) -> None:
    rules.pattern_count = len(patterns)
    rows: list[tuple[Any, ...]] = []
    for index, pattern in enumerate(patterns):
        rules.patterns[index] = (len(rows), len(pattern.emitters))
        for mirror in (1, -1):
            for emitter in pattern.emitters:
                fields = _emitter_fields(emitter, mirror)
                rows.append(tuple(fields[name] for name in rules.emitters.dtype.names))
    rules.emitters[: len(rows)] = rows


def _emitter_fields(emitter: dict[str, Any], mirror: int) -> dict[str, Any]:
    turn = mirror * math.radians(emitter["turn"])
    steered = emitter["turn"] or emitter["acceleration"]
    return {
        **emitter,
        **{key: tuple(emitter[key]) for key in SCALED_KEYS},
        "kind": EmitterKind[emitter["kind"].upper()].value,
        "origin": Origin[emitter["origin"].upper()].value,
        "side": tuple(emitter["size"]),
        "x": mirror * emitter["x"],
        "angle": mirror * math.radians(emitter["angle"]),
        "spin": mirror * math.radians(emitter["spin"]),
        "spread": tuple(map(math.radians, emitter["spread"])),
        "turn_cos": cos(turn),
        "turn_sin": sin(turn),
        "steer_frames": emitter["steer_frames"] if steered else 0,
    }


def _fill_decks(rules: Any, patterns: tuple[Pattern, ...]) -> None:
    for deck, character in zip(rules.decks, CHARACTER_NAMES, strict=True):
        own = [index for index, pattern in enumerate(patterns) if pattern.character in (character, None)]
        chosen = own or list(range(len(patterns)))
        deck.count = len(chosen)
        deck.patterns[: len(chosen)] = chosen
