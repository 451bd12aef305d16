"""The rows of a benchmark or a league, and how a result file holds them."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Protocol

import numpy as np

from danmaku_agents.evaluation.result_file import read_result_file, write_result_file
from danmaku_agents.evaluation.settings import Pairing, Settings
from danmaku_agents.evaluation.workers.jobs import Played
from danmaku_agents.loading.source import Source
from danmaku_agents.policies.provenance import Training
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe_stored

_OUTCOMES = ("win", "loss", "draw", "timeout")


@dataclass(frozen=True)
class Row:
    """One episode, as `agent` saw it from the first seat."""

    agent: str
    opponent: str | None  # None is the game's own player
    seed: int
    frames: int
    outcome: str
    keys_digest: str
    statistics: dict[str, float]
    key_changes: int | None = field(default=None, compare=False)  # format 1 has none

    @classmethod
    def of(cls, played: Played) -> "Row":
        figures = {each.name: getattr(played.episode, each.name) for each in fields(cls)[2:]}
        return cls(*played.pairing, **figures)

    def played_as(self, other: "Row") -> bool:
        return (self.keys_digest, self.frames, self.outcome) == (
            other.keys_digest,
            other.frames,
            other.outcome,
        )


@dataclass
class Cost:
    """Totals over an agent's decisions in the first seat. They are timings, so they differ between runs."""

    decisions: int = 0
    seconds: float = 0.0
    cartpole_steps: float = 0.0


