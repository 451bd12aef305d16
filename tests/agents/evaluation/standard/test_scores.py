import csv
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from danmaku_agents.evaluation import SuiteReport, SuiteResults, load_suite
from danmaku_agents.evaluation.standard.protocol import TASKS, Reference
from danmaku_agents.evaluation.statistics.summary import on_task
from danmaku_agents.policies.provenance import Training
from danmaku_env import DanmakuError
from tests.agents.evaluation.helpers import fail, simulated
from tests.processes import ROOT

SKILL = {"weak": 0.0, "strong": 1.25, "run-1": 0.25, "run-2": 0.5, "run-3": 0.875}
SKILL |= dict.fromkeys(("copy-1", "copy-2"), SKILL["strong"])


@pytest.fixture
def results():
    """An agent's score is its skill on every task but the last, where it is -0.1."""

    def task(index, name):
        def play(agent, _, seed):
            score = SKILL[agent] if index < 5 else -0.1
            return round(200 + 80 * (index + 1) * score) + (-20, 20)[seed % 2], outcome(agent, seed)

        groups = {"ppo": ["run-1", "run-2", "run-3"], "copies": ["copy-1", "copy-2"]}
        return simulated("bench", ["weak", "strong"], 10, play, groups, "barrage", TASKS[name].keywords, name)

    def outcome(agent, seed):
        return "timeout" if agent == "strong" and seed < 3 else "loss"

    strong = Training("barrage", "entities", 48_000_000, 50_000_000, 200, families="all", teacher="planner")
    training = {
        "strong": replace(strong, prior="reflex's weights", shaping="", hand_made_input="", complete=True),
        "weak": Training(),
    }
    results = SuiteResults({}, "standard-v1", training=training)
    for index, name in enumerate(TASKS):
        played = task(index, name)
        results.plan |= played.plan
        results.rows |= played.rows
        results.references[name] = Reference(200, 200 + 80 * (index + 1))
    return results


def test_agents_and_groups_score_the_mean_of_their_scaled_tasks(results):
    strong, ppo = results.scores["strong"], results.scores["ppo"]
    assert strong.value == pytest.approx((5 * 1.25 - 0.1) / 6) and strong.low < strong.value < strong.high
    assert results.matrix("ppo") == pytest.approx(np.array([[s] * 5 + [-0.1] for s in (0.25, 0.5, 0.875)]))
    assert ppo.iqm.value == pytest.approx(stats.trim_mean(results.matrix("ppo"), 0.25, axis=None))
    assert ppo.value == pytest.approx(results.matrix("ppo").mean()) and ppo.low < 0.25 and ppo.high > 0.875
    assert results.scores["copies"].value == pytest.approx(strong.value)


def test_the_file_gives_back_the_scores_and_the_documented_line_gives_rliables_arrays(
    results, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    results.save("suite.json")
    assert load_suite("suite.json") == results and load_suite("suite.json").training == results.training
    stored = json.loads((tmp_path / "suite.json").read_text())
    assert (stored["protocol"], len(stored["episodes"])) == ("standard-v1", 6 * 7 * 10)
    assert [stored["scores"]["ppo"][key] for key in ("value", "low", "high")] == [
        *results.scores["ppo"].estimate
    ]
    cleared = stored["scores"]["strong"]["cleared"]
    assert cleared["low"] < cleared["value"] == pytest.approx(0.3) and cleared["high"] > 0.3
    assert stored["tasks"]["easy"]["results"]["strong"]["frames"]["value"] == 300
    names = {"np": np, "json": json}
    exec(re.search(r"^arrays = .*", (ROOT / "docs/benchmarks.md").read_text("utf-8"), re.MULTILINE)[0], names)
    assert np.array_equal(names["arrays"]["ppo"], results.matrix("ppo"))


def test_an_unfinished_agent_has_no_score(results, tmp_path):
    del results.rows["hard", "weak", None][3]
    results.save(tmp_path / "suite.json")
    assert json.loads((tmp_path / "suite.json").read_text())["scores"].keys() == {"strong", "ppo", "copies"}
    with pytest.raises(DanmakuError, match="unfinished"):
        SuiteReport(load_suite(tmp_path / "suite.json"))


def test_the_report_ranks_the_agents_and_shows_how_they_were_trained(results, tmp_path):
    report = SuiteReport(results)
    lines = [" ".join(line.split()) for line in str(report).splitlines()]
    assert [line.split()[0] for line in lines[5:9]] == ["strong", "copies", "ppo", "weak"]
    assert "30% (" in lines[5] and lines[5].endswith("teacher planner, prior held-out families")
    assert lines[8].endswith("unknown unknown")
    assert "strong 1.25 1.25 1.25 1.25 *1.25 *-0.10" in lines and "weak" + " ?0.00" * 5 + " ?-0.10" in lines
    assert "strong barrage entities 50M 48M 200 planner reflex's weights none families=all" in lines
    assert "Intervals leave out the spread between training runs for weak, strong." in lines
    for suffix in ("csv", "svg"):
        report.save(tmp_path / f"r.{suffix}")
    first = next(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    assert (first["lunatic"], first["teacher"], first["cleared"]) == ("1.25", "planner", "0.3")
    assert (first["hard_test_data"], first["held-out-hard_test_data"]) == ("none", "held-out families")
    shown = (*TASKS, "Performance profile", "Levels cleared", "test data seen: held-out families")
    assert all(text in (tmp_path / "r.svg").read_text() for text in shown)


def test_a_baseline_gives_differences_that_the_shared_seeds_make_sure(results):
    difference = SuiteReport(results, "weak")._figures["strong"]["score_difference"]
    assert difference == pytest.approx([5 * 1.25 / 6] * 3)  # the seeds' swings are the same for both
    of_group = SuiteReport(results, "strong")._figures["ppo"]["score_difference"]
    assert of_group.value == pytest.approx(results.scores["ppo"].value - results.scores["strong"].value)
    assert of_group.high - of_group.low > 1  # the spread between its runs stays


def test_failed_agents_have_no_score(results, tmp_path):
    for agent in ("weak", "strong", "run-2", "copy-1"):
        fail(results, agent, "it broke")
    assert results.scores == {} and "Failed: run-2 (so the group ppo" in str(SuiteReport(results))
    SuiteReport(results).save(tmp_path / "r.svg")
    with pytest.raises(KeyError, match="weak failed: it broke"):
        results.scores["weak"]


def test_a_task_on_which_planner_does_no_better_than_random_has_no_scale(results):
    results.references["easy"] = Reference(1200, 1200)
    assert math.isnan(on_task(results, "easy")["weak"]["score"].value)
