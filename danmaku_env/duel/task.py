"""Survival, Versus and Blitz as a learner meets them."""

from collections.abc import Mapping
from typing import Any

from danmaku_env.duel.game import DuelGame
from danmaku_env.duel.keywords import MODES, DuelSetup
from danmaku_env.shooter.limits import Limits
from danmaku_env.shooter.task import ShooterTask


class DuelTask(ShooterTask):
    is_armed = True

    def game_keywords(self, name: str) -> tuple[str, ...]:
        return (*MODES[name].keywords, *super().game_keywords(name))

    def default_weights(self, name: str) -> Mapping[str, float]:
        return MODES[name].weights

    def make_game(
        self, name: str, num_matches: int, keywords: Mapping[str, Any], threads: int, limits: Limits
    ) -> DuelGame:
        return DuelGame(DuelSetup.from_keywords(name, keywords), num_matches, threads, limits)
