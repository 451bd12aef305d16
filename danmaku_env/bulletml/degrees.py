"""BulletML's angles: degrees clockwise from up.

These are power series, not the rounded functions of core/shapes.py. A curving bullet needs a sine in every
frame and adds up its errors; a series is faster and finer, and gives the same bits on every machine too.
"""

import math
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.vectors import floor, where

DOWN = 180.0

# From the highest power down, in the square of the argument.
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(7)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(8)))
_ARCTANGENT = tuple((-1) ** n / (2 * n + 1) for n in reversed(range(10)))


@compiled
def _series(coefficients: tuple[float, ...], square: Any) -> Any:
    total = coefficients[0] * square + coefficients[1]
    for coefficient in coefficients[2:]:
        total = total * square + coefficient
    return total


@compiled
def heading(direction: Any) -> tuple[Any, Any]:
    """The unit vector, with y downward, of one direction or of several."""
    quarters = floor(direction * (1 / 90) + 0.5)
    rest = (direction - quarters * 90.0) * (math.pi / 180)
    sine, cosine = rest * _series(_SINE, rest * rest), _series(_COSINE, rest * rest)
    quadrant = quarters - floor(quarters * 0.25) * 4.0
    sideways, opposite = (quadrant == 1.0) | (quadrant == 3.0), quadrant >= 2.0
    x, y = where(sideways, cosine, sine), where(sideways, sine, cosine * -1.0)
    return where(opposite, x * -1.0, x), where(opposite, y * -1.0, y)


@compiled
def direction_of(dx: float, dy: float) -> float:
    """From -180 to 180."""
    across, along = abs(dx), abs(dy)
    if across == 0.0:
        return DOWN if dy >= 0.0 else 0.0
    slope = min(across, along) / max(across, along)
    for _ in range(2):  # each halves the angle
        slope /= 1.0 + math.sqrt(1.0 + slope * slope)
    angle: float = slope * _series(_ARCTANGENT, slope * slope) * (4 * 180 / math.pi)
    angle = 90.0 - angle if across > along else angle
    angle = 180.0 - angle if dy > 0.0 else angle
    return angle if dx > 0.0 else -angle


@compiled
def wrapped(direction: float) -> float:
    """From 0 to 360. Either end stays as it is, which decides the way of a half turn."""
    if direction > 360.0:
        return direction - 360.0 * float(np.ceil(direction / 360.0) - 1.0)
    return direction - 360.0 * float(np.floor(direction / 360.0)) if direction < 0.0 else direction
