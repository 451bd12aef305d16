"""A suite's results as tables and a chart."""

import math
from collections.abc import Callable

import numpy as np

from danmaku_agents.evaluation.disclosure import UNKNOWN, is_seen
from danmaku_agents.evaluation.reports.charts import Chart, Intervals, Profile
from danmaku_agents.evaluation.reports.report import Report, each_value, rate_text, spread_out, with_interval
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.standard.protocol import GAME, LIMITS, ONE, PATTERNS_TASK, ZERO
from danmaku_agents.evaluation.standard.results import SuiteResults, TaskResult
from danmaku_agents.policies.provenance import Training

_STYLE = "z.2f"
_TASK_WIDTH = 1.45  # inches
_MARKS = {
    "*": "* marks a task whose test data the agent trained on.",
    "?": "? marks a task where it is unknown whether the agent trained on the test data.",
}


def _millions(frames: int | None, otherwise: str) -> str:
    if frames is None:
        return otherwise
    if frames < 1e5:
        return f"{frames:,}"
    return f"{frames / 1e6:,.3g}M" if frames < 1e8 else f"{frames / 1e6:,.0f}M"


def _levels(training: Training) -> str:
    if training.levels is None:
        return "none" if training.complete else UNKNOWN
    return f"{training.levels:,}" if training.levels else "unlimited"


def _fact(fact: str | None) -> str:
    return UNKNOWN if fact is None else fact or "none"


def _departures(training: Training) -> str:
    """From what the protocol lets a run see."""
    families = each_value([training.families])
    found = {
        f"trained on {training.game}": training.game != GAME,
        f"families={families}": families not in ("", "train"),
        "split=test": "test" in (training.splits or ()),
        f"patterns={training.patterns}": training.patterns is not None,
        f"began from {training.started_from}": training.started_from is not None,
    }
    return ", ".join(text for text, applies in found.items() if applies)


_TRAINING_COLUMNS: dict[str, Callable[[Training], str]] = {
    "track": lambda each: _fact(each.track),
    "budget": lambda each: _millions(each.budget, "none"),
    "frames": lambda each: _millions(each.frames, UNKNOWN),
    "levels": _levels,
    "teacher": lambda each: each.teacher or (UNKNOWN if each.prior is None else "none"),
    "prior": lambda each: _fact(each.prior),
    "shaping": lambda each: _fact(each.shaping),
    "also": _departures,
}


def _mark(result: TaskResult | None) -> str:
    return "" if result is None else "*" if is_seen(result.test_data) else "?" * (result.test_data == UNKNOWN)


