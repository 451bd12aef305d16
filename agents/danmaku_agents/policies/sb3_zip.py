"""Users' own stable-baselines3 models. Loading one runs the code that is pickled in it."""

import functools
import io
import itertools
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.preprocessing import is_image_space

from danmaku_agents.policies.file import check_size
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_agents.policies.torch_network import in_even_batches
from danmaku_env.core.actions import ACTION_TYPES, ActionType
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.task import MAX_FRAME_SKIP
from danmaku_env.games import make_task
from danmaku_env.shooter.observe.types import OBSERVERS


def zip_maker(path: Path, game: str) -> ControllerMaker:
    check_size(path)
    maker = functools.partial(zip_player, str(path), path.read_bytes(), game)
    maker()
    return maker


def zip_player(name: str, content: bytes, game: str) -> PolicyPlayer:
    """The spaces tell the observation and action types. The frame skip is the model's `frame_skip`, or 1."""
    model = _load(name, content)
    frame_skip = check_integer(f"{name}: frame_skip", getattr(model, "frame_skip", 1), 1, MAX_FRAME_SKIP)
    action_types = [kind for kind in ACTION_TYPES.values() if kind.space() == model.action_space]
    if not action_types:
        raise DanmakuError(f"{name}: {game} has no action type with the space {model.action_space}")
    obs_type = _obs_type(name, model.observation_space, game)
    return PolicyPlayer(_ModelChooser(model, action_types[0]), obs_type, frame_skip)


def _load(name: str, content: bytes) -> BaseAlgorithm:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            saved = json.loads(archive.read("data"))
        algorithm = DQN if "exploration_rate" in saved else PPO if "clip_range" in saved else A2C
        # Playing needs no buffer of experience, which can take gigabytes.
        unused = {"buffer_size": 1, "n_steps": 1, "n_envs": 1}
        return algorithm.load(io.BytesIO(content), device="cpu", custom_objects=unused)
    except Exception as error:
        raise DanmakuError(
            f"{name}: not a PPO, A2C or DQN model of stable-baselines3 ({type(error).__name__}: {error})"
        ) from error


def _obs_type(name: str, space: spaces.Space[Any], game: str) -> str:
    for obs_type in ["features"] if game == "pursuit" else OBSERVERS:
        keywords = {} if game == "pursuit" else {"obs_type": obs_type}
        if _shapes(make_task(game, 1, keywords).observation_space) == _shapes(space):
            return obs_type
    raise DanmakuError(
        f"{name}: no observation type of {game} has its shape, {_shapes(space)}; "
        "a model trained behind wrappers needs a Controller of its own"
    )


def _shapes(space: spaces.Space[Any]) -> object:
    if isinstance(space, spaces.Dict):
        return {name: _shapes(part) for name, part in space.items()}
    shape = space.shape or ()
    # Stable-baselines3 moves an image's channels to the front.
    return tuple(sorted(shape)) if is_image_space(space) else shape


class _ModelChooser:
    def __init__(self, model: BaseAlgorithm, action_type: ActionType) -> None:
        self._policy = model.policy
        self._action_type = action_type

    def codes(self, observations: Observation, matches: Ints) -> Ints:
        actions = in_even_batches(self._predict, observations)
        return self._action_type.codes(actions, (len(actions),))

    def _predict(self, observations: Observation) -> Array:
        return self._policy.predict(observations, deterministic=True)[0]

    def probabilities(self, observations: Observation) -> dict[int, float]:
        if not isinstance(self._policy, ActorCriticPolicy):
            return {int(self._predict(observations)[0]): 1.0}
        actions = _every_action(self._policy.action_space)
        with torch.no_grad():
            distribution = self._policy.get_distribution(self._policy.obs_to_tensor(observations)[0])
            chances = distribution.log_prob(torch.as_tensor(actions, dtype=torch.float32)).exp()
        codes = self._action_type.codes(actions, (len(actions),))
        return dict(zip(codes.tolist(), chances.tolist(), strict=True))


def _every_action(space: spaces.Space[Any]) -> Array:
    if isinstance(space, spaces.Discrete):
        return np.arange(space.n)
    limits = space.nvec if isinstance(space, spaces.MultiDiscrete) else np.full(space.shape or (), 2)
    return np.array(list(itertools.product(*map(range, limits))))
