import pytest

from danmaku_cli.main import run
from danmaku_env.recording import Recording, verify
from tests.env.display.helpers import script_window


@pytest.mark.parametrize(
    ("arguments", "players"),
    [
        (["--agent", "idle"], ("human", "cpu")),
        (["--agent", "idle", "--opponent", "human"], ("human", "human 2")),
        (["--agent", "idle", "--seat", "2", "--opponent", "tapper"], ("tapper", "human")),
        (["--env", "barrage", "--agent", "idle"], ("human",)),
        (["--env", "pursuit", "--seat", "prey"], ("tactician", "human", "built-in")),
    ],
)
def test_closing_the_window_saves_the_recording(arguments, players, tmp_path, monkeypatch):
    script_window(monkeypatch, ["period"])
    assert run(["play", *arguments, "--record", str(tmp_path / "a.dmk")]) == 0
    recording = Recording.load(tmp_path / "a.dmk")
    assert recording.players == ((0, players),)
    assert verify(recording).frames[0] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "play needs a display"),
        (["--seat", "3"], "unknown --seat"),
        (["--env", "pursuit", "--map", "open", "--seat", "sweeper"], "this map has no sweeper"),
    ],
)
def test_bad_input_is_named(arguments, message, capsys):
    assert run(["play", *arguments]) == 2
    assert message in capsys.readouterr().err
