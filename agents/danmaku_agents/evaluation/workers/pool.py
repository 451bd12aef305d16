"""Worker processes on one machine, each watched for hangs and crashes."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any, cast

from danmaku_agents.evaluation.play import Episode
from danmaku_agents.evaluation.workers.heartbeat import Heartbeat
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Listener, Loaded, Message
from danmaku_env.core.errors import DanmakuError

# Ctrl-C reaches the whole process group; the parent alone answers it, and ends its workers.
_START = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from danmaku_agents.evaluation.workers.process import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_LOOK_SECONDS = 0.1
_ENDED_FROM_OUTSIDE = (-9, -15)  # SIGKILL and SIGTERM, as from an operator or for lack of memory


class _WorkerLostError(Exception):
    def __init__(self, status: int, seat: int | None) -> None:
        self.status = status
        self.seat = seat  # whose call was under way

    def __str__(self) -> str:
        return f"exit status {self.status}" if self.status >= 0 else str(signal.strsignal(-self.status))


class _Worker:
    """A plain subprocess: unlike multiprocessing it starts under a Dask worker, and reruns no script."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="danmaku-", ignore_cleanup_errors=True)
        self._heartbeat = Heartbeat(Path(self._scratch.name, "heartbeat"))
        search_path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ, "PYTHONPATH": search_path},
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read_answers, daemon=True).start()

    def do(self, job: Job, listener: Listener) -> Failed | None:
        with contextlib.suppress(OSError):  # a dead worker is noticed below
            pickle.dump(job, self._jobs)
            self._jobs.flush()
        while isinstance(answer := self._next_answer(job), Loaded | Episode):
            listener(answer)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._jobs.close()
        self._heartbeat.close()
        self._scratch.cleanup()

    def _read_answers(self) -> None:
        stream = cast(IO[bytes], self._process.stdout)
        with stream, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._answers.put(pickle.load(stream))

    def _next_answer(self, job: Job) -> Message | Exception | None:
        last_beats, waited = -1, 0.0
        while True:
            with contextlib.suppress(queue.Empty):
                return cast(Message | Exception | None, self._answers.get(timeout=_LOOK_SECONDS))
            status = self._process.poll()
            beats, seat = self._heartbeat.read()
            if status is not None:
                raise _WorkerLostError(status, seat)
            # Counting looks instead of reading a clock leaves out time spent suspended, as by Ctrl-Z.
            waited = waited + _LOOK_SECONDS if beats == last_beats else 0.0
            last_beats = beats
            # One of our own may be compiling, which takes as long as the machine needs.
            if (
                seat is not None
                and waited > job.timeout
                and (late := job.players[seat].source).runs_user_code
            ):
                return Failed(job.task, late.name, f"gave no answer within the timeout of {job.timeout:g} s")


class LocalPool:
    """Several threads may call `do` at once; each gets a worker process to itself."""

    def __init__(self, size: int = 1, started: int = 0) -> None:
        """So many of its processes are `started` at once, and the others when they are needed."""
        self.size = size
        self._lock = threading.Lock()
        self._idle = [_Worker() for _ in range(started)]
        self._busy: set[_Worker] = set()
        self._closed = False

    def play_in_turn(self, jobs: Iterable[Job], listener: Listener) -> None:
        """All in one process, which compiles once and has one version of each module."""
        for job in jobs:
            self.do(job, listener)

    def play(self, jobs: Iterable[Job], listener: Listener) -> None:
        """Take each job only when a worker is free for it."""
        waiting, taking = iter(jobs), threading.Lock()

        def work() -> None:
            while not self._closed:
                with taking:
                    job = next(waiting, None)
                if job is None:
                    return
                self.do(job, listener)

        with ThreadPoolExecutor(self.size) as threads:
            for thread in [threads.submit(work) for _ in range(self.size)]:
                thread.result()

    def do(self, job: Job, listener: Listener, last_try: bool = False) -> None:
        """Episodes from a try that is given up are reported again by the next."""
        try:
            failure = self._try(job, listener)
        except _WorkerLostError as loss:
            if self._closed:
                return
            if not last_try and (loss.seat is None or loss.status in _ENDED_FROM_OUTSIDE):
                return self.do(job, listener, last_try=True)
            if loss.seat is None:
                raise DanmakuError(f"a worker process ended twice outside any agent ({loss})") from loss
            agent = job.players[loss.seat].source.name
            failure = Failed(job.task, agent, f"crashed its worker process ({loss})")
        if failure is not None:
            listener(failure)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()

    def _try(self, job: Job, listener: Listener) -> Failed | None:
        with self._lock:
            if self._closed:
                return None
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
        healthy = False
        try:
            failure = worker.do(job, listener)
            healthy = failure is None
            return failure
        finally:
            with self._lock:
                self._busy.remove(worker)
                if healthy and not self._closed:
                    self._idle.append(worker)
                else:
                    worker.close()
