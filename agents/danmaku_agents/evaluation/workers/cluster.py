"""Playing on a Dask cluster. Each thread of a Dask worker keeps a LocalPool, which agents cannot crash."""

import contextlib
import functools
import itertools
import threading
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import distributed
from distributed.comm.addressing import get_address_host, get_address_host_port

from danmaku_agents.evaluation.workers.jobs import Job, Message
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.version import __version__

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10
_LAST_PORT = 65_535
_SPARE_JOBS = 16  # queued for workers that join later

# On a Dask worker: each run's pools by thread, and the runs whose late jobs are to stop.
_pools: dict[str, dict[int, LocalPool]] = {}
_ended: set[str] = set()


class Cluster:
    """The same calls as a LocalPool's."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._run = uuid.uuid4().hex
        self._client = _connect(address)
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise
        self.size = sum(self._client.nthreads().values())

    def play(self, jobs: Iterable[Job], in_turn: bool = False) -> Iterator[Message]:
        if in_turn:  # on one worker of each machine, so that the others find the compiled code in its cache
            by_host, work = {get_address_host(each): each for each in self._client.nthreads()}, list(jobs)
            waiting = (
                self._submit(work, workers=[each], allow_other_workers=True) for each in by_host.values()
            )
        else:
            waiting = (self._submit([job]) for job in jobs)
        # Few jobs are queued at a time, since each holds its agents' files.
        queued = list(itertools.islice(waiting, 2 * self.size + _SPARE_JOBS))
        running = distributed.as_completed(queued, loop=self._client.loop)
        for future in running:
            yield from self._messages(future)
            running.update(list(itertools.islice(waiting, 1)))

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.run(_close_pools, self._run, on_error="ignore")
        self._client.close()

    def _submit(self, jobs: list[Job], **placement: Any) -> "distributed.Future[list[Message]]":
        work = functools.partial(_do, self._run, jobs)  # Dask would search plain arguments for futures
        return self._client.submit(work, key=f"danmaku-{uuid.uuid4().hex}", **placement)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise DanmakuError(f"the Dask scheduler at {self._address} has no workers") from error
        try:
            versions = set(self._client.run(_version).values())
        except ImportError as error:
            raise DanmakuError(f"a worker at {self._address} lacks danmaku-env: {error}") from error
        if versions - {__version__}:
            others = ", ".join(sorted(versions - {__version__}))
            raise DanmakuError(f"workers at {self._address} have danmaku-env {others}, not {__version__}")

    def _messages(self, future: "distributed.Future[list[Message]]") -> list[Message]:
        try:
            return future.result()
        except CancelledError as error:
            raise DanmakuError(f"lost the Dask scheduler at {self._address}") from error
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise DanmakuError(f"the cluster at {self._address} gave up a job: {problem}") from error


def _connect(address: str) -> distributed.Client:
    try:
        # A Client that is given a malformed address takes seconds to go, and leaves a traceback.
        _, port = get_address_host_port(address)
        check_integer("the port", port, 1, _LAST_PORT)
    except ValueError as error:
        raise DanmakuError(f"{address!r} is not a scheduler's address, such as tcp://HOST:8786") from error
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        problem = f"no answer within {_CONNECT_SECONDS} s"
        raise DanmakuError(f"cannot reach a Dask scheduler at {address}: {problem}") from error


def _do(run: str, jobs: list[Job]) -> list[Message]:
    pool = _pools.setdefault(run, {}).setdefault(threading.get_ident(), LocalPool())
    messages = itertools.takewhile(lambda _: run not in _ended, pool.play(jobs))
    try:
        return [message for message in messages if message]
    finally:
        if run in _ended:
            pool.close()


def _close_pools(run: str) -> None:
    _ended.add(run)
    for pool in list(_pools.pop(run, {}).values()):
        pool.close()


def _version() -> str:
    return __version__
