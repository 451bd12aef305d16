"""A native vector env's attributes and methods, env by env, as Gymnasium and stable-baselines3 ask."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.task import pick
from danmaku_env.envs.keywords import SEAT_KEYWORDS

if TYPE_CHECKING:
    from danmaku_env.envs.vector import DanmakuVectorEnv

# With the game's own, these are all the keywords.
_KEYWORDS = (
    *SEAT_KEYWORDS,
    "action_type",
    "obs_type",
    "frame_stack",
    "frameskip",
    "repeat_action_probability",
    "reward",
    "num_threads",
    "max_episode_steps",
)


class SubEnvs:
    """The envs are one object. What cannot be done to some of them alone is refused."""

    def __init__(self, vector: "DanmakuVectorEnv") -> None:
        self._vector = vector
        self._attributes: dict[str, dict[int, Any]] = {}  # the user's own, by name and env

    def get(self, name: str, envs: Sequence[int]) -> list[Any]:
        vector, envs = self._vector, self._checked(envs)
        if name in self._attributes and self._attributes[name].keys() >= {*envs}:
            return [self._attributes[name][env] for env in envs]
        if name == "np_random_seed":
            return [vector.reset_seeds.item(env) for env in envs]
        if name in ("observation_space", "action_space"):
            name = f"single_{name}"
        return [getattr(vector, name)] * len(envs)

    def set(self, name: str, values: Sequence[Any], envs: Sequence[int]) -> None:
        vector, envs = self._vector, self._checked(envs)
        if name == "render_mode":
            self._require_all(name, envs, all(value == values[0] for value in values))
            vector.render_mode = values[0] and check_name(name, values[0], vector.task.render_modes)
        elif name in (*_KEYWORDS, *vector.task.game_keywords(vector.game.name)) or hasattr(vector, name):
            raise DanmakuError(f"{name} is fixed when the env is made; make another env to change it")
        else:
            self._attributes.setdefault(name, {}).update(zip(envs, values, strict=True))

    def call(self, name: str, envs: Sequence[int], /, *arguments: Any, **keywords: Any) -> list[Any]:
        """An attribute that is not a method is returned as it is."""
        envs = self._checked(envs)
        if name == "reset":
            return self._reset(envs, *arguments, **keywords)
        if name == "render":
            return [self._vector.render_env(env) for env in envs]
        members = self.get(name, envs)
        if name not in self._attributes and any(map(callable, members)):
            self._require_all(f"{name}()", envs)
            return [members[0](*arguments, **keywords)] * len(envs)
        return [member(*arguments, **keywords) if callable(member) else member for member in members]

    def _reset(self, envs: list[int], *, seed: int | None = None, options: Any = None) -> list[Any]:
        vector = self._vector
        if options:
            raise DanmakuError("reset() takes no options")
        mask = np.isin(np.arange(vector.num_envs), envs)
        observations = vector.reset(seed=[seed] * vector.num_envs, options={"reset_mask": mask})[0]
        infos = vector.infos()
        return [(pick(observations, env), infos[env]) for env in envs]

    def _checked(self, envs: Sequence[int]) -> list[int]:
        count = self._vector.num_envs
        return [check_integer("an env's index", env, -count, count - 1) % count for env in envs]

    def _require_all(self, what: str, envs: list[int], alike: bool = True) -> None:
        if len({*envs}) < self._vector.num_envs or not alike:
            raise DanmakuError(f"{what} is for the whole batch at once, not for each env apart")
