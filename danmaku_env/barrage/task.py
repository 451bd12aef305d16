"""Barrage as a learner meets it."""

from collections.abc import Mapping
from typing import Any

from danmaku_env.barrage.game import BarrageGame
from danmaku_env.barrage.keywords import KEYWORDS, BarrageSetup
from danmaku_env.shooter.limits import Limits
from danmaku_env.shooter.task import ShooterTask


class BarrageTask(ShooterTask):
    is_armed = False
    extra_info_names = ("level", "level_id", "dropped")

    def game_keywords(self, name: str) -> tuple[str, ...]:
        return (*KEYWORDS, *super().game_keywords(name))

    def default_weights(self, name: str) -> Mapping[str, float]:
        return {"alive": 0.005, "hit": -1.0}

    def make_game(
        self, name: str, num_matches: int, keywords: Mapping[str, Any], threads: int, limits: Limits
    ) -> BarrageGame:
        return BarrageGame(BarrageSetup.from_keywords(name, keywords), num_matches, threads, limits)
