"""A `features` policy's network in NumPy. It mirrors torch_network.py, and a test holds the two equal."""

import numpy as np

from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.arrays import Array, Floats, Observation

# Weights and activations are multiples of 2**-20, so float64 holds every product and every sum below 8,192
# exactly. The order of summation, which changes with the batch size and the machine, then cannot matter.
_GRID = 2.0**20


def _snapped(values: Array) -> Floats:
    scaled: Floats = np.multiply(values, _GRID, dtype=np.float64)
    np.rint(scaled, out=scaled)
    scaled *= 1 / _GRID
    return scaled


def _activated(values: Floats) -> Floats:
    return _snapped(np.maximum(values, 0.0))


class NumpyNetwork:
    def __init__(self, policy: PolicyFile) -> None:
        self._depth = len(policy.design.hidden)
        self._has_scorer = policy.design.scorer_width > 0
        self._tensors: dict[str, Array] = {
            name: _snapped(tensor) if tensor.dtype.kind == "f" else tensor
            for name, tensor in policy.tensors.items()
        }

    def __call__(self, observations: Observation) -> Floats:
        """Matches by options: the scores that `best_codes` takes."""
        features = context = _snapped(np.asarray(observations))
        if self._has_scorer:
            by_move = features[:, self._tensors["scorer.columns"]]
            context = np.concatenate([features, by_move.cumsum(axis=2).min(axis=1)], axis=1)
        for layer in range(self._depth):
            context = _activated(self._linear(f"body.{layer}", context))
        scores = self._linear("head", context)
        if self._has_scorer:
            scores += np.concatenate([self._move_scores(by_move, context), self._habit(features)], axis=1)
        return scores

    def _move_scores(self, by_move: Floats, context: Floats) -> Floats:
        matches, moves, inputs = by_move.shape
        hidden = self._linear("scorer.own", by_move.reshape(-1, inputs)).reshape(matches, moves, -1)
        hidden += self._linear("scorer.context", context)[:, None]
        scores: Floats = _activated(hidden) @ self._tensors["scorer.out"]
        return scores

    def _habit(self, features: Floats) -> Floats:
        held, charge = features[:, self._tensors["habit.columns"]].T
        stages = (held > 0) * (1 + (charge[:, None] > self._tensors["habit.edges"]).sum(axis=1))
        scores: Floats = self._tensors["habit.scores"][stages]
        return scores

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._tensors[f"{name}.weight"].T
        outputs += self._tensors[f"{name}.bias"]
        return outputs
