"""Our own trials, in the groups that `danmaku speed --only` names."""

import functools
import importlib.util
import itertools
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.loading.registry import controller
from danmaku_agents.speed.mid_game import FRAMES, STATES, keywords, live_bullets, mid_game, restart_ended
from danmaku_agents.speed.trial import Lap, Trial, resetting_step, seconds_for
from danmaku_env.core.game import Game
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import ENV_IDS, describe, games_of, make_game
from danmaku_env.sb3 import make_vec_env
from danmaku_env.shooter.observe.types import OBSERVERS

_SOLO_GAMES = [name for name in games_of("shooter") if not describe(name).has_opponent]
_SINGLE_STATES = 32  # that a single env plays in turn
_BATCH_SIZES = (1, 4, 16, 64, 1024, 2560)
_LARGE_BATCH = 1024
_WINDOW_FRAMES = 30  # drawings of the busiest frame of a round
_JOBS_EPISODES = 256


def _from_mid_game(
    game: Game, step: Callable[[Any], object], shape: Callable[[Any], Any]
) -> Callable[[], Lap]:
    """Time `step` on the mid-game keys, which `shape` turns into its actions."""
    starts = range(0, max(_SINGLE_STATES, game.num_matches), game.num_matches)

    def restored(first: int) -> Any:
        snapshot, keys = mid_game(game.name).pick(game, first)
        game.restore(snapshot)
        return shape(keys)

    @functools.cache
    def bullets() -> float:
        counts = []
        for first in starts:
            for action in restored(first):
                step(action)
                counts.append(live_bullets(game))
        return float(np.mean(counts))

    def run() -> Lap:
        seconds, steps = 0.0, 0
        for actions in map(restored, starts):
            seconds += seconds_for(step, actions)
            steps += len(actions) * game.num_matches
        return Lap(steps / seconds, bullets())

    return run


def _bare(name: str) -> Trial:
    game = make_game(name, STATES, **keywords(name))

    def step(keys: Any) -> None:
        game.advance(keys)
        restart_ended(Lineup(game))

    def with_cpu(keys: Any) -> Any:
        return np.stack([keys, np.full_like(keys, BUILT_IN)][: len(game.seats)], axis=-1)

    return Trial(f"{name}, bare simulation", _from_mid_game(game, step, with_cpu), STATES)


def _vector(
    name: str, obs_type: str = "features", envs: int = STATES, threads: int = 1, frame_skip: int = 1
) -> Trial:
    env: Any = gymnasium.make_vec(
        ENV_IDS[name],
        envs,
        obs_type=obs_type,
        num_threads=threads,
        frame_skip=frame_skip,
        **keywords(name),
    )
    env.reset(seed=0)
    run = _from_mid_game(env.game, env.step, lambda keys: keys[::frame_skip])
    return Trial(f"{name}, {obs_type}", run, envs, threads, frame_skip)


def _large(name: str, envs: int) -> Trial:
    usual = _vector(name)
    return _vector(name, envs=envs).beside(f"{usual.envs} envs", usual)


def _threaded(name: str, envs: int, frame_skip: int = 1) -> Trial:
    alone = _vector(name, envs=envs, frame_skip=frame_skip)
    return _vector(name, envs=envs, threads=2, frame_skip=frame_skip).beside("one thread", alone)


def _sb3(name: str) -> Trial:
    env = make_vec_env(ENV_IDS[name], STATES, seed=0, **keywords(name))
    env.reset()
    run = _from_mid_game(env.game, env.step, lambda keys: keys)
    return Trial(f"{name}, SB3 form", run, STATES).beside("Gymnasium", _vector(name))


def _cloning(name: str) -> Trial:
    """Each half of the batch is cloned over the other, one place further on each time."""
    env: Any = gymnasium.make_vec(ENV_IDS[name], STATES, **keywords(name))
    env.reset(seed=0)
    first, second = np.split(np.arange(STATES), 2)
    shifted = np.roll(second, 1)

    def clone(_: Any) -> None:
        env.clone(first, second)
        env.clone(shifted, first)

    run = _from_mid_game(env.game, clone, lambda keys: keys)
    return Trial(f"{name}, cloning", run, STATES).beside("a step", _vector(name))


def _single(name: str) -> Trial:
    env: Any = gymnasium.make(ENV_IDS[name], **keywords(name))
    env.reset(seed=0)
    run = _from_mid_game(env.unwrapped.game, resetting_step(env), lambda keys: keys[:, 0].tolist())
    return Trial(f"{name}, gym.make", run)


def _from_the_start(name: str) -> Trial:
    env = gymnasium.make_vec(ENV_IDS[name], STATES)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(256, size=(FRAMES, STATES))
    return Trial(f"{name}, features", lambda: Lap(actions.size / seconds_for(env.step, actions)), STATES)


