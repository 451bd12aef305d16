"""Benchmarks and leagues: from settings to rows, keeping what is finished along the way."""

import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import joblib
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from danmaku_agents.catalogue import built_in_agents
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.resuming import starting_point
from danmaku_agents.evaluation.settings import (
    AgentName,
    Settings,
    agent_name,
    complete_keywords,
    log,
    name_entrants,
)
from danmaku_agents.evaluation.workers.agent_files import Source, check_agent, pack
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Listener, News, share_out
from danmaku_agents.evaluation.workers.pool import Crew
from danmaku_env.core.errors import DanmakuError, check_integer, check_number, require_extra

_MAX_JOBS = 1024
_MAX_DEFAULT_JOBS = 8
_MAX_TIMEOUT = 86_400
_REHEARSED_MATCHES = 2
_TICK_SECONDS = 0.25
_SAVE_SECONDS = 1.0
_SAVE_SHARE = 0.02  # of the run's time, at most
_PLAIN_PROGRESS_SECONDS = 15.0


@dataclass(frozen=True)
class Workers:
    """Where episodes are played. None of this changes a row."""

    jobs: int | None = None  # processes on this machine; by default one for each core, up to 8
    cluster: str | None = None  # the address of a Dask scheduler, in place of `jobs`
    timeout: float = 30.0  # seconds that one call into a user's agent may take

    def __post_init__(self) -> None:
        check_number("timeout", self.timeout, 0.1, _MAX_TIMEOUT)
        if self.jobs is not None:
            check_integer("jobs", self.jobs, 1, _MAX_JOBS)
            if self.cluster is not None:
                raise DanmakuError("give jobs or a cluster, not both: a cluster uses all of its workers")


def as_workers(workers: Workers | int | None) -> Workers:
    """A number stands for so many jobs."""
    return workers if isinstance(workers, Workers) else Workers(jobs=workers)


