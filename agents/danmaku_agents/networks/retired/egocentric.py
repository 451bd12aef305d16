"""The egocentric network in torch: an MLP whose weights are shared between the directions around the player.

What it learns of a bullet on the left then holds for one on the right, or above. Its policy file holds
plain layers, which `EgocentricPass` plays.
"""

import itertools
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from gymnasium.vector.utils import create_empty_array
from torch import Tensor, nn

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.retired.egocentric_inputs import TURN, Inputs, Label, move_label
from danmaku_agents.networks.retired.passes import EgocentricPass
from danmaku_env.core.arrays import Array

_DIRECTIONS = 8  # of each kind of hidden unit
_OBJECT_WIDTHS = (32, 48)
_OWN_GAIN = 0.25  # how fast a weight may depart from the one that it shares
_RARE_GAIN = 16.0
_BIAS = Label("bias")


def _orbits(outputs: list[Label], inputs: list[Label]) -> Tensor:
    """A number for each weight. Two weights have the same one if a turn or a mirror maps one to the other."""
    numbers: dict[tuple[str, str, int], int] = {}
    rows = [
        [numbers.setdefault((to.name, of.name, _angle(to, of)), len(numbers)) for of in inputs]
        for to in outputs
    ]
    return torch.tensor(rows)


def _angle(first: Label, second: Label) -> int:
    if first.direction is None or second.direction is None:
        return 0
    return min((first.direction - second.direction) % TURN, (second.direction - first.direction) % TURN)


class SharedLinear(nn.Module):
    """Each weight is one that its orbit shares, plus its own. The last input is a constant, for the bias."""

    orbits: Tensor
    gains: Tensor
    own_gains: Tensor

    def __init__(self, inputs: list[Label], outputs: list[Label], gains: Tensor | None = None) -> None:
        super().__init__()
        inputs = [*inputs, _BIAS]
        self._inputs, self._outputs = inputs, outputs
        directed = torch.tensor([label.direction is not None for label in inputs])
        self.register_buffer("orbits", _orbits(outputs, inputs), persistent=False)
        self.register_buffer("own_gains", torch.where(directed, _OWN_GAIN, 1.0), persistent=False)
        self.register_buffer("gains", torch.ones(()) if gains is None else gains, persistent=False)
        self.shared = nn.Parameter(torch.zeros(int(self.orbits.max()) + 1))
        self.own = nn.Parameter(torch.zeros(self.orbits.shape))

    def matrix(self) -> Tensor:
        shared = self.shared.index_select(0, self.orbits.flatten()).view_as(self.own)
        return self.gains * torch.addcmul(shared, self.own, self.own_gains)

    @torch.no_grad()
    def assign(self, matrix: Tensor) -> None:
        self.shared.zero_()
        self.own.copy_(matrix / (self.gains * self.own_gains))

    @torch.no_grad()
    def take_over(self, parent: "SharedLinear") -> None:
        """Give the outputs that both have from the inputs that both have, and keep the other outputs."""
        rows, their_rows = _common(self._outputs, parent._outputs)
        columns, their_columns = _common(self._inputs, parent._inputs)
        matrix = self.matrix().cpu()
        matrix[rows] = 0
        matrix[rows[:, None], columns] = parent.matrix()[their_rows[:, None], their_columns]
        self.assign(matrix.to(self.own.device))


def _common(ours: list[Label], theirs: list[Label]) -> Tensor:
    """Two rows: where each label that both lists have stands in either."""
    return torch.tensor([(ours.index(label), index) for index, label in enumerate(theirs) if label in ours]).T


def _hidden(width: int) -> list[Label]:
    return [
        Label(str(unit // _DIRECTIONS), unit % _DIRECTIONS * TURN // _DIRECTIONS) for unit in range(width)
    ]


def _stack(inputs: list[Label], widths: list[int] | tuple[int, ...]) -> nn.ModuleList:
    labels = [inputs, *map(_hidden, widths)]
    return nn.ModuleList(SharedLinear(*pair) for pair in itertools.pairwise(labels))


class EgocentricNetwork(PolicyNetwork):
    def __init__(self, design: Design, space: spaces.Space[Any]) -> None:
        super().__init__(EgocentricPass(design))
        self._space = space
        blank: Any = create_empty_array(space, 1, np.zeros)
        flat, per_object = Inputs(design).labels(blank)
        self.objects = _stack(per_object, _OBJECT_WIDTHS if per_object else ())
        pooled = _hidden(_OBJECT_WIDTHS[-1]) if per_object else []
        self.body = _stack(flat + pooled, design.hidden)
        moves, fires = design.choices
        options = [*map(move_label, moves), *(Label(f"fire{key}") for key in fires)]
        self.head = SharedLinear(_hidden(design.hidden[-1]), [*options, Label("value")])
        gains = torch.tensor([[_gain(to, source) for source in [*flat, _BIAS]] for to in options])
        self.shortcut = SharedLinear(flat, options, gains=gains)

    def weights(self) -> dict[str, Tensor]:
        return {name: layer.matrix() for name, layer in self._layers().items()}

    def stored(self) -> dict[str, Tensor]:
        """What a policy file holds."""
        return {name: matrix.detach() for name, matrix in self.weights().items()}

    def load_stored(self, tensors: dict[str, Array]) -> None:
        for name, layer in self._layers().items():
            layer.assign(torch.tensor(tensors[name], device=layer.own.device))

    def take_over(self, design: Design, tensors: dict[str, Array]) -> None:
        parent = EgocentricNetwork(design, self._space)
        parent.load_stored(tensors)
        for layer, source in zip(self._layers().values(), parent._layers().values(), strict=True):
            layer.take_over(source)

    def _layers(self) -> dict[str, SharedLinear]:
        return {name: layer for name, layer in self.named_modules() if isinstance(layer, SharedLinear)}


def _gain(option: Label, source: Label) -> float:
    """How fast a weight of the shortcut learns. What matters at rare moments must learn fastest."""
    if option.name.startswith("fire"):
        return _RARE_GAIN if source.name.startswith("trapped") else 1.0
    if option.direction != source.direction:
        return 1.0
    return _RARE_GAIN if source.name.startswith(option.name) else 2.0 if source.direction is not None else 1.0
