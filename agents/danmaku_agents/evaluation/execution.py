"""Playing what an evaluation lacks, and keeping what is finished along the way."""

import contextlib
import os
import queue
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from danmaku_agents.evaluation.progress import progress_bar
from danmaku_agents.evaluation.provenance import training_of
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.resuming import go_on_from
from danmaku_agents.evaluation.settings import log
from danmaku_agents.evaluation.workers.agent_files import Pinned, Source, check_agent, pin
from danmaku_agents.evaluation.workers.digests import file_key
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Listener, Message, Opened, Played, share_out
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_env.core.errors import DanmakuError, check_integer, check_number, require_extra
from danmaku_env.core.files import check_output, locked
from danmaku_env.games import describe

_MAX_JOBS = 1024
_MAX_DEFAULT_JOBS = 8
_MAX_TIMEOUT = 86_400
_WARM_UP_MATCHES = 2
_TICK_SECONDS = 0.25
_SAVE_SECONDS = 1.0
_SAVE_SHARE = 0.02  # of the run's time, at most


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


class Evaluation(Protocol):
    """What one result file holds: a suite's tasks, or the single one of a benchmark or a league."""

    @property
    def tasks(self) -> Mapping[str, Results]: ...

    def save(self, path: str | os.PathLike[str]) -> None: ...


class _Pool(Protocol):
    size: int

    def warm_up(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def play(self, jobs: Iterable[Job], listener: Listener) -> None: ...
    def close(self) -> None: ...


def complete(
    evaluation: Evaluation,
    load: Callable[[Path], Evaluation],
    workers: Workers | int | None,
    out: str | os.PathLike[str] | None,
    overwrite: bool,
    progress: bool,
) -> None:
    """Fill an empty evaluation with rows: those that `load` finds in `out`, and then new ones."""
    workers, file = as_workers(workers), None if out is None else Path(out)
    tasks = evaluation.tasks
    games = {agent: each.settings.env for each in tasks.values() for agent in each.settings.players}
    with contextlib.ExitStack() as stack:
        if file is not None:
            check_output(file, ".json")
            stack.enter_context(locked(file))
        copies = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="danmaku-")))
        agents, training = {}, {}
        for agent, game in games.items():
            check_agent(agent, game)
            agents[agent] = pin(agent, copies, carry=workers.cluster is not None)
            if describe(game).has_levels and (known := training_of(agents[agent].source)):
                training[agent] = known
        for results in tasks.values():
            results.fingerprints = {agent: agents[agent].fingerprint for agent in results.settings.players}
            results.training = training
        if file is not None and not overwrite:
            go_on_from(file, lambda path: load(path).tasks, tasks)
        _Run(evaluation, agents, workers, file).finish(progress)


