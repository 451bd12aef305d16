"""What is on screen in Barrage."""

from typing import Any

import numpy as np

from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.library import PROGRAM_FAMILIES
from danmaku_env.barrage.state import SENTRY_PROGRAM
from danmaku_env.core.arrays import Array, Floats, Ints
from danmaku_env.shooter.view import ShooterView


class BarrageView(ShooterView):
    """The emitters are its `enemies`. The tables for weapons, items and the opponent stay empty."""

    @property
    def levels(self) -> Ints:
        """With `patterns`, the file's index."""
        return np.array(self._fields["level"])

    @property
    def pattern_rank(self) -> Floats:
        """BulletML's $rank, from 0 to 1."""
        return np.array(self._fields["pattern_rank"])

    @property
    def dropped(self) -> Ints:
        return np.array(self._fields["dropped"])

    @property
    def max_frames(self) -> int:
        return self._setup.max_frames

    @property
    def tints(self) -> Array:
        """A colour for each of `bullets`, from 0 to 7. It has no effect on play."""
        return np.array(self._fields["bullets"]["tint"][:, : self.bullets.rows.shape[1]])

    @property
    def emitter_tints(self) -> Array:
        return np.array(self._fields["schedules"]["attack"]["tint"][:, : self.enemies.rows.shape[1]])

    def level_title(self, match: int) -> str:
        """Which level is in play, such as "test level 3 on hard"."""
        game: Any = self._game
        if (level := game.level_of(match)) is not None:
            return str(level.title)
        name = self.title(match) if self._setup.files else f"level {self.levels[match]}"
        return f"{'test ' * (self._setup.split == 'test')}{name} on {self.difficulty}"

    def title(self, match: int) -> str:
        """The file's name, or the families that are firing or about to."""
        game: Any = self._game
        field, level = self._fields[match], game.level_of(match)
        if level is not None and level.bulletml is not None:
            return str(level.name)
        if level is None and self._setup.files:
            return self._setup.files[int(field["level"])][0]
        firing = field["schedules"]["attack"]["program"][: field["emitter_count"]]
        return ", ".join(dict.fromkeys(PROGRAM_FAMILIES[each] for each in firing if each != SENTRY_PROGRAM))

    @property
    def _fields(self) -> Any:
        return self._matches["fields"][:, 0]

    @property
    def _setup(self) -> BarrageSetup:
        setup = self._game.setup
        assert isinstance(setup, BarrageSetup)
        return setup
