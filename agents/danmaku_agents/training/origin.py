"""What a run was made from: for its policies to state, and for a resume to check."""

import dataclasses
import hashlib
import json
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

from danmaku_agents.evaluation.workers.agent_files import pin
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.training.presets import Table
from danmaku_agents.training.settings import Settings
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe

_PACKAGES = ("danmaku-env", "stable-baselines3", "torch", "gymnasium", "numpy", "numba")
_FILE_KEYWORDS = ("map", "patterns")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


def inheritance(parent: PolicyFile) -> Table:
    """What a run takes over with a policy's weights, so that its own policies do not understate it."""
    training, settings = (parent.origin.get(name, {}) for name in ("training", "settings"))
    return {
        "frames": training.get("frames", parent.origin.get("steps", 0) * parent.design.frame_skip),
        "teacher": training.get("teacher", settings.get("imitate")),
    }


def origin_of(settings: Settings, steps: int, seconds: float, inherited: Table) -> Table:
    """`training` is what the suite shows beside a score."""
    has_levels = describe(settings.env).has_levels
    training = {
        "track": settings.obs_type.removeprefix("centred_"),
        "obs_type": settings.obs_type,
        "frames": steps * settings.frame_skip + inherited.get("frames", 0),
        "budget": None if inherited else settings.frames,
        "levels": settings.set.get("num_levels", 0) if has_levels else None,
        "families": settings.set.get("families", "train") if has_levels else None,
        "patterns": settings.set.get("patterns"),
        "teacher": settings.imitate or inherited.get("teacher"),
        "started_from": settings.start_from,
    }
    reached = {"steps": steps, "seconds": round(seconds), "training": training}
    return {"settings": dataclasses.asdict(settings), "versions": versions(), **reached}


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
    return _fingerprints(*(agent for agent in agents if agent and agent.lower().endswith(".lua")))


def _fingerprints(*agents: str | None) -> dict[str, str]:
    with tempfile.TemporaryDirectory(prefix="danmaku-") as copies:
        return {agent: pin(agent, Path(copies)).fingerprint for agent in agents if agent}


def check_unchanged(before: dict[str, str], now: dict[str, str]) -> None:
    for name, digest in now.items():
        if before.get(name, digest) != digest:
            raise DanmakuError(
                f"{name} has changed since this run began; put it back, or begin a new run with --start-from"
            )
