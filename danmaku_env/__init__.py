"""Bullet-hell environments for reinforcement learning. Importing this registers them with Gymnasium."""

from typing import Any

import gymnasium

from danmaku_env.core.controller import Controller, Reasoning, View
from danmaku_env.core.errors import ControllerError, DanmakuError, require_extra
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import ENV_IDS, GAMES, make_game
from danmaku_env.version import __version__

__all__ = [
    "ENV_IDS",
    "Controller",
    "ControllerError",
    "DanmakuError",
    "Game",
    "Lineup",
    "Outcome",
    "Reasoning",
    "View",
    "__version__",
    "make_game",
    "parallel_env",
]

for _game in GAMES.values():
    gymnasium.register(
        _game.id,
        entry_point="danmaku_env.envs.single:DanmakuEnv",
        vector_entry_point="danmaku_env.envs.vector:DanmakuVectorEnv",
        kwargs={"game": _game.name, "version": _game.version},
        # The env makes its own checks, and these two wrappers would take a tenth of each step.
        order_enforce=False,
        disable_env_checker=True,
    )


def parallel_env(id: str = ENV_IDS["versus"], **keywords: Any) -> Any:
    """Versus or Blitz as a PettingZoo ParallelEnv. It takes the keywords of the id, less `opponent`."""
    require_extra("pettingzoo", "multiagent")
    from danmaku_env.envs.parallel import VersusParallelEnv

    return VersusParallelEnv(id, **keywords)
