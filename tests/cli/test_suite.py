import dataclasses
import json
import shutil
import sys
from pathlib import Path

import pytest

from danmaku_agents.evaluation import load_suite, play_episodes
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.policies.file import read_policy
from danmaku_cli.main import run
from tests.agents.evaluation.helpers import no_processes_fixture, write_bulletml  # noqa: F401

FRAGILE = """
import os
from danmaku_agents.trivial import Idle

class Agent(Idle):
    def __init__(self):
        assert not os.path.exists("broken")

    def reset(self, matches, seeds):
        assert seeds.min() > 100  # only the files are played from seed 0
"""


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
    policy = read_policy(policy_path("ppo-barrage"))
    training = {"game": "barrage", "track": "features", "frames": 9_000_000, "levels": 0, "complete": True}
    dataclasses.replace(policy, origin={"training": training}).write(Path("mine/best.safetensors"))
    assert suite("idle", "mine", "--out", "s.json") == 0
    assert "mine barrage features none 9M unlimited" in " ".join(capsys.readouterr().out.split())
    before, scaled = json.loads(Path("s.json").read_text()), []
    for name, task in protocol.TASKS.items():
        episodes = play_episodes("barrage", "idle", [task.seed, task.seed + 1], keywords=task.keywords)
        zero, one = protocol.shipped_references(protocol.NAME)[name]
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


def test_a_later_failure_leaves_a_score_and_its_episodes_in_the_file(monkeypatch, capsys):
    Path("fragile.py").write_text(FRAGILE)
    monkeypatch.setitem(protocol.PATTERNS_KEYWORDS, "max_frames", 20)
    monkeypatch.delitem(sys.modules, "fragile", raising=False)
    write_bulletml(Path("real"))
    assert suite("fragile:Agent", "--out", "s.json") == 0
    before = json.loads(Path("s.json").read_text())
    for _ in ("on the files", "when it is loaded"):
        capsys.readouterr()
        assert suite("fragile:Agent", "--out", "s.json", "--patterns", "real") == 1
        after = json.loads(Path("s.json").read_text())
        assert after["scores"] == before["scores"] and after["episodes"][:4] == before["episodes"]
        assert (
            not after["complete"]
            and f"{before['scores']['fragile:Agent']['value']:.2f} (" in capsys.readouterr().out
        )
        Path("broken").touch()


def test_the_human_protocol_has_its_own_name_limits_and_references(capsys):
    assert suite("reflex", "--human", "--out", "s.json") == 0
    printed, results = capsys.readouterr().out, load_suite("s.json")
    assert printed.startswith("human-v1, action_delay=6, action_hold=4") and "proved" not in printed
    assert results.references == protocol.shipped_references("human-v1")
    assert results.tasks["lunatic"].settings.keywords["action_delay"] == 6
    assert 0 < results.scores["reflex"].key_changes <= 60 / 4 + 1
    assert suite("reflex", "--out", "s.json") == 2 and "a suite (human-v1)" in capsys.readouterr().err


def test_the_duel_protocol_plays_both_seats_and_scores_the_frames_to_spare(monkeypatch, capsys):
    tasks = {name: protocol.DUEL_TASKS[name] for name in ("held-out-attacker", "held-out-survival")}
    monkeypatch.setattr(protocol, "DUEL_TASKS", tasks)
    monkeypatch.setattr(protocol, "DUEL_EPISODES", 2)
    assert suite("reflex", "attacker", "--duel", "--out", "s.json") == 0
    printed, results = capsys.readouterr().out, load_suite("s.json")
    assert printed.startswith("duel-v1") and "bomb in hand" in printed and "dropped" not in printed
    task, (first, second, *alone) = tasks["held-out-attacker"], results.episodes_of(["reflex"])
    [one] = play_episodes("blitz", "reflex", [task.seed], opponent="attacker", keywords=task.keywords)
    [other] = play_episodes("blitz", "attacker", [task.seed + 1], opponent="reflex", keywords=task.keywords)
    assert first.played_as(one) and (first.seat, second.seat, second.frames) == (0, 1, other.frames)
    assert (first.outcome, second.outcome, other.outcome) == ("loss", "win", "loss")
    assert len(second.hit_log) == second.statistics["hits"] < len(other.hit_log)
    means = [(-(7200 - one.frames) + (7200 - other.frames)) / 2, sum(each.frames for each in alone) / 2]
    references = protocol.shipped_references(protocol.DUEL).values()
    scaled = [(mean - zero) / (one - zero) for mean, (zero, one) in zip(means, references, strict=True)]
    assert results.matrix("reflex").tolist() == [pytest.approx(scaled)]
    assert (results.scores["reflex"].wins.value, results.scores["reflex"].cleared) == (0.5, None)

    stored = json.loads(Path("s.json").read_text())
    Path("s.json").write_text(json.dumps(stored | {"episodes": stored["episodes"][::2]}))
    assert suite("reflex", "attacker", "--duel", "--out", "s.json") == 0 and load_suite("s.json") == results


def test_the_reference_values_are_made_as_they_ship(monkeypatch):
    monkeypatch.setattr(protocol, "TASKS", {"lunatic": protocol.TASKS["lunatic"]})
    assert suite("--make-references", "made.json", "--out", "s.json") == 0
    made, shipped = (
        json.loads(path.read_text())["tasks"]
        for path in (Path("made.json"), protocol.reference_file(protocol.NAME))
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
        (["idle", "--duel", "--human"], "takes neither"),
        (["idle", "--baseline", "idel"], "did you mean 'idle'"),
        (["--out", "a.json", "--make-references", "a.json"], "both name"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(arguments, message, capsys):
    assert suite("--out", "s.json", *arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line and not list(Path().iterdir())
