"""A league as tables and a chart."""

import math
from collections.abc import Sequence
from typing import Any

from danmaku_agents.evaluation.play import Episode, key_changes_a_second
from danmaku_agents.evaluation.reports.charts import Matrix, Panel
from danmaku_agents.evaluation.reports.report import KEY_CHANGES, Report
from danmaku_agents.evaluation.reports.tables import Column, Table, rare_share
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.ratings import Tally, rate

_METHOD = (
    "A draw scores half a win. Key changes, attacks and hits are those of the episodes in the first seat."
)


class LeagueReport(Report):
    """`details` adds the attacks that each agent used, and what hit it."""

    _resampled = "the spread between seeds"

    def __init__(self, results: Results, details: bool = False) -> None:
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
        super().__init__(results, figures, details)

    def _episodes(self, name: str) -> list[Episode]:
        return [row for row in self._rated if row.agent in self.results.settings.entrants[name]]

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

        def tallies(name: str) -> list[str]:
            return [
                "-".join(map(str, self._standings[name].against.get(other, ()))) for other in self._standings
            ]

        places = (str(place + 1) for place in range(len(self._standings)))
        title = "Wins-draws-losses of each row against each column"
        return [self._main_table(columns), self._grid(title, places, tallies)]

    def _caveats(self) -> list[str]:
        timeouts, episodes = len(self._timeouts), len(self._rated)
        share = rare_share(timeouts / (episodes or 1))
        note = f"{timeouts:,} of {episodes:,} episodes ({share}) timed out, and count as draws."
        return [note] * bool(timeouts) + [_METHOD, *super()._caveats()]

    def _panels(self) -> list[Sequence[Panel]]:
        scores = [
            [each.against[other].score if other != name else math.nan for other in self._standings]
            for name, each in self._standings.items()
        ]
        rating = self._intervals("Bradley-Terry rating (Elo scale)", "rating")
        return [[Matrix("Score against (%)", scores), rating]]
