"""That the benchmark runs and measures the workload that it says. No test looks at a timing."""

import re

from danmaku_agents.speed import mid_game, report, soak, suites
from danmaku_agents.speed.peers import cartpole
from danmaku_cli.main import run


def test_rows_are_mid_game_and_beside_cartpole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")  # one block of columns
    monkeypatch.setattr(mid_game, "STATES", 8)
    monkeypatch.setattr(mid_game, "_MATCHES", 8)
    monkeypatch.setattr(mid_game, "_FIRST_FRAME", 1000)
    monkeypatch.setattr(suites, "STATES", 8)
    monkeypatch.setattr(suites, "_LARGE_BATCH", 16)
    monkeypatch.setattr(suites, "_SINGLE_STATES", 8)
    monkeypatch.setattr(report, "installed_peers", lambda: ([cartpole(100)], []))
    assert run(["speed", "--only", "observations", "--only", "envs", "--only", "main", "--rounds", "1"]) == 0
    printed = capsys.readouterr().out
    rows = {
        cells[0]: cells[1:] for line in reversed(printed.splitlines()) if (cells := re.split("  +", line))
    }
    assert rows["CartPole-v1"][4] == "1"
    for game in ("survival", "versus", "barrage"):
        for row in ("features", "bare simulation", "gym.make"):
            assert int(rows[f"{game}, {row}"][3]) >= 100
    assert rows["barrage, centred_pixels"][3] == rows["barrage, features"][3]
    assert len(re.findall("^barrage, features", printed, re.MULTILINE)) == 3
    for words in ("256 envs", "one thread", "a step", "Gymnasium"):
        assert len(re.findall(rf"\d x {words}$", printed, re.MULTILINE)) == 2


def test_the_soak_covers_every_game_difficulty_and_character(capsys, monkeypatch):
    monkeypatch.setattr(soak, "_ENVS", 4)
    assert run(["speed", "--soak", "2200"]) == 0
    *stints, total = capsys.readouterr().out.splitlines()
    assert len({tuple(line.split()[:3]) for line in stints}) == 2 * 4 * 6 + 4 * 2
    assert total == "2,240 frames in all, with 0 faults."
