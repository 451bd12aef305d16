import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from danmaku_agents import FunctionPolicy, load_policy
from danmaku_agents.evaluation import BenchReport, bench, league, play_episodes, record
from danmaku_agents.evaluation.entrants import Entrants
from danmaku_env import DanmakuError
from danmaku_env.core.keys import LEFT, RIGHT
from danmaku_env.sb3 import make_vec_env
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401

SHORT = {"max_frames": 30}


class Holds:
    def __init__(self, word=LEFT):
        self.word = word

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.frames), self.word, dtype=np.uint8)


def digests(results, agent):
    return [row.keys_digest for row in results.episodes if row.agent == agent]


def test_live_objects_play_in_workers_as_they_do_here(tmp_path, monkeypatch):
    sb3 = pytest.importorskip("stable_baselines3")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("learner.py").write_text("WORD = 0\ndef act(observations):\n    return [WORD] * len(observations)")
    learner = __import__("learner")
    monkeypatch.setitem(sys.modules, "learner", sys.modules.pop("learner"))
    learner.WORD = RIGHT  # what a worker's own import would lose
    env = sb3.common.vec_env.VecNormalize(make_vec_env("Danmaku/Barrage-v0", 2, frame_skip=3))
    model = sb3.PPO("MlpPolicy", env, n_steps=8, batch_size=16, n_epochs=1, seed=0).learn(16)
    agents = {"model": model, "function": FunctionPolicy(learner.act), "class": Holds, "made": Holds(RIGHT)}
    results = bench(
        agents | {"other": "idle"}, "barrage", episodes=2, keywords=SHORT, workers=1, out="r.json"
    )
    for name, agent in agents.items():
        here = play_episodes("barrage", agent, range(2), keywords=SHORT)
        assert digests(results, name) == [each.keys_digest for each in here]
    assert digests(results, "function") == digests(results, "made") != digests(results, "class")
    rows = {line.split()[0]: line.split() for line in str(BenchReport(results)).split("\n\n")[1].splitlines()}
    assert rows["model"][-1] == "unknown" and "3" in rows["model"] and rows["class"][-1] == "unknown"


def test_live_objects_join_a_league_go_on_from_a_file_and_are_recorded(tmp_path, no_processes):
    options = {"episodes": 2, "keywords": SHORT, "workers": 1}
    assert league({"left": Holds, "right": Holds(RIGHT)}, **options).played == 4
    results = bench({"mine": Holds()}, out=tmp_path / "r.json", **options)
    assert [path.name for path in record(results, tmp_path, [1])] == ["mine-seed-1.dmk"]
    assert bench({"mine": Holds()}, out=tmp_path / "r.json", **options) == results
    assert [path.name for path in record(results, tmp_path, [1])] == ["mine-seed-1-2.dmk"]
    changed = bench({"mine": Holds(RIGHT)}, out=tmp_path / "r.json", **options)
    assert changed.superseded == results.episodes and digests(changed, "mine") != digests(results, "mine")


def test_a_loaded_policy_is_an_agent_and_a_bare_function_is_pointed_to_its_wrapper(no_processes):
    agents = {"loaded": load_policy("ppo-pursuit"), "named": "ppo-pursuit", "bare": lambda observations: 0}
    results = bench(agents, "pursuit", episodes=2, workers=1)
    assert digests(results, "loaded") == digests(results, "named") != []
    assert results.training["loaded"].game == "pursuit" and "FunctionPolicy" in results.failures["bare"]


def test_how_entrants_are_named():
    entrants = Entrants({"one": "idle", "two": [Holds(), "random"]}, {"three": {"a": Holds}})
    assert entrants.runs == {"one": ["one"], "two": ["two-1", "random"], "three": ["a"]}
    assert Entrants(Holds()).runs == {"Holds": ["Holds"]}


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ({"planner": Holds}, "name of a built-in agent"),
        ([Holds(), Holds()], "Holds is named twice"),
        ({"mine": 7}, "an AGENT is"),
        ({" ": Holds}, "needs a name"),
        ({"mine": Holds(threading.Lock())}, "mine cannot be sent to worker processes"),
    ],
)
def test_what_cannot_be_entered_is_refused(agents, message):
    with pytest.raises(DanmakuError, match=message):
        bench(agents, "pursuit")
