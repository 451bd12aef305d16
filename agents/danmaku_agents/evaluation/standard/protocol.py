"""The suite's protocols. Nothing here may change under their names; a change takes a new version.

An agent may use only what is on screen: its view or its observations, and never the game's state or a copy.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

NAME, HUMAN = "standard-v1", "human-v1"
# By protocol, the keywords that it adds to those of every task.
LIMITS: dict[str, dict[str, Any]] = {NAME: {}, HUMAN: {"action_delay": 6, "action_hold": 4}}
GAME = "barrage"
ZERO, ONE = "random", "planner"  # the agents whose results those scores stand for
EPISODES = 256  # of each task
PATTERNS_TASK = "patterns"  # a user's BulletML files, reported beside the score
PATTERNS_KEYWORDS: dict[str, Any] = {"difficulty": "normal", "max_frames": 1200}


@dataclass(frozen=True)
class Task:
    difficulty: str
    families: str
    seed: int  # the first; no two tasks share a level, so their results are independent

    @property
    def keywords(self) -> dict[str, Any]:
        return {"difficulty": self.difficulty, "families": self.families, "split": "test", "max_frames": 1200}


TASKS = {
    "easy": Task("easy", "train", 0),
    "normal": Task("normal", "train", 1000),
    "hard": Task("hard", "train", 2000),
    "lunatic": Task("lunatic", "train", 3000),
    "held-out-normal": Task("normal", "held-out", 4000),
    "held-out-hard": Task("hard", "held-out", 5000),
}


class Reference(NamedTuple):
    """The mean frames that score 0 and 1 on a task."""

    random: float
    planner: float


def reference_file(protocol: str) -> Path:
    return Path(__file__).with_name(f"{protocol}.json")


def shipped_references(protocol: str) -> dict[str, Reference]:
    tasks = json.loads(reference_file(protocol).read_text(encoding="utf-8"))["tasks"]
    return {name: Reference(tasks[name][ZERO]["frames"], tasks[name][ONE]["frames"]) for name in TASKS}


def proved_shares(protocol: str) -> dict[str, float]:
    """By task, the share of its levels that the solver has cleared, if it has been run on this protocol."""
    file = Path(__file__).with_name("proved.json")
    counts = json.loads(file.read_text(encoding="utf-8")).get(protocol, {}) if file.exists() else {}
    return {task: count / EPISODES for task, count in counts.items()}
