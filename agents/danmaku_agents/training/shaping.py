"""Penalties read from `features`. An episode has only about three hits, which is little to learn from."""

from collections.abc import Callable

import numpy as np

from danmaku_env.core.arrays import Bools, Singles
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.kinds import FULL_GAUGE, GAUGE_PER_LEVEL, HALF_WIDTH, HEIGHT, START_Y

_X, _Y, _GAUGE, _SAFE = map(FEATURE_NAMES.index, ("player.x", "player.y", "player.gauge", "player.safe"))


def peril(features: Singles) -> Singles:
    """From 0 to 1: how near the best move comes to a hazard. It is 0 while the player cannot be hit."""
    by_move = features[:, CLEARANCE].T.reshape(len(MOVE_KEYS), -1, len(features))
    best: Singles = np.ascontiguousarray(by_move).max(axis=1).min(axis=0)
    return best * best * (1 - features[:, _SAFE])


def levels_spent(before: Singles, after: Singles, ended: Bools) -> Singles:
    """The gauge that a step used, in hundreds."""
    spent: Singles = np.maximum(before[:, _GAUGE] - after[:, _GAUGE], 0) * ~ended
    return spent * (FULL_GAUGE / GAUGE_PER_LEVEL)


def straying(features: Singles) -> Singles:
    """The distance from the starting place, in hundreds of px.

    An edge is safer for the second that a learner looks ahead, but nothing there fills the gauge.
    """
    x, y = features[:, _X] * HALF_WIDTH, (features[:, _Y] + 1) * (HEIGHT / 2)
    distance: Singles = np.hypot(x, y - START_Y) / 100
    return distance


# By the parameter that weighs it. Each takes the features before and after a step, and which episodes ended.
TERMS: dict[str, Callable[[Singles, Singles, Bools], Singles]] = {
    "caution": lambda before, after, ended: peril(after),
    "thrift": lambda before, after, ended: levels_spent(before, after, ended),
    "centring": lambda before, after, ended: straying(after),
}
