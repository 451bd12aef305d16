"""The attack rule: one linear layer scores charge attacks and the bomb against tapping. It plays greedily.

Built in are the few figures that it reads of `features`, and that it picks only what the gauge can pay for.
It leaves out the free C1, which pays soonest and then keeps a learner from finding the others.
"""

from typing import Any

import numpy as np

from danmaku_agents.networks.operations import beside, columns_of, join, library
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.observe.clearance import HORIZONS, MOVES

RULE_SHAPE = (4, 12)  # C2 to C4 and the bomb, by inputs
_GAUGE, _SAFE = map(FEATURE_NAMES.index, ("player.gauge", "player.safe_frames"))
_READ = [FEATURE_NAMES.index(name) for name in ("player.bullets", "opponent.bullets", "opponent.boss")]
_LEAST_GAUGE = np.array([0.5, 0.75, 1.0, 0.5], np.float32)
_RULED_OUT = 1000.0


def rule_inputs(features: Any) -> Any:
    """Batch by inputs, from one frame of `features`."""
    xp, columns = library(features), columns_of(features)
    by_move = columns[CLEARANCE].reshape(MOVES, len(HORIZONS), -1)
    risks = [by_move[:, 0]]  # of each move, up to each horizon
    for horizon in range(1, len(HORIZONS)):
        risks.append(xp.maximum(risks[-1], by_move[:, horizon]))
    exposed = 1.0 * (columns[_SAFE] <= 2 / 128)  # its safety ends within two frames
    best = join([xp.amin(each, 0)[None] for each in risks], 0) * exposed
    crowding = risks[-1].sum(0) / MOVES * exposed
    gauge = columns[_GAUGE]
    # Each is scaled to vary by about 1, and the rare signs that every move is hit by more.
    own = [(0 * gauge + 1)[None], (6 * gauge - 4.5)[None], (2 * crowding - 1)[None]]
    return join([*own, 2 * columns[_READ], 2 * best[1:], 6 * xp.floor(best[:3])], 0).T


def rule_scores(weighed: Any, features: Any) -> Any:
    """Batch by the 7 attacks, from the inputs times the weights. Tapping scores 0."""
    gauge = features[:, _GAUGE, None]
    never = 0 * gauge - _RULED_OUT
    unpaid = 1 - 1.0 * (beside(features, _LEAST_GAUGE) <= gauge)
    return join([never, 0 * gauge, never, weighed - _RULED_OUT * unpaid], 1)
