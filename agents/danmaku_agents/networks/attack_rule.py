"""The attack rule: a linear score each for C2, C4 and the bomb. The last that is above 0 and paid for fires.

Otherwise it taps. Built in are these choices and the few figures that it reads of `features`. The free C1 is
left out, since it pays soonest and then keeps a learner from finding the others.
"""

from typing import Any

import numpy as np

from danmaku_agents.networks.operations import beside, columns_of, join, library
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.observe.clearance import HORIZONS, MOVES

# How far training varies each weight. A charge takes a second, so it does not react to the next few frames.
RULE_SCALES = np.array(
    [
        # 1, gauge lacking, bullets, the opponent's bullets and boss, crowding, best clearances, certain hits
        [1, 5, 1, 1, 2, 1, 0, 0, 0, 0],  # C2
        [1, 0, 1, 1, 2, 1, 0, 0, 0, 0],  # C4
        [1, 1, 1, 1, 1, 1, 1, 1, 8, 4],  # the bomb
    ]
)
RULE_SHAPE = RULE_SCALES.shape
_GAUGE, _SAFE = map(FEATURE_NAMES.index, ("player.gauge", "player.safe_frames"))
_READ = [FEATURE_NAMES.index(name) for name in ("player.bullets", "opponent.bullets", "opponent.boss")]
_LEAST_GAUGE = np.array([0.5, 1.0, 0.5], np.float32)


def rule_inputs(features: Any) -> Any:
    """Batch by inputs, from one frame of `features`."""
    xp, columns = library(features), columns_of(features)
    by_move = columns[CLEARANCE].reshape(MOVES, len(HORIZONS), -1)
    risks = [by_move[:, 0]]  # of each move, up to each horizon
    for horizon in range(1, len(HORIZONS)):
        risks.append(xp.maximum(risks[-1], by_move[:, horizon]))
    exposed = 1.0 * (columns[_SAFE] <= 2 / 128)  # its safety ends within two frames
    best = join([xp.amin(each, 0)[None] for each in risks[:3]], 0) * exposed
    crowding = risks[-1].sum(0)[None] / MOVES * exposed
    gauge = columns[_GAUGE][None]
    return join([0 * gauge + 1, 2 - 2 * gauge, columns[_READ], crowding, best[1:], xp.floor(best[:2])], 0).T


def rule_scores(weighed: Any, features: Any) -> Any:
    """Batch by the 7 attacks, from the inputs times the weights."""
    gauge = features[:, _GAUGE, None]
    fires = (1 - 1.0 * (weighed <= 0)) * (1.0 * (beside(features, _LEAST_GAUGE) <= gauge))
    never = 0 * gauge
    return join([never, never + 1, never, 2 * fires[:, :1], never, 3 * fires[:, 1:2], 4 * fires[:, 2:]], 1)
