"""Run as a module, this compiles what most tests of the given games need, once and not in every worker."""

import sys

import gymnasium
import numpy as np

from danmaku_env.games import ENV_IDS, describe
from danmaku_env.shooter.observe.types import OBSERVERS


def warm_up(name):
    for keywords in [{"obs_type": each} for each in OBSERVERS] if describe(name).is_shooter else [{}]:
        env = gymnasium.make_vec(ENV_IDS[name], 2, **keywords)
        env.reset(seed=0)
        env.step(np.zeros(2, dtype=int))
    env.game.checksum()


if __name__ == "__main__":
    for name in sys.argv[1:]:
        warm_up(name)
