"""A native vector env's attributes and methods, env by env, as Gymnasium and stable-baselines3 ask."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from danmaku_env.core.arrays import Bools
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.task import check_mapping, pick
from danmaku_env.envs.keywords import fixed_error

_UNKNOWN_SEED = -1  # as Gymnasium has it
_SPACES = ("observation_space", "action_space")
# The methods that each env has for itself. They are done here for a list of envs, with a result for each.
_OWN_METHODS = ("reset", "render", "action_masks", "get_wrapper_attr", "has_wrapper_attr", "set_wrapper_attr")


class SubEnvs:
    """The envs are one object. What cannot be done to some of them alone is refused."""

    def __init__(self, vector: Any, keywords: Mapping[str, Any], max_episode_steps: int | None) -> None:
        self._vector = vector
        self._attributes: dict[str, dict[int, Any]] = {}  # the user's own, by name and env
        self._seeds = [_UNKNOWN_SEED] * vector.num_envs
        self._generators: dict[int, np.random.Generator] = {}  # made when they are asked for
        registered = gymnasium.spec(vector.description.id)
        shown = {"render_mode": vector.render_mode} if vector.render_mode else {}
        self.spec = dataclasses.replace(
            registered, max_episode_steps=max_episode_steps, kwargs={**registered.kwargs, **keywords, **shown}
        )

    def note_seeds(self, mask: Bools, seeds: Sequence[int | None]) -> None:
        """These envs have been reset with these seeds."""
        for env in np.flatnonzero(mask).tolist():
            if (seed := seeds[env]) is not None or self._seeds[env] == _UNKNOWN_SEED:
                self._seeds[env] = self._vector.task.reports["seed"].item(env) if seed is None else seed
                self._generators.pop(env, None)

    def get(self, name: str, envs: Sequence[int]) -> list[Any]:
        return [self._attribute(env, name) for env in self._checked(envs)]

    def set(self, name: str, values: Sequence[Any], envs: Sequence[int]) -> None:
        vector, envs = self._vector, self._checked(envs)
        if name == "render_mode":
            self._require_all(name, envs, all(value == values[0] for value in values))
            vector.render_mode = values[0] and check_name(name, values[0], vector.task.render_modes)
        elif name in vector.keywords:
            vector.set_keyword(name, values, envs)
        elif hasattr(vector, name):
            raise fixed_error(name)
        else:
            self._attributes.setdefault(name, {}).update(zip(envs, values, strict=True))

    def call(self, name: str, envs: Sequence[int], /, *arguments: Any, **keywords: Any) -> list[Any]:
        """An attribute that is not a method is returned as it is."""
        envs = self._checked(envs)
        if name in _OWN_METHODS:
            return list(getattr(self, f"_{name}")(envs, *arguments, **keywords))
        members = self.get(name, envs)
        if name in self._attributes:
            return [member(*arguments, **keywords) if callable(member) else member for member in members]
        if not callable(getattr(type(self._vector), name, None)):
            return members
        self._require_all(f"{name}()", envs)
        return [members[0](*arguments, **keywords)] * len(envs)

    def _attribute(self, env: int, name: str) -> Any:
        if env in self._attributes.get(name, ()):
            return self._attributes[name][env]
        if name in _OWN_METHODS:
            return lambda *arguments, **keywords: self.call(name, [env], *arguments, **keywords)[0]
        if name == "np_random_seed":
            return self._seeds[env]
        if name == "np_random":
            if env not in self._generators:
                seed = self._seeds[env]
                self._generators[env] = np.random.default_rng(None if seed == _UNKNOWN_SEED else seed)
            return self._generators[env]
        if name == "spec":
            return self.spec
        if name in self._vector.keywords.values:
            return self._vector.keywords.get(name, env)
        return getattr(self._vector, f"single_{name}" if name in _SPACES else name)

    def _action_masks(self, envs: list[int]) -> Any:
        return self._vector.action_masks()[envs]

    def _render(self, envs: list[int]) -> list[Any]:
        return [self._vector.render_env(env) for env in envs]

    def _get_wrapper_attr(self, envs: list[int], name: str) -> list[Any]:
        return self.get(name, envs)

    def _has_wrapper_attr(self, envs: list[int], name: str) -> list[bool]:
        is_common = name in _OWN_METHODS or hasattr(self._vector, name)
        return [is_common or env in self._attributes.get(name, ()) for env in envs]

    def _set_wrapper_attr(self, envs: list[int], name: str, value: Any, *, force: bool = True) -> list[bool]:
        are_set = [force or has for has in self._has_wrapper_attr(envs, name)]
        if chosen := list(itertools.compress(envs, are_set)):
            self.set(name, [value] * len(chosen), chosen)
        return are_set

    def _reset(self, envs: list[int], *, seed: int | None = None, options: Any = None) -> list[Any]:
        vector = self._vector
        mask = np.isin(np.arange(vector.num_envs), envs)
        given = {name: [value] * vector.num_envs for name, value in check_mapping("options", options).items()}
        observations = vector.reset(seed=[seed] * vector.num_envs, options=given | {"reset_mask": mask})[0]
        infos = vector.infos.for_each(envs)
        return [(pick(observations, env), info) for env, info in zip(envs, infos, strict=True)]

    def _checked(self, envs: Sequence[int]) -> list[int]:
        count = self._vector.num_envs
        if list(envs) == (everyone := list(range(count))):
            return everyone
        return [check_integer("an env's index", env, -count, count - 1) % count for env in envs]

    def _require_all(self, what: str, envs: list[int], alike: bool = True) -> None:
        if len({*envs}) < self._vector.num_envs or not alike:
            raise DanmakuError(f"{what} is for the whole batch at once, not for each env apart")
