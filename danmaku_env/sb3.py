"""The games for stable-baselines3."""

from typing import TYPE_CHECKING, Any

from danmaku_env.core.errors import require_extra
from danmaku_env.games import describe

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

__all__ = ["make_vec_env"]


def make_vec_env(
    id: str, n_envs: int = 1, seed: int | None = None, *, step_infos: bool = True, **keywords: Any
) -> "VecEnv":
    """A native VecEnv inside a VecMonitor. `keywords` are the env's.

    Without `step_infos`, an env's info is empty but at the end of an episode, which is faster.
    """
    require_extra("stable_baselines3", "train")
    from danmaku_env.envs.sb3_vec_env import DanmakuVecEnv, DanmakuVecMonitor

    game = describe(id)
    env = DanmakuVecEnv(game.name, n_envs, step_infos, version=game.version, **keywords)
    env.seed(seed)
    return DanmakuVecMonitor(env)
