"""The note in which an env describes itself, so that a stable-baselines3 model saves how it was trained.

A model saves the spaces of its first env, which carry the note. Our VecEnv also signs what a model
keeps of its later steps.
"""

import hashlib
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces

from danmaku_env.core.own_functions import function_name
from danmaku_env.core.task import Task
from danmaku_env.games import describe

Space = TypeVar("Space", bound=spaces.Space[Any])

KEY = "danmaku"
_OWN = "own"
_STINTS = 8
_LIMITS = ("action_delay", "action_hold")
_GENERATOR_KEYWORDS = ("split", "families", "start_level", "num_levels")


def levels_of(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Which levels a Barrage game with these settings plays, with a digest in place of each file."""
    listed = settings.get("levels")
    whole = [level for level in listed if isinstance(level, dict)] if isinstance(listed, list) else []
    texts = [
        *dict(settings.get("patterns") or {}).values(),
        *filter(None, (each["bulletml"] for each in whole)),
    ]
    generated = [level for level in whole if not level["bulletml"]]
    return {
        **{name: settings[name] for name in _GENERATOR_KEYWORDS if name in settings},
        "pattern_digests": sorted({hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts}),
        "chosen": "levels" in settings,  # by the caller, so that they may be any
        "chosen_splits": sorted({level["split"] for level in generated}),
        "chosen_families": sorted(
            {name for level in generated for name in np.ravel(level["families"]).tolist()}
        ),
    }


def note_of(task: Task, reward: Mapping[str, Any] | None) -> dict[str, Any]:
    """It is plain JSON, so that the model loads where this package is not installed."""
    game, settings = describe(task.game.env_id), task.game.settings()
    note = {
        "format": 2,
        "id": game.id,
        "action_type": task.action_type.name,
        "obs_type": _OWN if callable(task.obs_type) else task.obs_type,
        "builds_on": task.builds_on,
        "frame_skip": task.frame_skip,
        "frame_stack": task.frame_stack,
        **{name: value for name, value in settings.items() if name in _LIMITS},
        "reward": {
            term: f"function {function_name(each)}" if callable(each) else float(each)
            for term, each in (reward or {}).items()
        },
        "levels": levels_of(settings) if game.has_levels else None,
    }
    if not game.has_levels and (patterns := settings.get("patterns")):
        note["patterns"] = patterns if isinstance(patterns, str) else _OWN
    return note


def noted(space: Space, note: dict[str, Any]) -> Space:
    vars(space)[KEY] = note
    return space


def begin_stint(note: dict[str, Any]) -> list[int]:
    """A new count of an env's steps, with the time of the last one in ns.

    Each call of learn() and each evaluation begins a stint. Their counts show whether a model took its steps
    here, one for one, where it keeps no signature: Monitor replaces a single env's records.
    """
    stints = [each for each in note.get("stints", ()) if each[0]]
    note["earlier_steps"] = note.get("earlier_steps", 0) + (note["stints"][-1][0] if stints else 0)
    note["stints"] = [*stints[1 - _STINTS :], stint := [0, 0]]
    return stint


def note_in(saved_space: Mapping[str, Any]) -> dict[str, Any]:
    """From the attributes of an action space. It is empty if no env of ours made the space."""
    note = dict(saved_space.get(KEY, {}))
    return {"id": note["game"]} | note if "game" in note else note  # as version 1.1 named it
