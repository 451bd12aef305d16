import pytest

from danmaku_env.games import games_of

soak = pytest.importorskip("scripts.tools.soak", reason="psutil is not installed")


def test_the_soak_covers_every_game_difficulty_and_character(capsys, monkeypatch):
    monkeypatch.setattr(soak, "_ENVS", 4)
    stints = (len(games_of("shooter")) - 1) * 4 * 6 + 4 * 2
    assert soak.main(stints * 20 - 1) == 0
    *lines, total = capsys.readouterr().out.splitlines()
    assert len({tuple(line.split()[:3]) for line in lines}) == stints
    assert total == f"{stints * 20:,} frames in all, with 0 faults."
