import json
from dataclasses import replace
from pathlib import Path

import pytest

from danmaku_agents.evaluation import load_results, rate, summarise
from danmaku_agents.evaluation.resuming import starting_point
from danmaku_env import DanmakuError
from tests.agents.evaluation.helpers import simulated, write_user_agents

STORED = Path(__file__).parents[2] / "stored" / "results"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_user_agents(tmp_path)
    path = tmp_path / "results.json"
    results = simulated("bench", ["idle", "sample:Steady"], 3, lambda *_: (5, "loss"))
    results.fingerprints = starting_point(results.settings, path, overwrite=False).fingerprints
    results.save(path)
    return results, path


def test_stored_files_of_format_1_still_load():
    summaries = summarise(load_results(STORED / "bench-1.json"))
    assert [(each.name, each.episodes) for each in summaries] == [("idle", 4), ("random", 4)]
    assert summaries[0].frames.value == 64
    assert [sum(each.total) for each in rate(load_results(STORED / "league-1.json"))] == [4, 4]


def test_a_file_gives_back_what_was_saved(stored):
    results, path = stored
    assert load_results(path) == results == starting_point(results.settings, path, overwrite=False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "[]", "not a result file"),
        (lambda text: text.replace('"frames": 5', '"frames": "5"'), "damaged"),
        (lambda text: json.dumps({"format": 2}), "format 2 is newer"),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_line_and_is_not_overwritten(stored, change, message):
    results, path = stored
    path.write_text(change(path.read_text()))
    with pytest.raises(DanmakuError, match=f"{message}.*--overwrite"):
        starting_point(results.settings, path, overwrite=False)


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
        starting_point(settings, path, overwrite=False)
    assert starting_point(settings, path, overwrite=True).episodes == []


def test_an_edited_agent_does_not_go_on_from_its_old_rows_unless_it_had_failed(stored, tmp_path):
    results, path = stored
    (tmp_path / "sample_keys.py").write_text("WORD = 0x80\n")
    with pytest.raises(DanmakuError, match="sample:Steady from before its files changed"):
        starting_point(results.settings, path, overwrite=False)
    results.fail("sample:Steady", "it broke")
    results.save(path)
    assert starting_point(results.settings, path, overwrite=False).missing() == {
        ("sample:Steady", None): [0, 1, 2]
    }
