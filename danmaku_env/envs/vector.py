"""The native Gymnasium vector env, which steps the whole batch in one call."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from danmaku_env.core.arrays import Array, Bools, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Outcome
from danmaku_env.core.task import pick
from danmaku_env.envs.base import EnvSnapshot, TaskEnv, check_seed
from danmaku_env.envs.keywords import make_env_task
from danmaku_env.envs.sub_envs import SubEnvs
from danmaku_env.games import describe_stored, env_id

_TERMINATES = np.array([outcome not in (Outcome.PLAYING, Outcome.TIMEOUT) for outcome in Outcome])
_TRUNCATES = np.array([outcome is Outcome.TIMEOUT for outcome in Outcome])
_UNKNOWN_SEED = -1  # as Gymnasium has it


class DanmakuVectorEnv(TaskEnv, VectorEnv[Any, Any, Any]):
    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        version: int = 0,
        **keywords: Any,
    ) -> None:
        self._adopt(
            describe_stored(env_id(game, version)), make_env_task(game, num_envs, keywords), render_mode
        )
        if not isinstance(autoreset_mode, AutoresetMode):
            names = [mode.value for mode in AutoresetMode]
            autoreset_mode = AutoresetMode(check_name("autoreset_mode", autoreset_mode, names))
        self.autoreset_mode = self.metadata["autoreset_mode"] = autoreset_mode
        self.num_envs = self.game.num_matches
        self.single_observation_space = self.task.observation_space
        self.single_action_space = self._new_action_space(keywords)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._frame_limit = None
        if max_episode_steps is not None:
            steps = check_integer("max_episode_steps", max_episode_steps, 1, 2**40)
            self._frame_limit = steps * self.task.frame_skip
        self._ended = np.zeros(self.num_envs, dtype=bool)
        self.sub_envs = SubEnvs(self)
        self.reset_seeds = np.full(self.num_envs, _UNKNOWN_SEED)

    @property
    def np_random_seed(self) -> Any:
        """For each env, the seed that it was last given, or else the one that its first reset drew."""
        return tuple(self.reset_seeds.tolist())

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        mask = self._reset_mask(options or {})
        matches = np.flatnonzero(mask)
        seeds = self._seed_list(seed)
        self._restart(matches, [seeds[match] for match in matches.tolist()])
        seeded = mask & np.array([each is not None for each in seeds]) | (self.reset_seeds == _UNKNOWN_SEED)
        self.reset_seeds[seeded] = self.game.seeds[seeded]
        self._ended &= ~mask
        if mask.all():
            self.usage.begin_stint()
        if self.render_mode == "human":
            self.render()
        return self.task.observe(), self._info(mask)

    def step(self, actions: Any) -> tuple[Any, Array, Bools, Bools, dict[str, Any]]:
        rewards, terminated, truncated = self.play(actions)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            info = self._info_with_finals()
        else:
            info = self._info()
        if self.render_mode == "human":
            self.render()
        return self.task.observe(), rewards, terminated, truncated, info

    def play(self, actions: Any) -> tuple[Array, Bools, Bools]:
        """The rewards and endings of a step, which is all of it but a same-step reset and the results."""
        self._require_reset("step")
        codes = self.task.action_type.codes(actions, (self.num_envs,))
        due = self._ended.nonzero()[0]
        if len(due) and self.autoreset_mode == AutoresetMode.DISABLED:
            raise DanmakuError(f"env {due[0]} has ended; reset it with options={{'reset_mask': mask}} first")
        self.task.step(codes)
        self.usage.count_step()
        if len(due):
            self._restart(due)
        terminated, truncated = self._endings()
        self._ended = terminated | truncated
        return self.task.reports["reward"].copy(), terminated, truncated

    def restart_ended(self, matches: Ints) -> list[Observation]:
        """Reset these envs, and give the last observation of each."""
        last = self.task.observe_some(matches)
        self._restart(matches)
        self._ended[matches] = False
        return [pick(last, row) for row in range(len(matches))]

    def snapshot(self) -> EnvSnapshot:
        return dataclasses.replace(super().snapshot(), ended=self._ended.copy())

    def restore(self, snapshot: EnvSnapshot) -> Any:
        observations = super().restore(snapshot)
        self._ended = ~self.game.playing | snapshot.ended
        return observations

    def render(self) -> Any:
        """A picture per env; in `human` mode the window shows the first env."""
        if self.render_mode in (None, "human"):
            return self._render_match(0)
        return tuple(self._render_match(match) for match in range(self.num_envs))

    def render_env(self, env: int) -> Any:
        return None if self.render_mode == "human" and env else self._render_match(env)

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        return tuple(self.sub_envs.call(name, range(self.num_envs), *arguments, **keywords))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each env."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise DanmakuError(f"{self.num_envs} envs need {self.num_envs} values, not {len(values)}")
        self.sub_envs.set(name, values, range(self.num_envs))

    def close_extras(self, **keywords: Any) -> None:
        self._close_renderer()

    def _endings(self) -> tuple[Bools, Bools]:
        outcomes = self.task.reports["outcome"]
        terminated, truncated = _TERMINATES[outcomes], _TRUNCATES[outcomes]
        if self._frame_limit is not None:
            truncated |= self.task.reports["frames"] >= self._frame_limit
        return terminated, truncated

    def _info_with_finals(self) -> dict[str, Any]:
        ended = self._ended.copy()
        matches = ended.nonzero()[0]
        final_info = self._info(ended)
        final_observations = np.full(self.num_envs, None, dtype=object)
        for match, observation in zip(matches, self.restart_ended(matches), strict=True):
            final_observations[match] = observation
        return self._info() | {
            "final_obs": final_observations,
            "_final_obs": ended.copy(),
            "final_info": final_info,
            "_final_info": ended,
        }

    def _info(self, mask: Bools | None = None) -> dict[str, Any]:
        present = np.ones(self.num_envs, dtype=bool) if mask is None else mask
        info = {}
        for name, column in self._info_columns().items():
            info[name] = column.copy() if mask is None else np.where(mask, column, 0)
            info[f"_{name}"] = present.copy()
        return info

    def _reset_mask(self, options: dict[str, Any]) -> Bools:
        for option in options:
            check_name("reset option", option, ["reset_mask"])
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, dtype=bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise DanmakuError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        if not self._started and not mask.all():
            raise DanmakuError("the first reset must cover every env")
        return mask

    def _seed_list(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray):
            return range(check_seed(seed), check_seed(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise DanmakuError(f"{self.num_envs} envs need {self.num_envs} seeds, not {len(seed)}")
        return seed
