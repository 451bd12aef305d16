"""An evaluation's agents, and the workers that play them."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from danmaku_agents.evaluation.play import BATCH_SIZE, Episode
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import Matchup
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Loaded, Message, share_out
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_agents.loading.source import MAX_CARRIED_BYTES, Packed, Source
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError, check_integer, check_number, require_extra

if TYPE_CHECKING:
    from danmaku_agents.evaluation.workers.cluster import Cluster

_MAX_JOBS = 1024
_MAX_DEFAULT_JOBS = 8
_MAX_TIMEOUT = 86_400
_WARM_UP_MATCHES = 2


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


class Runner:
    """It notes each agent's failure in the results, and starts no more of its jobs."""

    def __init__(self, results: Results, workers: Workers, copies: Path) -> None:
        self.results = results
        self._workers = workers
        self._players = {agent: self._packed(source, copies) for agent, source in results.sources.items()}
        self._stopped: set[tuple[str, str]] = set()  # by task and agent
        self._pool = self._start_pool()

    def close(self) -> None:
        self._pool.close()

    def jobs(self, seeds: Mapping[Matchup, Collection[int]], workers: int = 1) -> list[Job]:
        by_seat: dict[tuple[Matchup, int], list[int]] = {}
        for matchup, chosen in seeds.items():
            for seed in chosen:
                by_seat.setdefault((matchup, self.results.plan[matchup.task].seat_of(seed)), []).append(seed)
        return [self._job(matchup, part) for (matchup, _), part in share_out(by_seat, workers)]

    def can_play(self, job: Job) -> bool:
        return not any((job.task, player) in self._stopped for player in job.matchup.players)

    def warm_up(self) -> None:
        """Load every player before anything is written: that compiles once, and finds misspelt names."""
        jobs: dict[tuple[str, str | None], Job] = {}
        for task, settings in self.results.plan.items():
            rivals = [] if settings.opponent is None else [("idle", settings.opponent)]
            for pairing in [*((agent, None) for agent in settings.agents), *rivals]:
                jobs.setdefault(pairing, self._job(Matchup(task, *pairing), ()))
        for message in self._messages(jobs.values(), in_turn=True):
            if isinstance(message, Failed) and message.misnamed:
                raise DanmakuError(message.reason)
            if isinstance(message, Loaded) and message.agent in self._players:
                self.results.frame_skips[message.agent] = message.frame_skip

    def play_missing(self, chores: Iterable[Callable[[], None]]) -> list[Job]:
        """Add the episodes that the results lack, and give the jobs that played them."""
        # The built-in agents are listed from cheap to slow, and starting with the slow ones ends soonest.
        jobs = self.jobs(dict(reversed(self.results.missing().items())), self._pool.size)
        jobs.sort(key=lambda job: list(self.results.plan).index(job.task))
        for message in self._messages(jobs):
            if isinstance(message, Episode):
                self.results.add(message)
            for chore in chores:
                chore()
        return jobs

    def episodes_of(self, job: Job) -> list[Episode]:
        """They are not added to the results. There are fewer if a player fails, and none if one has."""
        return [each for each in self._messages([job], in_turn=True) if isinstance(each, Episode)]

    def _job(self, matchup: Matchup, seeds: Sequence[int]) -> Job:
        task, *pairing = matchup
        settings = self.results.plan[matchup.task]
        players = tuple(self._players.get(name) or Packed(source_of(name)) for name in pairing if name)
        size = min(BATCH_SIZE, len(seeds) or _WARM_UP_MATCHES, settings.episodes)
        return Job(task, settings, players, tuple(seeds), size, self._workers.timeout)

    def _packed(self, source: Source, copies: Path) -> Packed:
        """All but code plays from a copy, so that a policy that is still being trained stays as it is now."""
        if self._workers.cluster is not None:
            return source.packed(MAX_CARRIED_BYTES)
        return Packed(source if source.plays_in_place else source.packed().unpack(copies))

    def _start_pool(self) -> "LocalPool | Cluster":
        if self._workers.cluster is not None:
            require_extra("distributed", "cluster")
            from danmaku_agents.evaluation.workers.cluster import Cluster

            return Cluster(self._workers.cluster)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        size = self._workers.jobs or min(cores, _MAX_DEFAULT_JOBS)
        return LocalPool(size, min(size, self.results.planned - self.results.played))

    def _messages(self, jobs: Iterable[Job], in_turn: bool = False) -> Iterator[Message | None]:
        tasks = list(self.results.plan)
        for message in self._pool.play(filter(self.can_play, jobs), in_turn):
            if isinstance(message, Failed):
                # From its task on, so that one on a suite's last task, a user's files, spares the score.
                self._stopped |= {(task, message.agent) for task in tasks[tasks.index(message.task) :]}
                self.results.failures.setdefault(message.agent, message.reason)
            yield message