class _Run:
    def __init__(
        self, evaluation: Evaluation, agents: dict[str, Pinned], workers: Workers, out: Path | None
    ) -> None:
        self._evaluation = evaluation
        self._tasks = evaluation.tasks
        self._agents = agents
        self._workers = workers
        self._out = out
        self._next_save = 0.0
        # The one version of each file that this run may meet, or None for a file that an agent writes.
        self._digests: dict[str, str | None] = {}
        for known in (
            *(files for results in self._tasks.values() for files in results.opened_files.values()),
            *(agent.digests for agent in agents.values()),
        ):
            self._digests.update(known)

    def finish(self, progress: bool) -> None:
        if self._missing():
            with contextlib.closing(self._start_pool()) as pool, progress_bar(self._tasks, progress) as show:
                self._warm_up(pool)
                if self._would_only_erase():
                    log.warning("Nothing could be played, so %s stays as it was.", self._out)
                else:
                    self._play(pool, show)

    def _missing(self) -> dict[tuple[str, str, str | None], list[int]]:
        """The seeds still to be played, by task and pairing."""
        return {
            (task, *pairing): seeds
            for task, results in self._tasks.items()
            for pairing, seeds in results.missing().items()
        }

    def _would_only_erase(self) -> bool:
        has_episodes = any(results.rows for results in self._tasks.values()) or self._missing()
        return not has_episodes and self._out is not None and self._out.exists()

    def _start_pool(self) -> _Pool:
        if self._workers.cluster is not None:
            require_extra("distributed", "cluster")
            from danmaku_agents.evaluation.workers.cluster import Cluster

            return Cluster(self._workers.cluster)
        import joblib  # here, since worker processes import this package and do not need it

        wanted = self._workers.jobs or min(joblib.cpu_count(), _MAX_DEFAULT_JOBS)
        return LocalPool(min(wanted, sum(map(len, self._missing().values()))))

    def _job(self, task: str, players: Iterable[str | None], seeds: Sequence[int], warm_up: bool) -> Job:
        names = (name for name in players if name is not None)
        settings = self._tasks[task].settings
        return Job(
            settings.env,
            settings.keywords,
            tuple(self._agents[name].source if name in self._agents else Source(name) for name in names),
            tuple(seeds),
            self._workers.timeout,
            warm_up,
            task=task,
            keep_loaded=settings.kind == "league",
        )

    def _warm_up(self, pool: _Pool) -> None:
        """Load every player before anything is written: that compiles once, and finds misspelt names."""
        jobs: dict[tuple[str, ...], Job] = {}
        for task, results in self._tasks.items():
            settings = results.settings
            lineups: list[tuple[str, ...]] = [(agent,) for agent in settings.agents]
            if settings.opponent is not None:
                lineups.append(("idle", settings.opponent))
            for lineup in lineups:
                jobs.setdefault(lineup, self._job(task, lineup, settings.seeds[:_WARM_UP_MATCHES], True))
        for message in _messages_of(lambda listener: pool.warm_up(jobs.values(), listener)):
            if isinstance(message, Failed) and message.misnamed:
                raise DanmakuError(message.reason)
            self._note(message)

    def _play(self, pool: _Pool, show: Callable[[], None]) -> None:
        jobs = (
            self._job(task, pairing, seeds, False)
            for (task, *pairing), seeds in share_out(self._missing(), pool.size)
            if not any(player in self._tasks[task].failures for player in pairing)
        )
        try:
            for message in _messages_of(lambda listener: pool.play(jobs, listener)):
                self._note(message)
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

    def _note(self, message: Message | None) -> None:
        if isinstance(message, Played):
            self._tasks[message.task].add(message)
        elif isinstance(message, Opened):
            self._note_file(message.agent, file_key(message.path), message.digest)
        elif isinstance(message, Failed):
            for results in self._tasks_of(message.agent):
                results.fail(message.agent, message.reason)

    def _note_file(self, agent: str, file: str, digest: str | None) -> None:
        if digest is None or self._digests.setdefault(file, digest) is None:
            self._digests[file] = None
            for results in self._tasks.values():
                results.forget_file(file)
        elif self._digests[file] != digest:
            way_out = f"; put it back to go on from {self._out}, or start afresh with --overwrite"
            raise DanmakuError(
                f"{file} changed during the run, and the episodes of {agent} must all come from one version"
                + (way_out if self._out else "")
            )
        elif file not in self._agents[agent].digests:
            for results in self._tasks_of(agent):
                results.opened_files.setdefault(agent, {})[file] = digest

    def _tasks_of(self, agent: str) -> list[Results]:
        return [results for results in self._tasks.values() if agent in results.fingerprints]

    def _save(self) -> None:
        began = time.monotonic()
        if self._out is not None:
            self._evaluation.save(self._out)
        self._next_save = began + max(_SAVE_SECONDS, (time.monotonic() - began) / _SAVE_SHARE)


def _messages_of(work: Callable[[Listener], None]) -> Iterator[Message | None]:
    """Do the work in a thread and yield its messages here, with None now and then while there are none."""
    inbox: queue.SimpleQueue[Message | BaseException | None] = queue.SimpleQueue()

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
