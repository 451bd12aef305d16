"""What a run was made from: for its policies to state, and for a resume to check."""

import dataclasses
import hashlib
import json
import platform
from importlib.metadata import version

from danmaku_agents.loading.sources import ScriptSource, source_of
from danmaku_agents.policies.file import Design
from danmaku_agents.policies.provenance import Training, training_of_run
from danmaku_agents.training.settings import Settings
from danmaku_env.core.errors import DanmakuError
from danmaku_env.envs.usage import levels_of

_PACKAGES = ("danmaku-env", "stable-baselines3", "torch", "gymnasium", "numpy", "numba")
_FILE_KEYWORDS = ("map", "patterns", "levels")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


def own_training(settings: Settings, design: Design) -> Training:
    """Of a run before its first step, and without the policy that it starts from."""
    levels = levels_of(settings.game_settings) if settings.game.has_levels else None
    training = training_of_run(design, levels, settings.set, dataclasses.asdict(settings.param))
    if settings.imitate and settings.param.imitation_share:
        training = training.taught_by(settings.imitate, source_of(settings.imitate).training())
    return dataclasses.replace(training, budget=settings.frames, started_from=settings.start_from)


def input_digests(settings: Settings) -> dict[str, str]:
    """By name as it was typed, for each map, set of patterns, level file, teacher and opponent."""
    digests = _fingerprints(settings.imitate, settings.opponent)
    for keyword in _FILE_KEYWORDS:
        given = settings.set.get(keyword)
        names = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
        if names:
            content = json.dumps(settings.game_settings[keyword], sort_keys=True)
            digests[" or ".join(names)] = hashlib.sha256(content.encode()).hexdigest()[:16]
    return digests


def script_digests(settings: Settings) -> dict[str, str]:
    """A Lua script is read again for each episode. A run holds all else in memory."""
    agents = (settings.imitate, settings.opponent)
    return _fingerprints(*(agent for agent in agents if agent and isinstance(source_of(agent), ScriptSource)))


def _fingerprints(*agents: str | None) -> dict[str, str]:
    return {agent: source_of(agent).fingerprint() for agent in agents if agent}


def check_unchanged(before: dict[str, str], now: dict[str, str]) -> None:
    for name, digest in now.items():
        if before.get(name, digest) != digest:
            raise DanmakuError(
                f"{name} has changed since this run began; put it back, or begin a new run with --start-from"
            )