def _main() -> Iterator[Trial]:
    for name in _SOLO_GAMES:
        yield from (_vector(name), _vector(name, "entities"), _cloning(name))
        yield from (_large(name, _LARGE_BATCH), _threaded(name, _LARGE_BATCH))
        if importlib.util.find_spec("stable_baselines3"):
            yield _sb3(name)


def _envs() -> Iterator[Trial]:
    for name in games_of("shooter"):
        yield from (_bare(name), _vector(name), _single(name))
    yield from map(_from_the_start, games_of("grid"))


def _observations() -> Iterator[Trial]:
    return (
        _vector(name, obs_type) for obs_type in OBSERVERS if obs_type != "features" for name in _SOLO_GAMES
    )


def _batches() -> Iterator[Trial]:
    return (_large("survival", envs) for envs in _BATCH_SIZES)


def _threads() -> Iterator[Trial]:
    return (_threaded("survival", *each) for each in itertools.product((STATES, _LARGE_BATCH), (1, 4)))


def _training() -> Iterator[Trial]:
    if importlib.util.find_spec("stable_baselines3"):
        from danmaku_agents.training import steps_per_second
        from danmaku_agents.training.settings import resolve

        def run(name: str) -> Lap:
            return Lap(steps_per_second(name, updates=2))

        for name in _SOLO_GAMES:
            settings = resolve({"env": name})
            shape = (settings.param.n_envs, settings.param.threads, settings.frame_skip)
            yield Trial(f"{name}, PPO training", functools.partial(run, name), *shape)


def _lua() -> Iterator[Trial]:
    if importlib.util.find_spec("lupa"):
        from danmaku_agents.lua import EXAMPLE

        yield Trial("versus, the Lua example", functools.partial(_play_script, str(EXAMPLE)))


def _play_script(path: str) -> Lap:
    game = make_game("versus")
    lineup = Lineup(game, [controller(path, "versus")()])
    lineup.reset(np.arange(1), np.arange(1))
    began = perf_counter()
    while game.playing[0]:
        game.advance(lineup.keys())
    frames = int(game.frames[0])
    return Lap(frames / (perf_counter() - began), game.statistics()["bullet_frames"][0] / frames)


def _window() -> Iterator[Trial]:
    from danmaku_env.display.scenes.choice import draw_frame

    game: Any = make_game("versus", difficulty="lunatic")
    lineup = Lineup(game, [controller("attacker", "versus")()])
    lineup.reset(np.arange(1), np.arange(1))
    busiest = (0, 0, game.snapshot())
    while game.playing[0]:
        game.advance(lineup.keys())
        own, other = (int(game.view(seat).bullets.count[0]) for seat in range(2))
        if own + other > busiest[0]:
            busiest = (own + other, own, game.snapshot())
    game.restore(busiest[2])
    frames = [game] * _WINDOW_FRAMES
    yield Trial(
        "versus, drawing lunatic", lambda: Lap(len(frames) / seconds_for(draw_frame, frames), busiest[1])
    )


def _jobs() -> Iterator[Trial]:
    from danmaku_agents.evaluation import Workers, bench

    def run(jobs: int) -> Lap:
        began = perf_counter()
        results = bench(["wide-dodger", "attacker"], episodes=_JOBS_EPISODES, workers=Workers(jobs))
        return Lap(sum(row.frames for row in results.episodes) / (perf_counter() - began))

    one, two = (Trial("danmaku bench, by --jobs", functools.partial(run, jobs), 64, jobs) for jobs in (1, 2))
    yield two.beside("one job", one)


SUITES: dict[str, Callable[[], Iterator[Trial]]] = {
    "main": _main,
    "envs": _envs,
    "observations": _observations,
    "batches": _batches,
    "threads": _threads,
    "training": _training,
    "lua": _lua,
    "window": _window,
    "jobs": _jobs,
}
DEFAULT_SUITES = [name for name in SUITES if name != "jobs"]  # that one takes minutes


def trials_of(suites: Sequence[str]) -> list[Trial]:
    """Each trial once, and after the one that it is set beside."""
    trials: dict[tuple[str, int, int, int], Trial] = {}

    def add(trial: Trial) -> Trial:
        if trial.baseline is not None:
            trial.baseline = trial.baseline[0], add(trial.baseline[1])
        kept = trials.setdefault((trial.name, trial.envs, trial.threads, trial.frame_skip), trial)
        kept.baseline = kept.baseline or trial.baseline
        return kept

    for name in suites:
        for trial in SUITES[name]():
            add(trial)
    return list(trials.values())
