"""The generic network in torch: observations in, a score for each option of each choice and a value out."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor, nn

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.moves import MoveNetwork
from danmaku_agents.policies.choices import FIRE_KEYS
from danmaku_agents.policies.egocentric import EgocentricNetwork
from danmaku_agents.policies.encoders import encoder_for
from danmaku_agents.policies.file import Design, PolicyFile
from danmaku_agents.policies.inputs import CHARGE_EDGES, CHARGE_STAGES
from danmaku_agents.policies.numpy_network import REFLEX_GAIN
from danmaku_env.core.arrays import Array, Floats, Observation
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.core.task import rows_of

_EVEN_BATCH = 16
_STAGE_FEATURES = ("player.can_bomb", "player.shot_held", "player.charge")


def _linear(inputs: int, outputs: int, gain: float = math.sqrt(2)) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


class MoveScorer(nn.Module):
    """One small network scores all 17 moves, each from its own clearances and from the common context.

    So what is learnt about one move holds for all of them.
    """

    columns: Tensor  # moves by horizons: where each clearance is in the observation

    def __init__(self, context_width: int, width: int) -> None:
        from danmaku_env.shooter.features import CLEARANCE

        super().__init__()
        self.register_buffer(
            "columns", torch.arange(CLEARANCE.start, CLEARANCE.stop).view(len(MOVE_KEYS), -1)
        )
        self.own = _linear(self.columns.shape[1], width, gain=4.0)
        self.context = _linear(context_width, width, gain=0.5)
        self.out = nn.Parameter(torch.zeros(width))

    def forward(self, by_move: Tensor, context: Tensor) -> Tensor:
        """`by_move` is horizons by moves by matches: with the matches last, every loop is a long one."""
        own = (self.own.weight @ by_move.flatten(1)).unflatten(1, by_move.shape[1:])
        hidden = own + (self.context(context) + self.own.bias).T.contiguous()[:, None]
        scores: Tensor = (self.out[None] @ hidden.relu_().flatten(1)).view(by_move.shape[1:]).T
        return scores


class FireScores(nn.Module):
    """Learnt scores for the fire keys at each stage of a charge, without and with the gauge for a C2."""

    columns: Tensor
    edges: Tensor

    def __init__(self) -> None:
        from danmaku_env.shooter.features import FEATURE_NAMES

        super().__init__()
        self.register_buffer("columns", torch.tensor([FEATURE_NAMES.index(name) for name in _STAGE_FEATURES]))
        self.register_buffer("edges", torch.tensor(CHARGE_EDGES))
        self.scores = nn.Parameter(torch.zeros(2, CHARGE_STAGES, len(FIRE_KEYS)))

    def forward(self, features: Tensor) -> Tensor:
        has_gauge, held, charge = features[:, self.columns].T
        stages = (held > 0) * (1 + torch.bucketize(charge.contiguous(), self.edges))
        return self.scores.flatten(0, 1).index_select(0, (has_gauge > 0) * self.scores.shape[1] + stages)


class Reflex(nn.Module):
    """Learnt scores that follow directly from a foreseen hit: for that move, and for the fire keys when
    no move escapes. Such moments are rare, so the deeper layers alone stay too unsure about them.
    """

    safe_column: Tensor

    def __init__(self, horizons: int) -> None:
        from danmaku_env.shooter.features import FEATURE_NAMES

        super().__init__()
        self.register_buffer("safe_column", torch.tensor([FEATURE_NAMES.index("player.safe")]))
        self.moves = nn.Parameter(torch.zeros(horizons))
        self.fire = nn.Parameter(torch.zeros(horizons, len(FIRE_KEYS)))

    def forward(self, features: Tensor, by_move: Tensor) -> Tensor:
        hits = (by_move >= 1) * (1 - features[:, self.safe_column].T)
        trapped = hits.cumsum(dim=0).amin(dim=1).clamp(max=1)
        moves = (self.moves[None] @ hits.flatten(1)).view(hits.shape[1:])
        return REFLEX_GAIN * torch.cat([moves.T, trapped.T @ self.fire], dim=1)


class Network(PolicyNetwork):
    def __init__(self, design: Design, space: spaces.Space[Any]) -> None:
        super().__init__()
        self.encoder = encoder_for(space, design.frame_stack)
        self.scorer = MoveScorer(design.hidden[-1], design.scorer_width) if design.scorer_width else None
        self.habit = FireScores() if design.scorer_width else None
        self.reflex = Reflex(self.scorer.columns.shape[1]) if self.scorer else None
        widths = [self.encoder.width + (self.scorer.columns.shape[1] if self.scorer else 0), *design.hidden]
        self.body = nn.ModuleList(itertools.starmap(_linear, itertools.pairwise(widths)))
        self.head = _linear(widths[-1], sum(map(len, design.choices)), gain=0.01)
        self.value = _linear(widths[-1], 1, gain=0.1)

    def forward(self, observations: Tensor | dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        features = context = self.encoder(observations)
        if self.scorer is not None:
            columns = self.scorer.columns.T
            by_move = features.T.index_select(0, columns.flatten()).unflatten(0, columns.shape)
            # How bad the best move is up to each horizon, which the value and the bomb depend on.
            context = torch.cat([features, by_move.cumsum(dim=0).amin(dim=1).T], dim=1)
        for layer in self.body:
            context = layer(context).relu_()
        scores = self.head(context)
        if self.scorer and self.habit and self.reflex:
            scores = scores + self.reflex(features, by_move)
            scores = scores + torch.cat([self.scorer(by_move, context), self.habit(features)], dim=1)
        return scores, self.value(context)


def network_for(design: Design, space: spaces.Space[Any]) -> PolicyNetwork:
    if design.network == "moves":
        return MoveNetwork(space, sum(map(len, design.choices)), design.hidden)
    return (EgocentricNetwork if design.network == "egocentric" else Network)(design, space)


def in_even_batches(function: Callable[[Observation], Array], observations: Observation) -> Array:
    """Call `function` on batches of one size only, because torch's rounding changes with the size."""
    count = len(next(iter(observations.values())) if isinstance(observations, dict) else observations)
    rows = np.minimum(np.arange(math.ceil(count / _EVEN_BATCH) * _EVEN_BATCH), count - 1)
    return np.concatenate([function(rows_of(observations, each)) for each in rows.reshape(-1, _EVEN_BATCH)])[
        :count
    ]


class FrozenNetwork:
    """A stored network, called as NumpyNetwork is."""

    def __init__(self, policy: PolicyFile, space: spaces.Space[Any]) -> None:
        with torch.random.fork_rng(
            devices=[]
        ):  # making layers draws numbers, which a run in progress relies on
            self._network = network_for(policy.design, space)
        self._network.load_stored(policy.tensors)

    def __call__(self, observations: Observation) -> Floats:
        return in_even_batches(self._scores, observations).astype(np.float64)

    @torch.no_grad()
    def _scores(self, observations: Observation) -> Array:
        if isinstance(observations, dict):
            scores, _ = self._network(
                {name: torch.from_numpy(values) for name, values in observations.items()}
            )
        else:
            scores, _ = self._network(torch.from_numpy(observations))
        return np.asarray(scores)
