"""One BulletML file alone on a field, for people who write patterns."""

import os
from typing import Any, ClassVar

import numpy as np

from danmaku_env.barrage.attacks import BULLETML, Attack
from danmaku_env.barrage.game import BarrageGame
from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.level import Level
from danmaku_env.barrage.pattern_files import load_patterns
from danmaku_env.barrage.plans import ORIGIN
from danmaku_env.barrage.state import MAX_FRAMES
from danmaku_env.core.errors import check_name, check_number

_RANK_STEP = 0.1


class BulletMLPreview:
    """One emitter at `x`, `y` runs a file, or one of a folder's, again and again. Nothing hits the player."""

    level_name: ClassVar[str] = "rank"

    def __init__(self, path: str | os.PathLike[str], rank: float) -> None:
        self._texts = dict(load_patterns(path)[0])
        self.game = BarrageGame(BarrageSetup.from_keywords("barrage", {"max_frames": MAX_FRAMES}), 1)
        self.names = list(self._texts)
        self.x, self.y = ORIGIN
        self.select(self.names[0], rank)

    def select(self, name: str, level: float) -> None:
        """Clear the field and start this file."""
        self.name, self.level = check_name("pattern", name, self.names), check_number("rank", level, 0, 1)
        emitters = ((Attack(BULLETML, self.x, self.y),),)
        self.game.choose_levels(0, [Level(emitters, rank=self.level, bulletml=self._texts[name], name=name)])
        self.game.reset(np.arange(1), np.arange(1))

    def level_after(self, steps: int) -> float:
        return min(max(round(self.level + steps * _RANK_STEP, 6), 0.0), 1.0)

    def advance(self) -> None:
        match = self.game.matches[0]
        field, scripted = match.fields[0], match.plans[0].script.rows[0]
        # A file may move its emitter, which then keeps its distance from where it started.
        emitter, start = field.emitters[0], field.schedules[0].attack
        emitter.x += self.x - start.x
        emitter.y += self.y - start.y
        scripted.x, scripted.y = start.x, start.y = self.x, self.y
        advance_unharmed(self.game)


def advance_unharmed(game: Any) -> None:
    """Play a frame in which the players stand still and nothing hits them."""
    game.matches["fields"]["player"]["safe_frames"] = 1
    game.advance(np.zeros((game.num_matches, 1), dtype=np.int64))
