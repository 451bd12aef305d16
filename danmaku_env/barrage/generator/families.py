"""The named families. Each is a list of variants: a shape, a bullet's behaviour and an emitter's motion."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Sequence

from danmaku_env.barrage.generator import behaviours as do
from danmaku_env.barrage.generator import shapes
from danmaku_env.barrage.generator.markup import ParameterRange, Part

Shape = Callable[[str], Part]


def _family(
    among: Sequence[Shape],
    behaviours: Sequence[do.Behaviour] = (do.STRAIGHT,),
    motions: Sequence[Part] = (do.STILL,),
) -> tuple[Part, ...]:
    return tuple(itertools.starmap(_variant, itertools.product(among, behaviours, motions)))


def _variant(shape: Shape, behaviour: do.Behaviour, motion: Part) -> Part:
    """The behaviour's parameters come first, since a bullet keeps all up to the last that it reads."""
    firing = shape(behaviour.commands)
    ranges = behaviour.ranges | firing.ranges | motion.ranges
    if behaviour.share < 1:
        factor = math.sqrt(behaviour.share)
        count = _scaled(ranges["count"], factor)
        kept = (count.low + count.high) / (ranges["count"].low + ranges["count"].high)
        ranges |= {"count": count, "period": _scaled(ranges["period"], kept / behaviour.share)}
    return Part(motion.commands + firing.commands, ranges)


def _scaled(bounds: ParameterRange, factor: float) -> ParameterRange:
    return dataclasses.replace(bounds, low=max(bounds.low * factor, 2), high=max(bounds.high * factor, 2))


_ROUND = (shapes.ring, shapes.spiral)
_COMMON = (*_ROUND, shapes.fan)

_TRAIN = {
    "ring": _family([shapes.ring, shapes.layered_ring]),
    "spiral": _family([shapes.spiral, shapes.swinging_spiral]),
    "fan": _family([shapes.fan, shapes.volley_fan]),
    "stream": _family([shapes.whip, shapes.hose]),
    "spray": _family([shapes.rain, shapes.shotgun]),
    "wall": _family([shapes.curtain, shapes.arc]),
    "split": _family(_COMMON, [do.BURST, do.FORK]),
    "curve": _family([*_ROUND, shapes.layered_ring], [do.CURVE, do.HOOK]),
    "reaim": _family([*_ROUND, shapes.rain], [do.REAIM]),
    "surge": _family([*_COMMON, shapes.shotgun], [do.SPEED_UP, do.BRAKE]),
    "fountain": _family([*_ROUND, shapes.rain], [do.FALL]),
    "turret": _family([shapes.ring, shapes.fan], [do.TURRET, do.COMET]),
    "mover": _family([*_COMMON, shapes.whip, shapes.hose], motions=[do.ORBIT, do.STRAFE]),
}
_HELD_OUT = {
    "weave": _family([*_COMMON, shapes.hose], [do.WEAVE]),
    "homing": _family([*_ROUND, shapes.rain], [do.HOME]),
    "boomerang": _family([shapes.fan, shapes.hose, shapes.rain], [do.RETURN]),
    "mines": _family([shapes.ring, shapes.fan], [do.LAY_MINES]),
}
FAMILIES = _TRAIN | _HELD_OUT
FAMILY_SETS = {"train": tuple(_TRAIN), "held-out": tuple(_HELD_OUT), "all": tuple(FAMILIES)}
