"""That the benchmark runs and measures the workload that it says. No test looks at a timing."""

import re

from danmaku_cli.main import run


def test_rows_are_mid_game_and_beside_cartpole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")  # one block of columns
    assert run(["speed", "--only", "envs", "--rounds", "1"]) == 0
    rows = {
        cells[0]: cells[1:]
        for line in capsys.readouterr().out.splitlines()
        if (cells := re.split("  +", line))
    }
    assert rows["CartPole-v1"][4] == "1"
    for name in ("survival, features", "versus, features", "survival, bare simulation", "survival, gym.make"):
        assert int(rows[name][3]) >= 100


def test_the_soak_covers_every_character_and_difficulty(capsys):
    assert run(["speed", "--soak", "30000"]) == 0
    *stints, total = capsys.readouterr().out.splitlines()
    assert len({tuple(line.split()[:3]) for line in stints}) == 2 * 4 * 6
    assert total == "30,720 frames in all, with 0 faults."
