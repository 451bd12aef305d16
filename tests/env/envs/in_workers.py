"""Plays every game in worker processes, after this one has stepped on threads, and prints ids that agree."""

import sys

import gymnasium
import numpy as np

from danmaku_env.games import ENV_IDS

KEYS = np.random.default_rng(0).integers(256, size=(3, 1))


def play(env_id, envs):
    """The first env's last observation."""
    env = gymnasium.make_vec(f"danmaku_env:{env_id}", envs, num_threads=2)
    env.reset(seed=5)
    return [env.step(keys.repeat(envs))[0] for keys in KEYS][-1][0]


def make_worker_env():
    """Starting a worker is slow, so each plays the other games on request."""
    env = gymnasium.make(f"danmaku_env:{ENV_IDS['versus']}", num_threads=2)
    env.play = play
    return env


def main(start_method):
    wanted = {env_id: play(env_id, 2) for env_id in ENV_IDS.values()}
    assert not {"pygame", "torch"} & set(sys.modules)
    from stable_baselines3.common.vec_env import SubprocVecEnv

    asynchronous = gymnasium.vector.AsyncVectorEnv([make_worker_env], context=start_method)
    asynchronous.reset(seed=5)
    subprocesses = SubprocVecEnv([make_worker_env], start_method)
    subprocesses.seed(5)
    subprocesses.reset()
    for env in (asynchronous, subprocesses):
        assert ([env.step(keys)[0] for keys in KEYS][-1] == wanted[ENV_IDS["versus"]]).all()
    for env_id, observation in wanted.items():
        if all(
            (call("play", env_id, 3)[0] == observation).all()
            for call in (asynchronous.call, subprocesses.env_method)
        ):
            print(env_id)
    asynchronous.close()
    subprocesses.close()
    assert "pygame" not in sys.modules


if __name__ == "__main__":
    main(sys.argv[1])
