"""The VecEnv that a run trains on."""

import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnvWrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvObs, VecEnvStepReturn

from danmaku_agents.loading.registry import controller
from danmaku_agents.training.evolution import Evolution
from danmaku_agents.training.settings import Settings
from danmaku_env.core.arrays import Array
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.streams import derive_seeds
from danmaku_env.core.task import map_observation
from danmaku_env.games import describe
from danmaku_env.sb3 import make_vec_env

_SELF_PLAY_BASELINE = "attacker"


def opponent_maker(name: str | None, game: str) -> ControllerMaker | None:
    """None is the game's own player, which in a duel is the cpu, compiled into the step."""
    if name is None or (describe(game).is_duel and name == describe(game).built_in_player):
        return None
    return controller(name, game)


def _shares(settings: Settings) -> list[tuple[int, ControllerMaker | str | None]]:
    """How many envs each opponent gets. Under "self", two envs are the seats of one match."""
    total = settings.n_envs
    if not settings.self_play:
        return [(total, opponent_maker(settings.opponent, settings.env))]
    seats = 2 * int(total * settings.self_play_share / 2)
    half = (total - seats) // 2
    baseline = opponent_maker(settings.opponent or _SELF_PLAY_BASELINE, settings.env)
    shares: list[tuple[int, Any]] = [(seats, "self"), (total - seats - half, None), (half, baseline)]
    return [share for share in shares if share[0]]


class TrainingEnv(VecEnvWrapper):
    """A native VecEnv for each opponent, side by side, so that each thinks for its own matches only."""

    def __init__(self, settings: Settings, step_infos: bool = False) -> None:
        self.parts: list[Any] = []
        for count, opponent in _shares(settings):
            keywords = settings.keywords if opponent is None else settings.keywords | {"opponent": opponent}
            self.parts.append(make_vec_env(settings.game.id, count, step_infos=step_infos, **keywords))
        super().__init__(self.parts[0])
        self.num_envs = settings.n_envs
        self.seconds = 0.0  # spent in step(), opponents included
        # It sees the learner's actions, and gives those that are played.
        self.steer: Callable[[Array], Array] | None = None
        self.evolution: Evolution | None = None  # it picks the attacks
        self._edges = np.cumsum([part.num_envs for part in self.parts])[:-1]

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        seeds = derive_seeds(np.arange(len(self.parts)), f"opponents of run {seed}").tolist()
        return [each for part, own in zip(self.parts, seeds, strict=True) for each in part.seed(own)]

    def reset(self) -> VecEnvObs:
        observations: VecEnvObs = _joined([part.reset() for part in self.parts])
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        actions = self.evolution.steer(actions) if self.evolution else actions
        actions = self.steer(actions) if self.steer else actions
        for part, own in zip(self.parts, np.split(actions, self._edges), strict=True):
            part.step_async(own)

    def step_wait(self) -> VecEnvStepReturn:
        began = time.perf_counter()
        steps = [part.step_wait() for part in self.parts]
        self.seconds += time.perf_counter() - began
        observations, rewards, ended, infos = map(_joined, zip(*steps, strict=True))
        if self.evolution:
            self.evolution.count(rewards)
        return observations, rewards, ended, infos

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._for_each(indices, lambda part, own: part.get_attr(attr_name, own))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._for_each(indices, lambda part, own: part.set_attr(attr_name, value, own) or [])

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        return self._for_each(
            indices, lambda part, own: part.env_method(method_name, *arguments, indices=own, **keywords)
        )

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        return self._for_each(indices, lambda part, own: part.env_is_wrapped(wrapper_class, own))

    def _for_each(self, indices: VecEnvIndices, call: Callable[[Any, list[int]], list[Any]]) -> list[Any]:
        """Call each part with its own numbers for these envs."""
        places = [(part, own) for part in self.parts for own in range(part.num_envs)]
        runs = itertools.groupby((places[env] for env in self._get_indices(indices)), lambda place: place[0])
        return [answer for part, run in runs for answer in call(part, [own for _, own in run])]

    def close(self) -> None:
        for part in self.parts:
            part.close()


def _joined(batches: Sequence[Any]) -> Any:
    if len(batches) == 1:
        return batches[0]
    if isinstance(batches[0], list):
        return [info for batch in batches for info in batch]
    return map_observation(lambda *parts: np.concatenate(parts), *batches)
