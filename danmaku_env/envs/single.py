"""The Gymnasium env: a batch of one."""

import itertools
from collections.abc import Callable
from time import time_ns
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import create_empty_array

from danmaku_env.core.arrays import Observation
from danmaku_env.core.errors import check_name
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, SLOW, UP
from danmaku_env.core.task import Task, check_mapping, map_observation, rows_of
from danmaku_env.envs.base import TaskEnv, check_seed
from danmaku_env.envs.snapshot import EnvSnapshot
from danmaku_env.envs.usage import begin_stint
from danmaku_env.games import describe_stored, env_id


class DanmakuEnv(TaskEnv, gymnasium.Env[Any, Any]):
    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array", "ansi"]}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, version: int = 0, **keywords: Any) -> None:
        self._adopt(describe_stored(env_id(game, version)), 1, render_mode, keywords)
        self.observation_space, self.action_space = self._new_spaces()
        self._stint = begin_stint(self.note)

    def _bind(self) -> None:
        """Every step is observed into the same arrays, since a copy costs less than binding new ones."""
        super()._bind()
        self._out, self._copy_row = _row_with_copier(self.task)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_out": None, "_copy_row": None}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        given = check_mapping("options", options)
        for option in given.keys() - {"minari_autoseed"}:  # which Minari's DataCollector passes on
            check_name("reset option", option, ["level"])
        seed = None if seed is None else check_seed(seed)
        if seed is not None or self.game.playing[0]:
            self._stint = begin_stint(self.note)
        observations = self._reset(self._matches, [seed], [given["level"]] if "level" in given else None)
        super().reset(seed=seed)
        if self.render_mode == "human":
            self.render()
        return rows_of(observations, 0), self.infos.of_single()[-1]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._started:
            self._require_reset("step")
        task, out, stint = self.task, self._out, self._stint
        task.codes[0] = task.action_type.code(action)
        observations = self._step(None, out)
        stint[0], stint[1] = stint[0] + 1, time_ns()
        observation = self._copy_row() if observations is out else rows_of(observations, 0)
        reward, terminated, truncated, info = self.infos.of_single()
        if self.render_mode == "human":
            self.render()
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> Any:
        return super().action_masks()[0]

    def restore(self, snapshot: EnvSnapshot, indices: Any = None) -> Any:
        return rows_of(super().restore(snapshot, indices), 0)

    def get_keys_to_action(self) -> dict[tuple[int, ...], Any]:
        """For `gymnasium.utils.play.play`: the arrows, Z, X and the left Shift, in every combination."""
        import pygame

        bits = {pygame.K_z: SHOT, pygame.K_x: BOMB, pygame.K_LSHIFT: SLOW}
        bits |= {pygame.K_UP: UP, pygame.K_DOWN: DOWN, pygame.K_LEFT: LEFT, pygame.K_RIGHT: RIGHT}
        held = [
            keys for count in range(len(bits)) for keys in itertools.combinations(sorted(bits), count + 1)
        ]
        words = np.array([sum(bits[key] for key in keys) for keys in held], dtype=np.uint8)
        return dict(zip(held, self.task.action_type.from_keys(words), strict=True))


def _row_with_copier(task: Task) -> tuple[Observation, Callable[[], Observation]]:
    """A batch of one unstacked observation, and a call that copies its row. A dict's parts share a record."""
    blank: Any = create_empty_array(task.observation_space)
    blank = blank if task.frame_stack == 1 else map_observation(lambda part: part[:, 0].copy(), blank)
    if not isinstance(blank, dict):
        return blank, blank[0].copy
    dtype = np.dtype([(name, part.dtype, part.shape[1:]) for name, part in blank.items()])
    memory = bytearray(dtype.itemsize)

    def copy_row() -> Observation:
        record: Any = np.ndarray((), dtype, memory[:])
        return {name: record[name] for name in blank}

    records: Any = np.frombuffer(memory, dtype)
    return {name: records[name] for name in blank}, copy_row
