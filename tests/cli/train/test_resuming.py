import json
import shutil
import signal
import sys

import numpy as np
import pytest

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.provenance import training_in
from danmaku_cli.main import run
from danmaku_env.core.files import replacing
from tests.agents.training.helpers import STORED_RUN, contents, on_update, record, train
from tests.env.core.test_files import held_open

STORED_RUNS = ["run", "run-1-a2c", "run-2", "run-2-a2c", "run-2-dqn", "run-3", "run-3-entities"]


def test_ctrl_c_stops_at_a_checkpoint_and_resume_goes_on_with_the_schedule(tmp_path, monkeypatch, capsys):
    shares = on_update(monkeypatch, 1, lambda: signal.raise_signal(signal.SIGINT))
    assert train(tmp_path, "--self-play", env="versus") == 130
    assert "--resume" in capsys.readouterr().err
    assert run(["train", "--out", str(tmp_path), "--resume"]) == 0
    assert shares == [0, 0.25, 0.5, 0.75]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(("killed_at", "then"), [(1, [0, 0.25, 0.5, 0.75]), (4, [0.5, 0.75])])
def test_a_killed_run_resumes_from_its_last_checkpoint(tmp_path, monkeypatch, killed_at, then):
    shares = on_update(monkeypatch, killed_at, sys.exit)
    with pytest.raises(SystemExit):
        train(tmp_path, env="barrage")
    assert train(tmp_path, "--resume", env="barrage") == 0
    assert shares[killed_at:] == then


def test_a_finished_run_goes_on_only_with_a_larger_budget(tmp_path):
    assert train(tmp_path) == 0
    before = contents(tmp_path)
    assert train(tmp_path, "--resume") == 0
    assert contents(tmp_path) == before
    assert train(tmp_path, "--resume", steps=192) == 0
    assert record(tmp_path)["progress"]["steps"] == 192


def test_a_finished_run_that_is_extended_and_killed_goes_on(tmp_path, monkeypatch):
    assert train(tmp_path, steps=32) == 0
    on_update(monkeypatch, 1, sys.exit)
    with pytest.raises(SystemExit):
        train(tmp_path, "--resume", steps=64)
    assert train(tmp_path, "--resume", steps=64) == 0
    assert record(tmp_path)["progress"]["steps"] == 64


@pytest.mark.parametrize("name", ["best.safetensors", "curve.png", "run.json", "checkpoint.zip"])
def test_a_file_that_a_viewer_holds_ends_no_run_and_catches_up(tmp_path, monkeypatch, caplog, name):
    def draw(path, progress, *_):
        with replacing(path) as draft:
            draft.write_text(str(progress.steps))

    monkeypatch.setattr("danmaku_agents.training.run.draw_curve", draw)
    assert train(tmp_path, steps=32) == 0
    with held_open(tmp_path / name):
        assert train(tmp_path, "--resume", steps=64) == 0
    assert caplog.text.count("open in another program") == 1
    assert train(tmp_path, "--resume", steps=64) == 0
    assert (
        read_policy(tmp_path / "best.safetensors").origin["steps"]
        == record(tmp_path)["progress"]["steps"]
        == 64
    )
    assert (tmp_path / "curve.png").read_text() == "64"


@pytest.mark.parametrize("stored", STORED_RUNS)
def test_a_stored_run_of_each_format_resumes(tmp_path, stored):
    folder = shutil.copytree(STORED_RUN.with_name(stored), tmp_path / "run")
    earlier = record(folder)["progress"]["validations"]
    assert run(["train", "--out", str(folder), "--resume", "--steps", "160"]) == 0
    assert record(folder)["progress"]["validations"][:-1] == earlier
    before, after = (
        read_policy(path)
        for path in (STORED_RUN.with_name(stored) / "best.safetensors", folder / "latest.safetensors")
    )
    assert (after.design, training_in(after).shaping) == (before.design, training_in(before).shaping)


@pytest.mark.parametrize("stored", STORED_RUNS)
def test_a_stored_run_and_its_checkpoint_play_the_keys_that_they_played(stored):
    folder = STORED_RUN.with_name(stored)
    game, digests = (
        record(folder)["settings"]["env"],
        json.loads((folder.parent / "run_keys.json").read_text()),
    )
    keywords = (
        {} if game == "pursuit" else {"max_frames": 150} | ({"split": "train"} if game == "barrage" else {})
    )
    played = [
        play_episodes(game, agent, [0], keywords=keywords)[0] for agent in (folder, folder / "checkpoint.zip")
    ]
    assert {episode.keys_digest for episode in played} == {digests[stored]}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("run.json", '{"format": 5}', "needs a newer danmaku-env"),
        ("run.json", "[", "damaged"),
        ("checkpoint.zip", "PK", "damaged"),
    ],
)
def test_a_newer_or_damaged_run_is_refused(tmp_path, capsys, name, text, cause):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    (folder / name).write_text(text)
    assert run(["train", "--out", str(folder), "--resume"]) == 2
    assert cause in capsys.readouterr().err


def test_without_its_checkpoint_a_run_goes_on_from_its_policy(tmp_path, monkeypatch, capsys):
    folder = shutil.copytree(STORED_RUN, tmp_path / "run")
    (folder / "checkpoint.zip").unlink()
    shutil.copy(folder / "best.safetensors", folder / "latest.safetensors")
    earlier, policy = record(folder)["progress"], read_policy(folder / "latest.safetensors")
    monkeypatch.setattr("stable_baselines3.PPO.train", lambda _: None)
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
    scores = iter([0.0, 9.0, 8.0, 0.0, 1.0])
    monkeypatch.setattr("danmaku_agents.training.validation.Validation.score", lambda *_: next(scores))
    assert train(tmp_path) == 0
    (tmp_path / "best.safetensors").unlink()
    assert train(tmp_path, "--resume", steps=160) == 0
    assert read_policy(tmp_path / "best.safetensors").origin["steps"] == 160
    assert "1 frames survived, at 160 steps" in capsys.readouterr().out


def test_a_new_run_and_a_stored_one_have_the_current_env_id(tmp_path):
    assert train(tmp_path / "new", env="pursuit", steps=32) == 0
    old = shutil.copytree(STORED_RUN, tmp_path / "old")
    assert run(["train", "--out", str(old), "--resume", "--steps", "160"]) == 0
    ids = [record(tmp_path / name)["settings"]["env_id"] for name in ("new", "old")]
    assert ids == ["Danmaku/Pursuit-v1"] * 2
