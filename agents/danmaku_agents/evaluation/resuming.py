"""Going on from a result file, and keeping other runs from overwriting it."""

import reprlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.checking import differences, unrepeatable
from danmaku_agents.evaluation.results import Evaluation, Results
from danmaku_agents.evaluation.runner import Runner
from danmaku_agents.evaluation.settings import Pairing, Settings, complete_keywords, log
from danmaku_env.core.errors import DanmakuError
from danmaku_env.version import __version__

_WAY_OUT = "choose another file, or replace it with --overwrite"


class Resumption:
    """Gives the tasks the rows that a file holds of them. Agents that failed there get another try."""

    def __init__(self, out: Path, load: Callable[[Path], Evaluation], tasks: Mapping[str, Results]) -> None:
        self._out, self._tasks = out, tasks
        self._fingerprints = {
            agent: now for each in tasks.values() for agent, now in each.fingerprints.items()
        }
        try:
            stored = load(out)
        except DanmakuError as error:
            raise DanmakuError(f"{error}; {_WAY_OUT}") from error
        self._edited: set[str] = set()
        for name, before in stored.tasks.items():
            self._take_over(name, before)
        self._same_version = all(each.settings.version == __version__ for each in stored.tasks.values())
        with_figures: set[str | None] = {run for runs in stored.entrants.values() for run in runs}
        with_figures |= {each.settings.opponent for each in stored.tasks.values() if with_figures}
        # One that failed before it had a figure may be mended without costing the others their episodes.
        self._mendable = {agent for each in stored.tasks.values() for agent in each.failures} - with_figures
        if changed := sorted(self._edited - self._mendable):
            raise self._refusal(f"episodes of {changed[0]} from before it changed")
        kept, total = (
            sum(each.played for each in tasks.values()),
            sum(each.planned for each in tasks.values()),
        )
        log.warning("%s already holds %s of the %s episodes.", out, f"{kept:,}", f"{total:,}")

    def check(self, runner: Runner) -> None:
        """Play some of the stored episodes again. Those of an agent that fails stay as they are."""
        doubted = self._edited.union(*(each.unrepeatable for each in self._tasks.values()))
        self._start_anew(doubted.difference(*(each.failures for each in self._tasks.values())))
        for task, results in self._tasks.items():
            # Another version may play just a few of a user's files in another way, which a sample would miss.
            whole = not self._same_version and isinstance(results.settings.keywords.get("patterns"), dict)
            for source in runner.sources.values():
                for job, seed in differences(runner, source, task, results.rows, whole):
                    if not (agents := unrepeatable(runner, job) or self._mendable.intersection(job.pairing)):
                        what = f"episodes of {_players(job.pairing)} from before it changed"
                        raise self._refusal(f"{what}: seed {seed} now plays differently")
                    self._start_anew(agents)

    def _take_over(self, task: str, before: Results) -> None:
        if task not in self._tasks:
            raise self._refusal(f"a run with one more task ({task})")
        now = self._tasks[task]
        if difference := _difference(before.settings, now.settings):
            raise self._refusal(f"a run with other settings ({difference})")
        if dropped := sorted(map(_players, before.rows.keys() - set(now.settings.pairings))):
            raise self._refusal(f"episodes of other agents too ({dropped[0]})")
        now.rows, now.costs, now.superseded = before.rows, before.costs, before.superseded
        now.frame_skips, now.unrepeatable = before.frame_skips, before.unrepeatable
        for agent in {agent for pairing in before.rows for agent in pairing if agent is not None}:
            now.fingerprints[agent] = before.fingerprints.get(agent, "")
            if now.fingerprints[agent] != self._fingerprints[agent]:
                self._edited.add(agent)

    def _start_anew(self, agents: Collection[str]) -> None:
        for agent in sorted(agents):
            log.warning("%s has changed or does not repeat itself, so it plays its episodes anew.", agent)
            for results in self._tasks.values():
                results.supersede({pair: rows for pair, rows in results.rows.items() if agent in pair})
                results.unrepeatable = [each for each in results.unrepeatable if each != agent]
                if agent in results.fingerprints:
                    results.fingerprints[agent] = self._fingerprints[agent]

    def _refusal(self, what: str) -> DanmakuError:
        return DanmakuError(f"{self._out} holds {what}; {_WAY_OUT}")


def _players(pairing: Pairing) -> str:
    return " against ".join(filter(None, pairing))


def _difference(stored: Settings, wanted: Settings) -> str:
    before, now = _flat(stored), _flat(wanted)
    if stored.env_id == wanted.env_id and now.keys() > before.keys():
        before |= complete_keywords(stored.env_id, stored.keywords)  # newer keywords are at their defaults
    for name in before | now:
        old, new = before.get(name), now.get(name)
        if old != new:
            if isinstance(old, dict | list) or isinstance(new, dict | list):
                return f"other {name}"
            return f"{name} {reprlib.repr(old)}, not {reprlib.repr(new)}"
    return ""


def _flat(settings: Settings) -> dict[str, Any]:
    """Agents may join, and playing stored episodes again shows whether the version matters."""
    values = asdict(settings)
    keywords: dict[str, Any] = values.pop("keywords")
    del values["version"], values["entrants"]
    return values | keywords
