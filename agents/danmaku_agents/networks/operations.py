"""What a forward pass may do besides arithmetic and indexing.

A pass is written once, and runs on torch's tensors in training and on `Traced` arrays for exact play.
"""

import sys
from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np

from danmaku_agents.networks.tracing import Traced
from danmaku_env.core.arrays import Array

Weights: TypeAlias = Mapping[str, Any]  # by their names in a policy file


class ForwardPass(Protocol):
    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        """Batch-first arrays for `think`. This part is not traced: in exact play it runs in NumPy."""

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        """Scores (batch by options) and values (batch by 1)."""


def library(values: Any) -> Any:
    """NumPy or torch, whose functions have the same names. Traced arrays answer to NumPy's."""
    return np if isinstance(values, np.ndarray | Traced) else sys.modules["torch"]


def beside(values: Any, table: Array) -> Any:
    """A fixed table, in the library and on the device of `values`."""
    return table if library(values) is np else library(values).as_tensor(table, device=values.device)


def join(parts: list[Any], axis: int) -> Any:
    return library(parts[0]).concatenate(parts, axis)


def linear(inputs: Any, weight: Any, bias: Any = None) -> Any:
    """Along the last axis."""
    if isinstance(inputs, Traced):
        return inputs.linear(weight, bias)
    return library(inputs).nn.functional.linear(inputs, weight, bias)


def layer(weights: Weights, name: str, inputs: Any) -> Any:
    return linear(inputs, weights[f"{name}.weight"], weights.get(f"{name}.bias"))


def body(weights: Weights, inputs: Any) -> Any:
    """The layers `body.0`, `body.1` and so on, each with a ReLU."""
    for depth in range(sum(name.startswith("body.") and name.endswith(".weight") for name in weights)):
        inputs = layer(weights, f"body.{depth}", inputs).relu_()
    return inputs


def mixed(table: Array, rows: Any) -> Any:
    """`table @ rows`, along the first axis."""
    if isinstance(rows, Traced):
        return rows.swapaxes(0, -1).linear(table).swapaxes(0, -1)
    return (beside(rows, table) @ rows.flatten(1)).unflatten(1, rows.shape[1:])


def columns_of(rows: Any) -> Any:
    """The transpose, laid out anew: torch is slow unless its innermost loop is a long one."""
    return rows.T if library(rows) is np else rows.T.contiguous()


def fitted(values: Any, length: int) -> Any:
    """With the last axis cut, or filled up with zeros."""
    missing = length - values.shape[-1]
    if missing <= 0:
        return values[..., :length]
    return join(
        [values, library(values).broadcast_to(0 * values[..., :1], (*values.shape[:-1], missing))], -1
    )
