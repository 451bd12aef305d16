"""A league as tables and a chart."""

import math
from collections.abc import Sequence
from typing import Any

from danmaku_agents.evaluation.play import key_changes_a_second
from danmaku_agents.evaluation.reports.charts import Matrix, Panel
from danmaku_agents.evaluation.reports.report import KEY_CHANGES, Report
from danmaku_agents.evaluation.reports.tables import Column, Table, rare_share
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.ratings import Tally, rate


class LeagueReport(Report):
    _resampled = "the spread between seeds"

    def __init__(self, results: Results) -> None:
        self._standings = {each.name: each for each in rate(results)}
        runs = {run for each in results.entrants.values() for run in each}
        self._rated = [row for row in results.episodes if {row.agent, row.opponent} <= runs]
        self._timeouts = [row for row in self._rated if row.outcome == "timeout"]
        figures: dict[str, dict[str, Any]] = {}
        for name, standing in self._standings.items():
            own = results.settings.entrants[name]
            figures[name] = {
                "runs": standing.runs,
                "rating": standing.rating,
                **standing.total._asdict(),
                "score": standing.total.score,
                "key_changes": key_changes_a_second([row for row in self._rated if row.agent in own]),
                "draws_by_timeout": sum(row.agent in own or row.opponent in own for row in self._timeouts),
            }
            for other, tally in standing.against.items():
                figures[name] |= {f"{word} against {other}": count for word, count in tally._asdict().items()}
        super().__init__(results, figures)

    def _conditions(self) -> str:
        return f"{super()._conditions()}, from both seats"

    def _label(self, name: str) -> str:
        return f"{list(self._standings).index(name) + 1}. {super()._label(name)}"

    def _tables(self) -> list[Table]:
        counts = {word: Column(word) for word in Tally._fields}
        columns = {
            "rating": Column("rating", "+z.0f"),
            **counts,
            "score": Column("score", ".0%"),
            **KEY_CHANGES,
        }
        rows = [
            [
                self._label(name),
                *("-".join(map(str, each.against.get(other, ()))) for other in self._standings),
            ]
            for name, each in self._standings.items()
        ]
        headings = [("", "agent"), *(("", str(place + 1)) for place in range(len(rows)))]
        return [
            self._main_table(columns),
            Table("Wins-draws-losses of each row against each column", headings, rows),
        ]

    def _caveats(self) -> list[str]:
        timeouts, episodes = len(self._timeouts), len(self._rated)
        share = rare_share(timeouts / (episodes or 1))
        note = f"{timeouts:,} of {episodes:,} episodes ({share}) timed out, and count as draws."
        return [note] * bool(timeouts) + ["A draw scores half a win.", *super()._caveats()]

    def _panels(self) -> list[Sequence[Panel]]:
        scores = [
            [each.against[other].score if other != name else math.nan for other in self._standings]
            for name, each in self._standings.items()
        ]
        return [
            [
                Matrix("Score against (%)", scores),
                self._intervals("Bradley-Terry rating (Elo scale)", "rating"),
            ]
        ]
