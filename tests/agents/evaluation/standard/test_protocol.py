"""If one of these fails, published scores no longer compare: undo the change, or make it standard-v2."""

import json

import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.evaluation.play import finished_episodes
from danmaku_agents.evaluation.standard import protocol
from danmaku_env import Lineup, make_game
from tests.processes import ROOT

VERSIONS = (protocol.NAME, protocol.HUMAN)
SHIPPED = {name: json.loads(protocol.reference_file(name).read_bytes()) for name in VERSIONS}


@pytest.mark.parametrize("name", protocol.TASKS)
@pytest.mark.parametrize("version", VERSIONS)
def test_the_game_and_both_agents_still_give_the_shipped_values(version, name):
    """All of random's episodes show how levels begin, and one of planner's how they go on."""
    task, shipped = protocol.tasks_of(version)[name], SHIPPED[version]["tasks"][name]
    keywords = task.keywords
    seeds = range(task.seed, task.seed + protocol.EPISODES)
    random = play_episodes(protocol.GAME, "random", seeds, keywords=keywords, batch_size=256)
    assert np.mean([each.frames for each in random]) == shipped["random"]["frames"]
    [planner] = play_episodes(protocol.GAME, "planner", seeds[:1], keywords=keywords)
    assert planner.keys_digest == shipped["planner"]["first_keys_digests"][0]


def test_reflex_still_lasts_as_long_as_when_the_values_were_made():
    """It is cheap enough to meet nearly every pattern, late ones too."""
    totals = [
        sum(
            each.frames
            for each in play_episodes(
                protocol.GAME, "reflex", range(task.seed, task.seed + 32), keywords=task.keywords
            )
        )
        for task in protocol.TASKS.values()
    ]
    assert totals == [33137, 24647, 21288, 16404, 25723, 19213]


@pytest.mark.parametrize(
    ("name", "episode"),
    [("reflex", 0), ("held-out-attacker", 1), ("held-out-tactician", 0), ("held-out-survival", 1)],
)
def test_planner_and_the_ladder_still_play_the_duel_tasks_as_they_did(name, episode):
    task, shipped = protocol.DUEL_TASKS[name], json.loads(protocol.reference_file(protocol.DUEL).read_bytes())
    seat = episode if task.opponent else 0
    players = [controller(each, task.game)() for each in ("planner", task.opponent) if each]
    lineup = Lineup(make_game(task.game, **task.keywords), players[::-1] if seat else players)
    [played] = finished_episodes(lineup, [task.seed + episode], seat)
    assert played.keys_digest == shipped["tasks"][name]["planner"]["first_keys_digests"][episode]
    assert shipped["episodes"] == protocol.DUEL_EPISODES and list(shipped["tasks"]) == list(
        protocol.DUEL_TASKS
    )


def test_the_docs_give_the_shipped_values():
    page = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    for version in (*VERSIONS, protocol.DUEL):
        for zero, one in protocol.shipped_references(version).values():
            assert f"| {zero:z,.0f} | {one:z,.0f} |" in page


def test_the_tasks_are_on_test_levels_and_share_none():
    seeds = {task.seed + episode for task in protocol.TASKS.values() for episode in range(protocol.EPISODES)}
    assert len(seeds) == 6 * SHIPPED[protocol.NAME]["episodes"] == 6 * 256
    assert all(task.keywords["split"] == "test" for task in protocol.TASKS.values())
