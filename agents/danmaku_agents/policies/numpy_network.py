"""The networks in NumPy. They mirror torch_network.py and egocentric.py, and a test holds each pair equal."""

from collections.abc import Callable

import numpy as np

from danmaku_agents.policies.exact import activated, product, snapped
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.arrays import Array, Floats, Observation

REFLEX_GAIN = 16.0  # the reflex's few weights count, and so learn, this many times faster


class NumpyNetwork:
    def __init__(self, policy: PolicyFile) -> None:
        self._depth = len(policy.design.hidden)
        self._has_scorer = policy.design.scorer_width > 0
        self._tensors: dict[str, Array] = {
            # Column by column, so that a layer's transposed weights need no copy.
            name: np.asfortranarray(snapped(tensor)) if tensor.dtype.kind == "f" else tensor
            for name, tensor in policy.tensors.items()
        }

    def __call__(self, observations: Observation) -> Floats:
        """Matches by options: the scores that `best_codes` takes."""
        features = context = snapped(np.asarray(observations))
        context = context.reshape(len(context), -1)  # stacked frames lie side by side
        if self._has_scorer:
            by_move = features[:, self._tensors["scorer.columns"]]
            context = np.concatenate([features, by_move.cumsum(axis=2).min(axis=1)], axis=1)
        for layer in range(self._depth):
            context = activated(self._linear(f"body.{layer}", context))
        scores = self._linear("head", context)
        if self._has_scorer:
            scores += np.concatenate([self._move_scores(by_move, context), self._habit(features)], axis=1)
            scores += self._reflex(features, by_move)
        return scores

    def _reflex(self, features: Floats, by_move: Floats) -> Floats:
        hits = (by_move >= 1) * (1 - features[:, self._tensors["reflex.safe_column"], None])
        trapped = np.minimum(hits.cumsum(axis=2).min(axis=1), 1)
        moves = np.einsum("bmh,h->bm", hits, self._tensors["reflex.moves"])
        return REFLEX_GAIN * np.concatenate([moves, product(trapped, self._tensors["reflex.fire"])], axis=1)

    def _move_scores(self, by_move: Floats, context: Floats) -> Floats:
        hidden = self._linear("scorer.own", by_move)
        hidden += self._linear("scorer.context", context)[:, None]
        scores: Floats = np.einsum("bmw,w->bm", activated(hidden), self._tensors["scorer.out"])
        return scores

    def _habit(self, features: Floats) -> Floats:
        has_gauge, held, charge = features[:, self._tensors["habit.columns"]].T
        stages = (held > 0) * (1 + np.searchsorted(self._tensors["habit.edges"], charge))
        scores: Floats = self._tensors["habit.scores"][(has_gauge > 0).astype(int), stages]
        return scores

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return product(inputs, self._tensors[f"{name}.weight"].T, self._tensors[f"{name}.bias"])


class NumpyEgocentric:
    def __init__(self, policy: PolicyFile, inputs: Callable[[Observation], Array]) -> None:
        self._inputs = inputs
        # Inputs by outputs, with the bias as the last row.
        self._layers = {name: snapped(np.ascontiguousarray(each.T)) for name, each in policy.tensors.items()}
        self._depth = len(policy.design.hidden)
        self._object_depth = sum(name.startswith("objects.") for name in self._layers)

    def __call__(self, observations: Observation) -> Floats:
        inputs = snapped(np.ascontiguousarray(self._inputs(observations)))
        flat, objects = np.split(inputs, [len(self._layers["shortcut"]) - 1], axis=1)
        context = flat
        if objects.size:
            objects = objects.reshape(len(flat), -1, len(self._layers["objects.0"]) - 1)
            for layer in range(self._object_depth):
                objects = activated(product(objects, self._layers[f"objects.{layer}"][:-1]))
            context = np.concatenate([flat, objects.max(axis=1)], axis=1)
        for layer in range(self._depth):
            context = activated(self._linear(f"body.{layer}", context))
        return self._linear("head", context)[:, :-1] + self._linear("shortcut", flat)  # the last is the value

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return product(inputs, self._layers[name][:-1], self._layers[name][-1])
