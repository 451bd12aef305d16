import dataclasses
import json
import shutil
from pathlib import Path

import pytest

from danmaku_agents import policies
from danmaku_agents.evaluation import load_suite, play_episodes
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.policies.file import read_policy
from danmaku_cli.main import run
from tests.agents.evaluation.helpers import no_processes_fixture, write_bulletml  # noqa: F401


@pytest.fixture(autouse=True)
def a_small_protocol(tmp_path, monkeypatch, no_processes):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(protocol, "EPISODES", 2)
    monkeypatch.setattr(
        protocol, "TASKS", {name: protocol.TASKS[name] for name in ("lunatic", "held-out-hard")}
    )


def suite(*arguments):
    return run(["suite", *arguments, "--jobs", "1"])


def test_a_suite_scores_by_the_shipped_values_and_can_gain_a_task_of_patterns(capsys, caplog, monkeypatch):
    policy = read_policy(Path(policies.__path__[0], "shipped", "ppo-survival.safetensors"))
    training = {
        "track": "features",
        "frames": 9_000_000,
        "budget": 50_000_000,
        "levels": 0,
        "teacher": "reflex",
    }
    dataclasses.replace(policy, origin={"training": training}).write(Path("mine/best.safetensors"))
    assert suite("idle", "mine", "--out", "s.json") == 0
    assert "features 50M 9M unlimited reflex trained on survival" in " ".join(capsys.readouterr().out.split())
    before, scaled = json.loads(Path("s.json").read_text()), []
    for name, task in protocol.TASKS.items():
        episodes = play_episodes("barrage", "idle", [task.seed, task.seed + 1], keywords=task.keywords)
        zero, one = protocol.shipped_references()[name]
        scaled.append((sum(each.frames for each in episodes) / 2 - zero) / (one - zero))
    assert before["scores"]["idle"]["value"] == pytest.approx(sum(scaled) / 2)

    write_bulletml(Path("real"))
    monkeypatch.setitem(protocol.PATTERNS_KEYWORDS, "max_frames", 200)
    assert suite("idle", "mine", "--out", "s.json", "--patterns", "real") == 0
    after = json.loads(Path("s.json").read_text())
    patterns = after["tasks"]["patterns"]
    assert "already holds 8 of the 20" in caplog.text and after["scores"] == before["scores"]
    assert (patterns["scored"], patterns["files"], patterns["reference"]["planner"]) == (False, 3, 200)
    assert f"3 BulletML file(s) with digest {patterns['digest']}" in capsys.readouterr().out

    assert suite("idle", "mine", "--out", "s.json") == 2
    shutil.copy("real/a.xml", "real/deep/b.xml")
    assert suite("idle", "mine", "--out", "s.json", "--patterns", "real") == 2
    assert "other patterns" in capsys.readouterr().err


def test_the_reference_values_are_made_as_they_ship(monkeypatch):
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    assert suite("--make-references", "made.json", "--out", "s.json") == 0
    made, shipped = (
        json.loads(path.read_text())["tasks"] for path in (Path("made.json"), protocol.REFERENCE_FILE)
    )
    for agent, score in (("random", 0), ("planner", 1)):
        digests = made["lunatic"][agent]["first_keys_digests"]
        assert digests == shipped["lunatic"][agent]["first_keys_digests"][:2]
        assert load_suite("s.json").scores[agent].value == pytest.approx(score)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name the agents"),
        (["reflx"], "did you mean 'reflex'"),
        (["ppo-pursuit"], "cannot play barrage"),
        (["idle", "--patterns", "missing"], "missing: No such file"),
        (["--out", "a.json", "--make-references", "a.json"], "both name"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, capsys):
    assert suite("--out", "s.json", *arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line and not list(Path().iterdir())
