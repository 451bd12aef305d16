"""A stable-baselines3 policy as a Controller."""

import functools
import inspect
from typing import Any

import numpy as np
import torch

from danmaku_agents.models.wrappers import Wrappers, parts_of
from danmaku_agents.policies.choices import Weighing
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.sb3 import MoveNetwork
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.stacking import FrameStack
from danmaku_env.shooter.limits import Limits

_MASKS = " masks"  # the part of a chooser's input that holds them


def takes_masks(policy: Any) -> bool:
    return "action_masks" in inspect.signature(policy.predict).parameters


def has_move_network(policy: Any) -> bool:
    return any(isinstance(module, MoveNetwork) for module in policy.modules())


class Model:
    """A policy behind its wrappers. Its memory is VecFrameStack's frames and an LSTM's state."""

    def __init__(self, policy: Any, wrappers: Wrappers, exploration_rate: float) -> None:
        self.policy = policy
        self._wrappers = wrappers
        self._exploration_rate = exploration_rate
        layers, _, width = getattr(policy, "lstm_hidden_state_shape", (0, 1, 0))
        state = (np.zeros((layers, width), np.float32),) * 2 if layers else ()
        stacks = wrappers.empty_stacks()
        self.first_memory = (stacks, state) if stacks or state else None

    def __call__(self, observations: Observation, memory: Any = None) -> Any:
        seen, stacks, state, masks = self._prepared(observations, memory)
        actions, state = self.policy.predict(seen, state or None, deterministic=True, **masks)
        return (actions, (stacks, tuple(each.swapaxes(0, 1) for each in state or ()))) if memory else actions

    @torch.no_grad()
    def weigh(self, observations: Observation, memory: Any = None) -> tuple[Array, Array | None]:
        """The chance of every action, as under `predict(deterministic=False)`, and the values."""
        seen, _, state, masks = self._prepared(observations, memory)
        policy, rate = self.policy, self._exploration_rate
        if not hasattr(policy, "get_distribution"):  # it learnt action values
            best = np.eye(policy.action_space.n)[policy.predict(seen, deterministic=True)[0]]
            return (1 - rate) * best + rate / policy.action_space.n, None
        tensors = policy.obs_to_tensor(seen)[0]
        if state:  # the critic has a memory of its own, which playing does not keep
            hidden, starts = tuple(map(torch.tensor, state)), torch.zeros(state[0].shape[1])
            return _chances(policy.get_distribution(tensors, hidden, starts)[0]), None
        values = policy.predict_values(tensors)
        return _chances(policy.get_distribution(tensors, **masks)), values[:, 0].numpy()

    def _prepared(self, observations: Observation, memory: Any) -> tuple[Any, Any, Any, dict[str, Array]]:
        stacks, state = memory or ({}, ())
        parts = parts_of(observations)
        masks = {"action_masks": parts.pop(_MASKS)} if _MASKS in parts else {}
        layers_first = tuple(np.ascontiguousarray(each.swapaxes(0, 1)) for each in state)
        return *self._wrappers(parts, stacks), layers_first, masks


def _chances(distribution: Any) -> Array:
    """Matches by every action, from the chances of an action's independent parts."""
    parts = getattr(distribution, "distributions", None) or distribution.distribution
    if isinstance(parts, torch.distributions.Bernoulli):
        tables = [torch.stack([1 - each, each], dim=1) for each in parts.probs.T]
    else:
        tables = [each.probs for each in (parts if isinstance(parts, list) else [parts])]
    joint = functools.reduce(lambda first, second: (first[:, :, None] * second[:, None]).flatten(1), tables)
    return np.asarray(joint)


class ModelPlayer(FunctionPolicy):
    def __init__(self, model: Model, limits: Limits, **keywords: Any) -> None:
        # The move network's many small operations cost little more for 64 rows than for 16.
        batch_size = 64 if has_move_network(model.policy) else 16
        super().__init__(model, memory=model.first_memory, batch_size=batch_size, **keywords)
        self.limits = limits
        self._is_masked = takes_masks(model.policy) and self.action_type == "attacks"

    def weigh(self, observations: Observation, matches: Ints) -> Weighing:
        model: Any = self._act
        answers = [model.weigh(*arguments) for _, arguments in self._batches(observations, matches)]
        chances, values = zip(*answers, strict=True)
        codes, count = ACTION_TYPES[self.action_type].table.ravel(), len(matches)
        estimates = None if values[0] is None else np.concatenate(values)[:count]
        return Weighing(codes, np.concatenate(chances)[:count], estimates)

    def with_masks(self, observations: Observation, masks: Array) -> Observation:
        return parts_of(observations) | {_MASKS: masks} if self._is_masked else observations

    def _inputs(self, view: Any, matches: Ints, stack: FrameStack | None) -> Observation:
        seen = self._observe(view, matches, stack)
        return self.with_masks(seen, view.action_masks()[matches]) if self._is_masked else seen
