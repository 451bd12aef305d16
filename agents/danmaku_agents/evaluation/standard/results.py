"""A suite's rows, the scores that follow from them, and the file that holds both."""

import math
import os
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from danmaku_agents.evaluation.provenance import Training
from danmaku_agents.evaluation.reports.conditions import content_digest
from danmaku_agents.evaluation.results import (
    FORMAT,
    Results,
    from_stored,
    read_result_file,
    write_result_file,
)
from danmaku_agents.evaluation.settings import pattern_names
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.evaluation.standard.protocol import PATTERNS_TASK, Reference
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import check_name

_DIGEST_LENGTH = 16  # hex digits


@dataclass(frozen=True)
class Score:
    """`value` and its 95% interval are the mean's for one run, and the interquartile mean's for several."""

    value: float
    low: float
    high: float
    runs: int
    mean: Estimate
    iqm: Estimate  # over every run's score on every task

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


@dataclass(frozen=True)
class TaskResult:
    score: Estimate  # 0 is random's and 1 is planner's; NaN on patterns where planner does no better
    frames: Estimate
    cleared: Estimate  # the share of episodes survived to the end


@dataclass
class SuiteResults:
    tasks: dict[str, Results]  # a benchmark each
    references: dict[str, Reference]  # a task that has none plays random and planner itself
    protocol: str = protocol.NAME

    @property
    def scored_tasks(self) -> list[str]:
        return [name for name in self.tasks if name != PATTERNS_TASK]

    @property
    def first_task(self) -> Results:
        return next(iter(self.tasks.values()))

    @property
    def entrants(self) -> dict[str, list[str]]:
        """Each agent or group that did not fail, with its runs."""
        return self.first_task.entrants

    @property
    def training(self) -> dict[str, Training]:
        """By agent, for the policies that `danmaku train` wrote."""
        return self.first_task.training

    @property
    def failures(self) -> dict[str, str]:
        return {agent: why for task in self.tasks.values() for agent, why in task.failures.items()}

    @property
    def scores(self) -> dict[str, Score]:
        scores = {}
        for name, runs in self.entrants.items():
            mean, iqm = intervals.over_tasks([self._scaled(task, runs) for task in self.scored_tasks])
            scores[name] = Score(*(iqm if len(runs) > 1 else mean), len(runs), mean, iqm)
        return scores

    def matrix(self, name: str) -> Floats:
        """An agent's or group's scores as runs by tasks, which is what rliable takes."""
        runs = self.entrants[check_name("agent or group", name, self.entrants)]
        return np.stack([self._scaled(task, runs).mean(axis=1) for task in self.scored_tasks], axis=1)

    def on_task(self, task: str) -> dict[str, TaskResult]:
        """By agent or group; a group's figures are means over its runs."""
        results = {}
        for name, runs in self.entrants.items():
            frames = intervals.mean(self._table(task, runs, "frames"))
            cleared = intervals.share(1.0 * (self._table(task, runs, "outcome") == "timeout"))
            results[name] = TaskResult(Estimate(*self._scale(task, frames).tolist()), frames, cleared)
        return results

    def reference(self, task: str) -> Reference:
        if task in self.references:
            return self.references[task]
        agents = (protocol.ZERO, protocol.ONE)
        if not self.tasks[task].failures.keys().isdisjoint(agents):
            return Reference(math.nan, math.nan)
        return Reference(*self._table(task, list(agents), "frames").mean(axis=1).tolist())

    def pattern_files(self) -> tuple[int, str]:
        """How many the patterns task has, and a digest of them."""
        settings = self.tasks[PATTERNS_TASK].settings
        digest = content_digest(settings.keywords["patterns"])[:_DIGEST_LENGTH]
        return len(pattern_names(settings.env, settings.keywords)), digest

    def save(self, path: str | os.PathLike[str]) -> None:
        is_complete = not any(task.missing() for task in self.tasks.values())
        scores = self.scores if is_complete else {}
        heads = {name: task.head() for name, task in self.tasks.items()}
        for task_head in heads.values():
            task_head.pop("training", None)  # it stands once, at the top
        head = {
            "format": FORMAT,
            "protocol": self.protocol,
            "version": self.first_task.settings.version,
            "complete": is_complete,
            "scores": {
                name: _plain(vars(score) | {"matrix": self.matrix(name).tolist()})
                for name, score in scores.items()
            },
            "training": {agent: asdict(training) for agent, training in self.training.items()},
            "failures": self.failures,
            "tasks": {
                name: (self._task_figures(name) if is_complete else {}) | heads[name] for name in heads
            },
        }
        rows = ({"task": name} | vars(row) for name, task in self.tasks.items() for row in task.episodes)
        write_result_file(path, head, rows)

    def _task_figures(self, task: str) -> dict[str, Any]:
        figures: dict[str, Any] = {"scored": task != PATTERNS_TASK}
        if task == PATTERNS_TASK:
            figures["files"], figures["digest"] = self.pattern_files()
        figures["reference"] = _plain(self.reference(task))
        return figures | {"results": {name: _plain(vars(each)) for name, each in self.on_task(task).items()}}

    def _table(self, task: str, runs: list[str], column: str) -> Floats:
        """Runs by seeds."""
        for results in self.tasks.values():
            results.check_complete()
        results = self.tasks[task]
        rows = (results.rows[run, None] for run in runs)
        return np.array([[getattr(each[seed], column) for seed in results.settings.seeds] for each in rows])

    def _scaled(self, task: str, runs: list[str]) -> Floats:
        return self._scale(task, self._table(task, runs, "frames"))

    def _scale(self, task: str, frames: Floats | Estimate) -> Floats:
        zero, one = self.reference(task)
        scaled: Floats = (np.asarray(frames) - zero) / (one - zero if one > zero else math.nan)
        return scaled


def _plain(value: Any) -> Any:
    """With names for an Estimate's numbers, and null for NaN, which JSON does not have."""
    if isinstance(value, Estimate | Reference):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return None if isinstance(value, float) and math.isnan(value) else value


def load_suite(path: str | os.PathLike[str]) -> SuiteResults:
    """Read the result file of a suite."""
    return read_result_file(path, _from_stored, is_suite=True)


def _from_stored(stored: dict[str, Any]) -> SuiteResults:
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in stored["tasks"]}
    for row in stored["episodes"]:
        rows[row["task"]].append(row)
    references = {
        name: Reference(*(float(task["reference"][agent]) for agent in Reference._fields))
        for name, task in stored["tasks"].items()
        if name != PATTERNS_TASK and "reference" in task
    }
    training = {"training": stored["training"]}
    tasks = {name: from_stored(head | training, rows[name]) for name, head in stored["tasks"].items()}
    return SuiteResults(tasks, references, stored["protocol"])
