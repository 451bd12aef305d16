"""Stable-baselines3's PPO without its work for each env and step, which costs more than the game does."""

import warnings
from typing import Any

import torch
from stable_baselines3 import PPO

from danmaku_agents.training.rollout import Rollout
from danmaku_agents.training.sb3_policies import ChoiceDistribution


class BatchPPO(PPO):
    """The same loss, for a ChoicePolicy on a TrainingEnv. Its checkpoints load as plain PPO models."""

    policy: Any
    rollout: Rollout

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        with warnings.catch_warnings():
            # It warns of a short last batch, but a Rollout makes them all of one size.
            warnings.filterwarnings("ignore", "You have specified a mini-batch size")
            super().__init__(*arguments, **keywords)

    def collect_rollouts(self, *_: Any, **__: Any) -> bool:
        self.rollout.collect()
        return True

    def train(self) -> None:
        policy, weights = self.policy, list(self.policy.parameters())
        self._update_learning_rate(policy.optimizer)
        clip = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        for _ in range(self.n_epochs):
            for batch in self.rollout.batches(self.batch_size):
                scores, values = policy.network(batch.inputs)
                distribution = ChoiceDistribution(policy.action_map, scores)
                advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-8)
                ratios = (distribution.log_prob(batch.actions) - batch.log_chances).exp()
                gain = torch.min(advantages * ratios, advantages * ratios.clamp(1 - clip, 1 + clip)).mean()
                value_loss = torch.nn.functional.mse_loss(values.flatten(), batch.returns)
                entropy = distribution.entropy().mean()
                policy.optimizer.zero_grad()
                (self.vf_coef * value_loss - gain - self.ent_coef * entropy).backward()
                torch.nn.utils.clip_grad_norm_(weights, self.max_grad_norm, foreach=True)
                policy.optimizer.step()
        last_batch = {
            "policy_gradient_loss": -gain,
            "value_loss": value_loss,
            "entropy_loss": -entropy,
            "approx_kl": (ratios - 1 - ratios.log()).mean(),
            "clip_fraction": ((ratios - 1).abs() > clip).float().mean(),
            "explained_variance": 1 - batch.advantages.var() / batch.returns.var(),
        }
        for name, value in last_batch.items():
            self.logger.record(f"train/{name}", value.item())

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "rollout"]
