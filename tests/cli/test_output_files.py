"""What every command that writes or names a file keeps to."""

import subprocess
import sys
from pathlib import Path

import pytest

from danmaku_cli.main import run
from tests.platforms import needs_posix

GRID = ["--env", "pursuit", "--map", "open"]
BENCH = ["bench", "idle", *GRID, "--episodes", "2", "--jobs", "1"]
WATCH = ["watch", "idle", *GRID, "--headless"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        ["level", "3", "--out", "mine.xml"],
        [*BENCH, "--markdown", "mine.md"],
        [*BENCH, "--csv", "mine.csv"],
        [*BENCH, "--chart", "mine.svg"],
    ],
    ids=lambda command: command[-1],
)
def test_a_file_of_the_users_own_is_replaced_only_with_overwrite(command, capsys):
    file = Path(command[-1])
    file.write_text("my work")
    assert run(command) == 2 and "--overwrite" in capsys.readouterr().err
    assert file.read_text() == "my work"
    assert run([*command, "--overwrite"]) == 0 and file.read_text() != "my work"


def test_repeating_a_command_replaces_its_reports_until_one_is_edited():
    command = [*BENCH, "--markdown", "r.md", "--csv", "r.csv", "--chart", "r.png"]
    assert run(command) == run(command) == 0
    Path("r.md").write_text("My remarks\n" + Path("r.md").read_text())
    assert run(command) == 2


@pytest.mark.parametrize(
    "command",
    [
        ["level", "3", "--overwrite", "--out", "level.DMK"],
        [*WATCH, "--record", "results.json"],
        [*WATCH, "--video", "pattern.xml"],
        [*BENCH, "--out", "pattern.toml"],
    ],
    ids=lambda command: command[-1],
)
def test_nothing_is_written_under_another_formats_suffix(command):
    assert run(command) == 2 and not list(Path().iterdir())


@needs_posix("file names with control characters")
def test_control_characters_in_a_name_do_not_reach_the_terminal(capsys):
    name = "a\x1b[2J\r\x9b\x07\nb"
    for command, status in (
        (["level", "3", "--out", f"{name}.xml"], 0),
        (["level", "3", "--out", f"{name}.xml"], 2),
        ([*WATCH, "--record", f"{name}.dmk"], 0),
        (["replay", f"{name}.dmk", "--verify"], 0),
        ([*BENCH, "--record", name], 0),
        (["bench", f"{name}.lua"], 2),
    ):
        assert run(command) == status
        printed = "".join(capsys.readouterr())
        assert r"a\x1b[2J" in printed and printed.replace("\n", "").isprintable()


def test_nor_do_those_in_a_warning():
    program = "import logging, danmaku_cli.main as m; m.run(['--version']); logging.root.warning('\\a')"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr.split() == [b"\\x07"]
