"""A suite's results as tables and a chart."""

import math
from collections.abc import Callable
from dataclasses import asdict

import numpy as np

from danmaku_agents.evaluation.provenance import Training
from danmaku_agents.evaluation.reports.charts import Chart, Intervals, Profile
from danmaku_agents.evaluation.reports.levels import dropped_notes
from danmaku_agents.evaluation.reports.report import Report, labelled, spread_out, with_interval
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.standard.protocol import GAME, ONE, PATTERNS_TASK, ZERO
from danmaku_agents.evaluation.standard.results import SuiteResults

_STYLE = "z.2f"
_TASK_WIDTH = 1.45  # inches


def _millions(frames: int | None) -> str:
    return "" if frames is None else f"{frames / 1e6:,.3g}M" if frames < 1e9 else f"{frames / 1e6:,.0f}M"


def _departures(training: Training) -> str:
    """From what the protocol lets a run see."""
    families = "+".join(training.families) if isinstance(training.families, list) else training.families
    found = {
        f"trained on {training.game}": training.game != GAME,
        f"families={families}": families not in (None, "train"),
        f"patterns={training.patterns}": training.patterns is not None,
        f"began from {training.started_from}": training.started_from is not None,
    }
    return ", ".join(text for text, applies in found.items() if applies)


_TRAINING_COLUMNS: dict[str, Callable[[Training], str]] = {
    "track": lambda each: each.track,
    "budget": lambda each: _millions(each.budget) or "none",
    "frames": lambda each: _millions(each.frames),
    "levels": lambda each: "" if each.levels is None else f"{each.levels:,}" if each.levels else "unlimited",
    "teacher": lambda each: each.teacher or "none",
    "also": _departures,
}


class SuiteReport(Report):
    def __init__(self, results: SuiteResults) -> None:
        super().__init__(results.first_task)
        self._suite = results
        self._scores = dict(sorted(results.scores.items(), key=lambda item: -item[1].value))
        self._names = {name: labelled(name, score.runs) for name, score in self._scores.items()}
        self._tasks = {task: results.on_task(task) for task in results.tasks}
        self._has_groups = any(score.runs > 1 for score in self._scores.values())

    def _conditions(self) -> str:
        return f"{self._suite.protocol}, where {ZERO} is 0 and {ONE} is 1"

    def _tables(self) -> list[Table]:
        tasks = self._suite.scored_tasks
        both = [("", "mean"), ("", "IQM")] if self._has_groups else []
        rows = [
            [
                self._names[name],
                with_interval(score.estimate, _STYLE),
                *(format(each.value, _STYLE) for each in (score.mean, score.iqm) if both),
                *(format(self._tasks[task][name].score.value, _STYLE) for task in tasks),
            ]
            for name, score in self._scores.items()
        ]
        headings = [("", "agent"), ("", "score"), *both, *(task.rpartition("-")[::2] for task in tasks)]
        scores = Table(f"{self._conditions()}, with 95% intervals", headings, rows)
        return [
            scores,
            *([self._patterns_table()] if PATTERNS_TASK in self._tasks else []),
            self._training_table(),
        ]

    def _patterns_table(self) -> Table:
        files, digest = self._suite.pattern_files()
        zero, one = self._suite.reference(PATTERNS_TASK)
        results = self._tasks[PATTERNS_TASK]
        rows = [
            [
                label,
                "" if math.isnan(results[name].score.value) else with_interval(results[name].score, _STYLE),
                with_interval(results[name].frames, "z,.0f"),
                with_interval(results[name].cleared, ".0%"),
            ]
            for name, label in self._names.items()
        ]
        return Table(
            f"Beside the score: {files:,} BulletML file(s) with digest {digest}, "
            f"where {ZERO} lasts {zero:,.0f} frames and {ONE} {one:,.0f}",
            [("", "agent"), ("", "scaled"), ("mean", "frames"), ("episodes", "cleared")],
            rows,
        )

    def _training_table(self) -> Table:
        """Where the runs of a group differ, a cell has each of their values."""
        rows = [
            [
                label if len(runs) == self._scores[name].runs else f"{name} ({len(runs)} of its runs)",
                *(" / ".join(dict.fromkeys(map(cell, runs))) for cell in _TRAINING_COLUMNS.values()),
            ]
            for name, label in self._names.items()
            if (runs := self._training(name))
        ]
        headings = [("", heading) for heading in ("agent", *_TRAINING_COLUMNS)]
        return Table("Training, as the policies' files give it", headings, rows)

    def _training(self, name: str) -> list[Training]:
        known = self._suite.training
        return [known[run] for run in self._suite.entrants[name] if run in known]

    def _notes(self) -> list[str]:
        patterns = self._suite.tasks.get(PATTERNS_TASK)
        return [*self._score_notes(), *(dropped_notes(patterns) if patterns else ()), *super()._notes()]

    def _score_notes(self) -> list[str]:
        notes = []
        if self._has_groups:
            notes.append(
                "A group's score is its IQM over runs and tasks; a single agent's is its mean over tasks."
            )
        if PATTERNS_TASK in self._tasks:
            zero, one = self._suite.reference(PATTERNS_TASK)
            if not one > zero:
                notes.append(
                    f"The BulletML files have no scale, since {ONE} does not outlast {ZERO} on them."
                )
        return notes

    def _records(self) -> list[dict[str, object]]:
        records = []
        for name, score in self._scores.items():
            record: dict[str, object] = {"agent": name, "runs": score.runs}
            for column, estimate in {"score": score.estimate, "mean": score.mean, "iqm": score.iqm}.items():
                record |= spread_out(column, estimate)
            for task, results in self._tasks.items():
                record |= spread_out(task, results[name].score)
            runs = [asdict(each) for each in self._training(name)]
            for fact in runs[0] if runs else ():
                record[fact] = " / ".join(
                    dict.fromkeys(str(each[fact]) for each in runs if each[fact] is not None)
                )
            records.append(record)
        return records

    def _chart(self) -> Chart:
        estimates = [each.score for results in self._tasks.values() for each in results.values()]
        span = (np.nanmin([0, *np.ravel(estimates)]), np.nanmax([1, *np.ravel(estimates)]))
        tasks = [
            Intervals(task, [results[name].score for name in self._scores], span=span, width=_TASK_WIDTH)
            for task, results in self._tasks.items()
        ]
        score = Intervals("Score", [each.estimate for each in self._scores.values()], span=span)
        matrices = [self._suite.matrix(name) for name in self._scores]
        profile = Profile("Performance profile: the share of runs and tasks above each score", matrices)
        notes = [*self._score_notes(), *self._chart_notes()]
        return Chart(self._conditions(), list(self._names.values()), [[score, *tasks], [profile]], notes)
