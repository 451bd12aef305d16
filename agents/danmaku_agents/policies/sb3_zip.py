"""Users' own stable-baselines3 models. Loading one runs the code that is pickled in it."""

import functools
import inspect
import io
import os
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize

from danmaku_agents.networks.moves import MoveNetwork
from danmaku_agents.policies.choices import every_action
from danmaku_agents.policies.file import SIZE_LIMIT, check_size
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.policies.sb3_record import ZipRecord, not_a_model
from danmaku_agents.policies.sb3_statistics import (
    WHOLE,
    had_vec_normalize,
    load_statistics,
    parts_of,
    saved_attributes,
    saw_raw_observations,
    statistics_beside,
)
from danmaku_agents.policies.sb3_wrappers import Parts, Wrappers, wrappers_between
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.files import read_bytes
from danmaku_env.core.stacking import MAX_FRAME_STACK, with_frames_as_channels
from danmaku_env.core.task import MAX_FRAME_SKIP
from danmaku_env.envs.usage import note_in
from danmaku_env.games import describe, describe_stored, make_task
from danmaku_env.shooter.limits import Limits
from danmaku_env.shooter.observe.types import OBSERVERS

_OWN_WRAPPERS = "a model trained behind wrappers of your own plays through a FunctionPolicy"


def zip_maker(path: Path, game: str, arguments: dict[str, Any]) -> ControllerMaker:
    """A picklable maker that holds the files' content, so it outlives them."""
    for key in arguments:
        check_name(f"argument of {path}", key, ("frame_skip", "obs_type", "vec_normalize"))
    check_size(path)
    name, content = str(path), path.read_bytes()
    saved = saved_attributes(name, content)
    statistics = _statistics(path, saved, arguments.get("vec_normalize"))
    record = ZipRecord.parse(name, content)
    stated = record.last_env | record.stated | arguments
    trained_on = describe_stored(record.first_env.get("id", describe(game).id))
    if trained_on.family != describe(game).family:
        raise DanmakuError(f"{name} was trained on {trained_on.name} and cannot play {game}")
    frame_skip = check_integer(f"{name}: frame_skip", stated.get("frame_skip", 1), 1, MAX_FRAME_SKIP)
    maker = _ZipMaker(name, content, statistics, game, stated.get("obs_type"), frame_skip)
    maker()  # a model that no argument can help is told so first
    if "frame_skip" not in stated:
        raise _unknown_skip(name, record)
    return maker


def _unknown_skip(name: str, record: ZipRecord) -> DanmakuError:
    first = record.first_env.get("frame_skip")
    return DanmakuError(
        f"{name} does not show for how many frames each action lasted in its last training"
        + (f" (its first env had frame_skip={first}, without any wrapper's skip)" if first else "")
        + "; add :frame_skip=N to its name, or set model.frame_skip = N before it is saved or scored"
    )


def _statistics(path: Path, saved: dict[str, Any], given: object) -> bytes | None:
    """The VecNormalize that it must play under, pickled."""
    if given is False:
        return None
    if not isinstance(given, str | os.PathLike | None):
        raise DanmakuError(f"{path}: vec_normalize is a file or false, not {given!r}")
    raw = saw_raw_observations(saved)
    file = statistics_beside(path, saved) if given is None else Path(given)
    if file is None:
        if raw is False or (raw is None and had_vec_normalize(saved)):
            raise DanmakuError(
                f"{path} was trained on changed observations, as under VecNormalize, and no statistics "
                f"beside it are surely its own; add :vec_normalize=FILE to its name ({_OWN_WRAPPERS})"
            )
        return None
    content = read_bytes(file, SIZE_LIMIT)
    normalises = load_statistics(str(file), content).norm_obs
    if raw is not None and raw == normalises:
        seen = "raw" if raw else "changed"
        raise DanmakuError(f"{path} was trained on {seen} observations, but {file} has norm_obs={normalises}")
    return content if normalises else None


