import shutil
from pathlib import Path

import pytest

import danmaku_env
from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.policies.file import read_policy
from danmaku_cli.main import run
from tests.agents.training.helpers import contents, on_update, train

GAMES = Path(danmaku_env.__file__).parent


def _edit_map(path):
    path.write_text(path.read_text().replace(".", "#", 1))


def _edit_patterns(path):
    path.write_text(path.read_text().replace("count = ", "count = 1 #", 1))


def _edit_policy(path):
    shutil.copy(policy_path("ppo-versus"), path)


@pytest.mark.parametrize(
    ("env", "flag", "source", "edit"),
    [
        ("pursuit", "--map={}", GAMES / "pursuit/maps/wall.txt", _edit_map),
        ("survival", "--set=patterns={}", GAMES / "duel/patterns/data/test.toml", _edit_patterns),
        ("survival", "--imitate={}", policy_path("ppo-survival"), _edit_policy),
        ("versus", "--opponent={}", policy_path("ppo-survival"), _edit_policy),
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


def test_a_script_that_is_edited_during_a_run_stops_it_before_more_is_saved(tmp_path, monkeypatch, capsys):
    pytest.importorskip("lupa")
    script = tmp_path / "teacher" / "main.lua"
    script.parent.mkdir()
    script.write_text("function main() sendKeys(16) end")
    on_update(monkeypatch, 1, lambda: script.write_text("function main() sendKeys(32) end"))
    assert train(tmp_path / "run", "--opponent", str(script), env="versus") == 2
    assert f"{script} has changed" in capsys.readouterr().err
    assert {read_policy(path).origin["steps"] for path in tmp_path.glob("run/*.safetensors")} == {0}


def test_a_map_that_is_spoilt_during_a_run_does_not_reach_it(tmp_path, monkeypatch):
    mine = Path(shutil.copy(GAMES / "pursuit/maps/wall.txt", tmp_path))
    on_update(monkeypatch, 1, lambda: mine.write_text("no map"))
    assert train(tmp_path / "run", "--map", str(mine), env="pursuit") == 0
