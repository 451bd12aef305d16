"""What hit an agent, where, and what it did with its gauge."""

import statistics
from collections import Counter
from collections.abc import Mapping
from typing import Any

from danmaku_agents.evaluation.reports.charts import HitMap
from danmaku_agents.evaluation.reports.tables import Column, Table, cell_text
from danmaku_agents.evaluation.results import Results
from danmaku_env.games import describe

CHARGE_TITLE = "In a mean episode; a bomb also counts as the attack that it fires"
CHARGE_COLUMNS = {  # by statistic
    **{level.lower(): Column(level, ".1f") for level in ("C1", "C2", "C3", "C4")},
    "bombs": Column("bombs", ".1f"),
    "hits": Column("hits|taken", ".1f"),
    "hits_with_bomb": Column("hits with a|bomb in hand", ".1f"),
}


class Hits:
    """Of the agents and groups of a shooter. One with an episode that has no log gets no count of hits."""

    def __init__(self, results: Results) -> None:
        game = describe(results.settings.env)
        self.are_of_charge_game = game.is_shooter and game.has_weapons
        entrants = results.entrants if game.is_shooter else {}
        self._rows = {name: results.episodes_of(runs) for name, runs in entrants.items()}
        self._logs: dict[str, list[dict[str, Any]]] = {}
        self._met: dict[str, Counter[str]] = {}
        for name, rows in self._rows.items():
            if all(row.hit_log is not None for row in rows):
                self._logs[name] = [hit for row in rows for hit in row.hit_log or ()]
                self._met[name] = Counter()
                for row in rows:
                    self._met[name].update(row.sources_met)
        hits = Counter(hit["source"] for log in self._logs.values() for hit in log)
        self._sources = sorted(set(hits).union(*self._met.values()), key=lambda each: (-hits[each], each))

    def figures(self, name: str) -> dict[str, float]:
        """Attacks and hits are means of an episode, and the counts by source are totals."""
        figures: dict[str, float] = {}
        for key in CHARGE_COLUMNS if self.are_of_charge_game else ():
            if all(key in row.statistics for row in self._rows[name]):
                figures[key] = statistics.fmean(row.statistics[key] for row in self._rows[name])
        if name in self._logs:
            hits = Counter(hit["source"] for hit in self._logs[name])
            for source in self._sources:
                figures |= {f"hits by {source}": hits[source], f"met {source}": self._met[name][source]}
        return figures

    def table(self, figures: Mapping[str, Mapping[str, Any]]) -> Table:
        """`figures` is by name, and holds those from above."""
        names = [name for name in figures if name in self._logs]
        rows = [
            [
                source,
                *(
                    " / ".join(cell_text(figures[name][f"{key} {source}"], ",") for key in ("hits by", "met"))
                    for name in names
                ),
            ]
            for source in self._sources
        ]
        return Table(
            "Hits by source / how often it was met", [("", each) for each in ("source", *names)], rows
        )

    def maps(self, names: list[str]) -> list[HitMap]:
        logged = (name for name in names if name in self._logs)
        return [HitMap(name, [(hit["x"], hit["y"]) for hit in self._logs[name]]) for name in logged]

    def notes(self) -> list[str]:
        names = ", ".join(name for name in self._rows if name not in self._logs)
        note = (
            f"What hit {names} is unknown: an earlier release played some of the episodes, and kept no log."
        )
        return [note] if names else []
