import sys
import tempfile
from pathlib import Path

import pytest

from danmaku_agents.evaluation import Episode, Results
from danmaku_agents.evaluation.settings import Settings
from danmaku_agents.evaluation.workers import pool, process
from danmaku_env.games import describe

USER_AGENTS = """
import os, signal, time
from pathlib import Path
import numpy as np
from sample_keys import WORD

class Steady:
    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        if view.frames.max() == 5:
            self.midway(view)
        return np.full(len(view.frames), WORD, dtype=np.uint8)

    def midway(self, view):
        pass

class Chatty(Steady):
    def midway(self, view):
        print("thinking")

class Raises(Steady):
    def midway(self, view):
        raise KeyError("lost")

class Hangs(Steady):
    def midway(self, view):
        sum(range(10**18))  # one C call, which holds the GIL and sees no signal

class Crashes(Steady):
    def midway(self, view):
        os._exit(7)

class FailsInSecondSeat(Steady):
    def midway(self, view):
        if view.seat == 1:
            os._exit(7)

class BadKeys(Steady):
    def keys(self, view):
        return [300] * len(view.frames)

class KilledOnce(Steady):
    def midway(self, view):
        if not Path("killed").exists():
            Path("killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)

class Stalls(Steady):
    def midway(self, view):
        flag = Path(STALL_FLAG)
        if flag.exists():
            flag.with_suffix(".draft").write_text(f"{os.getppid()} {__file__}")
            flag.with_suffix(".draft").replace(flag.with_suffix(".stalled"))
            flag.unlink()
            time.sleep(60)
"""


def write_user_agents(folder: Path) -> Path:
    """Write the module `sample`. Its Stalls stalls once if the returned file is made."""
    flag = folder / "stall.flag"
    (folder / "sample.py").write_text(f"STALL_FLAG = {str(flag)!r}\n{USER_AGENTS}")
    (folder / "sample_keys.py").write_text("WORD = 0x40\n")
    return flag


def write_bulletml(folder: Path):
    """Three files, which fire aimed bullets at speeds 1, 2 and 3."""
    for speed, name in enumerate(("a.xml", "deep/b.xml", "deep/c.xml"), 1):
        shot = f"<action><fire><speed>{speed}</speed><bullet/></fire><wait>9</wait></action>"
        top = f'<action label="top"><repeat><times>99</times>{shot}</repeat></action>'
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"<bulletml>{top}</bulletml>")


class _WorkerInThisProcess:
    def __init__(self, answers):
        self._scratch, self._answers = tempfile.TemporaryDirectory(), answers
        self._player = process._JobPlayer(Path(self._scratch.name))

    def start(self, job):
        for answer in self._player.answer(job):
            self._answers.put((self, answer))

    def look(self):
        return None, None, 0.0

    def close(self):
        self._player.tidy_up()
        self._scratch.cleanup()


@pytest.fixture(name="no_processes")
def no_processes_fixture(monkeypatch):
    """For tests of what does not depend on worker processes, which take a second each to start."""
    monkeypatch.setattr(pool, "_Worker", _WorkerInThisProcess)
    monkeypatch.setattr(sys, "path", [*sys.path])


def simulated(kind, agents, episodes, play, groups=None, env="versus", keywords=None, task=""):
    """Results in which `play(agent, opponent, seed)` gives each episode's frames and outcome."""
    entrants = {agent: [agent] for agent in agents} | (groups or {})
    results = Results({task: Settings(kind, describe(env).id, keywords or {}, entrants, None, 0, episodes)})
    statistics = {"hits": 2, "bullet_frames": 600, "invulnerable_frames": 10}
    statistics |= dict.fromkeys(("c1", "c2", "c3", "c4", "bombs"), 0)
    for matchup in results.matchups:
        for seed in range(episodes):
            results.add(Episode(seed, *play(*matchup[1:], seed), "", statistics, **matchup._asdict()))
    return results


def fail(results, agent, reason):
    """As if it had failed before it finished its first seed."""
    results.failures[agent] = reason
    for matchup, rows in results.rows.items():
        if agent in matchup.players:
            rows.pop(results.settings.seed, None)


def timings(results, agent):
    """They are as they were only if its episodes were not played again."""
    return round(sum(row.seconds_per_decision * row.frames for row in results.episodes_of([agent])), 12)
