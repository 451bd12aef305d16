"""What is on screen in Barrage."""

from typing import Any

import numpy as np

from danmaku_env.barrage.attacks import BULLETML
from danmaku_env.barrage.director import source_of
from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.level import SPLIT_NAMES
from danmaku_env.barrage.library import PROGRAM_FAMILIES, SOURCES
from danmaku_env.barrage.state import FILE_SOURCE, SENTRY_PROGRAM
from danmaku_env.bulletml.state import TINTS
from danmaku_env.compiler.vectors import at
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
        return np.array(self._fields["bullets"]["mark"][:, : self.bullets.rows.shape[1]] % TINTS)

    @property
    def emitter_tints(self) -> Array:
        return np.array(self._fields["schedules"]["attack"]["tint"][:, : self.enemies.rows.shape[1]])

    def level_title(self, match: int) -> str:
        """Which level is in play, such as "test level 3 on hard"."""
        game: Any = self._game
        if (level := game.level_of(match)) is not None:
            return str(level.title)
        numbered = f"{SPLIT_NAMES[self._setup.split]} level {self.levels[match]}"
        return f"{self.title(match) if self._setup.files else numbered} on {self.difficulty}"

    def title(self, match: int) -> str:
        """The file's name, or the families that are firing or about to."""
        game: Any = self._game
        field, level = self._fields[match], game.level_of(match)
        if level is not None and level.bulletml is not None:
            return str(level.name or BULLETML)
        if level is None and self._setup.files:
            return self._setup.files[int(field["level"])][0]
        firing = field["schedules"]["attack"]["program"][: field["emitter_count"]]
        return ", ".join(dict.fromkeys(PROGRAM_FAMILIES[each] for each in firing if each != SENTRY_PROGRAM))

    def hit_log(self, match: int) -> list[dict[str, Any]]:
        """A match stands still at its one hit, so this looks for what touches the player."""
        game: Any = self._game
        fields = self._fields
        if not fields["tally"]["hits"][match]:
            return []
        pool = fields["bullets"]
        slot = self._touching(fields, match, pool)
        if slot is not None:
            source = pool["mark"].item(match, slot) // TINTS
        else:
            pool = fields["enemies"]
            slot = self._touching(fields, match, pool)
            source = source_of(
                fields[match].schedules[slot].attack, self._matches[match].plans[0], *game.tables
            )
        hit = {"frame": int(self.frames[match]), "source": self._source_name(match, source)}
        place = {axis: fields["player"][axis].item(match) for axis in "xy"} | {
            "gauge": 0.0,
            "could_bomb": False,
        }
        return [hit | place | {f"source_{axis}": pool[axis].item(match, slot) for axis in "xy"}]

    def sources_met(self, match: int) -> dict[str, int]:
        """How many attacks of each source began. One whose emitter hit the player on its way counts too."""
        fields = self._fields
        begun = enumerate(fields["attacks_begun"][match].tolist())
        met = {self._source_name(match, source): count for source, count in begun if count}
        if self._touching(fields, match, fields["enemies"]) is None:
            return met
        return {hit["source"]: 1 for hit in self.hit_log(match)} | met

    def _touching(self, fields: Any, match: int, pool: Any) -> int | None:
        """The slot that overlaps the player most, if any does. Columns are read faster than one record."""
        live, player = slice(pool["count"][match]), fields["player"]
        apart = np.maximum(*(abs(pool[axis][match, live] - player[axis].item(match)) for axis in "xy"))
        gaps = apart - (at(pool["side"][match], live) + self._game.rules["hit_side"].item(0)) * 0.5
        return int(gaps.argmin()) if gaps.min(initial=1) <= 0 else None

    def _source_name(self, match: int, source: int) -> str:
        return self.title(match) if source == FILE_SOURCE else SOURCES[source]

    @property
    def _fields(self) -> Any:
        return self._matches["fields"][:, 0]

    @property
    def _setup(self) -> BarrageSetup:
        setup = self._game.setup
        assert isinstance(setup, BarrageSetup)
        return setup
