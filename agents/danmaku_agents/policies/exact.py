"""Layers in NumPy whose results have the same bits at any batch size and on any machine."""

import numpy as np

from danmaku_env.compiler.jit import entry_point, twin_of
from danmaku_env.core.arrays import Array, Floats

# Weights and activations are multiples of 2**-20, so float64 holds every product and every sum below 8,192
# exactly. The order of summation, which changes with the batch size and the machine, then cannot matter.
_GRID = 2.0**20


def snapped(values: Array, out: Floats | None = None) -> Floats:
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


def product(inputs: Floats, weights: Floats, bias: Floats | float = 0.0) -> Floats:
    """`inputs @ weights + bias`, along the last axis of `inputs`."""
    rows = np.ascontiguousarray(inputs).reshape(-1, inputs.shape[-1])
    if weights.ndim != 2 or rows.shape[1] != len(weights):  # compiled indexing is unchecked
        raise ValueError(f"cannot multiply {inputs.shape} by {weights.shape}")
    out = np.full((len(rows), weights.shape[1]), bias)
    _add_product(out, rows, np.ascontiguousarray(weights))
    return out.reshape(*inputs.shape[:-1], -1)


def activated(values: Floats) -> Floats:
    """In place."""
    return snapped(np.maximum(values, 0.0, out=values), out=values)
