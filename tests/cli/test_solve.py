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


def test_a_recorded_hit_gets_a_post_mortem_and_stays_as_it_was(tmp_path, capsys):
    assert run(["watch", "idle", "--env", "barrage", "--headless", "--record", "death.dmk", *SHORT]) == 0
    death = (tmp_path / "death.dmk").read_bytes()
    assert run(["solve", "death.dmk", "--record", "death.dmk"]) == 2
    assert run(["solve", "death.dmk", "--record", "escape.dmk"]) == 0
    assert run(["replay", "escape.dmk", "--verify"]) == 0
    out = capsys.readouterr().out
    assert (
        "idle in test level 0 on normal, max_frames=200: hit by" in out and "could have been avoided" in out
    )
    assert "idle and solver in barrage, test level 0 on normal: cleared" in out
    assert (tmp_path / "death.dmk").read_bytes() == death and not list(tmp_path.glob("*.png"))


def test_no_escape_is_not_called_unavoidable(tmp_path, capsys):
    (tmp_path / "curtain.BulletML").write_text(CURTAIN)
    watch = ["watch", "idle", "--env", "barrage", "--headless", "--set", "levels=curtain.BulletML"]
    assert run([*watch, "--record", "death.dmk"]) == 0
    assert run(["solve", "death.dmk", "--seconds", "0.2", "--record", "escape.dmk"]) == 1
    assert "does not show that there is none" in capsys.readouterr().out
    assert not (tmp_path / "escape.dmk").exists()
