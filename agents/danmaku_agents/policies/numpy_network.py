"""The networks in NumPy. They mirror torch_network.py and egocentric.py, and a test holds each pair equal."""

from collections.abc import Callable

import numpy as np

from danmaku_agents.policies.file import PolicyFile
from danmaku_env.compiler.jit import entry_point, twin_of
from danmaku_env.core.arrays import Array, Floats, Observation

# Weights and activations are multiples of 2**-20, so float64 holds every product and every sum below 8,192
# exactly. The order of summation, which changes with the batch size and the machine, then cannot matter.
_GRID = 2.0**20
REFLEX_GAIN = 16.0  # the reflex's few weights count, and so learn, this many times faster


def _snapped(values: Array, out: Floats | None = None) -> Floats:
    scaled: Floats = np.multiply(values, _GRID, out=out, dtype=np.float64)
    np.rint(scaled, out=scaled)
    scaled *= 1 / _GRID
    return scaled


def add_product(out: Floats, inputs: Floats, weights: Floats) -> None:
    out += inputs @ weights


@twin_of(add_product)
def _add_product_loop(out: Floats, inputs: Floats, weights: Floats) -> None:
    """BLAS would start threads, whose waiting makes a busy machine ten times slower. Most inputs are 0."""
    for row in range(len(out)):
        sums = out[row]
        for index in range(len(weights)):
            value, terms = inputs[row, index], weights[index]
            if value != 0:
                for column in range(len(sums)):
                    sums[column] += value * terms[column]


@entry_point
def _add_product(out: Floats, inputs: Floats, weights: Floats) -> None:
    add_product(out, inputs, weights)


def _product(inputs: Floats, weights: Floats, bias: Floats | float = 0.0) -> Floats:
    """`inputs @ weights + bias`, along the last axis of `inputs`."""
    rows = np.ascontiguousarray(inputs).reshape(-1, inputs.shape[-1])
    if weights.ndim != 2 or rows.shape[1] != len(weights):  # compiled indexing is unchecked
        raise ValueError(f"cannot multiply {inputs.shape} by {weights.shape}")
    out = np.full((len(rows), weights.shape[1]), bias)
    _add_product(out, rows, np.ascontiguousarray(weights))
    return out.reshape(*inputs.shape[:-1], -1)


def _activated(values: Floats) -> Floats:
    """In place."""
    return _snapped(np.maximum(values, 0.0, out=values), out=values)


class NumpyNetwork:
    def __init__(self, policy: PolicyFile) -> None:
        self._depth = len(policy.design.hidden)
        self._has_scorer = policy.design.scorer_width > 0
        self._tensors: dict[str, Array] = {
            # Column by column, so that a layer's transposed weights need no copy.
            name: np.asfortranarray(_snapped(tensor)) if tensor.dtype.kind == "f" else tensor
            for name, tensor in policy.tensors.items()
        }

    def __call__(self, observations: Observation) -> Floats:
        """Matches by options: the scores that `best_codes` takes."""
        features = context = _snapped(np.asarray(observations))
        context = context.reshape(len(context), -1)  # stacked frames lie side by side
        if self._has_scorer:
            by_move = features[:, self._tensors["scorer.columns"]]
            context = np.concatenate([features, by_move.cumsum(axis=2).min(axis=1)], axis=1)
        for layer in range(self._depth):
            context = _activated(self._linear(f"body.{layer}", context))
        scores = self._linear("head", context)
        if self._has_scorer:
            scores += np.concatenate([self._move_scores(by_move, context), self._habit(features)], axis=1)
            scores += self._reflex(features, by_move)
        return scores

    def _reflex(self, features: Floats, by_move: Floats) -> Floats:
        hits = (by_move >= 1) * (1 - features[:, self._tensors["reflex.safe_column"], None])
        trapped = np.minimum(hits.cumsum(axis=2).min(axis=1), 1)
        moves = np.einsum("bmh,h->bm", hits, self._tensors["reflex.moves"])
        return REFLEX_GAIN * np.concatenate([moves, _product(trapped, self._tensors["reflex.fire"])], axis=1)

    def _move_scores(self, by_move: Floats, context: Floats) -> Floats:
        hidden = self._linear("scorer.own", by_move)
        hidden += self._linear("scorer.context", context)[:, None]
        scores: Floats = np.einsum("bmw,w->bm", _activated(hidden), self._tensors["scorer.out"])
        return scores

    def _habit(self, features: Floats) -> Floats:
        has_gauge, held, charge = features[:, self._tensors["habit.columns"]].T
        stages = (held > 0) * (1 + np.searchsorted(self._tensors["habit.edges"], charge))
        scores: Floats = self._tensors["habit.scores"][(has_gauge > 0).astype(int), stages]
        return scores

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return _product(inputs, self._tensors[f"{name}.weight"].T, self._tensors[f"{name}.bias"])


class NumpyEgocentric:
    def __init__(self, policy: PolicyFile, inputs: Callable[[Observation], Array]) -> None:
        self._inputs = inputs
        # Inputs by outputs, with the bias as the last row.
        self._layers = {name: _snapped(np.ascontiguousarray(each.T)) for name, each in policy.tensors.items()}
        self._depth = len(policy.design.hidden)
        self._object_depth = sum(name.startswith("objects.") for name in self._layers)

    def __call__(self, observations: Observation) -> Floats:
        inputs = _snapped(np.ascontiguousarray(self._inputs(observations)))
        flat, objects = np.split(inputs, [len(self._layers["shortcut"]) - 1], axis=1)
        context = flat
        if objects.size:
            objects = objects.reshape(len(flat), -1, len(self._layers["objects.0"]) - 1)
            for layer in range(self._object_depth):
                objects = _activated(_product(objects, self._layers[f"objects.{layer}"][:-1]))
            context = np.concatenate([flat, objects.max(axis=1)], axis=1)
        for layer in range(self._depth):
            context = _activated(self._linear(f"body.{layer}", context))
        return self._linear("head", context)[:, :-1] + self._linear("shortcut", flat)  # the last is the value

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return _product(inputs, self._layers[name][:-1], self._layers[name][-1])
