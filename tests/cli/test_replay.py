import sys

import pytest
from PIL import Image

from danmaku_cli.main import run
from danmaku_env.recording import Recording, verify
from tests.env.display.helpers import script_window
from tests.env.recording.helpers import rewrite, short_recording


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    short_recording("survival").save("a.dmk")
    return tmp_path / "a.dmk"


def test_verify_passes_a_true_recording(path, capsys):
    assert run(["replay", "a.dmk", "--verify"]) == 0
    assert "replays exactly" in capsys.readouterr().out


def test_verify_fails_at_the_frame_that_differs(path, capsys):
    rewrite(path, keys=[[0] * 400])
    assert run(["replay", "a.dmk", "--verify"]) == 1
    message = "danmaku: a.dmk: frame 60 differs from the recording; frame 0 still agreed\n"
    assert capsys.readouterr() == ("", message)


def test_a_cut_file_is_one_line(path, capsys):
    path.write_bytes(path.read_bytes()[:-20])
    assert run(["replay", "a.dmk"]) == 2
    assert capsys.readouterr().err == "danmaku: a.dmk: the recording is cut short\n"


def test_a_stretch_becomes_a_video(path):
    assert run(["replay", "a.dmk", "--video", "a.gif", "--start", "370", "--scale", "0.5"]) == 0
    with Image.open("a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((324, 270), 11)


def test_a_take_over_is_saved_as_a_new_recording(path, monkeypatch):
    script_window(monkeypatch, ["tab", "period"])
    assert run(["replay", "a.dmk", "--start", "400", "--record", "same.dmk"]) == 0
    assert Recording.load("same.dmk").players == ((0, ("random",)),)
    assert run(["replay", "a.dmk", "--start", "100", "--record", "b.dmk"]) == 0
    branch = Recording.load("b.dmk")
    assert branch.players == ((0, ("random",)), (100, ("human",)))
    assert verify(branch).frames[0] == 101


def test_a_recorded_name_loads_no_code(path, monkeypatch):
    path.with_name("bystander.py").write_text("")
    rewrite(path, players=[[0, ["bystander:Agent"]]])
    script_window(monkeypatch, [])
    assert run(["replay", "a.dmk"]) == 0
    assert "bystander" not in sys.modules
