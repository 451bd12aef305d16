"""A policy's network in torch: for training, for export, and to play those that have no exact form."""

import math
from typing import Any

import numpy as np
import torch
from gymnasium import spaces

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.generic import GenericNetwork
from danmaku_agents.networks.moves import MoveNetwork
from danmaku_agents.networks.retired.building import retired_network
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.arrays import Array, Floats, Observation
from danmaku_env.core.task import map_observation, rows_of

_EVEN_BATCH = 16


def network_for(design: Design, space: spaces.Space[Any]) -> PolicyNetwork:
    options = sum(map(len, design.choices))
    if retired := retired_network(design, space):
        return retired
    if design.network == "moves":
        return MoveNetwork(space, options, design.hidden, design.move_width, attack_rule=design.attack_rule)
    return GenericNetwork(space, options, design.hidden, design.frame_stack)


class FrozenNetwork:
    """A stored network, called as ExactNetwork is."""

    def __init__(self, policy: PolicyFile, space: spaces.Space[Any]) -> None:
        # Making layers draws numbers, which a run in progress relies on.
        with torch.random.fork_rng(devices=[]):
            self._network = network_for(policy.design, space)
        self._network.load_stored(policy.tensors)

    def __call__(self, observations: Observation) -> Floats:
        """In batches of one size only, because torch's rounding changes with the size."""
        count = len(next(iter(observations.values())) if isinstance(observations, dict) else observations)
        rows = np.minimum(np.arange(math.ceil(count / _EVEN_BATCH) * _EVEN_BATCH), count - 1)
        parts = [self._outputs(rows_of(observations, each)) for each in rows.reshape(-1, _EVEN_BATCH)]
        return np.concatenate(parts, dtype=np.float64)[:count]

    @torch.no_grad()
    def _outputs(self, observations: Observation) -> Array:
        return torch.cat(self._network(map_observation(torch.from_numpy, observations)), dim=1).numpy()