class SuiteReport(Report):
    _resampled = "a bootstrap that resamples the episodes of each task, but not the tasks or the references"

    def __init__(self, results: SuiteResults) -> None:
        super().__init__(*results.tasks.values())
        self._scored_tasks = [results.tasks[task] for task in results.scored_tasks]
        self._suite = results
        # Rounded, so that copies of one policy tie with it.
        self._scores = dict(sorted(results.scores.items(), key=lambda item: -round(item[1].value, 9)))
        self._tasks = {task: results.on_task(task) for task in results.tasks}

    def _conditions(self) -> str:
        limits = (f", {key}={value}" for key, value in LIMITS.get(self._suite.protocol, {}).items())
        return f"{self._suite.protocol}{''.join(limits)}, where {ZERO} is 0 and {ONE} is 1"

    def _tables(self) -> list[Table]:
        patterns = [self._patterns_table()] if PATTERNS_TASK in self._tasks else []
        return [self._score_table(), self._task_table(), *patterns, self._training_table()]

    def _score_table(self) -> Table:
        rows = [
            [
                self._label(name),
                with_interval(score.estimate, _STYLE),
                with_interval(score.cleared, ".0%"),
                with_interval(score.iqm, _STYLE),
                rate_text(score.key_changes),
            ]
            for name, score in self._scores.items()
        ]
        proved = self._suite.proved
        cleared = ("", "cleared") if proved is None else ("cleared", f"({proved:.0%} proved)")
        headings = [("", "agent"), ("score", "(mean)"), cleared, ("", "IQM"), ("key changes", "a second")]
        table = Table(f"{self._conditions()}, with 95% intervals", headings, rows)
        return self._with_disclosures(table, self._scores)

    def _task_table(self) -> Table:
        tasks = self._suite.scored_tasks
        rows = [
            [
                self._label(name),
                *(
                    _mark(each := self._tasks[task][name]) + format(each.score.value, _STYLE)
                    for task in tasks
                ),
            ]
            for name in self._scores
        ]
        return Table(
            "Score on each task", [("", "agent"), *(task.rpartition("-")[::2] for task in tasks)], rows
        )

    def _patterns_table(self) -> Table:
        files, digest = self._suite.pattern_files()
        zero, one = self._suite.reference(PATTERNS_TASK)
        rows = [
            [
                self._label(name),
                "" if math.isnan(result.score.value) else with_interval(result.score, _STYLE),
                with_interval(result.frames, "z,.0f"),
                with_interval(result.cleared, ".0%"),
                result.test_data,
            ]
            for name in self._scores
            if (result := self._tasks[PATTERNS_TASK].get(name))
        ]
        return Table(
            f"Beside the score: {files:,} BulletML file(s) with digest {digest}, "
            f"where {ZERO} lasts {zero:,.0f} frames and {ONE} {one:,.0f}",
            [
                ("", "agent"),
                ("", "scaled"),
                ("mean", "frames"),
                ("episodes", "cleared"),
                ("test data", "seen"),
            ],
            rows,
        )

    def _training_table(self) -> Table:
        rows = [
            [
                self._label(name) if len(runs) == score.runs else f"{name} ({len(runs)} of its runs)",
                *(each_value(map(cell, runs)) for cell in _TRAINING_COLUMNS.values()),
            ]
            for name, score in self._scores.items()
            if (runs := [each for each in self._trainings(name) if each.game is not None])
        ]
        headings = [("", heading) for heading in ("agent", *_TRAINING_COLUMNS)]
        return Table("Training, as the policies' files give it", headings, rows)

    def _caveats(self) -> list[str]:
        marks = {_mark(results.get(name)) for results in self._tasks.values() for name in self._scores}
        notes = [note for mark, note in _MARKS.items() if mark in marks]
        if self._suite.proved is not None:
            notes.append(
                f"The solver has proved that {self._suite.proved:.0%} of the levels can be cleared. "
                "It sees the future, and an agent may use only what is on screen."
            )
        if PATTERNS_TASK in self._tasks:
            zero, one = self._suite.reference(PATTERNS_TASK)
            if not one > zero:
                notes.append(
                    f"The BulletML files have no scale, since {ONE} does not outlast {ZERO} on them."
                )
        return notes + super()._caveats()

    def _records(self) -> list[dict[str, object]]:
        records = []
        for name, score in self._scores.items():
            record: dict[str, object] = {"agent": name, "runs": score.runs}
            figures = {
                "score": score.estimate,
                "mean": score.mean,
                "iqm": score.iqm,
                "cleared": score.cleared,
            }
            for column, estimate in figures.items():
                record |= spread_out(column, estimate)
            record |= {"proved": self._suite.proved, "key_changes": score.key_changes}
            for task, results in self._tasks.items():
                if result := results.get(name):
                    record |= spread_out(task, result.score) | {f"{task}_test_data": result.test_data}
            records.append(record)
        return records

    def _chart(self) -> Chart:
        names, scores = list(self._scores), list(self._scores.values())
        estimates = [each.score for results in self._tasks.values() for each in results.values()]
        span = (np.nanmin([0, *np.ravel(estimates)]), np.nanmax([1, *np.ravel(estimates)]))
        tasks = []
        for task, results in self._tasks.items():
            lines = [results.get(name) for name in names]
            points = [each.score if each else None for each in lines]
            tasks.append(Intervals(task, points, span=span, width=_TASK_WIDTH, marks=list(map(_mark, lines))))
        proved = self._suite.proved
        title = "Levels cleared" + ("" if proved is None else f" (dashed: {proved:.0%} proved)")
        overall = [
            Intervals("Score", [each.estimate for each in scores], span=span),
            Intervals(title, [each.cleared for each in scores], is_share=True, span=(0, 1), ceiling=proved),
        ]
        matrices = [self._suite.matrix(name) for name in names]
        profile = Profile("Performance profile: the share of runs and tasks above each score", matrices)
        labels, remarks = list(map(self._label, names)), list(map(self._remark, names))
        return Chart(self._conditions(), labels, remarks, [overall, tasks, [profile]], self._chart_notes())
