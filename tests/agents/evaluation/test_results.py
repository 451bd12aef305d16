import json
from dataclasses import replace
from pathlib import Path

import pytest

from danmaku_agents.evaluation import Results, bench, load_results, load_suite, play_episodes, rate, summarise
from danmaku_agents.evaluation.resuming import go_on_from
from danmaku_agents.evaluation.settings import complete_keywords
from danmaku_agents.evaluation.workers.agent_files import pin
from danmaku_env import DanmakuError
from tests.agents.evaluation.helpers import no_processes_fixture, simulated, write_user_agents  # noqa: F401

STORED = Path(__file__).parents[2] / "stored" / "results"


def unplayed(settings):
    return Results(settings, {agent: pin(agent, Path.cwd()).fingerprint for agent in settings.players})


def starting_point(settings, path):
    results = unplayed(settings)
    go_on_from(path, lambda path: load_results(path).tasks, results.tasks)
    return results


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_user_agents(tmp_path)
    path = tmp_path / "results.json"
    results = simulated("bench", ["idle", "sample:Steady"], 3, lambda *_: (5, "loss"))
    results.fingerprints = unplayed(results.settings).fingerprints
    results.save(path)
    return results, path


def test_stored_files_of_format_1_still_load():
    summaries = summarise(load_results(STORED / "bench-1.json"))
    assert [(each.name, each.episodes) for each in summaries] == [("idle", 4), ("random", 4)]
    assert summaries[0].frames.value == 64
    assert [sum(each.total) for each in rate(load_results(STORED / "league-1.json"))] == [4, 4]


def test_a_stored_suite_gives_the_scores_that_it_holds_and_its_policy_plays_the_same():
    suite, held = load_suite(STORED / "suite-1.json"), json.loads((STORED / "suite-1.json").read_text())
    for name in ("reflex", "run-2"):
        assert suite.scores[name].value == pytest.approx(held["scores"][name]["value"])
    assert suite.training["run-2"].levels == 10
    task = suite.tasks["lunatic"]
    seed = task.settings.seed
    [episode] = play_episodes("barrage", STORED.parent / "run-2", [seed], keywords=task.settings.keywords)
    assert episode.keys_digest == task.rows["run-2", None][seed].keys_digest


def test_a_stored_file_of_format_1_goes_on(tmp_path, no_processes):
    stored = json.loads((STORED / "bench-1.json").read_text())
    whole, path = load_results(STORED / "bench-1.json"), tmp_path / "r.json"
    path.write_text(json.dumps(stored | {"episodes": stored["episodes"][:-2]}))
    settings = whole.settings
    options = {"episodes": 4, "seed": settings.seed, "keywords": settings.keywords, "workers": 1}
    results = bench(settings.agents, settings.env, out=path, **options)
    assert results.episodes == whole.episodes and results.costs["idle"] == whole.costs["idle"]


def test_an_earlier_minor_version_goes_on_unless_it_hosted_a_users_code(stored):
    results, path = stored
    built_in = simulated("bench", ["idle"], 3, lambda *_: (5, "loss"))
    built_in.fingerprints = results.fingerprints
    today = replace(built_in.settings, keywords=complete_keywords("versus", {}), version="1.99.0")
    built_in.settings = replace(built_in.settings, keywords={"difficulty": "normal"})  # the rest came later
    built_in.save(path)
    assert starting_point(today, path).played == 3
    results.save(path)
    with pytest.raises(DanmakuError, match="version"):
        starting_point(replace(results.settings, version="1.99.0"), path)


def test_a_file_gives_back_what_was_saved(stored):
    results, path = stored
    assert load_results(path) == results == starting_point(results.settings, path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: json.dumps({"format": 1, "protocol": "standard-v1"}), "results of a suite"),
        (lambda text: "[]", "not a result file"),
        (lambda text: text.replace('"frames": 5', '"frames": "5"'), "damaged"),
        (lambda text: json.dumps({"format": 2}), "format 2 is newer"),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_line_and_is_not_overwritten(stored, change, message):
    results, path = stored
    path.write_text(change(path.read_text()))
    with pytest.raises(DanmakuError, match=f"{message}.*--overwrite"):
        starting_point(results.settings, path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"episodes": 4}, "episodes 3, not 4"),
        ({"keywords": {"difficulty": "hard"}}, "difficulty"),
        ({"entrants": {"idle": ["idle"]}}, "other agents"),
        ({"opponent": "idle"}, "opponent"),
        ({"version": "0.1"}, "version"),
    ],
)
def test_other_settings_need_overwrite(stored, change, message):
    results, path = stored
    settings = replace(results.settings, **change)
    with pytest.raises(DanmakuError, match=message):
        starting_point(settings, path)


def test_an_edited_agent_does_not_go_on_from_its_old_rows_unless_it_had_failed(stored, tmp_path):
    results, path = stored
    (tmp_path / "sample_keys.py").write_text("WORD = 0x80\n")
    with pytest.raises(DanmakuError, match="sample:Steady from before its files changed"):
        starting_point(results.settings, path)
    results.fail("sample:Steady", "it broke")
    results.save(path)
    assert starting_point(results.settings, path).missing() == {("sample:Steady", None): [0, 1, 2]}
