"""A long run over every character and difficulty that looks for errors, non-finite values and leaks."""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.bound_agent import make
from danmaku_env.core.keys import BOMB, KEY_WORDS
from danmaku_env.games import ENV_IDS
from danmaku_env.shooter.kinds import CHARACTER_NAMES, DIFFICULTIES

_ENVS = 64
_CHECK_EVERY = 64  # steps between looks at the objects; observations and rewards are checked at every step
_MOTION = ("x", "y", "vx", "vy")
SETTINGS = list(itertools.product(("survival", "versus"), DIFFICULTIES, CHARACTER_NAMES))


@dataclass(frozen=True)
class Stint:
    setting: tuple[str, str, str]  # game, difficulty and character
    frames: int
    episodes: int
    faults: int  # steps with a value that is not finite, or an observation outside its space
    peak_megabytes: float  # of the whole process, so far


def soak(frames: int) -> Iterator[Stint]:
    """Share the frames among all settings. Half of the envs play `cpu`, and half press random keys."""
    steps = -(-frames // (len(SETTINGS) * _ENVS))
    for index, setting in enumerate(SETTINGS):
        yield _stint(setting, steps, seed=index * _ENVS)


def _stint(setting: tuple[str, str, str], steps: int, seed: int) -> Stint:
    name, difficulty, character = setting
    keywords: dict[str, Any] = {
        "difficulty": difficulty,
        "character": character,
        "opponent_character": "random",
        "patterns": "all",
    }
    env: Any = gymnasium.make_vec(ENV_IDS[name], _ENVS, autoreset_mode="SameStep", **keywords)
    env.reset(seed=seed)
    agent, random = make("cpu", env), np.random.default_rng(seed)
    episodes = faults = 0
    for step in range(steps):
        keys = agent.predict()[0]
        keys[::2] = random.integers(KEY_WORDS, size=_ENVS // 2) & (
            KEY_WORDS - 1 if step % 500 == 0 else ~BOMB
        )
        observations, rewards, terminated, truncated, _ = env.step(keys)
        sound = np.abs(observations).max() <= 1 and np.isfinite(rewards).all()
        if step % _CHECK_EVERY == 0:
            view = env.game.view()
            tables = (view.hazards(), view.opponent.hazards())
            sound = sound and all(np.isfinite(table.rows[key]).all() for table in tables for key in _MOTION)
        faults += not sound
        episodes += int(np.count_nonzero(terminated | truncated))
    return Stint(setting, steps * _ENVS, episodes, faults, _peak_megabytes())


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
