"""What the move network shows each move of `centred_pixels`. It runs in torch only."""

import functools
from typing import Any

import numpy as np
import torch
from torch import Tensor

from danmaku_agents.networks.forward import MovePass
from danmaku_agents.networks.operations import Weights, beside, columns_of, linear
from danmaku_agents.networks.tables import HEADINGS, KINDS, MOVES
from danmaku_env.core.arrays import Ints

_POOL, _CELLS = 3, 16  # the coarse picture: pixels a cell, and cells a side
CROP = _POOL * _CELLS  # pixels a side, of 2 px each
_FINE = 20  # pixels a side of the picture that is read unpooled
_REACH = 4  # cells from the player to where a fast move's kernel lies
_OWN = np.concatenate([KINDS, HEADINGS]).transpose(1, 2, 0).copy()


class PixelReader(MovePass):
    """A learnt convolution at two scales, worked out at one place in each move's direction."""

    context_width = _CELLS**2 // 4

    def __init__(self, frames: int, units: int) -> None:
        self._frames, self._units, self._patches = frames, units, _patches(frames)
        self.width = _OWN.shape[-1] + units

    def first_weights(self) -> dict[str, Any]:
        kernel = torch.randn(self._units, len(self._patches)) * 0.05
        return {"kernel": kernel, "bias": torch.zeros(self._units, 1)}

    def read(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        batch, side = sensed[0].shape[0], sensed[0].shape[-2]
        planes = middle(sensed[0].reshape(batch, self._frames, side, side), CROP)
        # ONNX has no maximum of bytes.
        coarse = _pooled(_pooled(planes.float() if torch.compiler.is_compiling() else planes, 2), 3)
        cells = torch.cat([columns_of(each.flatten(1)).float() for each in (middle(planes, _FINE), coarse)])
        patches = cells.index_select(0, beside(cells, self._patches.ravel())).view(len(self._patches), -1)
        found = linear(patches.T, weights["encoder.kernel"] / 256, weights["encoder.bias"][:, 0]).relu_()
        seen = torch.cat([beside(cells, _OWN).expand(-1, batch, -1), found.unflatten(0, (MOVES, batch))], 2)
        return seen, coarse[:, -1, ::2, ::2].flatten(1) / 1024


def _pooled(planes: Tensor, axis: int) -> Tensor:
    return functools.reduce(torch.maximum, torch.unflatten(planes, axis, (-1, _POOL)).unbind(axis + 1))


def middle(planes: Any, side: int) -> Any:
    start = (planes.shape[-1] - side) // 2
    return planes[..., start : start + side, start : start + side]


def _patches(frames: int) -> Ints:
    """Kernel cells by moves: the cell of the fine or the coarse pictures that lies under each."""
    shifts = np.rint(HEADINGS * _REACH / (1 + KINDS[1]))[..., 0].astype(int).T.tolist()
    patches, first = [], 0
    for side in (_FINE, _CELLS):
        cells = first + np.arange(frames * side**2).reshape(frames, side, side)
        kernel = side - 2 * _REACH
        each = [cells[:, _REACH + y :, _REACH + x :][:, :kernel, :kernel].ravel() for x, y in shifts]
        patches.append(np.stack(each, axis=1))
        first += cells.size
    return np.concatenate(patches)