class _Pool(Protocol):
    size: int

    def rehearse(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def play(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def close(self) -> None: ...


def bench(
    agents: Iterable[AgentName] = (),
    env: str = "survival",
    *,
    episodes: int = 64,
    seed: int = 0,
    opponent: AgentName | None = None,
    keywords: Mapping[str, Any] | None = None,
    groups: Mapping[str, Iterable[AgentName]] | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """Play each AGENT, by default every built-in one, on the seeds from `seed` on.

    `groups` names several runs of one method. `out` is a result file, from which an equal run goes on.
    """
    complete = complete_keywords(env, keywords)
    entrants = name_entrants(agents, groups) or name_entrants(built_in_agents(env), None)
    rival = None if opponent is None else agent_name(opponent)
    settings = Settings("bench", env, complete, entrants, rival, seed, episodes)
    return _Run(settings, as_workers(workers), out, overwrite).finish(progress)


def league(
    agents: Iterable[AgentName] = (),
    *,
    episodes: int = 10,
    seed: int = 0,
    keywords: Mapping[str, Any] | None = None,
    groups: Mapping[str, Iterable[AgentName]] | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """A Versus round robin: each pair plays each seed from both seats. The arguments are those of `bench`."""
    complete = complete_keywords("versus", keywords)
    entrants = name_entrants(agents, groups) or name_entrants(built_in_agents("versus"), None)
    settings = Settings("league", "versus", complete, entrants, None, seed, episodes)
    return _Run(settings, as_workers(workers), out, overwrite).finish(progress)


class _Run:
    def __init__(
        self, settings: Settings, workers: Workers, out: str | os.PathLike[str] | None, overwrite: bool
    ) -> None:
        for agent in settings.players:
            check_agent(agent, settings.env)
        self._settings = settings
        self._workers = workers
        self._out = None if out is None else Path(out)
        self._results = starting_point(settings, self._out, overwrite)
        carry = Source if workers.cluster is None else pack
        self._sources = {agent: carry(agent) for agent in settings.players}
        self._next_save = 0.0

    def finish(self, progress: bool) -> Results:
        if self._results.missing():
            with contextlib.closing(self._hire()) as pool, _progress_bar(self._results, progress) as show:
                self._rehearse(pool)
                if self._would_only_erase():
                    log.warning("Nothing could be played, so %s stays as it was.", self._out)
                else:
                    self._play(pool, show)
        return self._results

    def _would_only_erase(self) -> bool:
        has_episodes = self._results.rows or self._results.missing()
        return not has_episodes and self._out is not None and self._out.exists()

    def _hire(self) -> _Pool:
        if self._workers.cluster is not None:
            require_extra("distributed", "cluster")
            from danmaku_agents.evaluation.workers.cluster import Cluster

            return Cluster(self._workers.cluster)
        wanted = self._workers.jobs or min(joblib.cpu_count(), _MAX_DEFAULT_JOBS)
        return Crew(min(wanted, sum(map(len, self._results.missing().values()))))

    def _job(self, players: Iterable[str | None], seeds: Sequence[int], rehearsal: bool = False) -> Job:
        sources = tuple(self._sources.get(name) or Source(name) for name in players if name is not None)
        settings = self._settings
        return Job(settings.env, settings.keywords, sources, tuple(seeds), self._workers.timeout, rehearsal)

    def _rehearse(self, pool: _Pool) -> None:
        """Load every player before anything is written: that compiles once, and finds misspelt names."""
        lineups = [[agent] for agent in self._settings.agents]
        if self._settings.opponent is not None:
            lineups.append(["idle", self._settings.opponent])
        seeds = self._settings.seeds[:_REHEARSED_MATCHES]
        jobs = [self._job(lineup, seeds, rehearsal=True) for lineup in lineups]
        for news in _news_of(lambda listener: pool.rehearse(jobs, listener)):
            if isinstance(news, Failed) and news.misnamed:
                raise DanmakuError(news.reason)
            self._note(news)

    def _play(self, pool: _Pool, show: Callable[[], None]) -> None:
        failures = self._results.failures
        jobs = (
            self._job(pairing, seeds)
            for pairing, seeds in share_out(self._results.missing(), pool.size)
            if not any(player in failures for player in pairing)
        )
        try:
            for news in _news_of(lambda listener: pool.play(jobs, listener)):
                self._note(news)
                show()
                if time.monotonic() > self._next_save:
                    self._save()
        except KeyboardInterrupt:
            if self._out is None:
                log.warning("Interrupted. With a result file (--out), a run keeps its finished episodes.")
            else:
                log.warning(
                    "Interrupted. %s has the finished episodes; run the same again to go on.", self._out
                )
            raise
        finally:
            self._save()

    def _note(self, news: News | None) -> None:
        if isinstance(news, Failed):
            self._results.fail(news.agent, news.reason)
        elif news is not None:
            self._results.add(news)

    def _save(self) -> None:
        began = time.monotonic()
        if self._out is not None:
            self._results.save(self._out)
        self._next_save = began + max(_SAVE_SECONDS, (time.monotonic() - began) / _SAVE_SHARE)


def _news_of(work: Callable[[Listener], None]) -> Iterator[News | None]:
    """Do the work in a thread and yield its news here, with None now and then while there is none."""
    inbox: queue.SimpleQueue[News | BaseException | None] = queue.SimpleQueue()

    def run() -> None:
        try:
            work(inbox.put)
            inbox.put(None)
        except BaseException as error:
            inbox.put(error)

    threading.Thread(target=run, daemon=True).start()
    while True:
        try:
            item = inbox.get(timeout=_TICK_SECONDS)
        except queue.Empty:
            yield None
            continue
        if item is None:
            return
        if isinstance(item, BaseException):
            raise item
        yield item


@contextlib.contextmanager
def _progress_bar(results: Results, wanted: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that brings the bar up to date. In a log, it writes a line now and then instead."""
    console = Console(stderr=True)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), "episodes", TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not (wanted and console.is_terminal))
    pairings, episodes = results.settings.pairings, results.settings.episodes
    task = bar.add_task("", total=len(pairings) * episodes)
    pause = _TICK_SECONDS if console.is_terminal else _PLAIN_PROGRESS_SECONDS
    shown = time.monotonic()

    def show() -> None:
        nonlocal shown
        if wanted and time.monotonic() > shown + pause:
            shown = time.monotonic()
            done = sum(map(len, results.rows.values()))
            total = episodes * sum(results.failures.keys().isdisjoint(pairing) for pairing in pairings)
            bar.update(task, completed=done, total=total)
            if not console.is_terminal:
                console.print(f"Played {done:,} of {total:,} episodes")

    with bar if not bar.disable else contextlib.nullcontext():
        yield show
