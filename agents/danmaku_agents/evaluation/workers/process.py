"""The process in which agents play, so that one that hangs or crashes takes nothing else with it."""

import faulthandler
import os
import pickle
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from danmaku_agents.evaluation.play import BATCH_SIZE, finished_episodes
from danmaku_agents.evaluation.workers.agent_files import Source
from danmaku_agents.evaluation.workers.heartbeat import Pulse
from danmaku_agents.evaluation.workers.jobs import Failed, Job, News, Played
from danmaku_agents.registry import controller
from danmaku_agents.speed.peers import cartpole
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import View
from danmaku_env.core.errors import ControllerError, DanmakuError
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import make_game
from danmaku_env.recording import record_episode

_REHEARSED_FRAMES = 3
_CARTPOLE_LAPS = 20  # before each job
_CARTPOLE_STEPS = 100  # in a lap; few, so that most laps run without a pause
_LONGEST_REASON = 500  # characters
_ORPHAN_SECONDS = 600  # beyond the job's timeout

_cartpole_rates: list[float] = []  # of every lap so far, in steps a second


def serve() -> None:
    """Answer each pickled Job on stdin with pickled News on stdout, and then None."""
    scratch = Path(sys.argv[1])
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What an agent prints or reads must not touch those two streams.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    pulse = Pulse(scratch / "pulse")
    lifeline = _Lifeline()
    lifeline.start()
    while jobs.peek():
        job: Job = pickle.load(jobs)
        lifeline.patience = job.timeout + _ORPHAN_SECONDS
        for news in _answer(job, scratch, pulse):
            pickle.dump(news, answers)
            answers.flush()


class _Lifeline(threading.Thread):
    """Ends this process if the one that started it is killed."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.patience: float = _ORPHAN_SECONDS
        self._parent = os.getppid()

    def run(self) -> None:
        while os.getppid() == self._parent:
            # This timer needs no GIL, so it also ends an orphan that is stuck in a C call.
            faulthandler.dump_traceback_later(self.patience, exit=True)
            time.sleep(1)
        os._exit(1)


class _Watched:
    """A player whose every call, loading included, shows in the pulse."""

    def __init__(self, source: Source, agent: str, game: str, seat: int, pulse: Pulse) -> None:
        self.name = source.name
        self._seat = seat
        self._pulse = pulse
        pulse.enter(seat)
        self._inner = controller(agent, game)()
        pulse.leave()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._pulse.enter(self._seat)
        self._inner.reset(matches, seeds)
        self._pulse.leave()

    def keys(self, view: Any) -> KeyWords:
        self._pulse.enter(self._seat)
        keys = self._inner.keys(view)
        self._pulse.leave()
        return keys


def _answer(job: Job, scratch: Path, pulse: Pulse) -> Iterator[News | DanmakuError | None]:
    try:
        yield from _play(job, scratch, pulse)
    except Exception as error:
        if isinstance(error, ControllerError) or pulse.read()[1] is not None:
            yield _blame(job.players[pulse.last_seat].name, error)
        else:
            yield DanmakuError(f"a worker process could not go on: {type(error).__name__}: {error}")
    sys.stdout.flush()
    yield None


def _play(job: Job, scratch: Path, pulse: Pulse) -> Iterator[Played]:
    game = make_game(job.env, min(BATCH_SIZE, len(job.seeds)), **job.keywords)
    players = [
        _Watched(source, source.unpack(scratch), job.env, seat, pulse)
        for seat, source in enumerate(job.players)
    ]
    lineup = Lineup(game, players)
    if job.rehearsal:
        lineup.reset(np.arange(game.num_matches), np.array(job.seeds))
        if not all(source.built_in for source in job.players):
            _compile_view(game.view())
        for _ in range(_REHEARSED_FRAMES):
            if game.playing.any():
                game.advance(lineup.keys())
        return
    if job.record_to is not None:
        record_episode(lineup, job.seeds[0]).save(job.record_to)
        return
    pairing = (players[0].name, players[1].name if len(players) > 1 else None)
    cartpole_seconds = _time_cartpole_step()
    for episode in finished_episodes(lineup, job.seeds):
        yield Played(pairing, episode, cartpole_seconds)


def _compile_view(view: View) -> None:
    """Read it here first, so that compiling it does not count against an agent's timeout."""
    view.observe()
    for table in ("player", "bullets"):  # the shooter's other tables use the same compiled code
        getattr(view, table, None)


def _time_cartpole_step() -> float:
    trial = cartpole(_CARTPOLE_STEPS)
    _cartpole_rates.extend(trial.run().rate for _ in range(_CARTPOLE_LAPS))
    return 1 / statistics.median(_cartpole_rates)


def _blame(agent: str, error: Exception) -> Failed:
    cause = error.__cause__
    reason = " ".join(str(error).removeprefix(f"{agent} failed: ").split())
    if len(reason) > _LONGEST_REASON:  # its end says where the error is
        reason = f"{reason[: _LONGEST_REASON // 2]} ... {reason[-_LONGEST_REASON // 2 :]}"
    if cause is not None and not isinstance(error, ControllerError) and _is_misnamed(agent, cause):
        return Failed(agent, reason, misnamed=True)
    return Failed(agent, reason)


def _is_misnamed(agent: str, cause: BaseException) -> bool:
    """Whether the module or the class of a module:Class is itself what is missing."""
    module, _, name = agent.partition(":")
    if isinstance(cause, ModuleNotFoundError):
        return f"{module}.".startswith(f"{cause.name}.")
    return isinstance(cause, AttributeError) and cause.name in name.split(".")
