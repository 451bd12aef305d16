"""Experience for one update, gathered with a few array calls a step however many envs there are."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from stable_baselines3.common.utils import obs_as_tensor
from torch import Tensor

from danmaku_agents.training.envs import TrainingEnv, stacked
from danmaku_agents.training.sb3_policies import ChoiceDistribution
from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.task import rows_of


class Batch(NamedTuple):
    inputs: Any  # as the network takes them
    actions: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor
    rows: Tensor  # in the whole rollout, which goes step by step


class Rollout:
    """It takes the steps, gamma and gae_lambda from a PPO or A2C model, and counts the steps there."""

    def __init__(self, model: Any, env: TrainingEnv) -> None:
        self._model, self._env = model, env
        self._inputs: Any = None

    @torch.no_grad()
    def collect(self, steer: Callable[[Array], Array] = lambda actions: actions) -> None:
        """`steer` sees the policy's actions at each step, and gives those that are played."""
        model, env, policy = self._model, self._env, self._model.policy
        network = policy.network.frozen()
        observations: Any = env.reset() if env.observations is None else env.observations
        steps: list[tuple[Array, ...]] = []
        cut_short: dict[tuple[int, int], Observation] = {}
        for step in range(model.n_steps):
            inputs = policy.network.inputs(observations)
            self._keep(step, inputs)
            scores, values = network(obs_as_tensor(inputs, model.device))
            sampled = ChoiceDistribution(policy.action_map, scores).sample_with_log_prob()
            actions, log_chances, values = (each.cpu().numpy() for each in (*sampled, values[:, 0]))
            observations, rewards, ended, infos = env.step(steer(actions))
            for index in ended.nonzero()[0].tolist():
                if infos[index]["TimeLimit.truncated"]:
                    cut_short[step, index] = infos[index]["terminal_observation"]
            steps.append((actions, log_chances, values, rewards, ended))
        actions, log_chances, values, rewards, ended = map(np.stack, zip(*steps, strict=True))
        if cut_short:
            rewards[tuple(zip(*cut_short, strict=True))] += model.gamma * self._values(
                stacked([*cut_short.values()])
            )
        advantages = generalised_advantages(
            rewards, np.vstack([values, self._values(observations)]), ended, model.gamma, model.gae_lambda
        )
        self._columns = [
            torch.as_tensor(column, device=model.device).flatten(0, 1)
            for column in (actions, log_chances, advantages, advantages + values)
        ]
        model.num_timesteps += rewards.size

    def batches(self, size: int) -> Iterator[Batch]:
        """Of about `size` rows each, and all of nearly one size."""
        count = len(self._columns[0])
        for rows in torch.randperm(count).tensor_split(max(round(count / size), 1)):
            inputs = obs_as_tensor(rows_of(self._inputs, rows.numpy()), self._model.device)
            yield Batch._make([inputs, *(column[rows] for column in self._columns), rows])

    def _keep(self, step: int, inputs: Any) -> None:
        count = self._env.num_envs
        if self._inputs is None:
            self._inputs = rows_of(inputs, np.zeros(count * self._model.n_steps, dtype=np.int64))
        for name in inputs if isinstance(inputs, dict) else [...]:
            self._inputs[name][step * count : (step + 1) * count] = inputs[name]

    def _values(self, observations: Observation) -> Array:
        network = self._model.policy.network
        values = network(obs_as_tensor(network.inputs(observations), self._model.device))[1]
        return np.asarray(values.cpu())[:, 0]


def generalised_advantages(rewards: Array, values: Array, ended: Array, gamma: float, decay: float) -> Array:
    """All are steps by envs. `values` has one more step, for the state after the last."""
    discounts = np.float32(gamma) * ~ended
    advantages: Array = rewards + discounts * values[1:] - values[:-1]
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += decay * discounts[step] * advantages[step + 1]
    return advantages
