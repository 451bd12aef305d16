"""Agents that change, fail or do not repeat themselves. Each does so by itself, so no timing matters."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from danmaku_agents.evaluation import BenchReport, bench, league, load_results, play_episodes, rate, record
from danmaku_agents.loading.catalogue import policy_path
from tests.agents.evaluation.helpers import no_processes_fixture, timings  # noqa: F401

AGENTS = """
import os, shutil
from pathlib import Path
import numpy as np
from safetensors.numpy import load_file, save_file

class Reads:
    def __init__(self):
        self.word = int(load_file("../weights.safetensors")["word"][0])

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.frames), self.word, dtype=np.uint8)

class Learns(Reads):
    "Its file changes each time that it has been loaded."
    def __init__(self):
        super().__init__()
        save_file({"word": np.array([self.word + 1])}, "../weights.safetensors")

class Replaces(Reads):
    def __init__(self, name):
        super().__init__()
        shutil.copy(f"new-{name}", name)

class Unseeded(Reads):
    def keys(self, view):
        return np.random.default_rng().integers(256, size=len(view.frames))

class CountsMatches(Reads):
    def keys(self, view):
        return np.full(len(view.frames), len(view.frames))

class FailsLate(Reads):
    def reset(self, matches, seeds):
        if seeds.max() >= 66 and self.word:
            raise KeyError("late")
"""


def train(word):
    save_file({"word": np.array([word])}, "../weights.safetensors")


@pytest.fixture(autouse=True)
def agents(tmp_path, monkeypatch, no_processes):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    Path("mine.py").write_text(AGENTS)
    train(16)
    yield
    sys.modules.pop("mine", None)


def play(agents, env="pursuit", episodes=12, **options):
    keywords = {"map": "open", "max_steps": 8} if env == "pursuit" else {"max_frames": 5}
    return bench(agents, env, episodes=episodes, keywords=keywords, workers=1, out="r.json", **options)


def stored():
    return json.loads(Path("r.json").read_text())


@pytest.mark.parametrize("change", [lambda: train(32), lambda: Path("mine.py").write_text(AGENTS + "#")])
def test_a_retrained_or_edited_agent_does_not_get_its_old_figures(change, caplog):
    first = play(["idle", "mine:Reads"])
    assert play(["idle", "mine:Reads"]) == first
    change()
    second = play(["idle", "mine:Reads"])
    assert (
        load_results("r.json").superseded == first.episodes[12:]
        and "12 episodes are set aside" in caplog.text
    )
    [now] = play_episodes("pursuit", "mine:Reads", [0], keywords=first.settings.keywords)
    assert second.episodes[12].played_as(now) and timings(second, "idle") == timings(first, "idle")


def test_a_retrained_opponent_is_noticed_too():
    options = {"opponent": "mine:Reads", "episodes": 2, "workers": 1, "out": "r.json"}
    train(64)
    first = bench(["chaser"], "pursuit", keywords={"map": "tag"}, **options)
    train(0)
    assert bench(["chaser"], "pursuit", keywords={"map": "tag"}, **options).superseded == first.episodes


def test_an_agent_that_changes_during_a_run_gets_no_figure():
    results = play(["idle", "mine:Learns"])
    assert list(results.entrants) == ["idle"] and "changed during the run" in results.failures["mine:Learns"]
    assert (stored()["complete"], len(stored()["episodes"]), len(stored()["superseded"])) == (False, 12, 12)


def test_a_script_that_is_edited_during_a_run_gets_no_figure():
    pytest.importorskip("lupa")
    Path("main.lua").write_text("function main() sendKeys(16) end")
    Path("new-main.lua").write_text("function main() sendKeys(32) end")
    Path("mine.py").write_text(
        AGENTS.replace("shutil.copy(", "LOADS.append(0) or LOADS[1:] and shutil.copy(") + "LOADS = []"
    )
    results = play(["mine:Replaces:name=main.lua", "main.lua"], "survival", 2)
    assert list(results.failures) == ["main.lua"] and len(results.superseded) == 2


def test_a_policy_that_is_replaced_plays_on_as_it_was_and_is_not_recorded(caplog):
    shutil.copy(policy_path("ppo-pursuit"), "p.safetensors")
    shutil.copy(policy_path("ppo-barrage"), "new-p.safetensors")
    results = play(["mine:Replaces:name=p.safetensors", "p.safetensors"], episodes=2)
    expected = play_episodes("pursuit", "ppo-pursuit", range(2), keywords=results.settings.keywords)
    assert [row.keys_digest for row in results.episodes[2:]] == [each.keys_digest for each in expected]
    assert record(results, "recordings") == [] and "p.safetensors is not recorded" in caplog.text


@pytest.mark.parametrize("agent", ["mine:Unseeded", "mine:CountsMatches"])
def test_an_agent_that_does_not_repeat_itself_has_figures_that_are_never_reused(agent):
    first = play(["idle", agent])
    assert list(first.entrants) == ["idle", agent] and f"{agent} does not repeat" in str(BenchReport(first))
    second = play(["idle", agent])
    assert second.superseded == first.episodes[12:] and second.played == 24
    assert timings(second, "idle") == timings(first, "idle")


def test_a_league_names_only_the_one_that_does_not_repeat_itself():
    results = league(["mine:Reads", "mine:Unseeded"], episodes=2, keywords={"max_frames": 5}, workers=1)
    assert results.unrepeatable == ["mine:Unseeded"] and not results.failures


def test_a_failure_keeps_the_finished_episodes_and_a_mended_agent_starts_anew():
    agents = ["idle", "mine:FailsLate"]
    failed = play(agents, episodes=200)
    kept = failed.episodes[200:]
    assert kept and list(failed.entrants) == ["idle"] and load_results("r.json").episodes[200:] == kept
    assert not stored()["complete"]
    Path("../weights.safetensors").unlink()
    assert play(agents, episodes=200).episodes[200:] == kept
    train(0)
    mended = play(agents, episodes=200)
    assert mended.superseded and {row.seed for row in mended.superseded} == {row.seed for row in kept}
    assert list(mended.entrants) == agents and stored()["complete"]


def test_a_finished_league_keeps_its_standings_when_an_agent_no_longer_loads():
    options = {"episodes": 2, "keywords": {"max_frames": 5}, "workers": 1, "out": "r.json"}
    first = league(["idle", "random", "mine:Reads"], **options)
    Path("../weights.safetensors").unlink()
    second = league(["idle", "random", "mine:Reads"], **options)
    assert list(second.failures) == ["mine:Reads"] and rate(second) == rate(first)
    assert load_results("r.json").episodes == first.episodes
