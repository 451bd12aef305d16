"""What each map is there to show."""

import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_env import Outcome
from tests.env.pursuit.helpers import play, started

SEEDS = range(200)


def played(agent, name, seeds=SEEDS):
    """None is the game's own hunter, which takes the shortest way whatever the danger."""
    game = started(name, seeds)
    game.trail = play(game, agent and controller(agent, "pursuit")())
    game.win_rate = np.mean(game.outcomes() == Outcome.WIN)
    return game


@pytest.mark.parametrize(
    "agent", ["chaser", "axis-chaser", "wall-follower", "steering", "influence", "tactician"]
)
def test_open_is_won_in_five_moves(agent):
    game = played(agent, "open")
    assert (game.win_rate, set(game.frames)) == (1, {5})


def test_the_axis_chaser_matches_x_first_and_the_chaser_draws_its_axis():
    assert played("axis-chaser", "open").trail == [(3, 2), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
    assert len({tuple(played("chaser", "open", [seed]).trail) for seed in range(20)}) > 5


@pytest.mark.parametrize(
    ("agent", "outcome"),
    [("chaser", Outcome.TIMEOUT), ("axis-chaser", Outcome.TIMEOUT), ("wall-follower", Outcome.WIN)],
)
def test_of_the_simple_agents_only_the_wall_follower_gets_round_the_wall(agent, outcome):
    assert set(played(agent, "wall").outcomes()) == {outcome}


def test_the_wall_follower_walks_into_the_dead_end_and_back_but_the_tactician_does_not():
    follower, tactician = played("wall-follower", "dead-end", [0]), played("tactician", "dead-end", [0])
    assert [y for x, y in follower.trail if x == 4 and y > 4] == [5, 6, 7, 8, 7, 6, 5]
    assert (follower.win_rate, tactician.win_rate, tactician.frames[0]) == (1, 1, 14)


def test_on_tag_influence_wins_and_is_swept_less_than_shortest_path_hunters():
    influence = played("influence", "tag")
    assert influence.win_rate >= 0.7
    for heedless in (None, "tactician"):
        assert influence.statistics()["swept"].sum() < played(heedless, "tag").statistics()["swept"].sum()


def test_on_skirmish_the_tactician_beats_walking_up_and_striking():
    tactician, walker = played("tactician", "skirmish"), played(None, "skirmish")
    assert tactician.win_rate > walker.win_rate
    assert tactician.statistics()["hits"].mean() < walker.statistics()["hits"].mean()


def test_every_maze_is_solved():
    assert played("tactician", "maze").win_rate == 1
