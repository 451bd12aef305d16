"""What training and export ask of a network in torch."""

import torch
from torch import Tensor, nn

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
        return {**dict(self.named_parameters()), **dict(self.named_buffers())}

    def stored(self) -> dict[str, Tensor]:
        """What a policy file holds."""
        return self.state_dict()

    def load_stored(self, tensors: dict[str, Array]) -> None:
        self.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})
