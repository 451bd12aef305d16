"""What training and export ask of a network in torch."""

import functools

import torch
from torch import Tensor, nn

from danmaku_agents.networks.design import Design
from danmaku_agents.networks.operations import ForwardPass
from danmaku_env.core.arrays import Array


class PolicyNetwork(nn.Module):
    """The weights of a forward pass, which gives scores (batch by options) and values (batch by 1)."""

    def __init__(self, forward_pass: ForwardPass) -> None:
        super().__init__()
        self.forward_pass = forward_pass

    def forward(self, observations: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        weights = self.weights()
        return self.forward_pass.think(weights, *self.forward_pass.sense(weights, observations))

    def weights(self) -> dict[str, Tensor]:
        return {name: getattr(owner, key) for name, owner, key in self._owners}

    @functools.cached_property
    def _owners(self) -> list[tuple[str, nn.Module, str]]:
        """Walking the modules in every step would take a twentieth of a run's time."""
        paths = {name: name.rpartition(".") for name in self.state_dict()}
        return [(name, self.get_submodule(path), key) for name, (path, _, key) in paths.items()]

    def stored(self) -> dict[str, Tensor]:
        """What a policy file holds."""
        return self.state_dict()

    def load_stored(self, tensors: dict[str, Array]) -> None:
        self.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})

    def take_over(self, design: Design, tensors: dict[str, Array]) -> None:
        """Begin as a stored network of the same kind, which may be of another game."""
        self.load_stored(tensors)
