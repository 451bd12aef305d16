import csv
import json
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from danmaku_agents.evaluation import bench, league, play_episodes
from danmaku_agents.evaluation.workers import process
from danmaku_cli.main import run
from tests.agents.evaluation.helpers import no_processes_fixture  # noqa: F401


def test_a_league_plays_every_pair_from_both_seats_on_the_same_seeds(
    tmp_path, monkeypatch, capsys, no_processes
):
    monkeypatch.chdir(tmp_path)
    agents = ["idle", "random", "tapper"]
    options = ["--episodes", "2", "--seed", "4", "--jobs", "1", "--set", "max_frames=40"]
    assert run(["league", *agents, *options, "--out", "r.json", "--csv", "r.csv", "--chart", "r.svg"]) == 0
    assert capsys.readouterr().out.count("0-4-0") == 6
    episodes = json.loads(Path("r.json").read_text())["episodes"]
    assert [(row["agent"], row["opponent"], row["seed"]) for row in episodes] == [
        (one, other, seed) for one in agents for other in agents if one != other for seed in (4, 5)
    ]
    first = next(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert (first["agent"], first["draws"], first["draws against random"]) == ("idle", "8", "4")
    assert "Bradley-Terry" in Path("r.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["idle"], "at least two"),
        (["idle", "random", "--env", "survival"], "played in versus"),
        (["idle", "random", "--opponent", "cpu"], "one more AGENT"),
        (["idle", "wall-follower"], "not versus"),
    ],
)
def test_bad_input_is_one_line(arguments, message, capsys):
    assert run(["league", *arguments]) == 2
    error = capsys.readouterr().err
    assert message in error and error.count("\n") == 1


def test_what_a_pairing_needs_is_set_up_once_for_all_of_them(monkeypatch, no_processes):
    calls = Counter()
    for name in ("make_task", "named_maker"):
        monkeypatch.setattr(process, name, partial(counted, calls, name, getattr(process, name)))
    monkeypatch.setattr(process.timeit, "repeat", partial(counted, calls, "cartpole", process.timeit.repeat))
    agents = ["idle", "random", "tapper", "charger"]
    assert run(["league", *agents, "--episodes", "2", "--jobs", "1", "--set", "max_frames=1"]) == 0
    assert calls == {"make_task": 1, "named_maker": 4, "cartpole": 1}


def counted(calls, name, function, *arguments, **keywords):
    calls[name] += 1
    return function(*arguments, **keywords)


def test_human_limits_hold_for_both_seats(no_processes):
    keywords = {"max_frames": 240, "action_delay": 30, "action_hold": 60}
    results = league(["random", "idle"], episodes=1, keywords=keywords, workers=1)
    assert results.settings.keywords.items() >= keywords.items()
    for row in results.episodes:
        [here] = play_episodes("versus", row.agent, [0], opponent=row.opponent, keywords=keywords)
        [free] = play_episodes("versus", row.agent, [0], opponent=row.opponent, keywords={"max_frames": 240})
        assert row.statistics == here.statistics and row.key_changes == here.key_changes
        assert (row.key_changes < free.key_changes) == (row.agent == "random")


def test_sticky_keys_hold_for_both_seats(tmp_path, no_processes):
    """With keys that never change from none, neither player can fire, whatever it sends."""
    keywords = {"max_frames": 600, "repeat_action_probability": 1}
    results = league(["tapper", "attacker"], episodes=1, keywords=keywords, workers=1)
    idle = bench(["idle"], "versus", opponent="idle", episodes=1, keywords={"max_frames": 600}, workers=1)
    assert [row.statistics for row in results.episodes] == [idle.episodes[0].statistics] * 2
