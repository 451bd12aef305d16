import base64
import csv
import dataclasses
import re
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import matplotlib
import pytest

from danmaku_agents.evaluation import BenchReport, LeagueReport, summarise
from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.evaluation.settings import complete_keywords
from danmaku_env import DanmakuError
from danmaku_env.barrage import Level
from danmaku_env.display.drawing import fonts
from tests.agents.evaluation.helpers import fail, simulated

ODD_NAMES = ["=1+1", "[bold]a|b", "$x^^$ <b>&_", "two\nlines\x1b"]
AS_TEXT = [*ODD_NAMES[:3], r"two\nlines\x1b"]


def odd_report(kind):
    results = simulated(
        kind, ODD_NAMES, 4, lambda agent, _, seed: (len(agent) + seed, "win" if seed else "loss")
    )
    return BenchReport(results, baseline="=1+1", details=True) if kind == "bench" else LeagueReport(results)


def saved(report, path):
    report.save(path)
    return path.read_text(encoding="utf-8")


def test_the_figures_of_a_benchmark():
    def play(agent, _, seed):
        return (100, 200, 300, 1000)[seed] + 50 * (agent == "b"), ("win", "loss", "draw", "timeout")[seed]

    first, second = summarise(simulated("bench", "ab", 4, play), baseline="a")
    assert (first.frames.value, first.frames_iqm.value, first.median_frames) == (400, 250, 250)
    assert (first.wins.value, first.draws, first.timeouts, first.hits) == (0.25, 0.25, 0.25, 2)
    assert (first.live_bullets, first.invulnerable) == (1.5, 0.025)
    assert (first.frames_difference, second.frames_difference) == (None, (50, 50, 50))


@pytest.mark.parametrize(
    ("env", "limit"), [("barrage", "max_frames"), ("survival", "max_frames"), ("pursuit", "max_steps")]
)
def test_no_interval_reaches_past_the_longest_episode(env, limit):
    def play(agent, _, seed):
        return (1, 300)[(agent == "b") == bool(seed)], "loss"

    _, second = summarise(simulated("bench", "ab", 3, play, env=env, keywords={limit: 300}), baseline="a")
    assert second.frames[1:] == second.frames_iqm[1:] == (0, 300)
    assert second.frames_difference[1:] == (-300, 300)


def test_an_unfinished_run_has_no_report():
    results = simulated("bench", "a", 4, lambda *_: (1, "loss"))
    del results.rows["", "a", None][2]
    with pytest.raises(DanmakuError, match="unfinished"):
        BenchReport(results)
    assert results._repr_html_() is None  # so a notebook shows its repr


@pytest.mark.parametrize(
    ("env", "keywords", "noted"),
    [
        ("versus", {}, False),
        ("survival", {"patterns": "test"}, False),
        ("survival", {"patterns": {}}, True),
        ("barrage", {"split": "test"}, False),
        ("barrage", {"levels": [Level.generate(0).as_dict()]}, True),
    ],
)
def test_full_pools_are_noted_only_under_a_users_patterns(env, keywords, noted):
    results = simulated("bench", "a", 2, lambda *_: (5, "loss"), env=env, keywords=keywords)
    results.episodes[0].statistics["dropped"] = 7
    assert ("of 2 episodes the game dropped" in str(BenchReport(results))) == noted


@pytest.mark.parametrize("kind", ["bench", "league"])
def test_names_stay_text_everywhere(kind, tmp_path):
    report = odd_report(kind)
    assert all(name in str(report) for name in AS_TEXT)
    rows = list(csv.DictReader(saved(report, tmp_path / "r.csv").splitlines()))
    assert {row["agent"] for row in rows} == {"'=1+1", *AS_TEXT[1:]}
    markdown = saved(report, tmp_path / "r.md")
    assert r"\[bold\]a\|b |" in markdown and r"\$x^^\$ \<b\>\&\_ |" in markdown
    labels = list(ElementTree.fromstring(saved(report, tmp_path / "r.svg")).itertext())
    assert all(any(label.endswith(name) for label in labels) for name in AS_TEXT)
    page = lxml.html.fromstring(report._repr_html_())
    assert all(any(cell.text.endswith(name) for cell in page.xpath("//td[1]")) for name in AS_TEXT)
    assert "mathjax_ignore" in page.classes and not page.xpath("//td/*")
    assert base64.b64decode(page.find("img").get("src").partition(",")[2]).startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_a_chart_uses_a_font_that_has_a_names_letters_or_says_once_that_none_has(
    tmp_path, monkeypatch, caplog
):
    stix = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")  # has one kana, which DejaVu lacks
    monkeypatch.setattr(fonts, "_installed_fonts", lambda: [stix])
    monkeypatch.setattr(fonts, "_lacking", [])
    monkeypatch.setattr(fonts, "_best_font", fonts._best_font.__wrapped__)
    report = BenchReport(simulated("bench", ["の", "霊夢", "魔理沙"], 2, lambda *_: (5, "loss")))
    assert re.search("STIXGeneral[^>]*>の<", saved(report, tmp_path / "r.svg"))
    assert [record.getMessage().startswith("No installed font") for record in caplog.records] == [True]


