"""The games for stable-baselines3."""

from typing import TYPE_CHECKING, Any

from danmaku_env.core.errors import check_name, require_extra
from danmaku_env.games import VERSIONS

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

__all__ = ["make_vec_env"]


def make_vec_env(id: str, n_envs: int = 1, seed: int | None = None, **keywords: Any) -> "VecEnv":
    """A native VecEnv inside a VecMonitor. `keywords` are the env's."""
    monitor = require_extra("stable_baselines3.common.vec_env", "train").VecMonitor
    from danmaku_env.envs.sb3_vec_env import DanmakuVecEnv

    env = DanmakuVecEnv(VERSIONS[check_name("env id", id, VERSIONS)].game, n_envs, **keywords)
    env.seed(seed)
    monitored: VecEnv = monitor(env)
    return monitored
