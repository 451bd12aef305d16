"""Plays every game in worker processes, after this one has stepped on threads, and prints ids that agree."""

import functools
import sys

import gymnasium
import numpy as np

from danmaku_env.games import NEWEST_IDS

KEYS = np.random.default_rng(0).integers(256, size=(3, 1))


def last_observations(env):
    """Works for both kinds of vector env, whose steps begin with the observations."""
    observations = [env.step(keys)[0] for keys in KEYS][-1]
    env.close()
    return observations


def expected(env_id):
    env = gymnasium.make_vec(env_id, 2, num_threads=2)
    env.reset(seed=5)
    return [env.step(keys.repeat(2))[0] for keys in KEYS][-1][:1]


def main(start_method):
    wanted = {env_id: expected(env_id) for env_id in NEWEST_IDS.values()}
    assert not {"pygame", "torch"} & set(sys.modules)
    from stable_baselines3.common.vec_env import SubprocVecEnv

    for env_id, observations in wanted.items():
        make = functools.partial(gymnasium.make, f"danmaku_env:{env_id}", num_threads=2)
        asynchronous = gymnasium.vector.AsyncVectorEnv([make], context=start_method)
        asynchronous.reset(seed=5)
        subprocesses = SubprocVecEnv([make], start_method)
        subprocesses.seed(5)
        subprocesses.reset()
        if all((last_observations(env) == observations).all() for env in (asynchronous, subprocesses)):
            print(env_id)
    assert "pygame" not in sys.modules


if __name__ == "__main__":
    main(sys.argv[1])
