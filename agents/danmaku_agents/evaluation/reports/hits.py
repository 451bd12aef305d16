"""What hit an agent, where, and what it did with its gauge."""

import statistics
from collections import Counter
from collections.abc import Mapping

from danmaku_agents.evaluation.play import Episode
from danmaku_agents.evaluation.reports.charts import HitMap
from danmaku_agents.evaluation.reports.tables import Column

CHARGE_COLUMNS = {  # by statistic
    **{level.lower(): Column(level, ".1f") for level in ("C1", "C2", "C3", "C4")},
    "bombs": Column("bombs", ".1f"),
    "hits": Column("hits|taken", ".1f"),
    "hits_with_bomb": Column("hits with a|bomb in hand", ".1f"),
}


class Hits:
    """Of a shooter's episodes, by agent or group. One whose logs lack any hit gets no count of hits."""

    def __init__(self, episodes: Mapping[str, list[Episode]], has_weapons: bool) -> None:
        self.figures: dict[str, dict[str, float]] = {name: {} for name in episodes}
        self.maps: list[HitMap] = []
        self.unknown: list[str] = []
        hits, met = dict[str, Counter[str]](), dict[str, Counter[str]]()
        for name, rows in episodes.items():
            for key in CHARGE_COLUMNS if has_weapons else ():
                if all(key in row.statistics for row in rows):
                    self.figures[name][key] = statistics.fmean(row.statistics[key] for row in rows)
            if any(row.hit_log is None or len(row.hit_log) < row.statistics["hits"] for row in rows):
                self.unknown.append(name)
                continue
            log = [hit for row in rows for hit in row.hit_log or ()]
            self.maps.append(HitMap(name, [(hit["x"], hit["y"]) for hit in log]))
            hits[name], met[name] = Counter(hit["source"] for hit in log), Counter()
            for row in rows:
                met[name].update(row.sources_met)
        total = sum(hits.values(), Counter[str]())
        self.sources = sorted(set(total).union(*met.values()), key=lambda each: (-total[each], each))
        for name in hits:
            for source in self.sources:
                self.figures[name] |= {
                    f"hits by {source}": hits[name][source],
                    f"met {source}": met[name][source],
                }
