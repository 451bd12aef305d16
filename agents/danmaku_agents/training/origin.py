"""What a run was made from: for its policies to state, and for a resume to check."""

import dataclasses
import hashlib
import json
import platform
from importlib.metadata import version

from danmaku_agents.loading.sources import ScriptSource, source_of
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.provenance import training_in
from danmaku_agents.training.presets import Table
from danmaku_agents.training.settings import Settings
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe

_PACKAGES = ("danmaku-env", "stable-baselines3", "torch", "gymnasium", "numpy", "numba")
_FILE_KEYWORDS = ("map", "patterns")
_INHERITED = ("frames", "teacher", "patterns", "families", "levels", "start_level")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


def inheritance(parent: PolicyFile) -> Table:
    """What a run takes over with a policy's weights, so that its own policies do not understate it."""
    training = training_in(parent)
    return {name: getattr(training, name) for name in _INHERITED}


def origin_of(settings: Settings, steps: int, seconds: float, inherited: Table) -> Table:
    """`training` is what the suite shows beside a score."""
    teacher = settings.imitate if settings.param.get("imitation_share") else None
    training = {
        "track": settings.obs_type.removeprefix("centred_"),
        "obs_type": settings.obs_type,
        "frames": steps * settings.frame_skip + (inherited.get("frames") or 0),
        "budget": None if inherited else settings.frames,
        **_levels_seen(settings, inherited),
        "patterns": _joined(inherited.get("patterns"), settings.set.get("patterns")),
        "teacher": _joined(inherited.get("teacher"), teacher),
        "started_from": settings.start_from,
    }
    reached = {"steps": steps, "seconds": round(seconds), "training": training}
    return {"settings": dataclasses.asdict(settings), "versions": versions(), **reached}


def _levels_seen(settings: Settings, inherited: Table) -> Table:
    """The families of a run and its ancestors, and the shortest range that covers all their levels."""
    runs = [inherited] if inherited.get("levels") is not None else []
    if describe(settings.env).has_levels:
        runs.append(settings.game_settings | {"levels": settings.set.get("num_levels", 0)})
    if not runs:
        return {"levels": None, "families": None}
    start = min(run.get("start_level", 0) for run in runs)
    end = max(run.get("start_level", 0) + run["levels"] for run in runs)
    named = [run.get("families") or "train" for run in runs]
    families = list(
        dict.fromkeys(name for each in named for name in ([each] if isinstance(each, str) else each))
    )
    return {
        "start_level": start,
        "levels": end - start if all(run["levels"] for run in runs) else 0,
        "families": families[0] if len(families) == 1 else families,
    }


def _joined(earlier: str | None, latest: str | None) -> str | None:
    if not earlier or not latest or latest in earlier.split(" + "):
        return earlier or latest
    return f"{earlier} + {latest}"


def input_digests(settings: Settings) -> dict[str, str]:
    """By name as it was typed, for each map, set of patterns, teacher and opponent."""
    digests = _fingerprints(settings.imitate, settings.opponent)
    for keyword in _FILE_KEYWORDS:
        if isinstance(name := settings.set.get(keyword), str):
            content = json.dumps(settings.game_settings[keyword], sort_keys=True)
            digests[name] = hashlib.sha256(content.encode()).hexdigest()[:16]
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
