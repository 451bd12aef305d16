"""A suite's rows, the scores that follow from them, and the file that holds both."""

import math
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from danmaku_agents.evaluation.disclosure import help_had, seen_test_data
from danmaku_agents.evaluation.reports.conditions import content_digest
from danmaku_agents.evaluation.result_file import read_result_file, write_result_file
from danmaku_agents.evaluation.results import Results, from_stored
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.evaluation.standard.protocol import PATTERNS_TASK, Reference
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.summary import key_changes_a_second
from danmaku_agents.policies.provenance import Training
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import check_name

_DIGEST_LENGTH = 16  # hex digits


@dataclass(frozen=True)
class Score:
    """`value` and its 95% interval are those of the `mean` over runs and tasks."""

    value: float
    low: float
    high: float
    runs: int
    mean: Estimate
    iqm: Estimate  # the interquartile mean of every run's score on every task
    cleared: Estimate  # the share of the levels that it survived to the end
    key_changes: float | None  # a second
    help: str  # such as a teacher or shaping
    test_data: str  # what it has seen of it in training

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


class _Scores(dict[str, Score]):
    failures: dict[str, str]

    def __missing__(self, name: str) -> Score:
        reasons = "".join(f"; {agent} failed: {why}" for agent, why in self.failures.items())
        raise KeyError(f"{name} has no score{reasons}")


@dataclass(frozen=True)
class TaskResult:
    score: Estimate  # 0 is random's and 1 is planner's; NaN on patterns where planner does no better
    frames: Estimate
    cleared: Estimate  # the share of episodes survived to the end
    test_data: str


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
        """Each agent or group that has finished the scored tasks, with its runs."""
        finished = [self.tasks[task].entrants for task in self.scored_tasks]
        return {name: runs for name, runs in finished[0].items() if all(name in each for each in finished)}

    @property
    def training(self) -> dict[str, Training]:
        """By agent, for all but the hand-coded baselines."""
        return self.first_task.training

    @property
    def failures(self) -> dict[str, str]:
        return {agent: why for task in self.tasks.values() for agent, why in task.failures.items()}

    @property
    def scores(self) -> dict[str, Score]:
        for task in self.scored_tasks:
            self.tasks[task].check_complete()
        scores = _Scores({name: self._score(runs) for name, runs in self.entrants.items()})
        scores.failures = self.failures
        return scores

    @property
    def proved(self) -> float | None:
        """The share of the levels that the solver has cleared. It sees the future, so it is no agent."""
        shares = protocol.proved_shares(self.protocol)
        return float(np.mean([shares.get(task, 0) for task in self.scored_tasks])) if shares else None

    def matrix(self, name: str) -> Floats:
        """An agent's or group's scores as runs by tasks, which is what rliable takes."""
        runs = self.entrants[check_name("agent or group", name, self.entrants)]
        return np.stack([self._scaled(task, runs).mean(axis=1) for task in self.scored_tasks], axis=1)

    def on_task(self, task: str) -> dict[str, TaskResult]:
        """By agent or group that has finished it; a group's figures are means over its runs."""
        results, played = {}, self.tasks[task]
        for name, runs in played.entrants.items():
            if name in self.first_task.settings.entrants:  # unlike the references of a user's files
                frames = intervals.mean(played.table(runs, lambda row: row.frames))
                score = Estimate(*self._scale(task, frames).tolist())
                cleared = intervals.share(self._cleared(task, runs))
                results[name] = TaskResult(score, frames, cleared, seen_test_data([played], runs))
        return results

    def reference(self, task: str) -> Reference:
        if task in self.references:
            return self.references[task]
        played, agents = self.tasks[task], [protocol.ZERO, protocol.ONE]
        if any(len(played.rows.get((agent, None), ())) < played.settings.episodes for agent in agents):
            return Reference(math.nan, math.nan)
        return Reference(*played.table(agents, lambda row: row.frames).mean(axis=1).tolist())

    def pattern_files(self) -> tuple[int, str]:
        """How many the patterns task has, and a digest of them."""
        texts = self.tasks[PATTERNS_TASK].settings.keywords["patterns"]
        return len(texts), content_digest(texts)[:_DIGEST_LENGTH]

    def save(self, path: str | os.PathLike[str]) -> None:
        heads = {name: self._task_figures(name) | task.head() for name, task in self.tasks.items()}
        training = [task_head.pop("training") for task_head in heads.values()]  # it stands once, at the top
        head = {
            "protocol": self.protocol,
            "version": self.first_task.settings.version,
            "complete": not any(task.short_pairings() for task in self.tasks.values()),
            "scores": {
                name: _plain(vars(self._score(runs)) | {"matrix": self.matrix(name).tolist()})
                for name, runs in self.entrants.items()
            },
            "proved": self.proved,
            "training": training[0],
            "failures": self.failures,
            "tasks": heads,
        }
        rows = ({"task": name} | vars(row) for name, task in self.tasks.items() for row in task.episodes)
        write_result_file(path, head, rows)

    def _score(self, runs: list[str]) -> Score:
        tasks = [self.tasks[task] for task in self.scored_tasks]
        mean, iqm = intervals.over_tasks([self._scaled(task, runs) for task in self.scored_tasks])
        cleared = intervals.share(np.hstack([self._cleared(task, runs) for task in self.scored_tasks]))
        rows = [row for task in tasks for run in runs for row in task.rows[run, None].values()]
        facts = (key_changes_a_second(rows), help_had(tasks[0], runs), seen_test_data(tasks, runs))
        return Score(*mean, len(runs), mean, iqm, cleared, *facts)

    def _task_figures(self, task: str) -> dict[str, Any]:
        figures: dict[str, Any] = {"scored": task != PATTERNS_TASK}
        if task == PATTERNS_TASK:
            figures["files"], figures["digest"] = self.pattern_files()
        figures["reference"] = _plain(self.reference(task))
        return figures | {"results": {name: _plain(vars(each)) for name, each in self.on_task(task).items()}}

    def _cleared(self, task: str, runs: list[str]) -> Floats:
        return self.tasks[task].table(runs, lambda row: row.outcome == "timeout")

    def _scaled(self, task: str, runs: list[str]) -> Floats:
        return self._scale(task, self.tasks[task].table(runs, lambda row: row.frames))

    def _scale(self, task: str, frames: Floats | Estimate) -> Floats:
        zero, one = self.reference(task)
        scaled: Floats = (np.asarray(frames) - zero) / (one - zero if one > zero else math.nan)
        return scaled


def _plain(value: Any) -> Any:
    """With names for an Estimate's numbers, and null for NaN, which JSON does not have."""
    if isinstance(value, Estimate | Reference):
        value = value._asdict()
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return None if isinstance(value, float) and math.isnan(value) else value


def load_suite(path: str | os.PathLike[str]) -> SuiteResults:
    """Read the result file of a suite."""
    return read_result_file(path, _from_stored, is_suite=True)


def _from_stored(stored: dict[str, Any]) -> SuiteResults:
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in stored["tasks"]}
    for row in stored["episodes"]:
        rows[row.pop("task")].append(row)
    references = {
        name: Reference(*(float(task["reference"][agent]) for agent in Reference._fields))
        for name, task in stored["tasks"].items()
        if name != PATTERNS_TASK and task.get("reference", {}).get(protocol.ONE) is not None
    }
    training = {"training": stored["training"]}
    tasks = {name: from_stored(head | training, rows[name]) for name, head in stored["tasks"].items()}
    return SuiteResults(tasks, references, stored["protocol"])
