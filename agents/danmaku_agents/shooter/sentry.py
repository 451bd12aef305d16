"""The smallest agent worth the name, and the example in docs/agents.md."""

import numpy as np

from danmaku_env.core.arrays import Bools, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.shooter.view import ShooterView

RANGE = 100.0  # px


class Sentry:
    """Two states: attack while an enemy is within range, else wait."""

    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: ShooterView) -> KeyWords:
        tap = view.playing & (view.frames % 2 == 0)
        return np.where(_enemy_near(view) & tap, SHOT, 0).astype(np.uint8)

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        return Reasoning(note="attack" if _enemy_near(view)[match] else "wait")


def _enemy_near(view: ShooterView) -> Bools:
    enemies, player = view.enemies, view.player
    distances = np.hypot(enemies.x - player.x[:, None], enemies.y - player.y[:, None])
    return np.asarray((enemies.live & (distances <= RANGE)).any(axis=1))
