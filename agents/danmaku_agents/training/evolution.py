"""Evolution strategies for the attack rule, on the rollouts from which the algorithm learns the moves.

An attack pays off hundreds of frames later, and one that is sampled in every step only wastes the gauge. So
each env plays a perturbed rule greedily for a long while, and the rule moves towards those that earned most.
"""

from typing import Any

import numpy as np
import torch

from danmaku_agents.networks.attack_rule import RULE_SCALES, rule_scores
from danmaku_agents.training.settings import Settings
from danmaku_env.core.arrays import Array


class Evolution:
    def __init__(self, network: Any, settings: Settings) -> None:
        self._rule, self._settings = network.attack_rule, settings
        self._steps = 0  # of this generation, which has not begun while it is 0
        self._inputs: torch.Tensor | None = None
        network.forward_pass.watch_rule_inputs = self._note

    def _note(self, inputs: torch.Tensor) -> None:
        self._inputs = inputs.detach()

    def steer(self, actions: Array) -> Array:
        """With each env's own attack, if the network has just chosen these moves."""
        seen, self._inputs = self._inputs, None
        if seen is None or len(seen) != len(actions):
            return actions
        if self._steps == 0:
            self._begin_generation(len(actions))
        self._steps += 1
        inputs = seen.cpu().numpy()
        attacks = rule_scores(np.einsum("ean,en->ea", self._variants, inputs), inputs).argmax(axis=1)
        return np.stack([actions[:, 0], attacks], axis=1)

    def count(self, rewards: Array) -> None:
        if self._steps:
            self._returns += rewards

    def update(self, rate: float) -> None:
        """For between two rollouts: within one, PPO would take the new rule for a change in its policy."""
        if self._steps >= self._settings.attack_steps:
            gradient = np.tensordot(self._returns - self._returns.mean(), self._noise, 1)
            # Steps of one length: a long one would leave no perturbation that plays differently.
            step = rate * RULE_SCALES * gradient / (np.linalg.norm(gradient) + 1e-8)
            self._rule += torch.as_tensor(step).to(self._rule)
            self._steps = 0

    def _begin_generation(self, count: int) -> None:
        """Neighbours get opposite perturbations. In self-play they are the two seats of a match."""
        noise = np.random.standard_normal((count, *RULE_SCALES.shape)) * (RULE_SCALES > 0)  # SB3 seeds it
        noise[1::2] = -noise[:-1:2]
        self._noise, self._returns = noise, np.zeros(count)
        self._variants = (self._rule.cpu().numpy() + RULE_SCALES * noise).astype(np.float32)
