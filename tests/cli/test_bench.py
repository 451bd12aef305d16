import csv
import dataclasses
import errno
import io
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from danmaku_agents import FunctionPolicy
from danmaku_agents.evaluation import BenchReport, bench, load_results, play_episodes
from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.policies.file import read_policy
from danmaku_cli.evaluating import parse_groups
from danmaku_cli.main import run
from danmaku_env import DanmakuError
from danmaku_env.barrage import Level
from danmaku_env.core.files import locked
from danmaku_env.core.keys import LEFT
from danmaku_env.recording import Recording, verify
from tests.agents.evaluation.helpers import no_processes_fixture, simulated, write_bulletml  # noqa: F401

QUICK = ["--env", "pursuit", "--map", "open", "--episodes", "6", "--jobs", "1"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch, no_processes):
    monkeypatch.chdir(tmp_path)


def test_a_benchmark_writes_every_form_and_guards_its_result_file(capsys, caplog):
    outputs = [
        "--out",
        "r.json",
        "--csv",
        "r.csv",
        "--markdown",
        "r.md",
        "--chart",
        "r.svg",
        "--record",
        "tapes",
    ]
    arguments = ["bench", "random", "--group", "few=idle,chaser", *QUICK, "--seed", "10", *outputs]
    assert (
        run([*arguments, "--baseline", "few", "--record-episodes", "best,12", "--set", "reward.step=0"]) == 0
    )
    assert "Difference from few" in capsys.readouterr().out and "No effect here: reward" in caplog.text
    written = Path("r.json").read_text()
    episodes = json.loads(written)["episodes"]
    assert [(row["agent"], row["seed"]) for row in episodes] == [
        (agent, seed) for agent in ("random", "idle", "chaser") for seed in range(10, 16)
    ]
    assert {"frames", "outcome", "keys_digest"} <= set(episodes[0])
    figures = {row["agent"]: row for row in csv.DictReader(Path("r.csv").read_text().splitlines())}
    assert (figures["few"]["runs"], figures["few"]["wins"]) == ("2", "0.5")
    assert "| few (2 runs) |" in Path("r.md").read_text() and "few (2 runs)" in Path("r.svg").read_text()
    recording = Recording.load("tapes/random-seed-12.dmk")
    verify(recording)
    assert recording.frames == episodes[2]["frames"] and "differs" not in caplog.text

    assert run([*arguments, "--set", "move_points=2"]) == 2
    assert "move_points 1, not 2" in capsys.readouterr().err and Path("r.json").read_text() == written


def test_a_script_that_fails_is_reported_beside_the_others(capsys):
    pytest.importorskip("lupa")
    Path("bad.lua").write_text("function main()\n  error('no idea')\nend\n")
    assert run(["bench", "bad.lua", "idle", "--episodes", "2", "--jobs", "1", "--set", "max_frames=30"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith("idle") and "30 (30 to 30)" in line for line in lines)
    assert lines[-1].startswith("Failed: bad.lua") and "bad.lua:2" in lines[-1] and "no idea" in lines[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnadom"], "did you mean 'random'"),
        (["idle", "idle"], "idle is named twice"),
        (["dodger"], "not pursuit"),
        (["gone.safetensors"], "gone.safetensors"),
        (["no_such_module:Agent"], "No module named 'no_such_module'"),
        (["idle", "--baseline", "idel"], "did you mean 'idle'"),
        (["--group", "ppo"], "NAME=AGENT"),
        (["--group", "ppo=runs/*"], "nothing matches"),
        (["idle", "--csv", "r.json"], "must end in .csv"),
        (["idle", "--chart", "r.json/chart.svg"], "cannot write"),
        (["idle", "--record", "tapes", "--record-episodes", "6"], "a seed from 0 to 5"),
        (["idle", "--record", "r.json"], "takes a folder"),
        (["my_agent.py:Sentry"], "here my_agent:Sentry"),
        (["idle", "--cluster", "127.0.0.1:1"], "not both"),
        (["idle", "--episodes", "1000000"], "100,000"),
    ],
)
def test_bad_input_is_one_line_and_touches_nothing(arguments, message, capsys):
    Path("r.json").write_text("kept")
    assert run(["bench", *QUICK, "--out", "r.json", "--overwrite", *arguments]) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1
    assert [path.read_text() for path in Path().iterdir()] == ["kept"]


