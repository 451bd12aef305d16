"""What a run was made from: for its policies to state, and for a resume to check."""

import dataclasses
import hashlib
import inspect
import json
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from danmaku_agents.loading.sources import ScriptSource, source_of
from danmaku_agents.networks.design import Design
from danmaku_agents.policies.provenance import Training, training_of_run
from danmaku_agents.training.settings import Settings, reward_functions
from danmaku_env import __version__
from danmaku_env.core.errors import DanmakuError
from danmaku_env.envs.usage import levels_of

_PACKAGES = ("stable-baselines3", "torch", "gymnasium", "numpy", "numba")
_FILE_KEYWORDS = ("map", "patterns", "levels")


def versions() -> dict[str, str]:
    own = {"python": platform.python_version(), "danmaku-env": __version__}
    return own | {package: version(package) for package in _PACKAGES}


def own_training(settings: Settings, design: Design) -> Training:
    """Of a run before its first step, and without the policy that it starts from."""
    levels = levels_of(settings.game_settings) if settings.game.has_levels else None
    training = training_of_run(design, levels, settings.as_table()["set"])
    if settings.imitate and settings.imitation_share:
        training = training.taught_by(settings.imitate, source_of(settings.imitate).training())
    return dataclasses.replace(
        training, budget=settings.frames, started_from=settings.start_from, task=settings.task
    )


def input_digests(settings: Settings) -> dict[str, str]:
    """By name as it was typed, for each map, set of patterns, level file, agent and reward function."""
    digests = _fingerprints(*_agents(settings))
    for keyword in _FILE_KEYWORDS:
        given = settings.set.get(keyword)
        names = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
        if names:
            digests[" or ".join(names)] = _digest(json.dumps(settings.game_settings[keyword], sort_keys=True))
    for term, function in reward_functions(settings.set).items():
        with suppress(OSError, TypeError):  # not every function has source code
            digests[f"the function of the reward term {term!r}"] = _digest(inspect.getsource(function))
    return digests


def script_digests(settings: Settings) -> dict[str, str]:
    """A Lua script is read again for each episode. A run holds all else in memory."""
    scripts = (agent for agent in _agents(settings) if isinstance(source_of(agent), ScriptSource))
    return _fingerprints(*scripts)


def check_spared(settings: Settings, files: tuple[Path, ...]) -> None:
    """A run needs these agents again when it resumes, so it must not write over them."""
    replaced = {file.resolve() for file in files}
    for agent in (*_agents(settings), *settings.baselines):
        if source_of(agent).path.resolve() in replaced:
            raise DanmakuError(f"this run needs {agent}, which --overwrite would replace; name another --out")


def _agents(settings: Settings) -> list[str]:
    return [agent for agent in (settings.imitate, settings.opponent, settings.validation_opponent) if agent]


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _fingerprints(*agents: str) -> dict[str, str]:
    return {agent: source_of(agent).fingerprint() for agent in agents}


def check_unchanged(before: dict[str, str], now: dict[str, str]) -> None:
    for name, digest in now.items():
        if before.get(name, digest) != digest:
            raise DanmakuError(
                f"{name} has changed since this run began; put it back, or begin a new run with --start-from"
            )
