"""The native stable-baselines3 VecEnv."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Game
from danmaku_env.core.streams import derive_seeds, fresh_seeds
from danmaku_env.envs.base import check_seed
from danmaku_env.envs.vector import DanmakuVectorEnv


class DanmakuVecEnv(VecEnv):
    """All envs are one object, so `get_attr`, `set_attr` and `env_method` reach the same vector env."""

    def __init__(self, game: str, n_envs: int, **keywords: Any) -> None:
        self.vector_env = vector = DanmakuVectorEnv(
            game, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords
        )
        super().__init__(n_envs, vector.single_observation_space, vector.single_action_space)
        self.metadata = dict(vector.metadata)
        self._actions: Any = None

    @property
    def game(self) -> Game:
        return self.vector_env.game

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Seeds are hashed, so that no two runs share one, nor meet evaluation's."""
        if seed is None:
            seeds = fresh_seeds(self.num_envs)
        else:
            seeds = derive_seeds(np.arange(self.num_envs), f"training run {check_seed(seed)}")
        self._seeds = seeds.tolist()
        return list(self._seeds)

    def reset(self) -> VecEnvObs:
        if any(self._options):
            self._reset_options()
            raise DanmakuError("reset() takes no options")
        result: tuple[VecEnvObs, dict[str, Any]] = self.vector_env.reset(seed=self._seeds)
        observations, info = result
        self.reset_infos = self._split(info)
        self._reset_seeds()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self.vector_env.step(self._actions)
        ended = terminated | truncated
        infos = self._split(info)
        for env in ended.nonzero()[0]:
            final = info["final_info"]
            self.reset_infos[env] = infos[env]
            infos[env] = {name: values.item(env) for name, values in final.items() if name[0] != "_"}
            infos[env]["terminal_observation"] = info["final_obs"][env]
            infos[env]["TimeLimit.truncated"] = bool(truncated[env] and not terminated[env])
        return observations, rewards.astype(np.float32), ended, infos

    def _split(self, info: dict[str, Any]) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for name in self.vector_env.task.info_names:
            for single, value in zip(infos, info[name].tolist(), strict=True):
                single[name] = value
        return infos

    def close(self) -> None:
        self.vector_env.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        return list(self.vector_env.render()) if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        owner = self if attr_name in ("observation_space", "action_space") else self.vector_env
        return [getattr(owner, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.vector_env, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        result = getattr(self.vector_env, method_name)(*method_args, **method_kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
