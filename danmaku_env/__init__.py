"""Bullet-hell environments for reinforcement learning. Importing this registers them with Gymnasium."""

import warnings
from typing import Any

import gymnasium

from danmaku_env.core.controller import Controller, Reasoning, View
from danmaku_env.core.errors import ControllerError, DanmakuError, require_extra
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import ENV_IDS, VERSIONS, make_game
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

for _version in VERSIONS.values():
    gymnasium.register(
        _version.id,
        entry_point="danmaku_env.envs.single:DanmakuEnv",
        vector_entry_point="danmaku_env.envs.vector:DanmakuVectorEnv",
        kwargs=_version.keywords,
    )
# Gymnasium calls every id but the newest out of date. Ours all stay supported.
warnings.filterwarnings("ignore", r".*The environment Danmaku/\S+ is out of date", DeprecationWarning)


def parallel_env(id: str = "Danmaku/Versus-v0", **keywords: Any) -> Any:
    """Versus as a PettingZoo ParallelEnv. It takes the keywords of the id, less `opponent`."""
    require_extra("pettingzoo", "multiagent")
    from danmaku_env.envs.parallel import VersusParallelEnv

    return VersusParallelEnv(id, **keywords)
