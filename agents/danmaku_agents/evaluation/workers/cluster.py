"""Playing on a Dask cluster through joblib. Each Dask worker keeps a Crew, so no agent can bring it down."""

import contextlib
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from typing import Any

import distributed
import joblib
from distributed.comm.addressing import get_address_host, get_address_host_port
from joblib._dask import DaskDistributedBackend

from danmaku_agents.evaluation.workers.jobs import Job, Listener, News
from danmaku_agents.evaluation.workers.pool import Crew
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.version import __version__

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10
_LAST_PORT = 65_535

_crews: dict[str, Crew] = {}  # on a Dask worker, by run


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def effective_n_jobs(self, n_jobs: int) -> int:
        # Given one thread, joblib would do the work in this process instead.
        return max(2, int(super().effective_n_jobs(n_jobs)))

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Any:
        # Joblib waits for ever for a task that the scheduler gives up on; this makes the error its result.
        def pass_on_error(done: Future[Any]) -> None:
            if done.exception() is not None:
                callback([done.exception()])

        future = super().submit(func, callback)
        future.add_done_callback(pass_on_error)
        return future


class Cluster:
    """The same calls as a Crew's."""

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

    def rehearse(self, jobs: Iterable[Job], listener: Listener) -> None:
        """On one worker of each machine, so that the others find the compiled code in its cache."""
        by_host = {get_address_host(worker): worker for worker in self._client.nthreads()}
        work = _Work(self._run, list(jobs))
        futures = [
            self._client.submit(work, workers=[worker], allow_other_workers=True, pure=False)
            for worker in by_host.values()
        ]
        with self._connected():
            for future in futures:
                self._report(future.exception() or future.result(), listener)

    def play(self, jobs: Iterable[Job], listener: Listener) -> None:
        parallel = joblib.Parallel(
            n_jobs=-1, backend=_Backend(client=self._client), batch_size=1, return_as="generator_unordered"
        )
        with self._connected():
            for result in parallel(joblib.delayed(_do)(_Work(self._run, [job])) for job in jobs):
                self._report(result, listener)

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.run(_dismiss, self._run, on_error="ignore")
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

    def _report(self, result: list[News] | BaseException, listener: Listener) -> None:
        if isinstance(result, BaseException):
            problem = f"{type(result).__name__}: {result}"
            raise DanmakuError(f"the cluster at {self._address} gave up a job: {problem}") from result
        for news in result:
            listener(news)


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


class _Work:
    """Opaque to joblib, which would move a large argument to one worker and lose it with that worker."""

    def __init__(self, run: str, jobs: list[Job]) -> None:
        self._run = run
        self._jobs = jobs

    def __call__(self) -> list[News]:
        news: list[News] = []
        crew = _crews.setdefault(self._run, Crew())
        for job in self._jobs:
            crew.do(job, news.append)
        return news


def _do(work: _Work) -> list[News]:
    return work()


def _dismiss(run: str) -> None:
    # The closed Crew stays, so that a job of this run that starts late does nothing.
    _crews.setdefault(run, Crew()).close()


def _version() -> str:
    return __version__
