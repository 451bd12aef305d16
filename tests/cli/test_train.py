import json
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import danmaku_env
from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.loading import SHIPPED
from danmaku_agents.training.learner import Learner
from danmaku_cli.main import run
from danmaku_env.games import NEWEST_IDS
from tests.agents.training.helpers import train

GAMES = Path(danmaku_env.__file__).parent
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
        (
            "survival",
            "ppo",
            ["--set", "obs_type=entities", "--set", "frame_stack=2", "--param", "network=generic"],
        ),
        ("survival", "ppo", ["--set", "obs_type=grid", "--set", "frame_stack=2"]),
        ("survival", "ppo", ["--param", "scorer_width=4"]),
        ("versus", "ppo", ["--set", "frame_stack=2", "--self-play"]),
        ("survival", "ppo", ["--set", "obs_type=pixels"]),
        ("survival", "ppo", ["--set", "action_type=factored"]),
        ("survival", "ppo", ["--set", "action_type=buttons", "--imitate", "attacker"]),
        ("versus", "ppo", ["--opponent", "attacker", "--difficulty", "hard"]),
        ("versus", "ppo", ["--self-play", "--imitate", "attacker"]),
        ("pursuit", "dqn", ["--map", "maze"]),
        ("barrage", "ppo", ["--levels", "10", "--param", "batch_size=31"]),
        ("barrage", "ppo", ["--set", "obs_type=centred_pixels"]),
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
        read_policy(tmp_path / name / "latest.safetensors").tensors["head"]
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
        ("run.json", '{"format": 3}', "needs a newer danmaku-env"),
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


def test_a_budget_in_frames_is_not_passed_and_the_policy_states_it(tmp_path):
    assert train(tmp_path, "--frames", "200", "--set", "frame_skip=2", "--imitate", "reflex", steps=None) == 0
    training = read_policy(tmp_path / "latest.safetensors").origin["training"]
    assert (training["frames"], training["budget"], training["teacher"]) == (192, 200, "reflex")
    assert train(tmp_path / "less", "--frames", "31", steps=None) == 2


def test_a_run_that_starts_from_a_policy_takes_its_weights_frames_and_teacher(tmp_path, capsys):
    parent, child = tmp_path / "parent", tmp_path / "child"
    assert train(parent, "--imitate", "reflex", steps=32) == 0
    assert train(child, "--start-from", str(parent), "--param", "learning_rate=0", steps=32) == 0
    before, after = (read_policy(folder / "best.safetensors") for folder in (parent, child))
    for name, tensor in before.tensors.items():
        assert after.tensors[name] == pytest.approx(tensor)
    assert (after.origin["training"]["frames"], after.origin["training"]["teacher"]) == (64, "reflex")
    assert train(tmp_path / "duel", "--start-from", str(parent), env="versus", steps=32) == 0
    assert train(tmp_path / "wide", "--start-from", str(parent), "--param", "hidden=[16]") == 2
    assert "it has hidden [8], and this run [16]" in capsys.readouterr().err


def _edit_map(path):
    path.write_text(path.read_text().replace(".", "#", 1))


def _edit_patterns(path):
    path.write_text(path.read_text().replace("count = ", "count = 1 #", 1))


def _edit_policy(path):
    shutil.copy(SHIPPED / "ppo-versus.safetensors", path)


@pytest.mark.parametrize(
    ("env", "flag", "source", "edit"),
    [
        ("pursuit", "--map={}", GAMES / "pursuit/maps/wall.txt", _edit_map),
        ("survival", "--set=patterns={}", GAMES / "shooter/patterns/data/test.toml", _edit_patterns),
        ("survival", "--imitate={}", SHIPPED / "ppo-survival.safetensors", _edit_policy),
        ("versus", "--opponent={}", SHIPPED / "ppo-survival.safetensors", _edit_policy),
    ],
)
def test_resume_refuses_a_file_that_was_edited_and_names_it(tmp_path, capsys, env, flag, source, edit):
    mine, folder = Path(shutil.copy(source, tmp_path)), tmp_path / "run"
    resume = ["train", "--out", str(folder), "--resume", "--steps", "64"]
    assert train(folder, flag.format(mine), env=env, steps=32) == 0
    before = contents(folder)
    edit(mine)
    assert run(resume) == 2
    assert f"{mine} has changed" in capsys.readouterr().err and contents(folder) == before
    shutil.copy(source, mine)
    assert run(resume) == 0


