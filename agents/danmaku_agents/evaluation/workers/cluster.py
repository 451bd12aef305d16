"""Playing on a Dask cluster through joblib. Each Dask worker keeps a LocalPool, which agents cannot crash."""

import contextlib
import functools
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import distributed
import joblib
from distributed.comm.addressing import get_address_host, get_address_host_port

from danmaku_agents.evaluation.workers.jobs import Job, Listener, Message
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.version import __version__

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10
_LAST_PORT = 65_535
_QUEUED_JOBS = "2 * n_jobs + 16"  # enough for workers that join later

_pools: dict[str, LocalPool] = {}  # on a Dask worker, by run


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Joblib's own Dask backend waits for ever for a task that the scheduler gives up on."""

    supports_retrieve_callback = True

    def __init__(self, client: distributed.Client, threads: int) -> None:
        super().__init__(nesting_level=0)
        self._client = client
        self._threads = threads

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, self._threads)  # given one, joblib would do the work in this process instead

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(func, key=f"danmaku-{uuid.uuid4().hex}")
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Any) -> Any:
        error = out.exception()
        return [error] if error else out.result()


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

    def warm_up(self, jobs: Iterable[Job], listener: Listener) -> None:
        """On one worker of each machine, so that the others find the compiled code in its cache."""
        by_host = {get_address_host(worker): worker for worker in self._client.nthreads()}
        work = functools.partial(_do, self._run, list(jobs))
        futures = [
            self._client.submit(work, workers=[worker], allow_other_workers=True, pure=False)
            for worker in by_host.values()
        ]
        with self._connected():
            for future in futures:
                self._report(future.exception() or future.result(), listener)

    def play(self, jobs: Iterable[Job], listener: Listener) -> None:
        backend = _Backend(self._client, self.size)
        parallel = joblib.Parallel(
            n_jobs=-1,
            backend=backend,
            batch_size=1,
            pre_dispatch=_QUEUED_JOBS,
            return_as="generator_unordered",
        )
        with self._connected():
            for result in parallel(joblib.delayed(_do)(self._run, [job]) for job in jobs):
                self._report(result, listener)

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.run(_close_pool, self._run, on_error="ignore")
        self._client.close()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except CancelledError as error:
            raise DanmakuError(f"lost the Dask scheduler at {self._address}") from error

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

    def _report(self, result: list[Message] | BaseException, listener: Listener) -> None:
        if isinstance(result, CancelledError):
            raise result
        if isinstance(result, BaseException):
            problem = f"{type(result).__name__}: {result}"
            raise DanmakuError(f"the cluster at {self._address} gave up a job: {problem}") from result
        for message in result:
            listener(message)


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
    messages: list[Message] = []
    pool = _pools.setdefault(run, LocalPool())
    for job in jobs:
        pool.do(job, messages.append)
    return messages


def _close_pool(run: str) -> None:
    # The closed LocalPool stays, so that a job of this run that starts late does nothing.
    _pools.setdefault(run, LocalPool()).close()


def _version() -> str:
    return __version__
