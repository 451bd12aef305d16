"""Worker processes on one machine, each watched for hangs and crashes."""

import contextlib
import itertools
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, cast

from danmaku_agents.evaluation.workers.jobs import Failed, Heartbeat, Job, Message
from danmaku_env.core.errors import DanmakuError

# Ctrl-C reaches the whole process group; the parent alone answers it, and ends its workers.
_START = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from danmaku_agents.evaluation.workers.process import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_LOOK_SECONDS = 0.1
_ENDED_FROM_OUTSIDE = (-9, -15)  # SIGKILL and SIGTERM, as from an operator or for lack of memory


class _Worker:
    """A plain subprocess: unlike multiprocessing it starts under a Dask worker, and reruns no script."""

    def __init__(self, answers: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="danmaku-", ignore_cleanup_errors=True)
        self._heartbeat = Heartbeat(Path(self._scratch.name))
        search_path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ONE_THREAD, **os.environ, "PYTHONPATH": search_path},
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        threading.Thread(target=self._read_answers, args=(answers,), daemon=True).start()

    def start(self, job: Job) -> None:
        self._beats, self._waited = -1, 0.0
        with contextlib.suppress(OSError):  # a dead worker is noticed at the next look
            pickle.dump(job, self._jobs)
            self._jobs.flush()

    def look(self) -> tuple[int | None, int | None, float]:
        """Any exit status, the player whose call is under way, and the seconds of that call."""
        status, (beats, player, is_in_call) = self._process.poll(), self._heartbeat.read()
        # Counting looks instead of reading a clock leaves out time spent suspended, as by Ctrl-Z.
        self._beats, self._waited = beats, self._waited + _LOOK_SECONDS if beats == self._beats else 0.0
        return status, player if is_in_call else None, self._waited

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._jobs.close()
        self._heartbeat.close()
        self._scratch.cleanup()

    def _read_answers(self, answers: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        stream = cast(IO[bytes], self._process.stdout)
        with stream, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                answers.put((self, pickle.load(stream)))


class LocalPool:
    def __init__(self, size: int = 1, started: int = 0) -> None:
        """So many of its processes are `started` at once, and the others when they are needed."""
        self.size = size
        self._answers: queue.SimpleQueue[tuple[_Worker, Any]] = queue.SimpleQueue()
        self._idle = [_Worker(self._answers) for _ in range(started)]
        self._busy: dict[_Worker, tuple[Job, bool]] = {}  # its job, and whether this is the last try

    def play(self, jobs: Iterable[Job], in_turn: bool = False) -> Iterator[Message | None]:
        """Yield the messages, and None now and then. A job is taken only when a worker is free for it.

        `in_turn` plays them all in one process, which compiles once and has one version of each module.
        """
        waiting, next_look = iter(jobs), 0.0
        while True:
            for job in itertools.islice(waiting, (1 if in_turn else self.size) - len(self._busy)):
                self._start(job)
            if not self._busy:
                return
            with contextlib.suppress(queue.Empty):
                yield self._take(*self._answers.get(timeout=_LOOK_SECONDS))
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _LOOK_SECONDS
                yield from map(self._look_at, list(self._busy))

    def close(self) -> None:
        for worker in [*self._busy, *self._idle]:
            worker.close()

    def _start(self, job: Job, last_try: bool = False) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._answers)
        self._busy[worker] = job, last_try
        worker.start(job)

    def _give_up(self, worker: _Worker) -> None:
        del self._busy[worker]
        worker.close()

    def _take(self, worker: _Worker, answer: Message | Exception | None) -> Message | None:
        if worker not in self._busy:  # it has been given up since
            return None
        if isinstance(answer, Exception):
            raise answer
        if isinstance(answer, Failed):
            self._give_up(worker)
        elif answer is None:
            del self._busy[worker]
            self._idle.append(worker)
        return answer

    def _look_at(self, worker: _Worker) -> Failed | None:
        """Episodes from a try that is given up are reported again by the next."""
        (job, last_try), (status, player, waited) = self._busy[worker], worker.look()
        agent = None if player is None else job.players[player].source
        if status is None:
            # One of our own may be compiling, which takes as long as the machine needs.
            if not (agent and agent.runs_user_code and waited > job.timeout):
                return None
            self._give_up(worker)
            return Failed(job.task, agent.name, f"gave no answer within the timeout of {job.timeout:g} s")
        self._give_up(worker)
        if not last_try and (agent is None or status in _ENDED_FROM_OUTSIDE):
            self._start(job, last_try=True)
            return None
        ending = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        if agent is None:
            raise DanmakuError(f"a worker process ended twice outside any agent ({ending})")
        return Failed(job.task, agent.name, f"crashed its worker process ({ending})")
