"""The Gymnasium env: a batch of one."""

import itertools
import operator
from typing import Any

import gymnasium
import numpy as np

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Outcome
from danmaku_env.core.keys import BOMB, DOWN, KEY_WORDS, LEFT, RIGHT, SHOT, SLOW, UP
from danmaku_env.core.task import pick
from danmaku_env.envs.base import TaskEnv, check_seed
from danmaku_env.envs.keywords import make_env_task
from danmaku_env.games import describe_stored, env_id

_WHOLE_NUMBERS = (int, np.int64, np.uint8)


class DanmakuEnv(TaskEnv, gymnasium.Env[Any, Any]):
    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array", "ansi"]}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, version: int = 0, **keywords: Any) -> None:
        self._adopt(describe_stored(env_id(game, version)), make_env_task(game, 1, keywords), render_mode)
        self.observation_space = self.task.observation_space
        self.action_space = self._new_action_space(keywords)
        self._takes_keys = self.task.action_type.name == "keys"
        fields = list(self.task.reports.dtype.names or ())
        self._read_result = operator.itemgetter(fields.index("reward"), fields.index("outcome"))
        self._read_info = operator.itemgetter(*map(fields.index, self.task.info_names))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        # Minari's DataCollector passes its own option on.
        if unknown := [str(option) for option in options or () if option != "minari_autoseed"]:
            raise DanmakuError(f"reset() takes no options, but got {', '.join(unknown)}")
        seed = None if seed is None else check_seed(seed)
        if seed is not None or self.game.playing[0]:
            self.usage.begin_stint()
        self._restart(np.arange(1), [seed])
        super().reset(seed=seed)
        if self.render_mode == "human":
            self.render()
        return self._observe(), self.infos()[0]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._started:
            self._require_reset("step")
        task = self.task
        if not (self._takes_keys and type(action) in _WHOLE_NUMBERS and 0 <= action < KEY_WORDS):
            action = int(task.action_type.codes(action))
        observation = task.step_alone(action)
        self.usage.count_step()
        report = task.reports.item(0)
        reward, outcome = self._read_result(report)
        info = dict(zip(task.info_names, self._read_info(report), strict=False))
        info["outcome"], info["seed"] = outcome, task.game.seeds.item(0)
        if self.render_mode == "human":
            self.render()
        if not outcome:
            return observation, reward, False, False, info
        return observation, reward, outcome != Outcome.TIMEOUT, outcome == Outcome.TIMEOUT, info

    def render(self) -> Any:
        return self._render_match(0)

    def close(self) -> None:
        self._close_renderer()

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

    def _observe(self) -> Any:
        return pick(self.task.observe(), 0)
