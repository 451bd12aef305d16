"""That the benchmark runs and measures the workload that it says. No test looks at a timing."""

import re

from danmaku_agents.speed import groups, report, workloads
from danmaku_agents.speed.peers import cartpole
from danmaku_cli.main import run
from danmaku_env.games import games_of


def test_rows_play_what_they_say_beside_cartpole(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")  # one block of columns
    for name, value in {"STATES": 8, "_MATCHES": 8, "_FIRST_FRAME": 1000, "_LEAST_STRETCHES": 2}.items():
        monkeypatch.setattr(workloads, name, value)
    monkeypatch.setattr(groups, "BATCH", 8)
    monkeypatch.setattr(report, "installed_peers", lambda: ([cartpole(100)], []))
    only = [f"--only={group}" for group in ("main", "envs", "observations", "window")]
    assert run(["speed", *only, "--rounds", "1"]) == 0
    lines = [re.split("  +", line) for line in capsys.readouterr().out.splitlines()]
    rows = {tuple(cells[:2]): cells[2:] for cells in lines}
    assert rows["CartPole-v1", "1"][-1] == "1"
    for game in games_of("shooter"):
        for form, envs in (("", "8"), ("", "1"), (", bare simulation", "8")):
            assert int(rows[f"{game}, mid-game{form}", envs][0]) >= 100
    assert rows["barrage, mid-game, obs_type=pixels", "8"][0] == rows["barrage, mid-game", "8"][0]
    assert ("versus, random keys, opponent=ppo-versus", "1") in rows
    assert ("barrage, random keys, obs_type=pixels, frame_stack=4", "1") in rows
