import numpy as np
import pytest

from danmaku_cli.main import run
from danmaku_env.barrage import FAMILY_SETS, save_level
from danmaku_env.barrage.rules import SCALE
from danmaku_env.bulletml import trace
from danmaku_env.bulletml.tracing import TARGET
from tests.env.barrage.helpers import stand, started

ORIGIN = (0.0, 16.0)  # from which the player can stand where a trace aims


@pytest.mark.parametrize("family", FAMILY_SETS["all"])
def test_a_saved_level_fires_the_bullets_of_the_game(family, tmp_path, monkeypatch):
    monkeypatch.setattr("danmaku_env.barrage.export.ORIGIN", ORIGIN)
    keywords = {"families": family, "difficulty": "easy"}
    save_level(tmp_path / "level.xml", 11, **keywords)
    traced = trace(tmp_path / "level.xml", 400, 0.0, 0.3)
    game = started([11], True, **keywords)
    field = game.matches[0].fields[0]
    field.player.x, field.player.y = np.add(ORIGIN, np.multiply(TARGET, SCALE))
    field.fixed_rand, field.clear_radius = 0.3, 0.0
    compared = 0
    for frame in range(100, len(traced) + 1, 100):
        bullets = stand(game, 100).view().bullets
        saved = traced[frame - 1] * SCALE + ORIGIN
        gaps = np.hypot(bullets.x[0, :, None] - saved[:, 0], bullets.y[0, :, None] - saved[:, 1])
        assert gaps.min(axis=1).max() < 0.01
        compared += len(gaps)
    assert compared > 25


def test_the_command_saves_what_the_function_does(tmp_path):
    save_level(tmp_path / "expected.xml", 7, difficulty="hard", split="train")
    assert (
        run(["level", "7", "--difficulty", "hard", "--set", "split=train", "--out", str(tmp_path / "7.xml")])
        == 0
    )
    assert (tmp_path / "7.xml").read_bytes() == (tmp_path / "expected.xml").read_bytes()
