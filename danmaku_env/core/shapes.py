"""The three hit shapes, and trigonometry that gives the same bits on every machine.

Touching counts as a hit. Angles are radians from +x towards +y, which points down.
"""

import math
from enum import IntEnum

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record

_STEPS = 65536.0


class Shape(IntEnum):
    RECT = 0
    CIRCLE = 1
    LASER = 2


class Body(Record):
    """A moving shape. A laser starts at x, y, reaches `width` along `angle` and is `height` thick."""

    shape_kind: int  # a Shape
    x: float
    y: float
    vx: float  # px a frame
    vy: float
    width: float
    height: float
    radius: float
    angle: float


@compiled
def _snap(value: float) -> float:
    """Round to a multiple of 2**-16, which hides the last bits in which maths libraries differ."""
    return float(np.floor(value * _STEPS + 0.5)) / _STEPS


@compiled
def cos(angle: float) -> float:
    return _snap(math.cos(angle))


@compiled
def sin(angle: float) -> float:
    return _snap(math.sin(angle))


@compiled
def angle_of(dx: float, dy: float) -> float:
    return _snap(math.atan2(dy, dx))


@compiled
def rects_touch(dx: float, dy: float, widths: float, heights: float) -> bool:
    """Two rects whose centres are dx, dy apart, given the sums of their widths and of their heights."""
    return (abs(dx) <= widths * 0.5) & (abs(dy) <= heights * 0.5)


@compiled
def circles_touch(dx: float, dy: float, radii: float) -> bool:
    return dx * dx + dy * dy <= radii * radii


@compiled
def laser_touches(laser: Body, dx: float, dy: float, side: float) -> bool:
    """A square whose centre is dx, dy from the laser's start. Its sides are taken along the laser's axes."""
    along_x, along_y = cos(laser.angle), sin(laser.angle)
    along = dx * along_x + dy * along_y
    across = dy * along_x - dx * along_y
    return rects_touch(along - laser.width * 0.5, across, laser.width + side, laser.height + side)


@compiled
def body_touches(body: Body, dx: float, dy: float, side: float, radius: float) -> bool:
    """A player at dx, dy from the body: a circle of `radius` against circles, else a square of `side`."""
    if body.shape_kind == Shape.RECT:
        return rects_touch(dx, dy, body.width + side, body.height + side)
    if body.shape_kind == Shape.CIRCLE:
        return circles_touch(dx, dy, body.radius + radius)
    return laser_touches(body, dx, dy, side)
