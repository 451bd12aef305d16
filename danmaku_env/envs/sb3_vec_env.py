"""The native stable-baselines3 VecEnv."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Game
from danmaku_env.core.stacking import with_frames_as_channels
from danmaku_env.core.streams import derive_seeds, fresh_seeds
from danmaku_env.envs.base import check_seed
from danmaku_env.envs.vector import DanmakuVectorEnv


class DanmakuVecEnv(VecEnv):
    def __init__(self, game: str, n_envs: int, step_infos: bool = True, **keywords: Any) -> None:
        self.vector_env = vector = DanmakuVectorEnv(
            game, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords
        )
        space = with_frames_as_channels(vector.single_observation_space)
        super().__init__(n_envs, space, vector.single_action_space)
        self._step_infos = step_infos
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
        observations: VecEnvObs = self._shaped(self.vector_env.reset(seed=self._seeds)[0], -1)
        self.reset_infos = self.vector_env.infos()
        self._reset_seeds()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        vector = self.vector_env
        rewards, terminated, truncated = vector.play(self._actions)
        infos = vector.infos() if self._step_infos else [{} for _ in range(self.num_envs)]
        ended = terminated | truncated
        matches = ended.nonzero()[0]
        if len(matches):
            endings = zip(
                vector.infos(matches), vector.restart_ended(matches), vector.infos(matches), strict=True
            )
            for env, (info, observation, reset_info) in zip(matches.tolist(), endings, strict=True):
                info["terminal_observation"] = self._shaped(observation)
                info["TimeLimit.truncated"] = not terminated[env]
                infos[env], self.reset_infos[env] = info, reset_info
        if vector.render_mode == "human":
            vector.render()
        return self._shaped(vector.task.observe(), -1), rewards.astype(np.float32), ended, infos

    def _shaped(self, observations: Any, *batch: int) -> Any:
        shape = self.observation_space.shape
        return observations if shape is None else observations.reshape(*batch, *shape)

    def close(self) -> None:
        self.vector_env.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        return list(self.vector_env.render()) if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        envs = list(self._get_indices(indices))
        if attr_name == "observation_space":
            return [self.observation_space] * len(envs)
        return self.vector_env.sub_envs.get(attr_name, envs)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        envs = list(self._get_indices(indices))
        self.vector_env.sub_envs.set(attr_name, [value] * len(envs), envs)
        self.render_mode = self.vector_env.render_mode

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        envs = list(self._get_indices(indices))
        if not all(map(callable, self.get_attr(method_name, envs))):
            raise DanmakuError(f"{method_name} is not a method; read it with get_attr")
        results = self.vector_env.sub_envs.call(method_name, envs, *method_args, **method_kwargs)
        if method_name == "reset":
            return [(self._shaped(observation), info) for observation, info in results]
        if method_name == "restore":
            return [self._shaped(observations, -1) for observations in results]
        return results

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


class DanmakuVecMonitor(VecMonitor):
    """An env that is reset through `env_method` counts its next episode from zero."""

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        envs = list(self._get_indices(indices))
        results = super().env_method(method_name, *method_args, indices=envs, **method_kwargs)
        if method_name == "reset":
            self.episode_returns[envs] = self.episode_lengths[envs] = 0
        return results
