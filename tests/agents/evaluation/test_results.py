import csv
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from danmaku_agents import suite
from danmaku_agents.evaluation import (
    BenchReport,
    bench,
    league,
    load_results,
    load_suite,
    play_episodes,
    rate,
    summarise,
)
from danmaku_agents.evaluation.standard import protocol
from danmaku_env import DanmakuError
from tests.agents.evaluation.helpers import no_processes_fixture, timings, write_user_agents  # noqa: F401

STORED = Path(__file__).parents[2] / "stored" / "results"
RUN = {"agents": ["idle", "sample:Steady"], "env": "pursuit", "episodes": 3, "workers": 1, "out": "r.json"}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch, no_processes):
    monkeypatch.chdir(tmp_path)
    write_user_agents(tmp_path)
    yield
    for module in ("sample", "sample_keys"):
        sys.modules.pop(module, None)


def test_stored_files_of_format_1_still_load():
    results = load_results(STORED / "bench-1.json")
    summaries = summarise(results)
    assert [(each.name, each.episodes) for each in summaries] == [("idle", 4), ("random", 4)]
    assert (summaries[0].frames.value, results.settings.env_id) == (64, "Danmaku/Pursuit-v1")
    assert [sum(each.total) for each in rate(load_results(STORED / "league-1.json"))] == [4, 4]


def test_a_stored_suite_gives_the_scores_that_it_holds_and_its_policy_plays_the_same():
    results, held = load_suite(STORED / "suite-1.json"), json.loads((STORED / "suite-1.json").read_text())
    for name in ("reflex", "run-2"):
        assert results.scores[name].value == pytest.approx(held["scores"][name]["value"])
    assert results.training["run-2"].levels == 10 and results.scores["run-2"].test_data == "unknown"
    task = results.tasks["lunatic"]
    seed = task.settings.seed
    [episode] = play_episodes("barrage", STORED.parent / "run-2", [seed], keywords=task.settings.keywords)
    assert episode.keys_digest == task.episodes_of(["run-2"])[0].keys_digest


def test_a_stored_suite_goes_on_and_gains_the_share_cleared(monkeypatch):
    stored = json.loads((STORED / "suite-1.json").read_text())
    monkeypatch.setattr(protocol, "EPISODES", stored["tasks"]["lunatic"]["settings"]["episodes"])
    monkeypatch.setattr(protocol, "TASKS", {name: protocol.TASKS[name] for name in stored["tasks"]})
    Path("r.json").write_text(json.dumps(stored | {"episodes": stored["episodes"][:-1]}))
    shutil.copytree(STORED.parent / "run-2", "run-2")
    suite(["reflex", "run-2"], workers=1, out="r.json")
    score = json.loads(Path("r.json").read_text())["scores"]["reflex"]
    cleared = [row["outcome"] == "timeout" for row in stored["episodes"] if row["agent"] == "reflex"]
    assert score["value"] == pytest.approx(stored["scores"]["reflex"]["value"])
    assert score["cleared"]["value"] == pytest.approx(sum(cleared) / len(cleared))


@pytest.mark.parametrize("name", ["bench-1.json", "league-1.json", "bench-1-own-agent.json"])
def test_a_stored_file_of_format_1_goes_on(name):
    shutil.copy(STORED / "own_agent.py", ".")
    Path("word.txt").write_text("64")
    stored, whole = json.loads((STORED / name).read_text()), load_results(STORED / name)
    Path("r.json").write_text(json.dumps(stored | {"episodes": stored["episodes"][:-1]}))
    settings = whole.settings
    options = {"episodes": settings.episodes, "keywords": settings.keywords, "workers": 1, "out": "r.json"}
    if settings.kind == "bench":
        results = bench(settings.agents, settings.env, **options)
    else:
        results = league(settings.agents, **options)
    assert results.episodes == load_results("r.json").episodes and not results.superseded
    assert results.episodes[:-1] == whole.episodes[:-1] and results.episodes[-1].played_as(whole.episodes[-1])
    assert whole.episodes[0].seconds_per_decision > 0 and whole.episodes[0].hit_log is None