def test_barrage_shows_each_file_of_a_folder(capsys):
    write_bulletml(Path("real"))
    arguments = ["bench", "idle", "--env", "barrage", "--set", "patterns=real", "--jobs", "1"]
    assert run([*arguments, "--csv", "r.csv", "--out", "r.json"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    frames = [row["frames"] for row in json.loads(Path("r.json").read_text())["episodes"]]
    assert len(frames) == 66 and ["deep/b.xml", "22", f"{sum(frames[1::3]) / 22:,.0f}"] in lines
    [figures] = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert float(figures["frames on a.xml"]) == pytest.approx(sum(frames[::3]) / 22)
    assert float(figures["survived"]) == pytest.approx(sum(frames) / 66 / 1200, abs=1e-6)
    assert run([*arguments, "--episodes", "2", "--set", "max_frames=30"]) == 0
    printed = capsys.readouterr().out
    assert "Only 2 of the 3 files" in printed and printed.count("100% (") == 2


def test_barrage_plays_test_levels_and_says_what_would_flatter_an_agent(capsys):
    policy = read_policy(policy_path("ppo-barrage"))
    origin = {"training": {"levels": 2, "start_level": 3, "complete": True}}
    dataclasses.replace(policy, origin=origin).write(Path("p.safetensors"))
    arguments = ["bench", "p.safetensors", "--env", "barrage", "--episodes", "8", "--set", "max_frames=5"]
    assert (
        run([*arguments, "--set", "num_levels=4", "--set", "split=train", "--jobs", "1", "--out", "r.json"])
        == 0
    )
    printed = capsys.readouterr().out
    assert "p.safetensors played 2 of its 8 episodes on level" in printed and "repeat 4 levels" in printed
    assert "played 2 of" in str(BenchReport(load_results("r.json")))
    assert run([*arguments, "--jobs", "1"]) == 0
    printed = capsys.readouterr().out
    assert "split=test" in printed and "training levels" not in printed


def test_chosen_levels_get_equal_shares_and_are_not_called_test_levels():
    levels = [Level.generate(number, "lunatic") for number in range(3)]
    results = bench(["idle"], "barrage", keywords={"levels": levels}, workers=1, out="r.json")
    assert results.played == 66 and load_results("r.json") == results
    printed = str(BenchReport(results))
    assert printed.startswith("Barrage, levels=custom-") and "split=test" not in printed
    assert "repeat 3 levels" in printed and "training levels" in printed
    with pytest.raises(DanmakuError, match="not a callable"):
        bench(["idle"], "barrage", keywords={"levels": lambda count: levels[:count]})


def test_a_file_that_is_left_out_is_named_once_and_stored(capsys, caplog):
    write_bulletml(Path("real"))
    Path("real/torn.xml").write_text("<bulletml><")
    arguments = ["--env", "barrage", "--episodes", "3", "--jobs", "1", "--out", "r.json"]
    assert run(["bench", "idle", "--set", "patterns=real", *arguments]) == 0
    assert (capsys.readouterr().out + caplog.text).count("torn.xml") == 1
    assert "not valid XML" in load_results("r.json").left_out["torn.xml"]


@pytest.mark.parametrize(("keyword", "value"), [("repeat_action_probability", 0.9), ("action_delay", 9)])
def test_what_changes_the_game_and_test_levels_hold_by_every_route(keyword, value, capsys, caplog):
    sticky = ["--set", f"{keyword}={value}", "--out", "r.json", "--record", "tapes", "--record-episodes", "0"]
    assert run(["bench", "reflex", "--env", "barrage", "--episodes", "6", "--jobs", "1", *sticky]) == 0
    results = load_results("r.json")
    assert results.settings.keywords[keyword] == value and not caplog.text
    frames = [row.frames for row in results.episodes]

    def here(**keywords):
        return [each.frames for each in play_episodes("barrage", "reflex", range(6), keywords=keywords)]

    assert frames == here(**{keyword: value}) == here(**{keyword: value}, split="test")
    assert here() != frames != here(**{keyword: value}, split="train")
    verify(recording := Recording.load("tapes/reflex-seed-0.dmk"))
    assert recording.frames == frames[0] and f"{keyword}={value}" in capsys.readouterr().out


@pytest.fixture
def played(monkeypatch):
    """The command, with results made up in place of played."""
    results = simulated("bench", ["霊夢"], 2, lambda *_: (5, "loss"))
    monkeypatch.setattr("danmaku_agents.evaluation.bench", lambda *_, **__: results)


def test_a_name_that_the_terminal_lacks_is_escaped_there_and_whole_in_files(played, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert run(["bench", "--csv", "r.csv"]) == 0
    rule, row = sys.stdout.buffer.getvalue().splitlines()[4:6]
    assert row.startswith(rb"\u970a\u5922") and len(row) == len(rule)
    assert "霊夢" in Path("r.csv").read_text(encoding="utf-8")


def test_files_are_written_though_nothing_can_be_printed(played, monkeypatch):
    def fail(text):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(write=fail, isatty=bool))
    assert run(["bench", "--csv", "r.csv"]) == 2 and Path("r.csv").exists()


def test_a_full_disk_names_the_file_and_the_figures_still_show(played, monkeypatch, capsys):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fail)
    assert run(["bench", "--csv", "r.csv"]) == 2
    printed = capsys.readouterr()
    assert "5 (5 to 5)" in printed.out and printed.err == "danmaku: r.csv: No space left on device\n"


@pytest.mark.parametrize("command", ["bench", "league"])
def test_a_result_file_that_another_run_has_is_refused(command, capsys):
    with locked("r.json"):
        assert run([command, "idle", "random", "--out", "r.json", "--overwrite"]) == 2
    assert "r.json is in use" in capsys.readouterr().err and not list(Path().iterdir())


def test_without_env_a_trained_agent_plays_its_own_game(capsys):
    assert run(["bench", "idle", "--group", "g=ppo-pursuit", "--episodes", "2", "--jobs", "1"]) == 0
    assert capsys.readouterr().out.startswith("Pursuit, ")
    options = {"episodes": 1, "keywords": {"max_frames": 2}, "workers": 1}
    assert bench(["ppo-barrage"], **options).settings.env == "barrage"
    assert bench(["idle"], opponent="ppo-versus", **options).settings.env == "versus"
    assert bench(["idle"], **options).settings.env == "survival"
    assert run(["bench", "ppo-barrage", "ppo-versus"]) == 2
    assert "trained on barrage and versus; choose the game with --env" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keywords", "note"),
    [
        ({}, "trained under action_delay=6, action_hold=4, and plays here under none."),
        ({"action_delay": 6}, "and plays here under action_delay=6."),
        ({"action_delay": 6, "action_hold": 4}, None),
    ],
)
def test_a_report_says_when_a_policy_plays_under_other_limits_than_it_trained_under(keywords, note):
    results = bench(["ppo-barrage-human"], episodes=1, keywords=keywords | {"max_frames": 2}, workers=1)
    printed = str(BenchReport(results))
    assert note in printed if note else "trained under" not in printed
    assert "barrage, difficulty=" in printed


