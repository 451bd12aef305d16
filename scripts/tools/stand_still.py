"""The most that standing still survives in Barrage. Give a folder of BulletML files, or nothing."""

import itertools
import sys
from typing import Any

import numpy as np

from danmaku_env import make_game
from danmaku_env.barrage.state import EPISODE_FRAMES
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y

EPISODES = 292  # four for each file of noiz2sa-data
_ACROSS = np.linspace(-PLAYER_MAX_X, PLAYER_MAX_X, 7)
_DOWN = np.linspace(PLAYER_MIN_Y, PLAYER_MAX_Y, 7)


def frames_standing(spot: tuple[float, float], patterns: str | None) -> float:
    """The player is put on the spot, and so is spared the way there."""
    game: Any = make_game("barrage", EPISODES, patterns=patterns)
    game.reset(np.arange(EPISODES), np.arange(EPISODES))
    players = game.matches["fields"]["player"]
    players["x"], players["y"] = spot
    while game.playing.any():
        game.advance(np.zeros((EPISODES, 1), dtype=np.int64))
    return float(game.frames.mean())


def main(patterns: str | None = None) -> None:
    frames, spot = max((frames_standing(spot, patterns), spot) for spot in itertools.product(_ACROSS, _DOWN))
    print(f"standing at ({spot[0]:.0f}, {spot[1]:.0f}): {frames / EPISODE_FRAMES:.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
