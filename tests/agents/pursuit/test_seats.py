"""Every agent in every seat."""

import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_env import Lineup, Outcome, Reasoning
from tests.env.pursuit.helpers import cell, play, started

AGENTS = ["chaser", "axis-chaser", "wall-follower", "steering", "influence", "tactician"]


def agent(name):
    return controller(name, "pursuit")()


@pytest.mark.parametrize("name", AGENTS)
def test_as_the_sweeper_or_a_guard_it_brings_down_an_idle_hunter(name):
    swept, struck = started("e..p/..../...s"), started("e.../..../...p", prey="guard", hit_points=3)
    play(swept, agent("idle"), None, agent(name))
    play(struck, agent("idle"), agent(name))
    assert swept.outcomes(2)[0] == struck.outcomes(1)[0] == Outcome.WIN


@pytest.mark.parametrize("name", ["steering", "influence", "tactician"])
def test_as_harmless_prey_it_runs(name):
    game = started("ep......", max_steps=6)
    play(game, agent("idle"), agent(name))
    assert cell(game.view(), 1) == (5, 0)


@pytest.mark.parametrize("map_name", ["tag", "skirmish"])
@pytest.mark.parametrize("name", AGENTS)
def test_neither_explaining_nor_the_rest_of_the_batch_changes_its_play(name, map_name):
    alone, game = started(map_name, [7], max_steps=20), started(map_name, [3, 7], max_steps=20)
    play(alone, agent(name), agent(name), agent(name))
    lineup = Lineup(game, [agent(name) for _ in game.seats])
    lineup.reset(np.arange(2), game.seeds)
    assert lineup.controllers[0].explain(game.view(), 1).note
    while game.playing.any():
        game.advance(lineup.keys())
        for seat, player in enumerate(lineup.controllers):
            assert isinstance(player.explain(game.view(seat), 1), Reasoning)
    assert game.checksum(1) == alone.checksum()


def test_explanations_show_what_was_weighed():
    game = started("e#p/...")
    lineup = Lineup(game)

    def explained(name):
        lineup.controllers[0] = agent(name)
        lineup.reset(np.arange(1), np.arange(1))
        return lineup.controllers[0].explain(game.view(), 0)

    way_round = [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]]
    assert explained("tactician").path.tolist() == explained("wall-follower").path.tolist() == way_round
    np.testing.assert_allclose(explained("influence").cells, [[1 / 5, np.nan, 1], [1 / 4, 1 / 3, 1 / 2]])
    assert explained("steering").forces == {"seek": (5, 0), "avoid": (0, 50), "flee": (0, 0)}
