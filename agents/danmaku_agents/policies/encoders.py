"""For each observation type, the layers that turn a batch of observations into flat vectors."""

from typing import Any

import torch
from gymnasium import spaces
from torch import Tensor, nn

_SET_WIDTH = 32
_MASK_SUFFIX = "_mask"


class FlatEncoder(nn.Module):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.width = shape[0]

    def forward(self, features: Tensor) -> Tensor:
        return features.float()


class SetEncoder(nn.Module):
    """Each table of objects goes through its own small network, row by row, and the live rows are pooled."""

    def __init__(self, space: spaces.Dict) -> None:
        super().__init__()
        shapes = {name: part.shape or () for name, part in sorted(space.items())}
        self._tables = [name for name in shapes if name + _MASK_SUFFIX in shapes]
        self._vectors = [name for name in shapes if name.removesuffix(_MASK_SUFFIX) not in self._tables]
        self.rows = nn.ModuleList(
            nn.Sequential(
                nn.Linear(shapes[name][1], _SET_WIDTH),
                nn.ReLU(),
                nn.Linear(_SET_WIDTH, _SET_WIDTH),
                nn.ReLU(),
            )
            for name in self._tables
        )
        self.width = _SET_WIDTH * len(self._tables) + sum(shapes[name][0] for name in self._vectors)

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        parts = [observations[name].float() for name in self._vectors]
        for name, network in zip(self._tables, self.rows, strict=True):
            encoded = network(observations[name].float()) * observations[name + _MASK_SUFFIX][..., None]
            parts.append(encoded.max(dim=1).values)
        return torch.cat(parts, dim=1)


class ImageEncoder(nn.Module):
    """A small CNN. It takes the channels first or last, since stable-baselines3 moves them to the front."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        self._channels_last = shape[2] < shape[0]
        self.layers = nn.Sequential(
            nn.Conv2d(min(shape[0], shape[2]), 16, kernel_size=4, stride=4),
            nn.ReLU(),
            nn.Conv2d(16, 32, kernel_size=3, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
        )
        self.width = int(self.forward(torch.zeros(1, *shape)).shape[1])

    def forward(self, images: Tensor) -> Tensor:
        planes = images.permute(0, 3, 1, 2) if self._channels_last else images
        encoded: Tensor = self.layers(planes / 255.0)
        return encoded


def encoder_for(space: spaces.Space[Any]) -> FlatEncoder | SetEncoder | ImageEncoder:
    if isinstance(space, spaces.Dict):
        return SetEncoder(space)
    shape = space.shape or ()
    return FlatEncoder(shape) if len(shape) == 1 else ImageEncoder(shape)
