"""The note that an env keeps on its action space: what it is, and how it has been stepped.

A stable-baselines3 model saves the action space of its first env, and nothing about later envs or about
wrappers. The counts in the note show whether the model took its steps in that env, one for one.
"""

import hashlib
import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.own_functions import function_name
from danmaku_env.core.task import Task
from danmaku_env.games import describe

_ATTRIBUTE = "danmaku"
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


def _plain(value: Any, kind: type) -> Any:
    return f"own:{function_name(value)}" if callable(value) else kind(value)


class Usage:
    """The note is plain JSON, so that the model loads where this package is not installed."""

    def __init__(self, space: spaces.Space[Any], task: Task, reward: Mapping[str, float] | None) -> None:
        game, settings = describe(task.game.env_id), task.game.settings()
        self._stint = [0, 0]  # its steps, and the time of the last one in ns
        self.note: dict[str, Any] = {
            "id": game.id,
            "action_type": task.action_type.name,
            "obs_type": _plain(task.obs_type, str),
            "frame_skip": task.frame_skip,
            "frame_stack": task.frame_stack,
            **{name: value for name, value in settings.items() if name in _LIMITS},
            "reward": {term: _plain(weight, float) for term, weight in (reward or {}).items()},
            "levels": levels_of(settings) if game.has_levels else None,
            "stints": [self._stint],  # the latest few; each call of learn() and each evaluation begins one
            "earlier_steps": 0,  # of all stints but the last
        }
        vars(space)[_ATTRIBUTE] = self.note

    def note_levels(self, levels: Sequence[Any]) -> None:
        """For the levels that a reset was given, with None where it was given none."""
        if any(level is not None for level in levels):
            self.note["levels"]["chosen"] = True

    def count_step(self) -> None:
        self._stint[0] += 1
        self._stint[1] = time.time_ns()

    def begin_stint(self) -> None:
        """For a reset that no end of an episode called for."""
        if self._stint[0]:
            self.note["earlier_steps"] += self._stint[0]
            self._stint = [0, 0]
            self.note["stints"] = [*self.note["stints"][1 - _STINTS :], self._stint]


def note_in(saved_space: Mapping[str, Any]) -> dict[str, Any]:
    """From the attributes of an action space. It is empty if no env of ours made the space."""
    note = dict(saved_space.get(_ATTRIBUTE, {}))
    return {"id": note["game"]} | note if "game" in note else note  # as version 1.1 named it


def total_steps(note: Mapping[str, Any]) -> int:
    return int(note["earlier_steps"] + note["stints"][-1][0])


def was_stepped(note: Mapping[str, Any], steps: float, since: int) -> bool:
    """Whether the env took just so many steps, in one stint or in all, and the last of them after `since`."""
    if "stints" not in note:
        return False
    in_all = (total_steps(note), max(last for _, last in note["stints"]))
    return any(count == steps and last >= since for count, last in (*note["stints"], in_all))
