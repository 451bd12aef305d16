"""DAgger, as a start for PPO or A2C: the policy plays, and learns what a teacher would do in its place."""

import numpy as np
import torch

from danmaku_agents.bound_agent import make
from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.policies.loading import chooser_of
from danmaku_agents.training.learner import Learner
from danmaku_agents.training.rollout import Rollout
from danmaku_agents.training.sb3_policies import ChoiceDistribution
from danmaku_env.core.arrays import Array

_BATCH_SIZE = 512
_ENTROPY_BONUS = 0.2  # a teacher that gives only its keys leaves no doubt, and PPO would try nothing new
_GUIDED_SHARE = 0.2  # of the imitation, in which the teacher hands over the keys


class Imitation:
    """A policy that has the learner's choices teaches their chances, and any other agent its keys."""

    def __init__(self, learner: Learner, teacher: str) -> None:
        self._learner, self._model = learner, learner.model
        self._rollout = Rollout(learner.model, learner.env)
        self._teachers = [make(teacher, part) for part in learner.env.parts]
        policy = policy_of_agent(teacher)
        self._policy = None
        if policy and policy.design.choices == learner.design.choices and policy.design.frame_stack == 1:
            self._policy = None if policy.design.algorithm == "dqn" else policy
        self._network = self._policy and chooser_of(self._policy).network

    def update(self, spent: float) -> None:
        """`spent` is the share of the whole budget."""
        policy, parameters = self._model.policy, self._learner.settings.param
        guidance = 1 - spent / (_GUIDED_SHARE * parameters["imitation_share"])
        guided = np.random.random(self._learner.env.num_envs) < guidance  # the generator that SB3 seeds
        lessons: list[torch.Tensor] = []

        def steer(actions: Array) -> Array:
            teacher = self._teacher_choice()
            lessons.append(teacher.chances())
            if guided.any():
                actions[guided] = teacher.mode().cpu().numpy()[guided]
            return actions

        self._rollout.collect(steer)
        chances = torch.cat(lessons, dim=1)
        policy.optimizer.param_groups[0]["lr"] = parameters["learning_rate"] * (1 - spent)
        for batch in self._rollout.batches(_BATCH_SIZE):
            scores, values = policy.network(batch.inputs)
            distribution = ChoiceDistribution(policy.action_map, scores)
            cross_entropy = distribution.cross_entropy(chances[:, batch.rows]).mean()
            loss = cross_entropy + torch.nn.functional.mse_loss(values.flatten(), batch.returns)
            if self._network is None:
                loss = loss - _ENTROPY_BONUS * distribution.entropy().mean()
            policy.optimizer.zero_grad()
            loss.backward()
            policy.optimizer.step()
        self._model.logger.record("imitation/cross_entropy", cross_entropy.item())

    def _teacher_choice(self) -> ChoiceDistribution:
        action_map, device = self._model.policy.action_map, self._model.device
        if self._policy and self._network:
            views = [part.game.view(0) for part in self._learner.env.parts]
            scores = np.concatenate(
                [self._network(view.observe(self._policy.design.obs_type)) for view in views]
            )
            return ChoiceDistribution(action_map, torch.tensor(scores, dtype=torch.float32, device=device))
        actions = np.concatenate([teacher.predict()[0] for teacher in self._teachers])
        return ChoiceDistribution(action_map, action_map.certain(torch.tensor(actions, device=device)))
