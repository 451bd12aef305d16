"""The process in which agents play, so that one that hangs or crashes takes nothing else with it."""

import faulthandler
import importlib
import os
import pickle
import queue
import shutil
import statistics
import sys
import threading
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.evaluation.play import finished_episodes
from danmaku_agents.evaluation.workers.jobs import Failed, Heartbeat, Job, Loaded, Message
from danmaku_agents.loading.registry import Agent, named_maker
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.sources import NoSuchAgentError
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_agents.printing import escape_what_cannot_be_printed
from danmaku_env.core.controller import View
from danmaku_env.core.errors import ControllerError, DanmakuError
from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import make_task
from danmaku_env.recording import record_episode

_WARM_UP_FRAMES = 3
_CARTPOLE_LAPS = 30
_CARTPOLE_STEPS = 100  # in a lap; few, so that most laps run without a pause
_LONGEST_REASON = 500  # characters
_ORPHAN_SECONDS = 600  # beyond the job's timeout


def serve() -> None:
    """Answer each pickled Job on stdin with pickled Messages on stdout, and then None."""
    scratch = Path(sys.argv[1])
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What an agent prints or reads must not touch those two streams.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    escape_what_cannot_be_printed()
    player, jobs = _JobPlayer(scratch), queue.SimpleQueue[Job]()

    def read_jobs() -> None:
        """Their pipe closes when the parent dies, on any system, and that ends this process."""
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    jobs.put(pickle.load(requests))
            player.tidy_up()
        finally:
            os._exit(1)

    def put_off_exit() -> None:
        """This timer needs no GIL, so it also ends an orphan that is stuck in a C call."""
        while True:
            faulthandler.dump_traceback_later(player.timeout + _ORPHAN_SECONDS, exit=True)
            time.sleep(1)

    for work in (read_jobs, put_off_exit):
        threading.Thread(target=work, daemon=True).start()
    while True:
        for message in player.answer(jobs.get()):
            pickle.dump(message, answers)
            answers.flush()


class _Watched:
    """A player whose every call, loading included, goes through the heartbeat's."""

    def __init__(self, make: Callable[[], Agent], call: Callable[..., Any]) -> None:
        self.agent: Agent = call(make)
        self.name = self.agent.name
        self.reset, self.keys = partial(call, self.agent.reset), partial(call, self.agent.keys)


class _JobPlayer:
    """It keeps what the next job can use again, so that a job's time follows its frames."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._heartbeat = Heartbeat(scratch)
        self._makers: dict[str, Callable[[], Agent]] = {}
        self._last_game: tuple[object, Game] | None = None
        self._cartpole_seconds = _time_cartpole()
        self.timeout = 0.0  # of the latest job

    def tidy_up(self) -> None:
        self._heartbeat.close()  # Windows deletes no file that is mapped
        shutil.rmtree(self._scratch, ignore_errors=True)

    def answer(self, job: Job) -> Iterator[Message | Exception | None]:
        self.timeout = job.timeout
        try:
            yield from self._play(job)
        except Exception as error:
            _, player, is_in_call = self._heartbeat.read()
            if is_in_call or isinstance(error, ControllerError):
                yield _blame(job.task, job.players[player].source, error)
            elif isinstance(error, OSError) and error.filename:
                yield error
            else:
                yield DanmakuError(f"a worker process could not go on: {type(error).__name__}: {error}")
        sys.stdout.flush()
        yield None

    def _play(self, job: Job) -> Iterator[Message]:
        game = self._game(job)
        players = [self._player(job, seat) for seat in range(len(job.players))]
        if not job.seeds:
            _warm_up(job, Lineup(game, players), [each.agent for each in players])
            yield from (Loaded(each.name, each.agent.frame_skip) for each in players)
            return
        seat = job.settings.seat_of(job.seeds[0])
        lineup = Lineup(game, players[::-1] if seat else players)
        for episode in finished_episodes(lineup, job.seeds, seat):
            cost = episode.seconds_per_decision / self._cartpole_seconds
            yield replace(episode, **job.matchup._asdict(), cartpole_steps_per_decision=cost)
        if job.record_to is not None:
            record_episode(lineup, job.seeds[0]).save(job.record_to)

    def _game(self, job: Job) -> Game:
        wanted = (job.settings.env_id, job.batch_size, job.settings.keywords)
        if self._last_game is None or self._last_game[0] != wanted:
            # Sticky keys are for learners' seats.
            seats: dict[str, Any] = {"learners": 2} if job.settings.kind == "league" else {}
            self._last_game = wanted, make_task(*wanted, **seats).game
        return self._last_game[1]

    def _player(self, job: Job, seat: int) -> _Watched:
        source = job.players[seat].unpack(self._scratch)
        for module in source.slow_imports:
            with suppress(ImportError):  # loading it names the missing extra
                importlib.import_module(module)

        def make() -> Agent:
            maker = self._makers.get(source.name) or named_maker(source, job.settings.env)
            if job.settings.kind == "league":  # where the same agents come again and again
                self._makers[source.name] = maker
            return maker()

        return _Watched(make, partial(self._heartbeat.call, seat))


def _warm_up(job: Job, lineup: Lineup, agents: list[Agent]) -> None:
    game = lineup.game
    lineup.reset(np.arange(game.num_matches), np.array(job.settings.seeds[: game.num_matches]))
    if job.users:
        _compile_view(game.view(), agents)
    for _ in range(_WARM_UP_FRAMES):
        if game.playing.any():
            game.advance(lineup.keys())


def _compile_view(view: View, agents: list[Agent]) -> None:
    """Read it here first, so that compiling it does not count against an agent's timeout."""
    view.observe()
    for policy in (agent.inner for agent in agents if isinstance(agent.inner, PolicyPlayer)):
        with suppress(DanmakuError):  # the agent fails on it next
            obs_type = policy.env_keywords(view.game).get("obs_type", "features")
            if isinstance(obs_type, str):  # a user's own function runs only where it is watched
                view.observe(obs_type)
    for table in ("player", "bullets"):  # the shooter's other tables use the same compiled code
        getattr(view, table, None)


def _time_cartpole() -> float:
    """The seconds of a step."""
    env, actions = (
        gymnasium.make("CartPole-v1"),
        np.random.default_rng(0).integers(2, size=_CARTPOLE_STEPS).tolist(),
    )
    env.reset(seed=0)

    def lap() -> None:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return statistics.median(timeit.repeat(lap, number=1, repeat=_CARTPOLE_LAPS)) / _CARTPOLE_STEPS


def _blame(task: str, source: Source, error: Exception) -> Failed:
    reason = " ".join(str(error).removeprefix(f"{source.name} failed: ").split())
    if len(reason) > _LONGEST_REASON:  # its end says where the error is
        reason = f"{reason[: _LONGEST_REASON // 2]} ... {reason[-_LONGEST_REASON // 2 :]}"
    return Failed(task, source.name, reason, misnamed=isinstance(error, NoSuchAgentError))
