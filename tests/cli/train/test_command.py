import sys
import time

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.file import read_policy
from danmaku_agents.training.envs import TrainingEnv
from danmaku_agents.training.validation import Validation
from tests.agents.training.helpers import record, train


def test_a_run_leaves_policies_logs_a_curve_and_its_record(tmp_path, capsys):
    assert train(tmp_path, "--param", 'baselines=["dodger"]') == 0
    saved = record(tmp_path)
    assert saved["progress"]["baselines"] == {"dodger": 60}
    assert [each["steps"] for each in saved["progress"]["validations"]] == [0, 64, 128]
    assert saved["settings"]["param"]["n_envs"] == 4 and "torch" in saved["versions"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    logs = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.step for event in logs.Scalars("validation/score")] == [0, 64, 128]
    output = capsys.readouterr()
    assert "The env took" in output.out and "Task: survival, difficulty=normal" in output.err


@pytest.mark.parametrize(
    ("env", "algorithm", "flags"),
    [
        ("survival", "a2c", []),
        ("survival", "dqn", []),
        ("survival", "ppo", ["--set", "obs_type=entities"]),
        (
            "survival",
            "ppo",
            ["--set", "obs_type=entities", "--set", "frame_stack=2", "--param", "network=generic"],
        ),
        ("survival", "ppo", ["--set", "obs_type=grid", "--set", "frame_stack=2"]),
        ("versus", "ppo", ["--set", "frame_stack=2", "--param", "attack_steps=8"]),
        ("survival", "ppo", ["--set", "obs_type=pixels"]),
        ("survival", "ppo", ["--set", "action_type=factored"]),
        ("survival", "ppo", ["--set", "action_type=buttons", "--imitate", "attacker"]),
        ("versus", "ppo", ["--opponent", "attacker", "--difficulty", "hard"]),
        ("blitz", "ppo", ["--self-play", "--opponent", "dodger", "--imitate", "attacker"]),
        ("versus", "ppo", ["--self-play", "--set", "action_type=attacks", "--set", "action_delay=1"]),
        ("pursuit", "dqn", ["--map", "maze"]),
        ("barrage", "ppo", ["--levels", "10", "--param", "batch_size=31"]),
        ("barrage", "ppo", ["--set", "obs_type=centred_pixels"]),
        ("barrage", "a2c", ["--set", "action_type=moves", "--imitate", "reflex"]),
        ("barrage", "dqn", ["--set", "action_type=moves"]),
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
        assert train(tmp_path / name, "--seed", seed, env="barrage") == 0
    first, again, other = (
        read_policy(tmp_path / name / "latest.safetensors").tensors["head.weight"]
        for name in ("first", "again", "other")
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_budget_in_minutes_ends_with_a_validated_policy(tmp_path):
    assert train(tmp_path, "--minutes", "0.002", steps=None) == 0
    progress = record(tmp_path)["progress"]
    assert progress["finished"] and progress["validations"][-1]["steps"] == progress["steps"] > 0


def test_the_clock_starts_once_all_is_compiled(tmp_path, monkeypatch):
    now, reset, score = [0.0], TrainingEnv.reset, Validation.score

    def slow_at_first(function):
        def called(*arguments):
            now[0] += 1000 * (function not in compiled)
            compiled.add(function)
            return function(*arguments)

        return called

    compiled, clock = set(), time.perf_counter
    monkeypatch.setattr(time, "perf_counter", lambda: clock() + now[0])
    monkeypatch.setattr(TrainingEnv, "reset", slow_at_first(reset))
    monkeypatch.setattr(Validation, "score", slow_at_first(score))
    assert train(tmp_path, steps=32) == 0
    assert now == [2000] and record(tmp_path)["progress"]["seconds"] < 1000


def test_the_best_policy_is_kept_when_later_ones_are_worse(tmp_path, monkeypatch):
    scores = iter([0.0, 9.0, 1.0])
    monkeypatch.setattr("danmaku_agents.training.validation.Validation.score", lambda *_: next(scores))
    assert train(tmp_path) == 0
    steps = [read_policy(tmp_path / f"{name}.safetensors").origin["steps"] for name in ("best", "latest")]
    assert steps == [64, 128]


def test_a_missing_extra_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    assert train(tmp_path / "run") == 2
    assert "train extra" in capsys.readouterr().err and not (tmp_path / "run").exists()


@pytest.mark.parametrize(("parameter", "hint"), [("n_env=3", "'n_envs'"), ("net_arch=[64,64]", "'hidden'")])
def test_an_unknown_parameter_is_named_before_its_value_is_judged(parameter, hint, tmp_path, capsys):
    assert train(tmp_path, "--param", parameter) == 2
    assert f"did you mean {hint}" in capsys.readouterr().err


def test_the_baselines_win_shares_have_a_percent_sign(tmp_path, capsys):
    assert train(tmp_path, "--map", "open", "--param", 'baselines=["chaser"]', env="pursuit") == 0
    assert "Baselines on the same seeds: chaser 100%." in capsys.readouterr().out


def test_a_budget_in_frames_is_not_passed_and_the_policy_states_it(tmp_path):
    assert train(tmp_path, "--frames", "200", "--set", "frame_skip=2", "--imitate", "reflex", steps=None) == 0
    training = read_policy(tmp_path / "latest.safetensors").origin["training"]
    assert (training["frames"], training["budget"], training["teacher"]) == (192, 200, "reflex")
    assert train(tmp_path / "less", "--frames", "31", steps=None) == 2


def test_a_run_that_starts_from_a_policy_takes_its_weights_frames_and_teacher(tmp_path, capsys):
    parent, child = tmp_path / "parent", tmp_path / "child"
    assert train(parent, "--imitate", "reflex", "--set", "frame_skip=1", steps=32) == 0
    assert train(child, "--start-from", str(parent), "--param", "learning_rate=0", steps=32) == 0
    before, after = (read_policy(folder / "best.safetensors") for folder in (parent, child))
    for name, tensor in before.tensors.items():
        assert after.tensors[name] == pytest.approx(tensor)
    assert (after.origin["training"]["frames"], after.origin["training"]["teacher"]) == (64, "reflex")
    assert train(tmp_path / "duel", "--start-from", str(parent), env="versus", steps=32) == 0
    assert train(tmp_path / "wide", "--start-from", str(parent), "--param", "hidden=[16]") == 2
    assert "it has hidden [8], and this run [16]" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("env", "flags", "cause"),
    [
        ("survival", ["--levels", "10"], "survival has no levels; add --env barrage"),
        (
            "barrage",
            ["--levels", "10", "--set", "num_levels=20"],
            "--levels 10 and --set num_levels=20 disagree",
        ),
    ],
)
def test_levels_that_cannot_be_meant_are_refused(tmp_path, capsys, env, flags, cause):
    assert train(tmp_path, *flags, env=env) == 2
    assert cause in capsys.readouterr().err
