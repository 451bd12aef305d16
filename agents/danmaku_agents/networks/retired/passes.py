"""The forward passes of the retired networks."""

from typing import Any

import numpy as np

from danmaku_agents.networks.design import Design
from danmaku_agents.networks.operations import Weights, beside, body, join, layer, library, linear
from danmaku_agents.networks.retired.egocentric_inputs import CHARGE_EDGES, CHARGE_STAGES, Inputs
from danmaku_agents.networks.tables import HORIZONS, MOVES
from danmaku_agents.networks.tape import GRID, snapped
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES

_REFLEX_GAIN = 16.0
SAFE, *STAGE_COLUMNS = (
    FEATURE_NAMES.index(f"player.{name}") for name in ("safe", "can_bomb", "shot_held", "charge")
)


class EgocentricPass:
    """A matrix has its bias as the last column. An object's layers have none, so an empty row stays 0."""

    def __init__(self, design: Design) -> None:
        self._inputs, self._depth = Inputs(design), len(design.hidden)

    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        return [self._inputs(observations)]

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        def affine(name: str, inputs: Any) -> Any:
            return linear(inputs, weights[name][:, :-1], weights[name][:, -1])

        inputs, count = sensed[0], weights["shortcut"].shape[1] - 1
        context = flat = inputs[:, :count]
        if "objects.0" in weights:
            objects = inputs[:, count:].reshape(inputs.shape[0], -1, weights["objects.0"].shape[1] - 1)
            for name in ("objects.0", "objects.1"):
                objects = linear(objects, weights[name][:, :-1]).relu_()
            context = join([flat, library(flat).amax(objects, 1)], 1)
        for depth in range(self._depth):
            context = affine(f"body.{depth}", context).relu_()
        head = affine("head", context)
        return head[:, :-1] + affine("shortcut", flat), head[:, -1:]


class ScorerPass:
    """The generic MLP with three additions: a scorer that the moves share, a table of firing habits for each
    stage of a charge, and a reflex on foreseen hits.
    """

    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        xp = library(observations)
        features = xp.round(observations * GRID) / GRID
        by_move = features[:, CLEARANCE].reshape(-1, MOVES, HORIZONS)
        hits = (by_move >= 1) * (1 - features[:, SAFE, None, None])
        best, trapped = (xp.amin(each.cumsum(2), 1) for each in (by_move, hits))
        has_gauge, held, charge = (features[:, column, None] for column in STAGE_COLUMNS)
        passed = beside(features, snapped(np.array(CHARGE_EDGES, np.float32))) < charge
        stage = (held > 0) * (1 + passed.sum(1)[:, None]) + CHARGE_STAGES * (has_gauge > 0)
        stages = beside(features, np.eye(2 * CHARGE_STAGES, dtype=np.float32))[stage[:, 0]]
        return [join([features, best], 1), hits, trapped.clip(None, 1), stages]

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        features, hits, trapped, stages = sensed
        context, by_move = body(weights, features), features[:, CLEARANCE].reshape(-1, MOVES, HORIZONS)
        hidden = (
            layer(weights, "scorer.own", by_move) + layer(weights, "scorer.context", context)[:, None]
        ).relu_()
        moves = linear(hidden, weights["scorer.out"][None]) + _REFLEX_GAIN * linear(
            hits, weights["reflex.moves"][None]
        )
        habits = weights["habit.scores"].reshape(2 * CHARGE_STAGES, -1)
        fires = linear(stages, habits.T) + _REFLEX_GAIN * linear(trapped, weights["reflex.fire"].T)
        return layer(weights, "head", context) + join([moves[..., 0], fires], 1), layer(
            weights, "value", context
        )