@pytest.mark.parametrize(("kind", "report"), [("bench", BenchReport), ("league", LeagueReport)])
@pytest.mark.parametrize("failed", [["run-2"], ["run-2", "a", "b"]])
def test_failures_show_in_every_form_and_take_their_group_out(kind, report, failed, tmp_path):
    results = simulated(kind, "ab", 3, lambda *_: (5, "draw"), groups={"ppo": ["run-1", "run-2"]})
    for agent in failed:
        fail(results, agent, "it broke")
    assert "Failed: run-2 (so the group ppo is left out): it broke" in str(report(results))
    assert "ppo (" not in str(report(results))
    for suffix in ("csv", "md", "svg"):
        assert "run-2" in saved(report(results), tmp_path / f"r.{suffix}")


def test_a_wide_table_goes_on_in_another_block():
    table = Table("T", [("", "agent"), ("", "x"), ("", "y")], [["a", "1234567", "7654321"]])
    assert table.text(width=15).split("\n\n") == [
        "T",
        "agent        x\n-----  -------\na      1234567",
        "agent        y\n-----  -------\na      7654321",
    ]


@pytest.mark.parametrize(
    ("env", "keywords", "conditions"),
    [
        ("survival", {}, "Survival, normal, seeds"),
        (
            "survival",
            {"patterns": "test", "character": "mist", "rules": {"life": 3}, "max_frames": 99},
            "Survival, normal, character=mist, max_frames=99, patterns=test, rules.life=3, seeds",
        ),
        (
            "barrage",
            {"levels": [Level.generate(7, "hard", "test")], "difficulty": "easy"},
            "Barrage, levels=custom-[0-9a-f]{6}, test level 7 on hard, seeds",
        ),
        ("pursuit", {"map": "skirmish", "hit_points": 3}, "Pursuit, map skirmish, hit_points=3, seeds"),
        ("pursuit", {"map": ["p..", "..e"]}, "Pursuit, map custom-[0-9a-f]{6}, seeds"),
    ],
)
def test_every_form_names_the_keywords_that_are_not_defaults(env, keywords, conditions, tmp_path):
    results = simulated("bench", "a", 2, lambda *_: (5, "loss"), env=env)
    results.plan[""] = dataclasses.replace(results.settings, keywords=complete_keywords(env, keywords))
    report = BenchReport(results)
    for text in (str(report), *(saved(report, tmp_path / f"r.{suffix}") for suffix in ("csv", "md", "svg"))):
        assert re.search(conditions, text.replace("\\", "")) and "imed out," not in text


def test_a_log_that_lacks_hits_gives_no_count_by_source():
    results = simulated("bench", "ab", 1, lambda *_: (5, "loss"))
    for (matchup, rows), logged in zip(results.rows.items(), (2, 1), strict=True):
        log = [{"source": "fairy", "x": 0, "y": 9}] * logged
        results.rows[matchup] = {0: dataclasses.replace(rows[0], hit_log=log, sources_met={"fairy": 7})}
    text = str(BenchReport(results, details=True))
    assert re.search(r"source +a\n.*\nfairy +2 / 7\n", text) and "What hit b is unknown" in text


def test_time_outs_are_named(tmp_path):
    def play(agent, _, seed):
        return 5, "timeout" if (agent, seed) == ("a", 0) else "draw"

    league = LeagueReport(simulated("league", "ab", 2, play))
    for text in (str(league), saved(league, tmp_path / "r.md"), saved(league, tmp_path / "r.svg")):
        assert "1 of 4 episodes (25%) timed out" in text
    rows = csv.DictReader(saved(league, tmp_path / "r.csv").splitlines())
    assert [row["draws_by_timeout"] for row in rows] == ["1", "1"]
    assert "length: a 50%." in saved(BenchReport(simulated("bench", "ab", 2, play)), tmp_path / "r.svg")