@dataclass(frozen=True)
class _ZipMaker:
    name: str
    content: bytes
    statistics: bytes | None
    game: str
    obs_type: str | None  # None is the only one whose space fits
    frame_skip: int

    def __call__(self) -> FunctionPolicy:
        return self._loaded()

    def __reduce__(self) -> tuple[Any, ...]:
        return _ZipMaker, tuple(getattr(self, each.name) for each in fields(self))

    @functools.cached_property
    def _loaded(self) -> FunctionPolicy:
        saved = saved_attributes(self.name, self.content)
        statistics = load_statistics(self.name, self.statistics) if self.statistics else None
        action_type = self._action_type(saved["action_space"])
        limits = Limits.from_keywords(note_in(vars(saved["action_space"])))
        obs_type, frame_stack, wrappers = self._observations(saved, statistics, limits)
        model = _Model(self._policy(saved), wrappers)
        return _ZipPolicy(model, obs_type, action_type, self.frame_skip, frame_stack, limits)

    def _action_type(self, space: spaces.Space[Any]) -> str:
        for name, kind in ACTION_TYPES.items():
            if kind.space() == space and (name in ("keys", "buttons") or describe(self.game).is_shooter):
                return name
        raise DanmakuError(
            f"{self.name}: {self.game} has no action type with the space {space}; {_OWN_WRAPPERS}"
        )

    def _observations(
        self, saved: dict[str, Any], statistics: VecNormalize | None, limits: Limits
    ) -> tuple[str, int, Wrappers]:
        """The env's obs_type and frame_stack, and the wrappers round it."""
        space, first_env = saved["observation_space"], note_in(vars(saved["action_space"]))
        wanted = parts_of(space)
        known = list(OBSERVERS) if describe(self.game).is_shooter else ["features"]
        fitting: dict[str, tuple[str, int, Wrappers]] = {}
        for obs_type in known if self.obs_type is None else [check_name("obs_type", self.obs_type, known)]:
            single = make_task(self.game, 1, {"obs_type": obs_type} | limits.as_keywords()).observation_space
            frames = max(first_env.get("frame_stack", 1), _frames_of(parts_of(single), wanted))
            stacked = batch_space(single, frames) if frames > 1 else single
            for given in (stacked, with_frames_as_channels(stacked)):
                if wrappers := wrappers_between(parts_of(given), wanted, statistics):
                    fitting.setdefault(obs_type, (obs_type, frames, wrappers))
        if len(fitting) > 1:
            choices = " or ".join(f":obs_type={each}" for each in fitting)
            raise DanmakuError(
                f"{self.name} does not show what it last trained on; add {choices} to its name"
            )
        if fitting:
            return next(iter(fitting.values()))
        shown = f"the space {space}" if WHOLE in wanted else f"the parts {', '.join(wanted)} in those shapes"
        under = " under these VecNormalize statistics" if statistics else ""
        raise DanmakuError(f"{self.name}: no observation of {self.game} has {shown}{under}; {_OWN_WRAPPERS}")

    def _policy(self, saved: dict[str, Any]) -> Any:
        """Loading the whole algorithm would make its buffers, and seed the process's generators anew."""
        keywords = {key: value for key, value in saved.get("policy_kwargs", {}).items() if key != "device"}
        if "gae_lambda" in saved and "use_sde" in inspect.signature(saved["policy_class"]).parameters:
            keywords["use_sde"] = saved.get("use_sde", False)
        try:
            with torch.random.fork_rng(devices=[]):
                policy = saved["policy_class"](
                    saved["observation_space"], saved["action_space"], _no_learning, **keywords
                )
            with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
                weights = io.BytesIO(archive.read("policy.pth"))
            policy.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))
        except Exception as error:
            raise not_a_model(self.name, error) from error
        if "action_masks" in inspect.signature(policy.predict).parameters:
            raise DanmakuError(f"{self.name}: its action masks are not in the .zip; {_OWN_WRAPPERS}")
        if not all(weights.isfinite().all() for weights in policy.parameters()):
            raise DanmakuError(f"{self.name}: some of its weights are not finite numbers")
        return policy


def _no_learning(progress: float) -> float:
    return 0.0


def _frames_of(single: dict[str, Any], wanted: dict[str, Any]) -> int:
    """The length of the axis that Gymnasium's FrameStackObservation puts in front, or 1."""
    name, box = next(iter(single.items()))
    shape: tuple[int, ...] = getattr(wanted.get(name), "shape", None) or ()
    return int(shape[0]) if len(shape) == len(box.shape) + 1 and shape[0] <= MAX_FRAME_STACK else 1


class _Model:
    """A policy behind its wrappers. Its memory is VecFrameStack's frames and an LSTM's state."""

    def __init__(self, policy: Any, wrappers: Wrappers) -> None:
        self._policy = policy
        self._wrappers = wrappers
        layers, _, width = getattr(policy, "lstm_hidden_state_shape", (0, 1, 0))
        state = (np.zeros((layers, width), np.float32),) * 2 if layers else ()
        self.first_memory = (wrappers.empty_stack, state) if wrappers.empty_stack or state else None
        # The move network's many small operations cost little more for 64 rows than for 16.
        self.batch_size = 64 if isinstance(getattr(policy, "network", None), MoveNetwork) else 16

    def __call__(self, observations: Observation, memory: tuple[Parts, Any] | None = None) -> Any:
        stack, state = memory or ({}, ())
        parts, stack = self._wrappers(parts_of(observations), stack)
        state = tuple(np.ascontiguousarray(each.swapaxes(0, 1)) for each in state)  # layers come first
        actions, state = self._policy.predict(parts.get(WHOLE, parts), state or None, deterministic=True)
        return (actions, (stack, tuple(each.swapaxes(0, 1) for each in state or ()))) if memory else actions

    def chances(self, observation: Observation, memory: tuple[Parts, Any] | None) -> tuple[Array, Array]:
        """Actions and their probabilities, for a batch of one."""
        if not isinstance(self._policy, ActorCriticPolicy) or (memory and memory[1]):
            answer = self(observation, memory)
            return answer[0] if memory else answer, np.ones(1)
        parts, _ = self._wrappers(parts_of(observation), memory[0] if memory else {})
        actions = every_action(self._policy.action_space)
        self._policy.set_training_mode(False)
        with torch.no_grad():
            distribution = self._policy.get_distribution(
                self._policy.obs_to_tensor(parts.get(WHOLE, parts))[0]
            )
            return actions, distribution.log_prob(torch.as_tensor(actions, dtype=torch.float32)).exp().numpy()


class _ZipPolicy(FunctionPolicy):
    def __init__(
        self,
        model: _Model,
        obs_type: str,
        action_type: str,
        frame_skip: int,
        frame_stack: int,
        limits: Limits,
    ) -> None:
        super().__init__(
            model,
            obs_type=obs_type,
            action_type=action_type,
            frame_skip=frame_skip,
            frame_stack=frame_stack,
            memory=model.first_memory,
            batch_size=model.batch_size,
        )
        self._limits = limits

    def _probabilities(self, observation: Observation, match: int) -> dict[int, float]:
        model: Any = self._function.act
        memory = self._function.memory_of(np.array([match])) if model.first_memory else None
        actions, chances = model.chances(observation, memory)
        codes = self._function.action_type.codes(actions, (len(actions),))
        return dict(zip(codes.tolist(), chances.tolist(), strict=True))
