"""Cloning an agent, as a start for PPO or A2C."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.utils import obs_as_tensor

from danmaku_agents.bound_agent import make
from danmaku_agents.training.learner import Learner

_BATCH_SIZE = 256
_ENTROPY_BONUS = 0.2  # leaves the clone some doubt, or PPO would try nothing new


class Imitation:
    """The teacher plays; the policy learns its actions, and the value of the states that they lead to."""

    def __init__(self, learner: Learner, teacher: str) -> None:
        self._model = learner.model
        self._teachers = [make(teacher, part) for part in learner.env.parts]
        self._observations: Any = None
        self._starts = np.ones(learner.env.num_envs, dtype=bool)

    def update(self) -> None:
        self._watch_teacher()
        policy = self._model.policy
        for batch in self._model.rollout_buffer.get(_BATCH_SIZE):
            actions = batch.actions.squeeze(dim=1)
            values, log_chances, entropy = policy.evaluate_actions(batch.observations, actions)
            value_error = torch.nn.functional.mse_loss(values.flatten(), batch.returns)
            loss = value_error - log_chances.mean() - _ENTROPY_BONUS * entropy.mean()
            policy.optimizer.zero_grad()
            loss.backward()
            policy.optimizer.step()
        self._model.logger.record("imitation/teacher_action_chance", log_chances.exp().mean().item())

    @torch.no_grad()
    def _watch_teacher(self) -> None:
        model, buffer = self._model, self._model.rollout_buffer
        if self._observations is None:
            self._observations = model.env.reset()
        buffer.reset()
        while not buffer.full:
            actions = np.concatenate([teacher.predict()[0] for teacher in self._teachers])
            observations, rewards, ended, _ = model.env.step(actions)
            values = self._values()
            alike = model.policy.action_map.nearest(actions)
            buffer.add(self._observations, alike, rewards, self._starts, values, torch.zeros(len(actions)))
            self._observations, self._starts = observations, ended
            model.num_timesteps += len(actions)
        buffer.compute_returns_and_advantage(self._values(), self._starts)

    def _values(self) -> Any:
        return self._model.policy.predict_values(obs_as_tensor(self._observations, self._model.device))
