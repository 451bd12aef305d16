"""One BulletML file alone on a field, for people who write patterns."""

import os

import numpy as np

from danmaku_env.barrage.game import BarrageGame
from danmaku_env.barrage.keywords import MAX_FRAMES, BarrageSetup
from danmaku_env.barrage.level_file import ORIGIN
from danmaku_env.core.errors import check_number


class Preview:
    """One emitter runs the file again and again. The player cannot be hit. Of a folder, `index` is shown."""

    def __init__(self, path: str | os.PathLike[str], rank: float = 0.5) -> None:
        self.game = BarrageGame(
            BarrageSetup.from_keywords("barrage", {"patterns": path, "max_frames": MAX_FRAMES}), 1
        )
        self._plan = plan = self.game.kernel_data[0].plans[0]
        plan.has_sentry, plan.emitter_count, plan.fixed_place = False, 1, True
        plan.x, plan.y = ORIGIN
        self.rank, self.index = rank, 0
        self.restart()

    @property
    def place(self) -> tuple[float, float]:
        return float(self._plan.x), float(self._plan.y)

    def restart(self) -> None:
        """Clear the field, and take up `rank` and `index` as they are now."""
        self._plan.first_rank = self._plan.last_rank = check_number("rank", self.rank, 0, 1)
        self.game.reset(np.arange(1), np.array([self.index]))

    def place_emitter(self, x: float, y: float) -> None:
        field, plan = self.game.matches[0].fields[0], self._plan
        field.emitters[0].x += x - plan.x
        field.emitters[0].y += y - plan.y
        plan.x, plan.y = field.cues[0].phrase.x, field.cues[0].phrase.y = x, y

    def advance(self, keys: int = 0) -> None:
        """Play a frame, in which the key word moves the player."""
        self.game.matches[0].fields[0].player.safe_frames = 1
        self.game.advance(np.full((1, 1), keys))
