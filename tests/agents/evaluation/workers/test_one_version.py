"""Files that change under a run. Each is changed by an agent of the run, so nothing depends on timing."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from danmaku_agents.evaluation import bench, load_results, play_episodes, record
from danmaku_agents.evaluation.workers.agent_files import Source
from danmaku_agents.evaluation.workers.jobs import Job
from danmaku_agents.evaluation.workers.pool import _START
from danmaku_agents.loading.catalogue import policy_path
from danmaku_env import DanmakuError

AGENTS = """
import os
from pathlib import Path
import numpy as np

class Holds:
    def __init__(self, word=0):
        self.word = word

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.frames), self.word, dtype=np.uint8)

class Reads(Holds):
    def __init__(self):
        self.word = int(Path("word.txt").read_text())

class Counts(Holds):
    def __init__(self):
        self.word = 0
        Path("count.txt").write_text(Path("count.txt").read_text() + "1")

class Replaces(Holds):
    def __init__(self, name):
        self.word = 0
        for new in Path().glob(f"new-{name}.*"):
            os.link(new, f"{new}.link")
            os.system(f"mv {new}.link {str(new).removeprefix('new-')}")  # as another process would

class Fails(Holds):
    def keys(self, view):
        raise KeyError  # which costs its worker process

def from_file(weights):
    return Holds()
"""


@pytest.fixture(autouse=True)
def agents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text(AGENTS)
    Path("word.txt").write_text("16")
    Path("count.txt").write_text("")


def play(agents, env="pursuit", **options):
    keywords = {"map": "open"} if env == "pursuit" else {"max_frames": 5}
    return bench(agents, env, episodes=2, keywords=keywords, workers=1, **options)


def test_a_policy_that_is_replaced_plays_on_as_it_was_and_is_not_recorded(caplog):
    shutil.copy(policy_path("ppo-pursuit"), "p.safetensors")
    shutil.copy(policy_path("ppo-survival"), "new-p.safetensors")
    results = play(["mine:Replaces:name=p", "p.safetensors"])
    assert Path("p.safetensors").samefile("new-p.safetensors") and not results.failures
    expected = play_episodes("pursuit", "ppo-pursuit", range(2), keywords={"map": "open"})
    assert [row.keys_digest for row in results.episodes[2:]] == [each.keys_digest for each in expected]
    del results.settings.entrants["mine:Replaces:name=p"]
    assert record(results, "recordings") == [] and "p.safetensors have changed" in caplog.text


@pytest.mark.parametrize(
    ("agent", "file", "text", "others"),
    [
        ("mine:Reads", "word.txt", "32", []),
        ("mine:from_file:weights=word.txt", "word.txt", "32", []),
        ("mine:Holds", "mine.py", AGENTS + "# edited", ["mine:Fails"]),
        ("main.lua", "main.lua", "function main() sendKeys(32) end", []),
    ],
    ids=["opened", "argument", "module", "script"],
)
def test_code_that_meets_two_versions_of_a_file_stops_the_run(agent, file, text, others):
    Path("main.lua").write_text("function main() sendKeys(16) end")
    Path(f"new-{file}").write_text(text)
    env = "survival" if agent == "main.lua" else "pursuit"
    with pytest.raises(DanmakuError, match=f"{file} changed during the run"):
        play([agent, f"mine:Replaces:name={Path(file).stem}", *others], env, out="r.json")
    assert all(row.agent != agent for row in load_results("r.json").episodes)


def test_a_file_that_an_agent_read_must_be_the_same_to_go_on_but_not_one_that_it_wrote():
    Path("main.lua").write_text(
        "word = io.open('word.txt'):read('*a'); io.open('log.txt', 'a'):write('x'); function main() end"
    )
    agents = ["mine:Reads", "mine:Counts", "main.lua"]
    first = play(agents, "survival", out="r.json")
    assert [list(first.opened_files.get(agent, ())) for agent in agents] == [["word.txt"], [], ["word.txt"]]
    assert Path("log.txt").exists()  # it plays where it lies
    Path("count.txt").write_text("0")
    assert play(agents, "survival", out="r.json") == first
    Path("word.txt").write_text("32")
    with pytest.raises(DanmakuError, match=r"mine:Reads from before word\.txt changed"):
        play(agents, "survival", out="r.json")


def test_a_busy_worker_ends_and_tidies_up_when_its_parent_is_gone(tmp_path):
    (tmp_path / "scratch").mkdir()
    Path("waits.py").write_text("import time\nprint('waiting', flush=True)\ntime.sleep(600)")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", _START, tmp_path / "scratch"], **pipes) as worker:
        pickle.dump(Job("pursuit", {}, (Source("waits:Agent"),), (0,), 30), worker.stdin)
        worker.stdin.flush()
        assert b"waiting\n" in worker.stderr
        worker.stdin.close()  # as the system does for a process that dies
        assert worker.wait(60) == 1
    assert not (tmp_path / "scratch").exists()
