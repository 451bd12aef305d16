"""The move network: one small MLP scores each of the 17 moves, so what it learns of one holds for all.

Inside, tensors are channels by moves by batch: with the batch last, every loop of torch's is a long one.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from torch import Tensor, nn

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.move_encoders import ENCODERS, obs_type_of
from danmaku_agents.networks.tables import HEAD_GAIN, MOVE_WIDTH, MOVES, NEIGHBOURS, SCORE_GAIN
from danmaku_agents.networks.tuning import HIDDEN
from danmaku_env.core.arrays import Array


class Dense(nn.Linear):
    """A linear layer along the first axis."""

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self.weight @ inputs.flatten(1)
        if self.bias is not None:
            outputs += self.bias[:, None]
        return outputs.view(-1, *inputs.shape[1:])


class MoveNetwork(PolicyNetwork):
    """From a batch of raw observations to scores (batch by options) and values (batch by 1).

    The first 17 options are the moves. `hidden` has the widths of the MLP that sums up the whole scene.
    """

    neighbours: Tensor

    def __init__(self, space: spaces.Space[Any], options: int = MOVES, hidden: Sequence[int] = HIDDEN):
        super().__init__()
        width, summary = MOVE_WIDTH, hidden[0]
        self.encoder = ENCODERS[obs_type_of(space)](space)
        self.first = Dense(self.encoder.width, width)
        self.summary = Dense(width + self.encoder.context_width, summary)
        self.second = Dense(width, width, bias=False)
        self.beside = Dense(width, width, bias=False)
        self.back = Dense(summary, width)
        self.score = Dense(width, 1, bias=False)
        self.shortcut = Dense(self.encoder.width, 1, bias=False)
        self.body = nn.ModuleList(itertools.starmap(Dense, itertools.pairwise(hidden)))
        self.head = Dense(hidden[-1], 1 + options)  # the value comes first
        self.register_buffer("neighbours", torch.tensor(NEIGHBOURS), persistent=False)
        for layer in (self.first, self.second):
            nn.init.kaiming_normal_(layer.weight)
        # No action is preferred at first, and an input that one game never sets does no harm in the next.
        for weights in (self.score.weight, self.shortcut.weight, self.summary.weight[:, width:]):
            nn.init.zeros_(weights)
        nn.init.normal_(self.head.weight, std=0.003)
        nn.init.zeros_(self.head.bias)

    def forward(self, observations: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        seen, context = self.encoder(observations)
        first = self.first(seen).relu()
        summary = self.summary(torch.cat([first.sum(dim=1) / MOVES, context])).relu()
        nearby = self.neighbours.expand(len(first), -1, -1) @ first
        second = (self.second(first) + self.beside(nearby)).add_(self.back(summary)[:, None]).relu_()
        moves = SCORE_GAIN * (self.score(second) + self.shortcut(seen))[0]
        for layer in self.body:
            summary = layer(summary).relu()
        head = self.head(summary)
        return torch.cat([moves + HEAD_GAIN * head[1 : 1 + MOVES], head[1 + MOVES :]]).T, head[:1].T

    def take_over(self, tensors: dict[str, Array]) -> None:
        """Take the moves and the value of a network that has other fire options, or none."""
        own = {name: tensor.cpu().numpy().copy() for name, tensor in self.stored().items()}
        for name in ("head.weight", "head.bias"):
            own[name][: 1 + MOVES] = tensors[name][: 1 + MOVES]
        self.load_stored(own | {name: each for name, each in tensors.items() if not name.startswith("head.")})
