"""Other environments, timed in the same process. All but CartPole-v1 need the `peers` extra."""

import importlib
from collections.abc import Callable

import gymnasium
import numpy as np

from danmaku_agents.speed.trial import Lap, Trial, resetting_step, seconds_for

_STARPILOT_ENVS = 16


def _gymnasium_trial(name: str, env: gymnasium.Env[object, int], steps: int) -> Trial:
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [int(env.action_space.sample()) for _ in range(steps)]
    step = resetting_step(env)
    return Trial(name, lambda: Lap(steps / seconds_for(step, actions)))


def cartpole(steps: int = 10_000) -> Trial:
    return _gymnasium_trial("CartPole-v1", gymnasium.make("CartPole-v1"), steps)


def _ale() -> Trial:
    ale = importlib.import_module("ale_py")
    ale.ALEInterface.setLoggerMode(ale.LoggerMode.Error)
    return _gymnasium_trial("ALE", gymnasium.make("ALE/SpaceInvaders-v5", frameskip=1), 1000)


def _minatar() -> Trial:
    return _gymnasium_trial("MinAtar", importlib.import_module("minatar.gym").BaseEnv("space_invaders"), 3000)


def _starpilot() -> Trial:
    envpool = importlib.import_module("envpool")
    env = envpool.make_gymnasium("StarpilotEasy-v0", num_envs=_STARPILOT_ENVS, num_threads=1, seed=0)
    env.reset()
    actions = np.random.default_rng(0).integers(env.action_space.n, size=(100, _STARPILOT_ENVS))
    return Trial("StarPilot", lambda: Lap(actions.size / seconds_for(env.step, actions)), _STARPILOT_ENVS)


def installed_peers() -> tuple[list[Trial], list[str]]:
    """CartPole-v1 and the other peers that load, then a line about each one that does not."""
    makers: dict[str, Callable[[], Trial]] = {"StarPilot": _starpilot, "MinAtar": _minatar, "ALE": _ale}
    trials, missing = [cartpole()], []
    for name, make in makers.items():
        try:
            trials.append(make())
        except ImportError as error:
            missing.append(f"{name} was left out ({error}); it needs the peers extra.")
    return trials, missing
