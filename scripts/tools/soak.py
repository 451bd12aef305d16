"""A long run of every shooter game in every setting, which looks for errors, non-finite values and leaks."""

import sys
from typing import Any

import gymnasium
import numpy as np
import psutil

from danmaku_agents import make
from danmaku_env.core.keys import BOMB, KEY_WORDS
from danmaku_env.games import ENV_IDS, describe, games_of
from danmaku_env.shooter.kinds import CHARACTER_NAMES, DIFFICULTIES
from danmaku_env.shooter.observe.types import OBSERVERS

_ENVS = 64
_CHECK_EVERY = 64  # steps between looks at objects and images; `features` and rewards get one every step
_MOTION = ("x", "y", "vx", "vy")
_FAMILY_SETS = ("train", "held-out")
SETTINGS = [
    (name, difficulty, variant)
    for name in games_of("shooter")
    for difficulty in DIFFICULTIES
    for variant in (_FAMILY_SETS if describe(name).has_levels else CHARACTER_NAMES)
]


def main(frames: int) -> int:
    """Share the frames among all settings, and give the exit status."""
    steps, total = -(-frames // (len(SETTINGS) * _ENVS)), 0
    for index, setting in enumerate(SETTINGS):
        episodes, faults = _stint(*setting, steps, seed=index * _ENVS)
        total += faults
        memory = psutil.Process().memory_info().rss / 1e6
        print(f"{' '.join(setting):<25} {episodes:,} episodes, {faults} faults, {memory:.0f} MB", flush=True)
    print(f"{steps * _ENVS * len(SETTINGS):,} frames in all, with {total} faults.")
    return int(total > 0)


def _stint(name: str, difficulty: str, variant: str, steps: int, seed: int) -> tuple[int, int]:
    """The episodes that ended, and the faulty steps. Half of the envs play an agent, and half random keys."""
    game = describe(name)
    characters = {"character": variant, "opponent_character": "random", "patterns": "all"}
    keywords: dict[str, Any] = {"families": variant} if game.has_levels else characters
    env: Any = gymnasium.make_vec(
        ENV_IDS[name], _ENVS, autoreset_mode="SameStep", difficulty=difficulty, **keywords
    )
    observations, _ = env.reset(seed=seed)
    agent, random = make("cpu" if game.has_weapons else "reflex", env), np.random.default_rng(seed)
    episodes = faults = 0
    for step in range(steps):
        keys = agent.predict(observations)[0]
        keys[::2] = random.integers(KEY_WORDS, size=_ENVS // 2) & (
            KEY_WORDS - 1 if step % 500 == 0 else ~BOMB
        )
        observations, rewards, terminated, truncated, _ = env.step(keys)
        sound = np.abs(observations).max() <= 1 and np.isfinite(rewards).all()
        if step % _CHECK_EVERY == 0:
            sound = sound and _is_sound(env.game.view())
        faults += not sound
        episodes += int(np.count_nonzero(terminated | truncated))
    return episodes, faults


def _is_sound(view: Any) -> bool:
    tables = (view.hazards(), view.opponent.hazards())
    columns = [table.rows[key] for table in tables for key in _MOTION]
    for observations in map(view.observe, OBSERVERS):
        columns += observations.values() if isinstance(observations, dict) else [observations]
    return all(np.isfinite(column).all() for column in columns)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
