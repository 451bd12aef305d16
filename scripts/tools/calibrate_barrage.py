"""Prints a column of Barrage's calibration in README.md. Give a folder of BulletML files, or nothing."""

import itertools
import sys
from typing import Any

import numpy as np

from danmaku_agents.evaluation import play_episodes
from danmaku_env import make_game
from danmaku_env.barrage.state import EPISODE_FRAMES
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y

EPISODES = 292  # four for each file of noiz2sa-data
_SPOTS = list(
    itertools.product(np.linspace(-PLAYER_MAX_X, PLAYER_MAX_X, 7), np.linspace(PLAYER_MIN_Y, PLAYER_MAX_Y, 7))
)


def frames_standing(spot: tuple[float, float], keywords: dict[str, Any]) -> float:
    """The player is put on the spot, and so is spared the way there."""
    game: Any = make_game("barrage", EPISODES, **keywords)
    game.reset(np.arange(EPISODES), np.arange(EPISODES))
    players = game.matches["fields"]["player"]
    players["x"], players["y"] = spot
    while game.playing.any():
        game.advance(np.zeros((EPISODES, 1), dtype=np.int64))
    return float(game.frames.mean())


def main(patterns: str | None = None) -> None:
    keywords = {"patterns": patterns}
    frames, spot = max((frames_standing(spot, keywords), spot) for spot in _SPOTS)
    print(f"standing at ({spot[0]:.0f}, {spot[1]:.0f}): {frames / EPISODE_FRAMES:.3f}", flush=True)
    for agent in ("random", "reflex", "planner"):
        episodes = play_episodes("barrage", agent, range(EPISODES), keywords=keywords)
        shares = np.array([episode.frames for episode in episodes]) / EPISODE_FRAMES
        margin = 1.96 * shares.std(ddof=1) / np.sqrt(EPISODES)
        dropping = np.mean([episode.statistics["dropped"] > 0 for episode in episodes])
        print(
            f"{agent}: {shares.mean():.3f} +- {margin:.3f}; {dropping:.0%} of episodes drop something",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
