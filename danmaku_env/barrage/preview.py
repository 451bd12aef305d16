"""One BulletML file alone on a field, for people who write patterns."""

import os
from typing import ClassVar

import numpy as np

from danmaku_env.barrage.game import BarrageGame
from danmaku_env.barrage.keywords import MAX_FRAMES, BarrageSetup
from danmaku_env.barrage.level_file import ORIGIN
from danmaku_env.core.errors import check_name, check_number

_RANK_STEP = 0.1


class BulletMLPreview:
    """One emitter at `x`, `y` runs a file, or one of a folder's, again and again. Nothing hits the player."""

    level_name: ClassVar[str] = "rank"

    def __init__(self, path: str | os.PathLike[str], rank: float) -> None:
        setup = BarrageSetup.from_keywords("barrage", {"patterns": path, "max_frames": MAX_FRAMES})
        self.game = BarrageGame(setup, 1)
        self._plan = plan = self.game.tables[0].plans[0]
        plan.has_sentry, plan.emitter_count, plan.fixed_place = False, 1, True
        self.names = self.game.pattern_names
        self.x, self.y = ORIGIN
        self.select(self.names[0], rank)

    def select(self, name: str, level: float) -> None:
        """Clear the field and start this file."""
        self.name, self.level = check_name("pattern", name, self.names), check_number("rank", level, 0, 1)
        self._plan.first_rank = self._plan.last_rank = self.level
        self._plan.x, self._plan.y = self.x, self.y
        self.game.reset(np.arange(1), np.array([self.names.index(name)]))

    def level_after(self, steps: int) -> float:
        return min(max(round(self.level + steps * _RANK_STEP, 6), 0.0), 1.0)

    def advance(self) -> None:
        field = self.game.matches[0].fields[0]
        # A file may move its emitter, which then keeps its distance from where it started.
        emitter, start = field.emitters[0], field.schedules[0].attack
        emitter.x += self.x - start.x
        emitter.y += self.y - start.y
        self._plan.x, self._plan.y = start.x, start.y = self.x, self.y
        field.player.safe_frames = 1
        self.game.advance(np.zeros((1, 1), dtype=np.int64))
