"""A benchmark as tables and a chart."""

import functools
import statistics
from collections.abc import Callable
from typing import TypeAlias

from danmaku_agents.evaluation.reports.charts import Chart, Intervals
from danmaku_agents.evaluation.reports.report import Report, rare_share, rate_text, spread_out, with_interval
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.summary import Summary, frames_by_level, summarise
from danmaku_env.games import describe

_Columns: TypeAlias = dict[tuple[str, str], Callable[[Summary], str]]


class BenchReport(Report):
    _resampled = "the spread between seeds, which the bootstrap resamples"

    def __init__(self, results: Results, baseline: str | None = None, details: bool = False) -> None:
        super().__init__(results)
        self._summaries = summarise(results, baseline)
        self._baseline = baseline if baseline in results.entrants else None
        self._details = details
        self._game = describe(results.settings.env)
        has_files = self._game.has_levels and not self._settings.whole_levels
        self._files = list(self._settings.keywords.get("patterns", ())) if has_files else []
        self._unit = "frames" if self._game.is_shooter else "steps"
        self._length_style = "z,.0f" if self._game.is_shooter else "z,.1f"

    def _tables(self) -> list[Table]:
        title = f"{self._conditions()}, with 95% intervals"
        tables = [self._table(title, self._main_columns(), self._summaries)]
        tables[0] = self._with_disclosures(tables[0], (each.name for each in self._summaries))
        if self._baseline is not None:
            others = [each for each in self._summaries if each.name != self._baseline]
            title = f"Difference from {self._baseline} on the same seeds"
            tables.append(self._table(title, self._difference_columns(), others))
        if self._details:
            tables.append(self._table("Details", self._detail_columns(), self._summaries))
        return [*tables, self._file_table()]

    @functools.cached_property
    def _by_file(self) -> dict[str, dict[str, list[int]]]:
        """The lengths of the episodes, by BulletML file and then by agent or group."""
        by_file: dict[str, dict[str, list[int]]] = {}
        for name, runs in self._results.entrants.items() if len(self._files) > 1 else ():
            for level, lengths in sorted(frames_by_level(self._results, runs).items()):
                by_file.setdefault(self._files[level], {})[name] = lengths
        return by_file

    def _file_table(self) -> Table:
        rows = []
        for file, by_agent in self._by_file.items():
            episodes = len(by_agent[self._summaries[0].name]) // self._summaries[0].runs
            rows.append(
                [file, str(episodes), *(f"{statistics.mean(each):,.0f}" for each in by_agent.values())]
            )
        headings = ["file", "episodes", *(each.name for each in self._summaries)]
        return Table("Mean frames on each file", [("", heading) for heading in headings], rows)

    def _caveats(self) -> list[str]:
        notes = super()._caveats()
        played, files = len(self._by_file), len(self._files)
        if 0 < played < files and "levels" not in self._settings.keywords:
            notes.append(
                f"Only {played:,} of the {files:,} files were played; --episodes {files} plays each."
            )
        return notes

    def _main_columns(self) -> _Columns:
        wins: _Columns = {("", "wins"): lambda each: with_interval(each.wins, ".0%")}
        mean: _Columns = {("mean", self._unit): lambda each: with_interval(each.frames, self._length_style)}
        of_levels: _Columns = {
            ("share of", "frames"): lambda each: with_interval(each.survived, ".0%"),
            ("episodes", "cleared"): lambda each: with_interval(each.cleared, ".0%"),
        }
        open_ended: _Columns = {
            ("IQM", self._unit): lambda each: with_interval(each.frames_iqm, self._length_style),
            ("hits", "taken"): lambda each: f"{each.hits:.1f}",
            ("timed", "out"): lambda each: f"{each.timeouts:.0%}",
        }
        results = (
            (wins if self._game.can_win else {}) | mean | (of_levels if self._game.has_levels else open_ended)
        )
        if self._game.is_shooter:
            results["key changes", "a second"] = lambda each: rate_text(each.key_changes)
        return results | {
            ("us per", "decision"): lambda each: f"{each.decision_microseconds:,.1f}",
            ("CartPole", "steps"): lambda each: f"{each.decision_cartpole_steps:,.2f}",
        }

    def _difference_columns(self) -> _Columns:
        wins: _Columns = {("", "wins"): lambda each: with_interval(each.wins_difference, "+z.0%")}
        style = "+" + self._length_style
        return (wins if self._game.can_win else {}) | {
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
        return median | (draws if self._game.is_duel else {}) | (shooter if self._game.is_shooter else {})

    def _records(self) -> list[dict[str, object]]:
        records = []
        for summary in self._summaries:
            record: dict[str, object] = {"agent": summary.name}
            for name, value in vars(summary).items():
                if isinstance(value, Estimate):
                    record |= spread_out(name, value)
                elif value is not None and name != "name":
                    record[name] = value
            for file, by_agent in self._by_file.items():
                record[f"frames on {file}"] = statistics.fmean(by_agent[summary.name])
            records.append(record)
        return records

    def _timeout_notes(self) -> list[str]:
        shares = [f"{each.name} {rare_share(each.timeouts)}" for each in self._summaries if each.timeouts]
        note = f"Timed out, so the limit counts as their length: {', '.join(shares)}."
        return [note] if shares and not self._game.has_levels else []

    def _chart(self) -> Chart:
        summaries, can_win = self._summaries, self._game.can_win
        panels = [Intervals(f"Mean {self._unit}", [each.frames for each in summaries])]
        if can_win:
            panels.insert(0, Intervals("Wins", [each.wins for each in summaries], is_share=True))
        elif self._game.has_levels:
            panels.append(Intervals("Episodes cleared", [each.cleared for each in summaries], is_share=True))
        else:
            panels.append(Intervals("Interquartile mean", [each.frames_iqm for each in summaries]))
        if self._baseline is not None:
            differences = [each.wins_difference or each.frames_difference for each in summaries]
            title = f"{'Wins' if can_win else 'Mean'}: difference from {self._baseline}"
            panels.append(Intervals(title, differences, is_share=can_win))
        names, remarks = ([text(each.name) for each in summaries] for text in (self._label, self._remark))
        return Chart(
            self._conditions(), names, remarks, [panels], [*self._timeout_notes(), *self._chart_notes()]
        )

    def _table(self, title: str, columns: _Columns, summaries: list[Summary]) -> Table:
        rows = [[self._label(each.name), *(cell(each) for cell in columns.values())] for each in summaries]
        return Table(title, [("", "agent"), *columns], rows)
