"""The suite's protocols. Nothing here may change under their names; a change takes a new version.

An agent may use only what is on screen: its view or its observations, and never the game's state or a copy.
"""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from danmaku_env.core.arrays import Floats

NAME, HUMAN, DUEL = "standard-v1", "human-v1", "duel-v1"
HUMAN_LIMITS = {"action_delay": 6, "action_hold": 4}
GAME = "barrage"  # of the first two
ZERO, ONE = "random", "planner"  # the agents whose results those scores stand for
EPISODES, DUEL_EPISODES = 256, 128  # of each task
PATTERNS_TASK = "patterns"  # a user's BulletML files, reported beside the score
PATTERNS_KEYWORDS: dict[str, Any] = {"difficulty": "normal", "max_frames": 1200}


@dataclass(frozen=True)
class Task:
    game: str
    keywords: dict[str, Any]
    seed: int  # the first; no two tasks of a protocol share one, so their results are independent
    opponent: str | None = None  # it is met from both seats


def _barrage(difficulty: str, families: str, seed: int) -> Task:
    return Task(
        GAME, {"difficulty": difficulty, "families": families, "split": "test", "max_frames": 1200}, seed
    )


def _ladder(prefix: str, keywords: dict[str, Any], seed: int) -> dict[str, Task]:
    return {
        prefix + opponent: Task("blitz", keywords | {"max_frames": 7200}, seed + 1000 * rung, opponent)
        for rung, opponent in enumerate(("attacker", "reflex", "tactician", "planner"))
    }


TASKS = {
    "easy": _barrage("easy", "train", 0),
    "normal": _barrage("normal", "train", 1000),
    "hard": _barrage("hard", "train", 2000),
    "lunatic": _barrage("lunatic", "train", 3000),
    "held-out-normal": _barrage("normal", "held-out", 4000),
    "held-out-hard": _barrage("hard", "held-out", 5000),
}
_HELD_OUT = {"patterns": "test", "character": "random", "opponent_character": "random"}
DUEL_TASKS = {
    **_ladder("", {}, 10_000),
    **_ladder("held-out-", _HELD_OUT, 14_000),
    "held-out-survival": Task("survival", {"patterns": "test", "start_frame": 12_000}, 18_000),
}


def tasks_of(protocol: str) -> dict[str, Task]:
    if protocol == HUMAN:
        return {name: replace(task, keywords=task.keywords | HUMAN_LIMITS) for name, task in TASKS.items()}
    return DUEL_TASKS if protocol == DUEL else TASKS


class Reference(NamedTuple):
    """The mean frames that score 0 and 1 on a task. In a duel they are frames to spare."""

    random: float
    planner: float

    def scale(self, frames: Floats) -> Floats:
        """NaN where planner does no better than random."""
        return (frames - self.random) / (
            self.planner - self.random if self.planner > self.random else math.nan
        )


def reference_file(protocol: str) -> Path:
    return Path(__file__).with_name(f"{protocol}.json")


def shipped_references(protocol: str) -> dict[str, Reference]:
    tasks = json.loads(reference_file(protocol).read_text(encoding="utf-8"))["tasks"]
    return {
        name: Reference(tasks[name][ZERO]["frames"], tasks[name][ONE]["frames"])
        for name in tasks_of(protocol)
    }


def proved_share(protocol: str | None) -> float | None:
    """The share of its levels that the solver has cleared. That sees the future, so it is no agent."""
    counts = json.loads(Path(__file__).with_name("proved.json").read_text(encoding="utf-8")).get(protocol)
    return sum(counts.values()) / (EPISODES * len(counts)) if counts else None
