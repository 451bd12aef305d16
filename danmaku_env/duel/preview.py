"""One pattern alone on a field, for people who write patterns."""

import os
from pathlib import Path
from typing import ClassVar

import numpy as np

from danmaku_env.core.errors import check_integer, check_name
from danmaku_env.duel.game import DuelGame
from danmaku_env.duel.keywords import DuelSetup
from danmaku_env.duel.patterns.toml_format import load_patterns
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.shooter.figures import NEVER
from danmaku_env.shooter.kinds import MAX_LEVEL

_EMPTY_FIELD = {
    "first_attack_frame": NEVER,
    "first_fairy_frame": NEVER,
    "first_visit_frame": NEVER,
    "director_speed_frames": NEVER,
}
_PAUSE_FRAMES = 90  # between one showing and the next


class PatternPreview:
    """Shows a built-in pattern by name, or the patterns of a file. The player stands by, unharmed."""

    level_name: ClassVar[str] = "level"

    def __init__(self, name_or_file: str | os.PathLike[str], level: int = 8) -> None:
        source = os.fspath(name_or_file)
        built_in = [pattern.name for pattern in load_patterns("all")]
        is_file = source not in built_in and (
            Path(source).name != source or "." in source or os.path.lexists(source)
        )
        keywords = {
            "patterns": Path(source) if is_file else "all",
            "rules": _EMPTY_FIELD,
            "max_frames": NEVER - 1,
        }
        setup = DuelSetup.from_keywords("survival", keywords)
        self.game = DuelGame(setup, 1)
        self.names = [pattern.name for pattern in setup.patterns]
        self.x, self.y = 0.0, 96.0
        self.select(self.names[0] if is_file else source, level)

    def select(self, name: str, level: int) -> None:
        """Clear the field and start this pattern."""
        self.name, self.level = (
            check_name("pattern", name, self.names),
            check_integer("level", level, 1, MAX_LEVEL),
        )
        self.game.reset(np.arange(1), np.arange(1))
        self._idle_frames = _PAUSE_FRAMES

    def level_after(self, steps: int) -> int:
        return min(max(self.level + steps, 1), MAX_LEVEL)

    def advance(self) -> None:
        """Play a frame, with the emitter at `x`, `y`."""
        field = self.game.matches[0].fields[0]
        self._idle_frames = 0 if field.casts.count else self._idle_frames + 1
        if self._idle_frames > _PAUSE_FRAMES:
            self._idle_frames = 0
            cast_pattern(
                field, self.game.rules[0], self.names.index(self.name), self.level, (self.x, self.y), False
            )
        casts = field.casts.rows[: field.casts.count]
        casts["x"], casts["y"] = self.x, self.y
        field.player.safe_frames = 1
        self.game.advance(np.zeros((1, 1), dtype=np.int64))
