"""A suite's results as tables and a chart."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from danmaku_agents.evaluation.disclosure import UNKNOWN, is_seen
from danmaku_agents.evaluation.reports.charts import Panel, Profile
from danmaku_agents.evaluation.reports.report import KEY_CHANGES, Report
from danmaku_agents.evaluation.reports.tables import Column, Table, cell_text
from danmaku_agents.evaluation.reports.training import limits_text
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import content_digest
from danmaku_agents.evaluation.standard.protocol import ONE, PATTERNS_TASK, ZERO, proved_share
from danmaku_agents.evaluation.statistics.intervals import difference_over_tasks
from danmaku_agents.evaluation.statistics.summary import on_task

_STYLE = "z.2f"
_TASK_WIDTH = 1.45  # inches
_MARKS = {
    "*": "* marks a task whose test data the agent trained on.",
    "?": "? marks a task where it is unknown whether the agent trained on the test data.",
}


class SuiteReport(Report):
    """`baseline` adds the differences from that agent or group, on the same seeds."""

    _resampled = "a bootstrap that resamples the episodes of each task, but not the tasks or the references"

    def __init__(self, results: Results, baseline: str | None = None) -> None:
        # Rounded, so that copies of one policy tie with it.
        scores = sorted(results.scores.items(), key=lambda item: -round(item[1].value, 9))
        baseline_runs, self._proved = results.baseline_runs(baseline), proved_share(results.protocol)
        self._baseline = baseline if baseline_runs else None
        tasks = {task: on_task(results, task) for task in results.plan}
        figures: dict[str, dict[str, Any]] = {}
        for name, score in scores:
            overall = ("runs", "mean", "iqm", "cleared", "wins", "key_changes")
            figures[name] = {
                "score": score.estimate,
                **{key: getattr(score, key) for key in overall},
                "proved": self._proved,
            }
            if baseline_runs and name != baseline:
                both = results.scaled(results.entrants[name]), results.scaled(baseline_runs)
                figures[name]["score_difference"] = difference_over_tasks(*both)
            for task, by_name in tasks.items():
                for key, value in by_name.get(name, {}).items():
                    figures[name][task if key == "score" else f"{task}_{key}"] = value
        super().__init__(results, figures)

    def _conditions(self) -> str:
        parts = (self.results.protocol, limits_text(self.results.settings.keywords))
        return f"{', '.join(filter(None, parts))}, where {ZERO} is 0 and {ONE} is 1"

    def _mark(self, name: str, task: str) -> str:
        test_data = self._figures[name].get(f"{task}_test_data", "")
        return "*" if is_seen(test_data) else "?" * (test_data == UNKNOWN)

    def _tables(self) -> list[Table]:
        cleared = "cleared" if self._proved is None else f"cleared|({self._proved:.0%} proved)"
        main = {
            "score": Column("score|(mean)", _STYLE),
            "cleared": Column(cleared, ".0%"),
            "wins": Column("wins", ".0%"),
            "iqm": Column("IQM", _STYLE),
            **KEY_CHANGES,
        }
        difference = {"score_difference": Column("score", f"+{_STYLE}")}
        return [
            self._main_table(main),
            self._table(f"Difference from {self._baseline} on the same seeds", difference),
            self._task_table("Score on each task", "", _STYLE),
            self._task_table("Wins against each opponent", "_wins", ".0%"),
            *([self._patterns_table()] if PATTERNS_TASK in self.results.plan else []),
        ]

    def _task_table(self, title: str, suffix: str, style: str) -> Table:
        def cells(name: str) -> Iterator[str]:
            for task in self.results.scored_tasks:
                estimate = self._figures[name][task + suffix]
                yield self._mark(name, task) + cell_text(estimate.value, style) if estimate else ""

        return self._grid(title, (task.rpartition("-")[::2] for task in self.results.scored_tasks), cells)

    def _patterns_table(self) -> Table:
        task = self.results.tasks[PATTERNS_TASK]
        texts, (zero, one) = task.settings.keywords["patterns"], task.reference
        columns = {
            "": Column("scaled", _STYLE),
            "_frames": Column("mean|frames", "z,.0f"),
            "_cleared": Column("episodes|cleared", ".0%"),
            "_test_data": Column("test data|seen"),
        }
        return self._table(
            f"Beside the score: {len(texts):,} BulletML file(s) with digest {content_digest(texts)}, "
            f"where {ZERO} lasts {zero:,.0f} frames and {ONE} {one:,.0f}",
            {PATTERNS_TASK + suffix: column for suffix, column in columns.items()},
        )

    def _caveats(self) -> list[str]:
        marks = {self._mark(name, task) for task in self.results.plan for name in self._figures}
        notes = [note for mark, note in _MARKS.items() if mark in marks]
        if self._proved is not None:
            notes.append(
                f"The solver has proved that {self._proved:.0%} of the levels can be cleared. "
                "It sees the future, and an agent may use only what is on screen."
            )
        files = self.results.tasks.get(PATTERNS_TASK)
        if files and not files.reference.planner > files.reference.random:
            notes.append(f"The BulletML files have no scale, since {ONE} does not outlast {ZERO} on them.")
        return notes + super()._caveats()

    def _panels(self) -> list[Sequence[Panel]]:
        names, tasks, proved = list(self._figures), self.results.plan, self._proved
        bounds = [bound for each in self._figures.values() for task in tasks for bound in each.get(task, ())]
        span = (np.nanmin([0, *bounds]), np.nanmax([1, *bounds]))
        overall = [self._intervals("Score", "score", span=span)]
        if self.results.settings.opponent:
            overall.append(self._intervals("Wins", "wins", is_share=True, span=(0, 1)))
        else:
            title = "Levels cleared" + ("" if proved is None else f" (dashed: {proved:.0%} proved)")
            overall.append(self._intervals(title, "cleared", is_share=True, span=(0, 1), ceiling=proved))
        if self._baseline is not None:
            overall.append(self._intervals(f"Score: difference from {self._baseline}", "score_difference"))
        by_task = [
            self._intervals(
                task, task, span=span, width=_TASK_WIDTH, marks=[self._mark(name, task) for name in names]
            )
            for task in tasks
        ]
        matrices = list(map(self.results.matrix, names))
        profile = Profile("Performance profile: the share of runs and tasks above each score", matrices)
        return [overall, by_task, [profile]]
