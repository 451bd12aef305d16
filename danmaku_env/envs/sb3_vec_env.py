"""The native stable-baselines3 VecEnv."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.monitor import Monitor, ResultsWriter
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.core.game import Game
from danmaku_env.core.stacking import with_frames_as_channels
from danmaku_env.core.streams import derive_seeds
from danmaku_env.envs.base import check_seed
from danmaku_env.envs.snapshot import EnvSnapshot
from danmaku_env.envs.usage import KEY, begin_stint, noted
from danmaku_env.envs.vector import DanmakuVectorEnv, Step


class DanmakuVecEnv(VecEnv):
    """It does the work of a Monitor itself.

    A VecMonitor round it would be one wrapper more than stable-baselines3's usual env has, and EvalCallback
    needs the two envs that it is given to have the same wrappers.
    """

    def __init__(self, game: str, n_envs: int, step_infos: bool = True, **keywords: Any) -> None:
        keywords.setdefault("render_mode", "rgb_array")  # as stable-baselines3's make_vec_env does
        self.vector_env = vector = DanmakuVectorEnv(
            game, n_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords
        )
        space = noted(with_frames_as_channels(vector.single_observation_space), vector.note)
        super().__init__(n_envs, space, vector.single_action_space)
        self.metadata = dict(vector.metadata)
        self.spec = vector.sub_envs.spec
        vector.carried["returns"] = np.zeros((vector.game.num_matches, vector.task.learners))
        self._step_infos = step_infos
        self._is_reshaped = space.shape != vector.single_observation_space.shape
        self._actions: Any = None
        self._stint, self._note = begin_stint(vector.note), vector.note
        self._start_time = time.time()
        self._monitored: tuple[str, ...] = ()
        self._writer: ResultsWriter | None = None

    @property
    def game(self) -> Game:
        return self.vector_env.game

    @property
    def episode_returns(self) -> np.ndarray:
        """Of each env's episode so far."""
        return self.vector_env.carried["returns"].reshape(-1)

    def monitor(
        self,
        folder: str | os.PathLike[str] | None,
        info_keywords: Sequence[str] = (),
        override_existing: bool = True,
    ) -> None:
        """Add these values of the last info to each `episode`, and write episodes to a file in a folder."""
        self._monitored = tuple(
            check_name("info key", key, self.vector_env.infos.names) for key in info_keywords
        )
        if folder is not None:
            path = Path(folder) / f"0.{Monitor.EXT}"
            header: dict[str, float | str] = {"t_start": self._start_time, "env_id": self.spec.id}
            self._writer = ResultsWriter(
                str(path), header, self._monitored, override_existing or not path.exists()
            )

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next reset. Seeds are hashed, so that no two runs share one, nor meet evaluation's.

        Without a seed it draws one from NumPy's global generator, which `set_random_seed` seeds.
        """
        run = int(np.random.randint(2**63, dtype=np.uint64)) if seed is None else check_seed(seed)
        self._seeds = derive_seeds(np.arange(self.num_envs), f"training run {run}").tolist()
        return list(self._seeds)

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """For the next reset: a dict for all envs, whose `level` may be a list, or a list of dicts."""
        if isinstance(options, list):
            if len(options) != self.num_envs:
                raise DanmakuError(f"{self.num_envs} envs need {self.num_envs} options, not {len(options)}")
            names = {name for each in options for name in each or ()}
            options = {name: [(each or {}).get(name) for each in options] for name in names}
        for name in options or ():
            check_name("reset option", name, ["level"])
        self._options = [dict(options or {})] * self.num_envs

    def reset(self) -> VecEnvObs:
        options = self._options[0]
        self._reset_options()
        observations: VecEnvObs = self._shaped(
            self.vector_env.reset(seed=self._seeds, options=options)[0], -1
        )
        self._reset_seeds()
        self.reset_infos = self.vector_env.infos.for_all()
        self.episode_returns[:] = 0
        self._stint, self._note = begin_stint(self.vector_env.note), self.vector_env.note
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        if actions is self._actions:  # a wrapper repeats them, so the note's frame skip is not the model's
            self._note = {}
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        vector = self.vector_env
        observations, rewards, terminated, truncated = step = vector.play(self._actions)
        infos = vector.infos.for_all() if self._step_infos else [{} for _ in range(self.num_envs)]
        self._stint[:] = self._stint[0] + 1, time.time_ns()
        # An on-policy model saves the last step's `dones`, and every model its last episodes' records.
        signature = {"note": self._note, "stint": self._stint}
        ended = (terminated | truncated).view(np.dtype(bool, metadata={KEY: signature}))
        returns = self.episode_returns
        if envs := ended.nonzero()[0].tolist():
            self._end_episodes(step, envs, infos, signature)
        returns += rewards
        for env in envs:
            returns[env] = 0
        if vector.render_mode == "human":
            vector.render()
        return self._shaped(observations, -1), rewards.astype(np.float32), ended, infos

    def _end_episodes(self, step: Step, envs: list[int], infos: list[Any], signature: dict[str, Any]) -> None:
        vector, returns = self.vector_env, self.episode_returns
        last_infos = [infos[env] for env in envs] if self._step_infos else vector.infos.for_each(envs)
        last_observations = vector.restart_ended(step)
        seconds = round(time.time() - self._start_time, 6)
        for env, info, observation, reset_info in zip(
            envs, last_infos, last_observations, vector.infos.for_each(envs), strict=True
        ):
            steps = -(-info["frames"] // vector.frame_skip)
            episode = {"r": round(returns.item(env) + step[1].item(env), 6), "l": steps, "t": seconds}
            episode |= {key: info[key] for key in self._monitored}
            info["episode"] = episode | {KEY: signature}
            info["terminal_observation"] = self._shaped(observation)
            info["TimeLimit.truncated"] = not step[2][env]
            infos[env], self.reset_infos[env] = info, reset_info
            if self._writer is not None:
                self._writer.write_row(episode)

    def action_masks(self) -> Any:
        return self.vector_env.action_masks()

    def snapshot(self, indices: Any = None) -> EnvSnapshot:
        return self.vector_env.snapshot(indices)

    def restore(self, snapshot: EnvSnapshot, indices: Any = None) -> Any:
        return self._shaped(self.vector_env.restore(snapshot, indices), -1)

    def clone(self, sources: Any, targets: Any) -> None:
        self.vector_env.clone(sources, targets)

    def _shaped(self, observations: Any, *batch: int) -> Any:
        shape = self.observation_space.shape or ()
        return observations.reshape(*batch, *shape) if self._is_reshaped else observations

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
        self.vector_env.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        return list(self.vector_env.render()) if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        envs = list(self._get_indices(indices))
        if attr_name == "observation_space":
            return [self.observation_space] * len(envs)
        return self.vector_env.sub_envs.get(attr_name, envs)

    def get_wrapper_attr(self, name: str) -> Any:
        return self.get_attr(name, 0)[0]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        envs = list(self._get_indices(indices))
        self.vector_env.sub_envs.set(attr_name, [value] * len(envs), envs)
        self.render_mode = self.vector_env.render_mode

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        envs = list(self._get_indices(indices))
        if not all(map(callable, self.get_attr(method_name, envs[:1]))):
            raise DanmakuError(f"{method_name} is not a method; read it with get_attr")
        results = self.vector_env.sub_envs.call(method_name, envs, *method_args, **method_kwargs)
        if method_name == "reset":
            self.episode_returns[envs] = 0
            return [(self._shaped(observation), info) for observation, info in results]
        if method_name == "restore":
            return [self._shaped(observations, -1) for observations in results]
        return results

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
