"""A benchmark as tables and a chart."""

import statistics
from collections.abc import Sequence

from danmaku_agents.evaluation.reports.charts import Panel
from danmaku_agents.evaluation.reports.report import KEY_CHANGES, Report
from danmaku_agents.evaluation.reports.tables import Column, Table, rare_share
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.summary import summarise
from danmaku_env.games import describe


class BenchReport(Report):
    """`baseline` adds the differences from that agent or group. `details` adds more figures, and what hit."""

    _resampled = "the spread between seeds, which the bootstrap resamples"

    def __init__(self, results: Results, baseline: str | None = None, details: bool = False) -> None:
        figures = {each.name: dict(vars(each)) for each in summarise(results, baseline)}
        settings, game = results.settings, describe(results.settings.env)
        self._baseline = baseline if baseline in figures else None
        self._unit, self._style = ("frames", "z,.0f") if game.is_shooter else ("steps", "z,.1f")
        has_files = game.has_levels and not settings.whole_levels
        self._files = list(settings.keywords.get("patterns", ())) if has_files else []
        self._episodes_by_file: dict[str, int] = {}
        for name, runs in results.entrants.items():
            lengths: dict[int, list[int]] = {}  # by level, which is a file
            for row in results.episodes_of(runs) if len(self._files) > 1 else ():
                lengths.setdefault(int(row.statistics["level"]), []).append(row.frames)
            for level, frames in sorted(lengths.items()):
                figures[name][f"frames on {self._files[level]}"] = statistics.fmean(frames)
                self._episodes_by_file[self._files[level]] = len(frames) // len(runs)
            del figures[name]["name"]
        super().__init__(results, figures, details)

    def _tables(self) -> list[Table]:
        unit, style = self._unit, self._style
        of_levels = {
            "survived": Column("share of|frames", ".0%"),
            "cleared": Column("episodes|cleared", ".0%"),
        }
        open_ended = {
            "frames_iqm": Column(f"IQM|{unit}", style),
            "hits": Column("hits|taken", ".1f"),
            "timeouts": Column("timed|out", ".0%"),
        }
        main = {
            "wins": Column("wins", ".0%"),
            "frames": Column(f"mean|{unit}", style),
            **(of_levels if self._game.has_levels else open_ended),
            **KEY_CHANGES,
            "decision_microseconds": Column("us per|decision", ",.1f"),
            "decision_cartpole_steps": Column("CartPole|steps", ",.2f"),
        }
        differences = {
            "wins_difference": Column("wins", "+z.0%"),
            "frames_difference": Column(f"mean|{unit}", f"+{style}"),
        }
        details = {
            "median_frames": Column(f"median|{unit}", style),
            **({"draws": Column("draws", ".0%")} if self._game.is_duel else {}),
            "live_bullets": Column("live|bullets", ".0f"),
            "invulnerable": Column("invulnerable|frames", ".0%"),
        }
        by_file = [
            [file, str(count), *(format(each[f"frames on {file}"], style) for each in self._figures.values())]
            for file, count in self._episodes_by_file.items()
        ]
        return [
            self._main_table(main),
            self._table(f"Difference from {self._baseline} on the same seeds", differences),
            self._table("Details", details if self._details else {}),
            Table("Mean frames on each file", ["file", "episodes", *self._figures], by_file),
        ]

    def _caveats(self) -> list[str]:
        notes = super()._caveats()
        played, files = len(self._episodes_by_file), len(self._files)
        if 0 < played < files and "levels" not in self.results.settings.keywords:
            notes.append(
                f"Only {played:,} of the {files:,} files were played; --episodes {files} plays each."
            )
        timeouts = [
            f"{name} {rare_share(each['timeouts'])}"
            for name, each in self._figures.items()
            if each["timeouts"]
        ]
        if timeouts and not self._game.has_levels:
            notes.append(f"Timed out, so the limit counts as their length: {', '.join(timeouts)}.")
        return notes

    def _panels(self) -> list[Sequence[Panel]]:
        can_win = self._game.can_win
        panels = [self._intervals(f"Mean {self._unit}", "frames")]
        if can_win:
            panels.insert(0, self._intervals("Wins", "wins", is_share=True))
        elif self._game.has_levels:
            panels.append(self._intervals("Episodes cleared", "cleared", is_share=True))
        else:
            panels.append(self._intervals("Interquartile mean", "frames_iqm"))
        if self._baseline is not None:
            title = f"{'Wins' if can_win else 'Mean'}: difference from {self._baseline}"
            panels.append(
                self._intervals(title, f"{'wins' if can_win else 'frames'}_difference", is_share=can_win)
            )
        return [panels]
