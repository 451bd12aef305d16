"""The attack rule: a linear score each for C2, C4 and the bomb. The last that is above 0 and paid for fires.

Otherwise it taps. Built in are these choices and the few figures that it reads. The free C1 is
left out, since it pays soonest and then keeps a learner from finding the others.
"""

import itertools
from typing import Any

import numpy as np

from danmaku_agents.networks.operations import beside, join, library
from danmaku_env.shooter.features import FEATURE_NAMES, OpponentFeatures
from danmaku_env.shooter.observe.clearance import MOVES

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
_GAUGE, _SAFE, _BULLETS = (
    FEATURE_NAMES.index(f"player.{name}") for name in ("gauge", "safe_frames", "bullets")
)
_OPPONENTS = [list(OpponentFeatures.__annotations__).index(name) for name in ("bullets", "boss")]
_MOST_LACKING = np.array([1, 0, 1], np.float32)  # of the gauge, as the second input gives it


def rule_inputs(player: Any, opponent: Any, clearances: list[Any]) -> Any:
    """Batch by inputs. The arguments have the batch last, and the moves' clearances are by horizon."""
    xp = library(player)
    risks = list(itertools.accumulate(clearances, xp.maximum))  # of each move, up to each horizon
    exposed = 1.0 * (player[_SAFE] <= 2 / 128)  # its safety ends within two frames
    best = join([xp.amin(each, 0)[None] for each in risks[:3]], 0) * exposed
    crowding = risks[-1].sum(0)[None] / MOVES * exposed
    gauge, counts = player[_GAUGE][None], [player[_BULLETS][None], opponent[_OPPONENTS]]
    return join([0 * gauge + 1, 2 - 2 * gauge, *counts, crowding, best[1:], xp.floor(best[:2])], 0).T


def rule_scores(weighed: Any, inputs: Any) -> Any:
    """Batch by the 7 attacks, from the inputs times the weights."""
    lacking = inputs[:, 1:2]
    fires = (1 - 1.0 * (weighed <= 0)) * (1.0 * (lacking <= beside(inputs, _MOST_LACKING)))
    never = 0 * lacking
    return join([never, never + 1, never, 2 * fires[:, :1], never, 3 * fires[:, 1:2], 4 * fires[:, 2:]], 1)
