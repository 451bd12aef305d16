import json
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.file import read_policy
from danmaku_agents.training.learner import Learner
from danmaku_cli.main import run
from tests.agents.training.helpers import train

STORED_RUN = Path(__file__).parents[1] / "stored" / "run"


@pytest.fixture(autouse=True)
def _no_pictures(request, monkeypatch):
    """Drawing the curve is most of a small run's time, so only one test does."""
    if "curve" not in request.node.name:
        monkeypatch.setattr("danmaku_agents.training.run.draw_curve", lambda *_: None)


def record(folder):
    return json.loads((folder / "run.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def on_update(monkeypatch, number, act):
    """Call `act` before that update, and give the list that gathers each update's share of the budget."""
    shares, update = [], Learner.update

    def watched(learner, spent):
        shares.append(spent)
        if len(shares) == number:
            act()
        update(learner, spent)

    monkeypatch.setattr(Learner, "update", watched)
    return shares


def test_a_run_leaves_policies_logs_a_curve_and_its_record(tmp_path, capsys):
    assert train(tmp_path, "--param", 'baselines=["dodger"]') == 0
    saved = record(tmp_path)
    assert saved["progress"]["baselines"] == {"dodger": 60}
    assert [each["steps"] for each in saved["progress"]["validations"]] == [64, 128]
    assert saved["settings"]["param"]["n_envs"] == 4 and "torch" in saved["versions"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    logs = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in logs.Scalars("validation/score")] == [64, 128]
    assert "The env took" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("env", "algorithm", "flags"),
    [
        ("survival", "a2c", []),
        ("survival", "dqn", []),
        ("survival", "ppo", ["--set", "obs_type=entities"]),
        ("survival", "ppo", ["--set", "obs_type=grid"]),
        ("survival", "ppo", ["--set", "obs_type=pixels"]),
        ("survival", "ppo", ["--set", "action_type=factored"]),
        ("survival", "ppo", ["--set", "action_type=buttons", "--imitate", "attacker"]),
        ("versus", "ppo", ["--opponent", "attacker", "--difficulty", "hard"]),
        ("versus", "ppo", ["--self-play", "--imitate", "attacker"]),
        ("pursuit", "dqn", ["--map", "maze"]),
    ],
)
def test_the_policy_file_plays_as_the_checkpoint_does(tmp_path, env, algorithm, flags):
    assert train(tmp_path, *flags, env=env, algorithm=algorithm) == 0
    keywords = {"max_steps": 20} if env == "pursuit" else {"max_frames": 20}
    from_file, from_checkpoint = (
        play_episodes(env, controller(tmp_path / name, env), range(2), keywords=keywords)
        for name in ("latest.safetensors", "checkpoint.zip")
    )
    assert from_file == from_checkpoint


def test_a_budget_in_steps_repeats_from_its_seed(tmp_path):
    for name, seed in (("first", "5"), ("again", "5"), ("other", "6")):
        assert train(tmp_path / name, "--seed", seed) == 0
    first, again, other = (
        read_policy(tmp_path / name / "latest.safetensors").tensors["head.weight"]
        for name in ("first", "again", "other")
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_budget_in_minutes_ends_with_a_validated_policy(tmp_path):
    assert train(tmp_path, "--minutes", "0.002", steps=None) == 0
    progress = record(tmp_path)["progress"]
    assert progress["finished"] and progress["validations"][-1]["steps"] == progress["steps"] > 0


def test_the_best_policy_is_kept_when_later_ones_are_worse(tmp_path, monkeypatch):
    scores = iter([9.0, 1.0])
    monkeypatch.setattr("danmaku_agents.training.validation.Validation.score", lambda *_: next(scores))
    assert train(tmp_path) == 0
    steps = [read_policy(tmp_path / f"{name}.safetensors").origin["steps"] for name in ("best", "latest")]
    assert steps == [64, 128]


def test_ctrl_c_stops_at_a_checkpoint_and_resume_goes_on_with_the_schedule(tmp_path, monkeypatch, capsys):
    shares = on_update(monkeypatch, 1, lambda: signal.raise_signal(signal.SIGINT))
    assert train(tmp_path, "--self-play", env="versus") == 130
    assert "--resume" in capsys.readouterr().err
    first_self = (tmp_path / "pool" / "000.safetensors").read_bytes()
    assert run(["train", "--out", str(tmp_path), "--resume"]) == 0
    assert shares == [0, 0.25, 0.5, 0.75]
    assert (tmp_path / "pool" / "000.safetensors").read_bytes() == first_self
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(("killed_at", "then"), [(1, [0, 0.25, 0.5, 0.75]), (4, [0.5, 0.75])])
def test_a_killed_run_resumes_from_its_last_checkpoint(tmp_path, monkeypatch, killed_at, then):
    shares = on_update(monkeypatch, killed_at, sys.exit)
    with pytest.raises(SystemExit):
        train(tmp_path)
    assert train(tmp_path, "--resume") == 0
    assert shares[killed_at:] == then


def test_a_finished_run_goes_on_only_with_a_larger_budget(tmp_path):
    assert train(tmp_path) == 0
    before = contents(tmp_path)
    assert train(tmp_path, "--resume") == 0
    assert contents(tmp_path) == before
    assert train(tmp_path, "--resume", steps=192) == 0
    assert record(tmp_path)["progress"]["steps"] == 192


def test_the_stored_run_resumes(tmp_path):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    earlier = record(folder)["progress"]["validations"]
    assert run(["train", "--out", str(folder), "--resume", "--steps", "160"]) == 0
    assert record(folder)["progress"]["validations"][:-1] == earlier


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "add --resume to go on, or --overwrite"),
        (["--resume", "--overwrite"], "not both"),
        (["--resume", "--seed", "1"], "cannot change seed"),
        (["--overwrite", "--imitate", "tactitian"], "did you mean 'tactician'"),
        (["--overwrite", "--opponent", "dodger"], "not pursuit"),
        (["--overwrite", "--param", "gamma"], "KEY=VALUE"),
        (["--overwrite", "--param", 'baselines=["nobody"]'], "unknown agent"),
        (["--overwrite", "--param", "n_envs=65536", "--param", "n_steps=65536"], "memory"),
        (["--overwrite", "--device", "gpu"], "cannot use the device"),
        (["--overwrite", "--config", "missing.toml"], "missing.toml"),
    ],
)
def test_bad_input_is_one_line_and_leaves_the_run_alone(tmp_path, capsys, flags, cause):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    before = contents(folder)
    assert train(folder, *flags, env="pursuit") == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("run.json", '{"format": 2}', "needs a newer danmaku-env"),
        ("run.json", "[", "damaged"),
        ("checkpoint.zip", "PK", "damaged"),
    ],
)
def test_a_newer_or_damaged_run_is_refused(tmp_path, capsys, name, text, cause):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    (folder / name).write_text(text)
    assert run(["train", "--out", str(folder), "--resume"]) == 2
    assert cause in capsys.readouterr().err


