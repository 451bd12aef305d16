"""The games for stable-baselines3."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from danmaku_env.core.errors import DanmakuError, check_name, require_extra
from danmaku_env.core.task import check_mapping
from danmaku_env.games import describe

if TYPE_CHECKING:
    from danmaku_env.envs.sb3_vec_env import DanmakuVecEnv

__all__ = ["make_vec_env"]

_FOR_SEPARATE_ENVS = ("start_index", "wrapper_class", "wrapper_kwargs", "vec_env_cls", "vec_env_kwargs")


def make_vec_env(
    env_id: str,
    n_envs: int = 1,
    seed: int | None = None,
    *,
    env_kwargs: Mapping[str, Any] | None = None,
    monitor_dir: str | os.PathLike[str] | None = None,
    monitor_kwargs: Mapping[str, Any] | None = None,
    step_infos: bool = True,
    **keywords: Any,
) -> "DanmakuVecEnv":
    """A native, monitored VecEnv. The env's keywords may be given as they are, or as `env_kwargs`.

    Without `step_infos`, an env's info is empty but at the end of an episode, which is faster.
    """
    require_extra("stable_baselines3", "train")
    from danmaku_env.envs.sb3_vec_env import DanmakuVecEnv

    for name in _FOR_SEPARATE_ENVS:
        if keywords.pop(name, None):
            raise DanmakuError(f"{name} needs separate envs; use stable-baselines3's own make_vec_env for it")
    env_kwargs = check_mapping("env_kwargs", env_kwargs)
    if twice := sorted(env_kwargs.keys() & keywords.keys()):
        raise DanmakuError(f"{twice[0]} is given both as a keyword and in env_kwargs")
    monitor_kwargs = check_mapping("monitor_kwargs", monitor_kwargs)
    for name in monitor_kwargs:
        check_name("monitor keyword", name, ["info_keywords", "override_existing"])
    game = describe(env_id)
    env = DanmakuVecEnv(game.name, n_envs, step_infos, version=game.version, **env_kwargs, **keywords)
    env.seed(seed)
    if seed is not None:
        env.action_space.seed(int(seed))
    env.monitor(monitor_dir, **monitor_kwargs)
    return env