def test_a_number_is_a_test_level_and_the_heading_names_the_split(capsys):
    arguments = [
        "bench",
        "random",
        "--env",
        "barrage",
        "--set",
        "levels=[7]",
        "--episodes",
        "1",
        "--jobs",
        "1",
    ]
    for split, more in (("test", []), ("train", ["--set", "split=train"])):
        assert run([*arguments, *more, "--out", f"{split}.json"]) == 0
        assert {f"split={split}", "levels=[7]"} <= set(capsys.readouterr().out.splitlines()[0].split(", "))
        keywords = {"levels": [Level.generate(7, split=split)]}
        assert (
            load_results(f"{split}.json")
            .episodes[0]
            .played_as(*play_episodes("barrage", "random", [0], keywords=keywords))
        )


def test_functions_among_the_keywords_change_nothing_and_an_own_observation_is_a_track(caplog):
    def observe(view):
        return view.player.x[:, None]

    agents = {"mine": FunctionPolicy(lambda seen: (seen[:, 0] > -9) * LEFT, obs_type=observe)}
    keywords = {"obs_type": observe, "reward": {"graze": lambda view: view.frames}}
    results = bench(agents, "barrage", episodes=2, keywords=keywords, workers=1, out="r.json")
    assert results == bench(agents, "barrage", episodes=2, workers=1) and results.episodes[0].key_changes == 2
    assert caplog.text.count("No effect here: obs_type, reward") == 1
    assert "user's own" in str(BenchReport(load_results("r.json")))


def test_groups_as_typed():
    for folder in ("runs/b", "runs/a", "odd,name"):
        Path(folder).mkdir(parents=True)
    groups = parse_groups(["ppo = runs/*", "x=idle, random,", "x=odd,name"])
    assert groups == {"ppo": [str(Path("runs", name)) for name in "ab"], "x": ["idle", "random", "odd,name"]}
    assert parse_groups(["x=runs/*:frame_skip=4"]) == {"x": [f"{run}:frame_skip=4" for run in groups["ppo"]]}
