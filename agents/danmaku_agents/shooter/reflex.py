"""The cheapest baseline that does well: it reads the clearances of `features` and takes the best move."""

from typing import Any

import numpy as np

from danmaku_agents.shooter.aiming import HOME
from danmaku_agents.shooter.gunners import Tapper
from danmaku_agents.shooter.timing import least_frames, players_ahead
from danmaku_env.core.arrays import Bools, Floats, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import BOMB, HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.shooter.features import CLEARANCE
from danmaku_env.shooter.observe.clearance import HORIZONS
from danmaku_env.shooter.view import Columns, ShooterView

HORIZON_WEIGHTS = (8.0, 4.0, 2.0, 1.0)
PULL = 0.01  # for each px between the move's end and home


class Reflex(Tapper):
    def __init__(self, home: tuple[float, float] = HOME) -> None:
        super().__init__()
        self._home = home

    def keys(self, view: ShooterView) -> KeyWords:
        risks, trapped = _weigh(view, self._home)
        # A bomb goes off when its key goes down, so the key comes up between two tries.
        bombs = trapped & (players_ahead(view)["keys"] & BOMB == 0)
        keys: KeyWords = super().keys(view) | MOVE_KEYS[risks.argmin(axis=1)] | bombs * np.uint8(BOMB)
        return keys * view.playing

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        risks = _weigh(view, self._home)[0][match]
        return Reasoning("weighted clearance", dict(zip(MOVE_KEYS.tolist(), risks.tolist(), strict=True)))


def _weigh(view: ShooterView, home: tuple[float, float]) -> tuple[Floats, Bools]:
    """Each move's risk, as matches by moves, and where every move is hit within the first horizon."""
    features: Any = view.observe()
    danger = features[:, CLEARANCE].reshape(len(features), len(MOVE_KEYS), -1).astype(np.float64)
    player, frames = Columns(players_ahead(view)), least_frames(view)
    ways = np.where(MOVE_KEYS & SLOW, player.speed_slow[:, None], player.speed_fast[:, None]) * frames
    dx = player.x[:, None] + HEADING_X[MOVE_KEYS] * ways - home[0]
    dy = player.y[:, None] + HEADING_Y[MOVE_KEYS] * ways - home[1]
    risks = PULL * np.sqrt(dx * dx + dy * dy)
    # Every horizon that begins before the move can change weighs as much as the first.
    last_bound = sum(horizon[0] <= frames for horizon in HORIZONS) - 1
    for horizon in range(len(HORIZONS)):
        risks += HORIZON_WEIGHTS[max(horizon - last_bound, 0)] * danger[:, :, horizon]
    return risks, (danger[:, :, 0] == 1).all(axis=1)
