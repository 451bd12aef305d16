"""A benchmark as tables and a chart."""

import textwrap
from collections.abc import Callable
from typing import TypeAlias

from danmaku_agents.evaluation.reports.charts import Chart, Panel
from danmaku_agents.evaluation.reports.figure import Figure
from danmaku_agents.evaluation.reports.report import Report, labelled, rare_share, spread_out, with_interval
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.summary import Summary, summarise

_Columns: TypeAlias = dict[tuple[str, str], Callable[[Summary], str]]
_NOTE_WIDTH = 90  # characters


class BenchReport(Report):
    def __init__(self, results: Results, baseline: str | None = None, details: bool = False) -> None:
        super().__init__(results)
        self._summaries = summarise(results, baseline)
        self._baseline = baseline if baseline in results.entrants else None
        self._details = details
        self._can_win = results.settings.env != "survival"
        self._is_shooter = results.settings.env != "pursuit"
        self._unit = "frames" if self._is_shooter else "steps"
        self._length_style = "z,.0f" if self._is_shooter else "z,.1f"

    def _tables(self) -> list[Table]:
        title = f"{self._conditions()}, with 95% intervals"
        tables = [_table(title, self._main_columns(), self._summaries)]
        if self._baseline is not None:
            others = [each for each in self._summaries if each.name != self._baseline]
            title = f"Difference from {self._baseline} on the same seeds"
            tables.append(_table(title, self._difference_columns(), others))
        if self._details:
            tables.append(_table("Details", self._detail_columns(), self._summaries))
        return tables

    def _main_columns(self) -> _Columns:
        wins: _Columns = {("", "wins"): lambda each: with_interval(each.wins, ".0%")}
        return (wins if self._can_win else {}) | {
            ("mean", self._unit): lambda each: with_interval(each.frames, self._length_style),
            ("IQM", self._unit): lambda each: with_interval(each.frames_iqm, self._length_style),
            ("hits", "taken"): lambda each: f"{each.hits:.1f}",
            ("timed", "out"): lambda each: f"{each.timeouts:.0%}",
            ("us per", "decision"): lambda each: f"{each.decision_microseconds:,.1f}",
            ("CartPole", "steps"): lambda each: f"{each.decision_cartpole_steps:,.2f}",
        }

    def _difference_columns(self) -> _Columns:
        wins: _Columns = {("", "wins"): lambda each: with_interval(each.wins_difference, "+z.0%")}
        style = "+" + self._length_style
        return (wins if self._can_win else {}) | {
            ("mean", self._unit): lambda each: with_interval(each.frames_difference, style)
        }

    def _detail_columns(self) -> _Columns:
        median: _Columns = {
            ("median", self._unit): lambda each: format(each.median_frames, self._length_style)
        }
        draws: _Columns = {("", "draws"): lambda each: f"{each.draws:.0%}"}
        shooter: _Columns = {
            ("live", "bullets"): lambda each: f"{each.live_bullets or 0:.0f}",
            ("invulnerable", "frames"): lambda each: f"{each.invulnerable or 0:.0%}",
        }
        return (
            median | (draws if self._settings.env == "versus" else {}) | (shooter if self._is_shooter else {})
        )

    def _records(self) -> list[dict[str, object]]:
        records = []
        for summary in self._summaries:
            record: dict[str, object] = {"agent": summary.name}
            for name, value in vars(summary).items():
                if isinstance(value, Estimate):
                    record |= spread_out(name, value)
                elif value is not None and name != "name":
                    record[name] = value
            records.append(record)
        return records

    def _timeout_notes(self) -> list[str]:
        shares = [f"{each.name} {rare_share(each.timeouts)}" for each in self._summaries if each.timeouts]
        note = f"Timed out, so the limit counts as their length: {', '.join(shares)}."
        return textwrap.wrap(note, _NOTE_WIDTH, break_on_hyphens=False) if shares else []

    def _figure(self) -> Figure:
        summaries = self._summaries
        names = [labelled(each.name, each.runs) for each in summaries]
        chart = Chart(self._conditions(), names, [*self._timeout_notes(), *self._figure_notes()])
        if self._can_win:
            chart.add_intervals(Panel("Wins", [each.wins for each in summaries], is_share=True))
        chart.add_intervals(Panel(f"Mean {self._unit}", [each.frames for each in summaries]))
        if not self._can_win:
            chart.add_intervals(Panel("Interquartile mean", [each.frames_iqm for each in summaries]))
        if self._baseline is not None:
            differences = [each.wins_difference or each.frames_difference for each in summaries]
            title = f"{'Wins' if self._can_win else 'Mean'}: difference from {self._baseline}"
            chart.add_intervals(Panel(title, differences, is_share=self._can_win))
        return chart.figure


def _table(title: str, columns: _Columns, summaries: list[Summary]) -> Table:
    rows = [
        [labelled(each.name, each.runs), *(cell(each) for cell in columns.values())] for each in summaries
    ]
    return Table(title, [("", "agent"), *columns], rows)
