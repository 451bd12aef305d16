from dataclasses import replace

import pytest

from danmaku_agents.evaluation import BenchReport, LeagueReport
from danmaku_agents.evaluation.disclosure import seen_test_data
from danmaku_agents.policies.provenance import Training
from danmaku_env.barrage import FAMILY_SETS
from danmaku_env.envs.usage import levels_of
from tests.agents.evaluation.helpers import simulated

CLEAN = Training("barrage", families="train", splits=["train"], pattern_digests=[], complete=True)
TEST = {"split": "test", "families": "train"}
HELD_OUT = {"split": "train", "families": "held-out"}
FILES = {"patterns": {"a.xml": "<a/>", "b.xml": "<b/>"}}
ONE_FILE = levels_of({"patterns": {"renamed.xml": "<b/>"}})["pattern_digests"]


@pytest.mark.parametrize(
    ("env", "keywords", "facts", "seen"),
    [
        ("barrage", TEST, {}, "none"),
        ("barrage", TEST, {"families": "all"}, "none"),
        ("barrage", TEST, {"splits": ["train", "test"]}, "test levels"),
        ("barrage", TEST, {"complete": False}, "unknown"),
        ("barrage", HELD_OUT, {"families": "all"}, "held-out families"),
        ("barrage", HELD_OUT, {"families": ["train", FAMILY_SETS["held-out"][0]]}, "held-out families"),
        (
            "barrage",
            HELD_OUT | TEST | {"families": "all"},
            {"splits": ["test"], "complete": False},
            "test levels, rest unknown",
        ),
        ("barrage", {"split": "train", "families": "train"}, {"complete": False}, ""),
        ("barrage", FILES, {}, "none"),
        ("barrage", FILES, {"pattern_digests": ONE_FILE}, "1 of these files"),
        ("barrage", FILES, {"pattern_digests": None, "complete": False}, "unknown"),
        (
            "barrage",
            {"patterns": {"a": "<b/>", "b": "<b/>"}},
            {"pattern_digests": ONE_FILE},
            "2 of these files",
        ),
        (
            "barrage",
            TEST | {"levels": [{"bulletml": "<b/>"}]},
            {"pattern_digests": ONE_FILE},
            "1 of these files",
        ),
        (
            "barrage",
            TEST | {"levels": [HELD_OUT]},
            {"families": "all", "splits": ["test"]},
            "held-out families",
        ),
        ("barrage", HELD_OUT | {"levels": [3, TEST]}, {"splits": ["test"]}, "test levels"),
        ("survival", {"patterns": "train"}, {"game": "survival"}, ""),
        ("survival", {"patterns": "test"}, {"game": "survival"}, "none"),
        ("survival", {"patterns": "test"}, {"game": "versus", "patterns": "all"}, "test patterns"),
        ("blitz", {"patterns": "test"}, {}, "none"),
        ("blitz", {"patterns": "test"}, {"game": "blitz", "complete": False}, "unknown"),
        ("blitz", {"patterns": "test"}, {"patterns": "test", "complete": False}, "test patterns"),
        ("survival", {"patterns": {}}, {"game": "survival", "patterns": "mine.toml"}, "unknown"),
    ],
)
def test_what_a_policy_has_seen_of_the_test_data(env, keywords, facts, seen):
    results = simulated("bench", "a", 1, lambda *_: (5, "loss"), env=env, keywords=keywords)
    assert seen_test_data([replace(CLEAN, **facts)], [results.settings]) == seen


@pytest.mark.parametrize(("kind", "report"), [("bench", BenchReport), ("league", LeagueReport)])
def test_every_form_of_every_report_says_so(kind, report, tmp_path):
    results = simulated(kind, "ab", 2, lambda *_: (5, "draw"), keywords={"patterns": "test"})
    results.training = {"a": Training("versus", patterns="all", shaping="caution")}
    results.frame_skips, results.left_out = {"a": 7}, {"bad.xml": "it never fires"}
    assert "1 BulletML file(s) could not be played" in str(report(results))
    for suffix in ("csv", "md", "svg"):
        report(results).save(tmp_path / f"r.{suffix}")
        lines = (tmp_path / f"r.{suffix}").read_text().splitlines()
        assert any(all(text in line for text in ("7", "shaping", "test patterns")) for line in lines)
    assert "Left out: bad.xml: it never fires" in (tmp_path / "r.md").read_text()
