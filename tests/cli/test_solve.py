import pytest
from PIL import Image

from danmaku_cli.main import run
from tests.env.display.helpers import bulletml_ring

SHORT = ["--set", "max_frames=200"]
# Slow curtains with no opening, which fill the field from the emitter outwards.
CURTAIN = """<bulletml><action label="top"><repeat><times>360</times><action>
<fire><direction type="sequence">1</direction><speed>2</speed><bullet/></fire>
</action></repeat><wait>60</wait></action></bulletml>"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_proof_of_a_number_or_its_saved_level_verifies(tmp_path, capsys):
    assert run(["level", "3", "--difficulty", "hard", "--out", "three.json"]) == 0
    assert run(["solve", "3", "--difficulty", "hard", "--record", "a.dmk", *SHORT]) == 0
    assert not list(tmp_path.glob("*.png"))
    assert run(["solve", "three.json", "--record", "b.dmk", *SHORT]) == 0
    assert (tmp_path / "a.dmk").read_bytes() == (tmp_path / "b.dmk").read_bytes()
    assert run(["replay", "a.dmk", "--verify"]) == 0
    assert "solver in barrage, test level 3 on hard: cleared after 200 frames" in capsys.readouterr().out


def test_a_designer_gets_a_report_and_a_picture_that_replaces_nothing(tmp_path, capsys):
    (tmp_path / "ring.xml").write_text(bulletml_ring(20))
    (tmp_path / "ring-narrowest.png").write_text("mine")
    assert run(["solve", "ring.xml", "--picture", "ring-narrowest.png"]) == 2
    assert run(["solve", "ring.xml", "--rank", "1", *SHORT]) == 0
    out = capsys.readouterr().out
    assert "ring.xml at rank 1" in out and "narrowest gap" in out and "planner      clears it" in out
    assert (tmp_path / "ring-narrowest.png").read_text() == "mine"
    with Image.open("ring-narrowest-2.png") as picture:
        assert picture.height == 810


def test_not_found_exits_with_1_and_keeps_no_proof(tmp_path, capsys):
    (tmp_path / "curtain.xml").write_text(CURTAIN)
    assert run(["solve", "curtain.xml", "--seconds", "0.2", "--record", "a.dmk"]) == 1
    out = capsys.readouterr().out
    assert "not found" in out and "impossible" not in out
    assert not (tmp_path / "a.dmk").exists()
