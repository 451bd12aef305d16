"""An evaluation's agents, and the workers that play them."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from danmaku_agents.evaluation.results import Results, Row
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Listener, Loaded, Message, Played, share_out
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_agents.loading.source import MAX_CARRIED_BYTES, Packed, Source
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError, check_integer, check_number, require_extra

_MAX_JOBS = 1024
_MAX_DEFAULT_JOBS = 8
_MAX_TIMEOUT = 86_400
_WARM_UP_MATCHES = 2
_TICK_SECONDS = 0.25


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

    def play_in_turn(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def play(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def close(self) -> None: ...


class Runner:
    """It notes each agent's failure in the tasks, and starts none of its jobs there afterwards."""

    def __init__(
        self, tasks: Mapping[str, Results], sources: Mapping[str, Source], workers: Workers, copies: Path
    ) -> None:
        self.tasks = tasks
        self.sources = sources
        self._workers = workers
        self._players = {agent: self._packed(source, copies) for agent, source in sources.items()}
        self._pool = self._start_pool()

    def close(self) -> None:
        self._pool.close()

    def job(self, task: str, players: Iterable[str | None], seeds: Sequence[int]) -> Job:
        settings = self.tasks[task].settings
        packed = tuple(self._players.get(name) or Packed(source_of(name)) for name in players if name)
        timeout, in_league = self._workers.timeout, settings.kind == "league"
        return Job(settings.env_id, settings.keywords, packed, tuple(seeds), timeout, task, in_league)

    def can_play(self, job: Job) -> bool:
        return not any(player in self.tasks[job.task].failures for player in job.pairing)

    def warm_up(self) -> None:
        """Load every player before anything is written: that compiles once, and finds misspelt names."""
        jobs: dict[tuple[str, ...], Job] = {}
        for task, results in self.tasks.items():
            settings = results.settings
            lineups: list[tuple[str, ...]] = [(agent,) for agent in settings.agents]
            if settings.opponent is not None:
                lineups.append(("idle", settings.opponent))
            for lineup in lineups:
                jobs.setdefault(lineup, self.job(task, lineup, settings.seeds[:_WARM_UP_MATCHES]))
        warm_ups = [replace(job, warm_up=True) for job in jobs.values()]
        for message in self._messages(self._pool.play_in_turn, warm_ups):
            if isinstance(message, Failed) and message.misnamed:
                raise DanmakuError(message.reason)
            for results in self.tasks.values():
                if isinstance(message, Loaded) and message.agent in results.fingerprints:
                    results.frame_skips[message.agent] = message.frame_skip

    def play_missing(self, tick: Callable[[], None]) -> list[Job]:
        """Add the rows that the tasks lack, and give the jobs that played them."""
        # The built-in agents are listed from cheap to slow, and starting with the slow ones ends soonest.
        missing = {
            (task, pairing): seeds
            for task, results in self.tasks.items()
            for pairing, seeds in reversed(results.missing().items())
        }
        jobs = [self.job(*where, seeds) for where, seeds in share_out(missing, self._pool.size)]
        for message in self._messages(self._pool.play, filter(self.can_play, jobs)):
            if isinstance(message, Played):
                self.tasks[message.task].add(message)
            tick()
        return jobs

    def rows_of(self, job: Job) -> list[Row]:
        """They are not added to the task. There are fewer if a player fails."""
        messages = self._messages(self._pool.play_in_turn, [job])
        return [Row.of(message) for message in messages if isinstance(message, Played)]

    def _packed(self, source: Source, copies: Path) -> Packed:
        """All but code plays from a copy, so that a policy that is still being trained stays as it is now."""
        if self._workers.cluster is not None:
            return source.packed(MAX_CARRIED_BYTES)
        return Packed(source if source.plays_in_place else source.packed().unpack(copies))

    def _start_pool(self) -> _Pool:
        if self._workers.cluster is not None:
            require_extra("distributed", "cluster")
            from danmaku_agents.evaluation.workers.cluster import Cluster

            return Cluster(self._workers.cluster)
        import joblib  # here, since worker processes import this package and do not need it

        size = self._workers.jobs or min(joblib.cpu_count(), _MAX_DEFAULT_JOBS)
        return LocalPool(size, min(size, sum(each.planned - each.played for each in self.tasks.values())))

    def _messages(
        self, play: Callable[[Iterable[Job], Listener], None], jobs: Iterable[Job]
    ) -> Iterator[Message | None]:
        """Play in a thread and yield the messages here, with None now and then while there are none."""
        inbox: queue.SimpleQueue[Message | BaseException | None] = queue.SimpleQueue()

        def run() -> None:
            try:
                play(jobs, inbox.put)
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
            if isinstance(item, Failed):
                self._fail(item)
            yield item

    def _fail(self, failure: Failed) -> None:
        """From its task on. So a failure on a suite's last task, a user's files, leaves the score alone."""
        names = list(self.tasks)
        for results in (self.tasks[name] for name in names[names.index(failure.task) :]):
            if failure.agent in results.fingerprints:
                results.failures.setdefault(failure.agent, failure.reason)
