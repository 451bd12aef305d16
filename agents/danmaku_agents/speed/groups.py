"""Our own trials, in the groups that `danmaku speed --only` names."""

import functools
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.evaluation import Workers, bench, play_episodes
from danmaku_agents.speed.trial import Lap, Trial, resetting_step
from danmaku_agents.speed.workloads import busy_keywords, mid_game, random_keys, restart_ended, timing
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import ENV_IDS, describe, games_of, make_game
from danmaku_env.sb3 import make_vec_env
from danmaku_env.shooter.observe.types import OBSERVERS

BATCH = 256
LARGE_BATCH = 1024
_SOLO_GAMES = [name for name in games_of("shooter") if not describe(name).has_opponent]
_JOBS_EPISODES = 256


def _env(name: str, envs: int = 1, *, is_busy: bool = False, **keywords: Any) -> Trial:
    """`gym.make`, or `gym.make_vec` for more than one env, with all that a step returns."""
    settings = keywords | (busy_keywords(name) if is_busy else {})
    workload, skip = mid_game if is_busy else random_keys, keywords.get("frame_skip", 1)
    if envs == 1:
        env: Any = gymnasium.make(ENV_IDS[name], **settings)
        run = timing(workload, env.unwrapped.game, resetting_step(env), lambda keys: keys[::skip, 0].tolist())
    else:
        env = gymnasium.make_vec(ENV_IDS[name], envs, **settings)
        run = timing(workload, env.game, env.step, lambda keys: keys[::skip])
    env.reset(seed=0)
    words = [name, "mid-game" if is_busy else "random keys", *(f"{k}={v}" for k, v in keywords.items())]
    return Trial(", ".join(words), run, envs)


def _batch(name: str, envs: int | None = None, **keywords: Any) -> Trial:
    return _env(name, envs or BATCH, is_busy=True, **keywords)


def _bare(name: str) -> Trial:
    game = make_game(name, BATCH, **busy_keywords(name))

    def step(keys: Any) -> None:
        game.advance(keys)
        restart_ended(Lineup(game))

    def with_cpu(keys: Any) -> Any:
        return np.stack([keys, np.full_like(keys, BUILT_IN)][: len(game.seats)], axis=-1)

    return Trial(f"{name}, mid-game, bare simulation", timing(mid_game, game, step, with_cpu), BATCH)


def _sb3(name: str) -> Trial:
    env = make_vec_env(ENV_IDS[name], BATCH, seed=0, **busy_keywords(name))
    env.reset()
    return Trial(f"{name}, mid-game, SB3 form", timing(mid_game, env.game, env.step, np.asarray), BATCH)


def _cloning(name: str) -> Trial:
    """Each half of the batch is cloned over the other, one place further on each time."""
    env: Any = gymnasium.make_vec(ENV_IDS[name], BATCH, **busy_keywords(name))
    env.reset(seed=0)
    first, second = np.split(np.arange(BATCH), 2)
    shifted = np.roll(second, 1)

    def clone(_: Any) -> None:
        env.clone(first, second)
        env.clone(shifted, first)

    return Trial(f"{name}, mid-game, cloning", timing(mid_game, env.game, clone, np.asarray), BATCH)


def _main() -> Iterator[Trial]:
    yield from map(_env, ENV_IDS)
    yield _env("barrage", obs_type="entities")
    yield _env("barrage", obs_type="pixels", frame_stack=4)
    yield from (_env("versus", opponent=opponent) for opponent in ("attacker", "ppo-versus"))
    yield _batch("versus", opponent="ppo-versus")
    yield from map(_batch, games_of("shooter"))
    yield from (_env(name, BATCH) for name in games_of("grid"))


def _envs() -> Iterator[Trial]:
    for name in games_of("shooter"):
        yield from (_batch(name, 1), _bare(name))
    yield from map(_cloning, _SOLO_GAMES)
    if find_spec("stable_baselines3"):
        yield from map(_sb3, _SOLO_GAMES)


def _training() -> Iterator[Trial]:
    if find_spec("stable_baselines3"):
        from danmaku_agents.training import steps_per_second

        def run(name: str) -> Lap:
            return Lap(steps_per_second(name, updates=2))

        yield from (
            Trial(f"{name}, PPO training", functools.partial(run, name), None) for name in _SOLO_GAMES
        )


def _episodes(name: str, play: Callable[..., Any], *arguments: Any) -> Trial:
    def run() -> Lap:
        began = perf_counter()
        frames = sum(episode.frames for episode in play(*arguments))
        return Lap(frames / (perf_counter() - began))

    return Trial(name, run, None)


def _lua() -> Iterator[Trial]:
    if find_spec("lupa"):
        from danmaku_agents.lua import EXAMPLE

        yield _episodes("versus, the Lua example", play_episodes, "versus", EXAMPLE, [0])


def _window() -> Iterator[Trial]:
    from danmaku_env.display.scenes.choice import draw_frame

    game = make_game("versus", **busy_keywords("versus"))
    run = timing(mid_game, game, lambda _: draw_frame(game), lambda keys: keys[:1])
    yield Trial("versus, mid-game, drawing", run)


def _jobs() -> Iterator[Trial]:
    def play(jobs: int) -> Any:
        return bench(["wide-dodger", "attacker"], episodes=_JOBS_EPISODES, workers=Workers(jobs)).episodes

    return (_episodes(f"bench --jobs {jobs}", play, jobs) for jobs in (1, 2))


GROUPS: dict[str, Callable[[], Iterator[Trial]]] = {
    "main": _main,
    "envs": _envs,
    "observations": lambda: (_batch(name, obs_type=each) for name in _SOLO_GAMES for each in OBSERVERS),
    "batches": lambda: (_batch("survival", envs) for envs in (4, 16, 64, LARGE_BATCH, 2560)),
    "threads": lambda: (
        _batch(name, LARGE_BATCH, num_threads=each) for name in _SOLO_GAMES for each in (1, 2)
    ),
    "training": _training,
    "lua": _lua,
    "window": _window,
    "jobs": _jobs,
}
DEFAULT_GROUPS = [name for name in GROUPS if name != "jobs"]  # that one takes minutes