def test_a_script_that_is_edited_during_a_run_stops_it_before_anything_is_saved(
    tmp_path, monkeypatch, capsys
):
    pytest.importorskip("lupa")
    script = tmp_path / "teacher" / "main.lua"
    script.parent.mkdir()
    script.write_text("function main() sendKeys(16) end")
    on_update(monkeypatch, 1, lambda: script.write_text("function main() sendKeys(32) end"))
    assert train(tmp_path / "run", "--opponent", str(script), env="versus") == 2
    assert f"{script} has changed" in capsys.readouterr().err
    assert not list(tmp_path.glob("run/*.safetensors"))


def test_a_map_that_is_spoilt_during_a_run_does_not_reach_it(tmp_path, monkeypatch):
    mine = Path(shutil.copy(GAMES / "pursuit/maps/wall.txt", tmp_path))
    on_update(monkeypatch, 1, lambda: mine.write_text("no map"))
    assert train(tmp_path / "run", "--map", str(mine), env="pursuit") == 0


def test_without_its_checkpoint_a_run_goes_on_from_its_policy(tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    (folder / "checkpoint.zip").unlink()
    shutil.copy(folder / "best.safetensors", folder / "latest.safetensors")
    earlier, policy = record(folder)["progress"], read_policy(folder / "latest.safetensors")
    monkeypatch.setattr("danmaku_agents.training.batch_ppo.BatchPPO.train", lambda _: None)
    assert run(["train", "--out", str(folder), "--resume", "--steps", "160"]) == 0
    assert "going on from latest.safetensors" in capsys.readouterr().err
    assert record(folder)["progress"]["validations"][:-1] == earlier["validations"]
    weights = read_policy(folder / "latest.safetensors").tensors
    assert np.array_equal(weights["head.weight"], policy.tensors["head.weight"])


def test_with_only_its_best_policy_a_run_is_refused_and_kept(tmp_path, capsys):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    (folder / "checkpoint.zip").unlink()
    before = contents(folder)
    assert run(["train", "--out", str(folder), "--resume", "--steps", "160"]) == 2
    assert "--start-from" in capsys.readouterr().err and contents(folder) == before


def test_a_deleted_best_policy_is_replaced_by_the_best_from_then_on(tmp_path, monkeypatch, capsys):
    scores = iter([9.0, 8.0, 1.0])
    monkeypatch.setattr("danmaku_agents.training.validation.Validation.score", lambda *_: next(scores))
    assert train(tmp_path) == 0
    (tmp_path / "best.safetensors").unlink()
    assert train(tmp_path, "--resume", steps=160) == 0
    assert read_policy(tmp_path / "best.safetensors").origin["steps"] == 160
    assert "1 frames survived, at 160 steps" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("length", "keeps_policies", "status"), [(0, True, 0), (200, False, 0), (1, False, 2)]
)
def test_overwrite_knows_our_run_when_its_record_is_cut_short(tmp_path, length, keeps_policies, status):
    if keeps_policies:
        shutil.copytree(STORED_RUN, tmp_path, dirs_exist_ok=True)
    (tmp_path / "run.json").write_bytes((STORED_RUN / "run.json").read_bytes()[:length])
    assert train(tmp_path, "--overwrite", steps=32) == status


@pytest.mark.parametrize("flags", [[], ["--resume"], ["--overwrite"]])
def test_a_second_run_in_the_same_folder_is_refused(tmp_path, monkeypatch, capsys, flags):
    statuses = []
    on_update(monkeypatch, 1, lambda: statuses.append(train(tmp_path, *flags)))
    assert train(tmp_path, steps=32) == 0
    assert statuses == [2] and f"{tmp_path} is in use" in capsys.readouterr().err


def test_a_new_run_has_the_newest_env_id_and_a_stored_one_keeps_its_own(tmp_path):
    assert train(tmp_path / "new", env="pursuit", steps=32) == 0
    old = shutil.copytree(STORED_RUN, tmp_path / "old")
    assert run(["train", "--out", str(old), "--resume", "--steps", "160"]) == 0
    ids = [record(tmp_path / name)["settings"]["env_id"] for name in ("new", "old")]
    assert ids == [NEWEST_IDS["pursuit"], "Danmaku/Pursuit-v0"]
