"""The generic network in torch: an encoder for the type of observation, an MLP, and two linear heads."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from torch import Tensor, nn

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.forward import GenericPass

_SET_WIDTH = 32
_MASK_SUFFIX = "_mask"


class FlatEncoder(nn.Module):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.width = math.prod(shape)

    def forward(self, features: Tensor) -> Tensor:
        return features.float().flatten(1)


class SetEncoder(nn.Module):
    """Each table of objects goes through its own small network, row by row, and the live rows are pooled."""

    def __init__(self, space: spaces.Dict, stack: int) -> None:
        super().__init__()
        shapes = {name: part.shape or () for name, part in sorted(space.items())}
        self._tables = [name for name in shapes if name + _MASK_SUFFIX in shapes]
        self._vectors = [name for name in shapes if name.removesuffix(_MASK_SUFFIX) not in self._tables]
        self.rows = nn.ModuleList(
            nn.Sequential(
                nn.Linear(shapes[name][-1], _SET_WIDTH),
                nn.ReLU(),
                nn.Linear(_SET_WIDTH, _SET_WIDTH),
                nn.ReLU(),
            )
            for name in self._tables
        )
        self.width = stack * (
            _SET_WIDTH * len(self._tables) + sum(shapes[name][-1] for name in self._vectors)
        )

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        parts = [observations[name].float() for name in self._vectors]
        for name, network in zip(self._tables, self.rows, strict=True):
            encoded = network(observations[name].float()) * observations[name + _MASK_SUFFIX][..., None]
            parts.append(encoded.max(dim=-2).values)
        return torch.cat(parts, dim=-1).flatten(1)


class ImageEncoder(nn.Module):
    """A small CNN. Stacked frames are more channels. A picture has its one channel first or last."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self._side = shape[-2]
        self.layers = nn.Sequential(
            nn.Conv2d(math.prod(shape) // self._side**2, 16, kernel_size=4, stride=4),
            nn.ReLU(),
            nn.Conv2d(16, 32, kernel_size=3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
        )
        self.width = int(self.forward(torch.zeros(1, *shape)).shape[1])

    def forward(self, images: Tensor) -> Tensor:
        planes = images.reshape(images.shape[0], -1, self._side, self._side)
        encoded: Tensor = self.layers(planes / 255.0)
        return encoded


def encoder_for(space: spaces.Space[Any], stack: int) -> FlatEncoder | SetEncoder | ImageEncoder:
    if isinstance(space, spaces.Dict):
        return SetEncoder(space, stack)
    shape = space.shape or ()
    return FlatEncoder(shape) if len(shape) <= 2 else ImageEncoder(shape)


def orthogonal_layer(inputs: int, outputs: int, gain: float = math.sqrt(2)) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class GenericNetwork(PolicyNetwork):
    def __init__(self, space: spaces.Space[Any], options: int, hidden: Sequence[int], stack: int = 1) -> None:
        super().__init__(GenericPass())
        self.encoder = encoder_for(space, stack)
        widths = itertools.pairwise([self.encoder.width, *hidden])
        self.body = nn.ModuleList(itertools.starmap(orthogonal_layer, widths))
        self.head = orthogonal_layer(hidden[-1], options, gain=0.01)
        self.value = orthogonal_layer(hidden[-1], 1, gain=0.1)

    def forward(self, observations: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        return super().forward(self.encoder(observations))