def test_a_file_without_logs_of_hits_goes_on_and_never_reads_as_no_hits():
    shutil.copy(STORED / "bench-2.json", "r.json")
    keywords = load_results("r.json").settings.keywords
    results = bench(
        ["idle", "ppo-survival", "random"], episodes=2, keywords=keywords, workers=1, out="r.json"
    )
    rows = json.loads(Path("r.json").read_text())["episodes"]
    assert [
        len(row["hit_log"]) if "hit_log" in row else None for row in rows if row["agent"] != "ppo-survival"
    ] == [None, None, 1, 1]
    report = BenchReport(results, details=True)
    assert re.search(r"What hit idle\b.* is unknown", str(report)) and re.search(
        r"source +(ppo-survival +)?random\n", str(report)
    )
    report.save("r.csv")
    idle, _, random = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert (idle["hits"], idle["hits_with_bomb"], random["hits_with_bomb"] != "") == ("1.0", "", True)


def test_a_stored_suite_with_patterns_gives_the_figures_that_it_holds():
    held = json.loads((STORED / "suite-2.json").read_text())
    load_suite(STORED / "suite-2.json").save("r.json")
    again = json.loads(Path("r.json").read_text())
    assert again["scores"]["reflex"] == held["scores"]["reflex"] | {"wins": None}
    assert again["episodes"] == [row | {"seat": 0} for row in held["episodes"]]
    for name, task in held["tasks"].items():
        assert (
            again["tasks"][name].keys() == task.keys()
            and again["tasks"][name]["reference"] == task["reference"]
        )
        figures = task["results"]["reflex"]
        frames = {end: min(max(each, 0), 1200) for end, each in figures["frames"].items()}  # as is possible
        # SciPy's t quantiles differ between its versions in the eleventh digit.
        near = {"score": pytest.approx(figures["score"]), "frames": pytest.approx(frames)}
        assert again["tasks"][name]["results"]["reflex"] == figures | near | {"wins": None}
        assert again["tasks"][name]["costs"]["reflex"] == pytest.approx(task["costs"]["reflex"])
    assert again["tasks"]["patterns"]["digest"] == held["tasks"]["patterns"]["digest"]


@pytest.mark.parametrize(
    ("facts", "help_had", "test_data"),
    [
        ({"track": "pixels"}, "none", "none"),
        ({"track": "entities"}, "unknown", "none"),
        ({"track": "pixels", "prior": None, "shaping": None}, "unknown", "unknown"),  # a user's model
    ],
)
def test_an_earlier_file_keeps_no_claim_that_its_release_could_not_know(facts, help_had, test_data):
    stored = json.loads((STORED / "suite-2.json").read_text())
    clean = {"game": "barrage", "prior": "", "shaping": "", "hand_made_input": "", "complete": True}
    Path("r.json").write_text(json.dumps(stored | {"training": {"reflex": clean | facts}}))
    score = load_suite("r.json").scores["reflex"]
    assert (score.help, score.test_data) == (help_had, test_data)


def test_a_file_gives_back_what_was_saved_with_the_envs_id():
    assert bench(**RUN) == load_results("r.json") == bench(**RUN | {"env": "Danmaku/Pursuit-v1"})
    assert json.loads(Path("r.json").read_text())["settings"]["env_id"] == "Danmaku/Pursuit-v1"


def test_more_agents_may_join_a_file_and_be_grouped_anew():
    first = bench(**RUN)
    joined = bench(**RUN | {"agents": {"both": ["random", "idle"], "sample:Steady": "sample:Steady"}})
    assert joined.episodes[3:] == first.episodes and timings(joined, "idle") == timings(first, "idle") > 0
    assert load_results("r.json").entrants["both"] == ["random", "idle"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: (STORED / "suite-1.json").read_text(), "results of a suite"),
        (lambda text: "[]", "not a result file"),
        (lambda text: text.replace('"seed": 1,', '"seed": "1",'), "damaged"),
        (lambda text: json.dumps({"format": 3}), "format 3 is newer"),
        (lambda text: text.replace("Pursuit-v1", "Pursuit-v2"), "Pursuit-v2"),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_line_and_is_not_overwritten(change, message):
    bench(**RUN)
    Path("r.json").write_text(text := change(Path("r.json").read_text()))
    with pytest.raises(DanmakuError, match=f"{message}.*--overwrite"):
        bench(**RUN)
    assert Path("r.json").read_text() == text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"episodes": 4}, "episodes 3, not 4"),
        ({"keywords": {"move_points": 2}}, "move_points"),
        ({"agents": ["idle"]}, "other agents"),
        ({"opponent": "idle"}, "opponent"),
    ],
)
def test_other_settings_need_overwrite(change, message):
    bench(**RUN)
    with pytest.raises(DanmakuError, match=message):
        bench(**RUN | change)