def test_overwrite_replaces_a_run_but_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert train(tmp_path, "--overwrite") == 2
    shutil.copytree(STORED_RUN, tmp_path, dirs_exist_ok=True)
    assert train(tmp_path, "--overwrite") == 0
    assert record(tmp_path)["settings"]["env"] == "survival"
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_missing_extra_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    assert train(tmp_path / "run") == 2
    assert "train extra" in capsys.readouterr().err and not (tmp_path / "run").exists()


class Broken:
    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        raise KeyError("lost")


@pytest.mark.parametrize("flag", ["--imitate={}", "--opponent={}", '--param=baselines=["{}"]'])
def test_overwrite_keeps_the_old_run_if_an_agent_cannot_play(flag, tmp_path, capsys):
    shutil.copytree(STORED_RUN, tmp_path / "run")
    before = contents(tmp_path)
    assert train(tmp_path / "run", "--overwrite", flag.format(f"{__name__}:Broken"), env="versus") == 2
    assert "KeyError: 'lost' (test_train.py, line " in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("parameter", "hint"), [("n_env=3", "'n_envs'"), ("net_arch=[64,64]", "'hidden'")])
def test_an_unknown_parameter_is_named_before_its_value_is_judged(parameter, hint, tmp_path, capsys):
    assert train(tmp_path, "--param", parameter) == 2
    assert f"did you mean {hint}" in capsys.readouterr().err


def test_the_baselines_win_shares_have_a_percent_sign(tmp_path, capsys):
    assert train(tmp_path, "--map", "open", "--param", 'baselines=["chaser"]', env="pursuit") == 0
    assert "Baselines on the same seeds: chaser 100%." in capsys.readouterr().out
