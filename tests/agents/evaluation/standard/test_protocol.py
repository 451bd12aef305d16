"""If one of these fails, published scores no longer compare: undo the change, or make it standard-v2."""

import json

import numpy as np
import pytest

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.evaluation.standard import protocol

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


def test_the_tasks_are_on_test_levels_and_share_none():
    seeds = {task.seed + episode for task in protocol.TASKS.values() for episode in range(protocol.EPISODES)}
    assert len(seeds) == 6 * SHIPPED[protocol.NAME]["episodes"] == 6 * 256
    assert all(task.keywords["split"] == "test" for task in protocol.TASKS.values())
