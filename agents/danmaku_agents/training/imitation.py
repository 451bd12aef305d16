"""DAgger, as a start for PPO or A2C: the policy plays, and learns what a teacher would do in its place."""

import copy
from typing import Any

import numpy as np
import torch
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.utils import obs_as_tensor

from danmaku_agents.bound_agent import bind
from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.distribution import ChoiceDistribution
from danmaku_agents.policies.limits import observe_as_trained
from danmaku_agents.policies.loading import chooser_of
from danmaku_agents.training.envs import TrainingEnv
from danmaku_env.core.actions import ACTION_TYPES, MOVE_OF_KEYS
from danmaku_env.core.arrays import Array
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.core.task import rows_of

_BATCH_SIZE = 512
_MOVES = slice(len(MOVE_KEYS))  # of the options
_ENTROPY_BONUS = 0.2  # a teacher that gives only its keys leaves no doubt, and PPO would try nothing new
_GUIDED_SHARE = 0.2  # of the imitation, in which the teacher hands over the keys


class _Taught(OnPolicyAlgorithm):
    """It gathers rollouts as ever. While it has a teacher, that takes the place of the algorithm's loss."""

    imitation: "Imitation | None" = None

    def train(self) -> None:
        if self.imitation is None:
            super().train()
        else:
            self._update_learning_rate(self.policy.optimizer)
            self.imitation.train()

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "imitation"]


class TaughtPPO(_Taught, PPO):
    pass


class TaughtA2C(_Taught, A2C):
    pass


class Imitation:
    """A policy that has the learner's choices teaches their chances, and any other agent its keys.

    Keys do not show which charge is meant, so under `attacks` an agent that cannot tell teaches moves alone.
    So does any teacher of a policy with an attack rule, which evolves meanwhile.
    """

    def __init__(self, teacher: str, model: Any, env: TrainingEnv, design: Design, with_moves: bool) -> None:
        self._model, self._env, self._with_moves = model, env, with_moves
        self._first_policy: Any = None  # whose moves are kept, if the teacher's are not wanted
        self._teachers = [bind(teacher, part) for part in env.parts]
        policy = policy_of_agent(teacher)
        self._policy = None
        if policy and policy.design.choices == design.choices and policy.design.frame_stack == 1:
            self._policy = None if policy.design.algorithm == "dqn" else policy
        self._network = self._policy and chooser_of(self._policy).network
        self._action_type = ACTION_TYPES[design.action_type]
        self._moves_only = design.attack_rule
        # One stray attack in a hundred steps would empty the gauge, so that no large one is ever seen.
        self._loosened = slice(1 if design.action_type == "attacks" else None)
        self._guided = np.zeros(env.num_envs, dtype=bool)
        self._labels: list[torch.Tensor] = []  # for each step of the rollout, options by envs
        self._teacher_choice()  # compiles the teacher, and shows a faulty one before anything is written

    def go_to(self, spent: float) -> None:
        """`spent` is the share of the imitation's own budget. From 1 on, the algorithm has its turn."""
        self._model.imitation, self._env.steer = (self, self._steer) if spent < 1 else (None, None)
        # SB3 seeds this generator.
        self._guided = np.random.random(self._env.num_envs) < 1 - spent / _GUIDED_SHARE

    def _steer(self, actions: Array) -> Array:
        teacher, played = self._teacher_choice(), actions.copy()
        self._labels.append(teacher.chances())
        played[self._guided] = teacher.mode().cpu().numpy()[self._guided]
        if self._moves_only:
            self._labels[-1][len(MOVE_KEYS) :], played[:, 1] = 0, actions[:, 1]
        if not self._with_moves:
            played[:, 0] = actions[:, 0]
        return played

    def train(self) -> None:
        policy, buffer, device = self._model.policy, self._model.rollout_buffer, self._model.device
        chances, self._labels = torch.cat(self._labels, dim=1), []
        count = chances.shape[1]
        if not self._with_moves and self._first_policy is None:
            self._first_policy = copy.deepcopy(policy)
        for rows in torch.randperm(count).tensor_split(max(round(count / _BATCH_SIZE), 1)):
            index: Any = np.divmod(rows.numpy(), buffer.n_envs)  # the steps and the envs
            inputs, labels = obs_as_tensor(rows_of(buffer.observations, index), device), chances[:, rows]
            if not self._with_moves:
                with torch.no_grad():
                    labels[_MOVES] = self._first_policy.get_distribution(inputs).chances()[_MOVES]
            scores, values = policy.network(inputs)
            distribution = ChoiceDistribution(policy.action_map, scores)
            cross_entropy = distribution.cross_entropy(labels).mean()
            returns = buffer.to_torch(buffer.returns[index])
            loss = cross_entropy + torch.nn.functional.mse_loss(values.flatten(), returns)
            if self._network is None and self._with_moves:
                loss = loss - _ENTROPY_BONUS * distribution.entropy(self._loosened).mean()
            policy.optimizer.zero_grad()
            loss.backward()
            policy.optimizer.step()
        self._model.logger.record("imitation/cross_entropy", cross_entropy.item())

    def _teacher_choice(self) -> ChoiceDistribution:
        action_map, device = self._model.policy.action_map, self._model.device
        if self._policy and self._network:
            design, parts = self._policy.design, []
            for part in self._env.parts:
                views = map(part.game.view, range(part.vector_env.task.learners))
                seats = [
                    self._network(observe_as_trained(view, design.obs_type, design.limits)) for view in views
                ]
                parts.append(np.stack(seats, axis=1).reshape(part.num_envs, -1))
            scores = np.concatenate(parts)
            return ChoiceDistribution(action_map, torch.tensor(scores, dtype=torch.float32, device=device))
        keys = np.concatenate([teacher.keys() for teacher in self._teachers])
        if self._action_type.name == "attacks":
            attacks: list[Any] = [teacher.attacks() for teacher in self._teachers]
            self._moves_only |= attacks[0] is None
            told = np.zeros_like(keys) if self._moves_only else np.concatenate(attacks)
            actions = np.stack([MOVE_OF_KEYS[keys], told], axis=1)
        else:
            actions = self._action_type.from_keys(keys)
        return ChoiceDistribution(action_map, action_map.certain(torch.tensor(actions, device=device)))
