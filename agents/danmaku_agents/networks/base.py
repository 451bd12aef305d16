"""What training and playing ask of a network."""

import torch
from torch import Tensor, nn

from danmaku_env.core.arrays import Array


class PolicyNetwork(nn.Module):
    """From a batch of observations to scores (batch by options) and values (batch by 1)."""

    def stored(self) -> dict[str, Tensor]:
        """What a policy file holds."""
        return self.state_dict()

    def load_stored(self, tensors: dict[str, Array]) -> None:
        self.load_state_dict({name: torch.tensor(values) for name, values in tensors.items()})
