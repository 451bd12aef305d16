"""A league as tables and a picture."""

import math

from danmaku_agents.evaluation.reports.charts import Chart, Intervals, Matrix
from danmaku_agents.evaluation.reports.report import Report, rare_share, rate_text, spread_out, with_interval
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.ratings import Standing, rate
from danmaku_agents.evaluation.statistics.summary import key_changes_a_second


class LeagueReport(Report):
    _resampled = "the spread between seeds"

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._standings = rate(results)
        runs = {run for each in results.entrants.values() for run in each}
        self._rated = [row for row in results.episodes if {row.agent, row.opponent} <= runs]
        self._timeouts = [row for row in self._rated if row.outcome == "timeout"]
        self._names = [f"{place}. {self._label(each.name)}" for place, each in enumerate(self._standings, 1)]

    def _conditions(self) -> str:
        return f"{super()._conditions()}, from both seats"

    def _tables(self) -> list[Table]:
        ranked = list(zip(self._names, self._standings, strict=True))
        ratings = Table(
            f"{self._conditions()}, with 95% intervals",
            [
                *(("", each) for each in ("agent", "rating", "wins", "draws", "losses", "score")),
                ("key changes", "a second"),
            ],
            [[name, *_rating_cells(each), rate_text(self._key_changes(each))] for name, each in ranked],
        )
        matrix = Table(
            "Wins-draws-losses of each row against each column",
            [("", "agent"), *(("", str(place + 1)) for place in range(len(ranked)))],
            [[name, *self._matrix_cells(standing)] for name, standing in ranked],
        )
        return [self._with_disclosures(ratings, (each.name for each in self._standings)), matrix]

    def _key_changes(self, standing: Standing) -> float | None:
        runs = self._settings.entrants[standing.name]
        return key_changes_a_second([row for row in self._rated if row.agent in runs])

    def _caveats(self) -> list[str]:
        return [*self._timeout_notes(), *super()._caveats()]

    def _timeout_notes(self) -> list[str]:
        timeouts, episodes = len(self._timeouts), len(self._rated)
        if not timeouts:
            return []
        share = rare_share(timeouts / episodes)
        return [f"{timeouts:,} of {episodes:,} episodes ({share}) timed out, and count as draws."]

    def _matrix_cells(self, standing: Standing) -> list[str]:
        return ["-".join(map(str, standing.against.get(other.name, ()))) for other in self._standings]

    def _records(self) -> list[dict[str, object]]:
        records = []
        for standing in self._standings:
            record: dict[str, object] = {"agent": standing.name, "runs": standing.runs}
            record |= spread_out("rating", standing.rating) | standing.total._asdict()
            record["key_changes"] = self._key_changes(standing)
            runs = self._settings.entrants[standing.name]
            record["draws_by_timeout"] = sum(
                row.agent in runs or row.opponent in runs for row in self._timeouts
            )
            for other in self._standings:
                tally = standing.against.get(other.name)
                for index, outcome in enumerate(standing.total._fields):
                    record[f"{outcome} against {other.name}"] = tally and tally[index]
            records.append(record)
        return records

    def _chart(self) -> Chart:
        notes = ["A draw scores half a win.", *self._chart_notes()]
        scores = [
            [each.against[other.name].score if other is not each else math.nan for other in self._standings]
            for each in self._standings
        ]
        ratings = Intervals("Bradley-Terry rating (Elo scale)", [each.rating for each in self._standings])
        remarks = [self._remark(each.name) for each in self._standings]
        return Chart(
            self._conditions(), self._names, remarks, [[Matrix("Score against (%)", scores), ratings]], notes
        )


def _rating_cells(standing: Standing) -> list[str]:
    total = standing.total
    return [with_interval(standing.rating, "+z.0f"), *map(str, total), f"{total.score:.0%}"]
