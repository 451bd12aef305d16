"""The rows of an evaluation, and the result file that holds them."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, TypeVar

from danmaku_agents.evaluation.provenance import Training
from danmaku_agents.evaluation.settings import Pairing, Settings
from danmaku_agents.evaluation.workers.jobs import Played
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_text, replacing

_Parsed = TypeVar("_Parsed")

FORMAT = 1
MAX_FILE_BYTES = 512 * 2**20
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
    costs: dict[str, Cost] = field(default_factory=dict, compare=False)
    rows: dict[Pairing, dict[int, Row]] = field(default_factory=dict, repr=False)  # by pairing and seed
    # By agent and path, the digests of the files that it opened and that its fingerprint leaves out.
    opened_files: dict[str, dict[str, str]] = field(default_factory=dict, compare=False, repr=False)
    # By agent, in a game of levels, what each policy says of its training.
    training: dict[str, Training] = field(default_factory=dict, compare=False, repr=False)

    @property
    def tasks(self) -> dict[str, "Results"]:
        return {"": self}

    @property
    def played(self) -> int:
        return sum(map(len, self.rows.values()))

    @property
    def planned(self) -> int:
        """The number of episodes when it is complete, if no more agents fail."""
        return self.settings.episodes * sum(map(self.failures.keys().isdisjoint, self.settings.pairings))

    @property
    def episodes(self) -> list[Row]:
        """Every row, in the order of the agents and then of the seeds."""
        played = (self.rows.get(pairing, {}) for pairing in self.settings.pairings)
        return [rows[seed] for rows in played for seed in sorted(rows)]

    @property
    def entrants(self) -> dict[str, list[str]]:
        """Those that have results. A group with a failed run has none: the rest would flatter it."""
        if self.settings.opponent in self.failures:
            return {}
        entered = self.settings.entrants.items()
        return {name: runs for name, runs in entered if self.failures.keys().isdisjoint(runs)}

    def missing(self) -> dict[Pairing, list[int]]:
        """The seeds that are still to be played."""
        seeds = self.settings.seeds
        return {
            pairing: [seed for seed in seeds if seed not in rows]
            for pairing in self.settings.pairings
            if self.failures.keys().isdisjoint(pairing)
            and len(rows := self.rows.get(pairing, {})) < len(seeds)
        }

    def check_complete(self) -> None:
        if self.missing():
            raise DanmakuError("this run is unfinished, and short episodes end first; run it again to go on")

    def add(self, played: Played) -> None:
        episode = played.episode
        if episode.seed in self.rows.get(played.pairing, {}) or self.failures.keys() & set(played.pairing):
            return
        self.rows.setdefault(played.pairing, {})[episode.seed] = Row(
            *played.pairing,
            episode.seed,
            episode.frames,
            episode.outcome,
            episode.keys_digest,
            episode.statistics,
        )
        cost = self.costs.setdefault(played.pairing[0], Cost())
        seconds = episode.seconds_per_decision * episode.frames
        cost.decisions += episode.frames
        cost.seconds += seconds
        cost.cartpole_steps += seconds / played.cartpole_seconds

    def fail(self, agent: str, reason: str) -> None:
        """Its rows go too: they would be its shortest episodes, and depend on how the work was cut."""
        self.failures.setdefault(agent, reason)
        self.rows = {pairing: rows for pairing, rows in self.rows.items() if agent not in pairing}
        playing = {first for first, _ in self.rows}
        self.costs = {name: cost for name, cost in self.costs.items() if name in playing}

    def forget_file(self, file: str) -> None:
        for files in self.opened_files.values():
            files.pop(file, None)

    def head(self) -> dict[str, Any]:
        """What a result file says besides the rows."""
        opened = {agent: files for agent, files in self.opened_files.items() if files}
        training = {agent: asdict(each) for agent, each in self.training.items()}
        return {
            "settings": asdict(self.settings),
            "fingerprints": self.fingerprints,
            **({"opened_files": opened} if opened else {}),
            **({"training": training} if training else {}),
            "failures": self.failures,
            "costs": {agent: asdict(cost) for agent, cost in self.costs.items()},
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        head = {"format": FORMAT, "complete": not self.missing(), **self.head()}
        write_result_file(path, head, map(vars, self.episodes))


def write_result_file(path: str | os.PathLike[str], head: dict[str, Any], rows: Iterable[object]) -> None:
    """A row to a line, so that the file reads and compares well."""
    parts = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    lines = ",\n".join(map(json.dumps, rows))
    with replacing(path) as draft:
        draft.write_text(f'{{\n{parts}"episodes": [\n{lines}\n]\n}}\n', encoding="utf-8")


def read_result_file(
    path: str | os.PathLike[str], parse: Callable[[dict[str, Any]], _Parsed], is_suite: bool
) -> _Parsed:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            problem = f"result format {stored['format']} is newer than this danmaku-env; upgrade it"
        elif ("settings" if is_suite else "protocol") in stored:
            problem = f"holds the results of {'a benchmark or a league' if is_suite else 'a suite'}"
        else:
            return parse(stored)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DanmakuError(f"{path}: not a result file, or a damaged one") from error
    raise DanmakuError(f"{path}: {problem}")


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read the result file of a benchmark or a league."""
    return read_result_file(path, lambda stored: from_stored(stored, stored["episodes"]), is_suite=False)


def from_stored(head: dict[str, Any], rows: Iterable[dict[str, Any]]) -> Results:
    settings = Settings(**head["settings"])
    results = Results(settings, dict(head["fingerprints"]), dict(head["failures"]))
    for agent, files in head.get("opened_files", {}).items():
        results.opened_files[agent] = {str(file): str(digest) for file, digest in files.items()}
    results.training = {agent: Training(**facts) for agent, facts in head.get("training", {}).items()}
    for agent, cost in head["costs"].items():
        results.costs[agent] = Cost(
            int(cost["decisions"]), float(cost["seconds"]), float(cost["cartpole_steps"])
        )
    pairings, names = set(settings.pairings), [each.name for each in fields(Row)]
    for values in rows:
        row = Row(*(values[name] for name in names))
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
        and "hits" in row.statistics
        and all(isinstance(total, int | float) for total in row.statistics.values())
    )