@dataclass
class Results:
    settings: Settings
    fingerprints: dict[str, str] = field(default_factory=dict)  # of each agent's code and weights
    failures: dict[str, str] = field(default_factory=dict)  # the reason, by agent
    rows: dict[Pairing, dict[int, Row]] = field(default_factory=dict, repr=False)  # by pairing and seed
    costs: dict[str, Cost] = field(default_factory=dict, compare=False)
    # By agent, for all but the hand-coded baselines.
    training: dict[str, Training] = field(default_factory=dict, compare=False, repr=False)
    frame_skips: dict[str, int] = field(default_factory=dict)  # by agent
    unrepeatable: list[str] = field(default_factory=list)  # agents that play one seed in several ways
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by BulletML file
    # Rows that may be of another version of their agent.
    superseded: list[Row] = field(default_factory=list, repr=False)
    # By agent. Results that were read from a file have none.
    sources: dict[str, Source] = field(default_factory=dict, compare=False, repr=False)

    @property
    def tasks(self) -> dict[str, "Results"]:
        return {"": self}

    @property
    def played(self) -> int:
        return sum(map(len, self.rows.values()))

    @property
    def planned(self) -> int:
        """The number of episodes in the end, if no more agents fail."""
        return self.played + sum(map(len, self.missing().values()))

    @property
    def episodes(self) -> list[Row]:
        """Every row, in the order of the agents and then of the seeds. A failed agent's are among them."""
        played = (self.rows.get(pairing, {}) for pairing in self.settings.pairings)
        return [rows[seed] for rows in played for seed in sorted(rows)]

    @property
    def entrants(self) -> dict[str, list[str]]:
        """Those with all their episodes. The first to end are the shortest, and part of a group flatters."""
        short = self.short_pairings()
        unfinished = {first for first, _ in short}
        if self.settings.kind == "league":
            unfinished = set()
            while blamed := Counter(agent for pair in short for agent in pair if agent in self.failures):
                [(worst, _)] = blamed.most_common(1)
                unfinished.add(str(worst))
                short = [pair for pair in short if worst not in pair]
            unfinished |= {str(agent) for pair in short for agent in pair}
        whole = {name: runs for name, runs in self.settings.entrants.items() if unfinished.isdisjoint(runs)}
        return whole if len(whole) > 1 or self.settings.kind == "bench" else {}

    def table(self, runs: list[str], figure: Callable[[Row], float]) -> Floats:
        """A figure of each episode of a benchmark, as runs by seeds."""
        played = (self.rows[run, self.settings.opponent] for run in runs)
        return np.array([[figure(rows[seed]) for seed in self.settings.seeds] for rows in played], np.float64)

    def short_pairings(self) -> list[Pairing]:
        episodes = self.settings.episodes
        return [pairing for pairing in self.settings.pairings if len(self.rows.get(pairing, ())) < episodes]

    def missing(self) -> dict[Pairing, list[int]]:
        """The seeds that are still to be played, by those who have not failed."""
        return {
            pairing: [seed for seed in self.settings.seeds if seed not in self.rows.get(pairing, ())]
            for pairing in self.short_pairings()
            if self.failures.keys().isdisjoint(pairing)
        }

    def check_complete(self) -> None:
        if self.missing():
            raise DanmakuError("this run is unfinished, and short episodes end first; run it again to go on")

    def add(self, played: Played) -> None:
        rows, episode = self.rows.setdefault(played.pairing, {}), played.episode
        if episode.seed not in rows:
            rows[episode.seed] = Row.of(played)
            cost = self.costs.setdefault(played.pairing[0], Cost())
            seconds = episode.seconds_per_decision * episode.frames
            cost.decisions += episode.frames
            cost.seconds += seconds
            cost.cartpole_steps += seconds / played.cartpole_seconds

    def supersede(self, seeds: Mapping[Pairing, Collection[int]]) -> None:
        """These episodes are to be played again. The file keeps their rows apart."""
        for pairing, chosen in seeds.items():
            rows = self.rows.get(pairing, {})
            self.superseded += [rows.pop(seed) for seed in list(chosen) if seed in rows]
        self.rows = {pairing: rows for pairing, rows in self.rows.items() if rows}
        playing = {first for first, _ in self.rows}
        self.costs = {name: cost for name, cost in self.costs.items() if name in playing}

    def head(self) -> dict[str, Any]:
        """What a result file says besides the rows."""
        return {
            "settings": asdict(self.settings) | {"env": self.settings.env},
            "fingerprints": self.fingerprints,
            "training": {agent: asdict(each) for agent, each in self.training.items()},
            "frame_skips": self.frame_skips,
            "unrepeatable": self.unrepeatable,
            "left_out": self.left_out,
            "failures": self.failures,
            "costs": {agent: asdict(cost) for agent, cost in self.costs.items()},
            "superseded": [vars(row) for row in self.superseded],
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        write_result_file(
            path, {"complete": not self.short_pairings(), **self.head()}, map(vars, self.episodes)
        )


class Evaluation(Protocol):
    """What one result file holds: a suite's tasks, or the single one of a benchmark or a league."""

    @property
    def tasks(self) -> Mapping[str, Results]: ...

    @property
    def entrants(self) -> dict[str, list[str]]: ...

    def save(self, path: str | os.PathLike[str]) -> None: ...


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read the result file of a benchmark or a league."""
    return read_result_file(path, lambda stored: from_stored(stored, stored["episodes"]), is_suite=False)


def from_stored(head: dict[str, Any], rows: Iterable[dict[str, Any]]) -> Results:
    stated = {name: value for name, value in head["settings"].items() if name != "env"}
    stated["env_id"] = describe_stored(stated["env_id"]).id
    settings = Settings(**stated)
    results = Results(
        settings,
        dict(head["fingerprints"]),
        dict(head["failures"]),
        costs={
            agent: Cost(int(cost["decisions"]), float(cost["seconds"]), float(cost["cartpole_steps"]))
            for agent, cost in head["costs"].items()
        },
        training={agent: Training(**facts) for agent, facts in head["training"].items()},
        frame_skips=dict(head["frame_skips"]),
        unrepeatable=list(head["unrepeatable"]),
        left_out=dict(head["left_out"]),
        superseded=[Row(**values) for values in head["superseded"]],
    )
    pairings = set(settings.pairings)
    for values in rows:
        row = Row(**values)
        if (row.agent, row.opponent) not in pairings or not _is_sound(row, settings):
            raise ValueError(f"a row that does not belong: {row}")
        results.rows.setdefault((row.agent, row.opponent), {})[row.seed] = row
    return results


def _is_sound(row: Row, settings: Settings) -> bool:
    return (
        isinstance(row.seed, int)
        and row.seed in settings.seeds
        and isinstance(row.frames, int)
        and row.frames >= 0
        and row.outcome in _OUTCOMES
        and isinstance(row.key_changes, int | None)
        and "hits" in row.statistics
        and all(isinstance(total, int | float) for total in row.statistics.values())
    )
