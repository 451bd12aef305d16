import shutil
import sys

import pytest

from danmaku_agents.policies.file import read_policy
from tests.agents.training.helpers import STORED_RUN, contents, on_update, record, train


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


def test_overwrite_replaces_a_run_but_nothing_else(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert train(tmp_path, "--overwrite") == 2
    shutil.copytree(STORED_RUN, tmp_path, dirs_exist_ok=True)
    assert train(tmp_path, "--overwrite") == 0
    assert record(tmp_path)["settings"]["env"] == "survival"
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_run_that_starts_from_its_own_folder_saves_the_weights_before_it_trains(tmp_path, monkeypatch):
    assert train(tmp_path, steps=32) == 0
    before = read_policy(tmp_path / "best.safetensors").tensors["head.weight"]
    on_update(monkeypatch, 1, sys.exit)
    with pytest.raises(SystemExit):
        train(tmp_path, "--overwrite", "--start-from", str(tmp_path))
    assert (read_policy(tmp_path / "best.safetensors").tensors["head.weight"] == before).all()
    assert train(tmp_path, "--resume") == 0


@pytest.mark.parametrize("flag", ["--imitate={}", "--opponent={}/checkpoint.zip"])
def test_overwrite_spares_an_agent_that_the_run_needs(tmp_path, capsys, flag):
    folder = shutil.copytree(STORED_RUN.with_name("run-3"), tmp_path / "run")
    before = contents(folder)
    assert train(folder, "--overwrite", flag.format(folder), env="versus") == 2
    assert "name another --out" in capsys.readouterr().err and contents(folder) == before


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
    assert "KeyError: 'lost' (test_overwriting.py, line " in capsys.readouterr().err
    assert contents(tmp_path) == before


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
