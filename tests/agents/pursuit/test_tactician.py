import numpy as np

from danmaku_agents.pursuit.tactician import Tactician
from danmaku_env import Lineup, Outcome, make_game
from danmaku_env.pursuit.layout import MAX_SIDE, draw
from tests.env.navigation.helpers import random_grids, scipy_steps
from tests.env.pursuit.helpers import cell, play, started


def game_on(walls, start, goal, **keywords):
    return make_game("pursuit", map=draw(walls, np.array([(0, *start), (1, *goal)])), **keywords)


def test_it_takes_as_many_steps_as_scipy_says_or_stops_at_the_nearest_cell():
    won = 0
    for walls, start, goal in random_grids(400):
        steps = scipy_steps(walls, start)
        game = game_on(walls, start, goal, max_steps=int(steps.max()) + 3)
        trail = play(game, Tactician())
        if steps[goal[::-1]] > 0:
            assert (game.outcomes()[0], game.frames[0]) == (Outcome.WIN, steps[goal[::-1]])
            won += 1
        else:
            squares = ((np.argwhere(steps >= 0)[:, ::-1] - goal) ** 2).sum(axis=1)
            assert (np.subtract(trail[-1], goal) ** 2).sum() == squares.min()
            assert trail[-1] == trail[-2] == trail[-3]
    assert 200 < won < 370


def test_its_search_covers_a_winding_map_of_the_largest_size():
    walls = np.zeros((MAX_SIDE, MAX_SIDE), dtype=bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    lineup = Lineup(game_on(walls, (0, 0), (0, MAX_SIDE - 1)), [Tactician()])
    lineup.reset(np.arange(1), np.arange(1))
    lineup.game.advance(lineup.keys())
    assert cell(lineup.game.view()) == (1, 0)  # away from the prey


def test_a_short_search_distance_leaves_it_stuck_at_the_wall():
    assert play(started("wall"), Tactician(search_distance=2))[-1] == (4, 3)


def test_it_strikes_the_weakest_from_full_range_and_then_gets_away():
    game = started("p..e....p", move_points=5, attack_range=2, prey_hit_points=[3, 2], max_steps=5)
    assert [x for x, _ in play(game, Tactician())] == [3, 4, 5, 6, 5, 4]
    assert game.view().units.hit_points[0].tolist() == [1, 3, 1]


def test_it_backs_off_to_full_range_before_it_strikes():
    game = started("...ep", move_points=2, attack_range=3)
    assert (play(game, Tactician())[-1], game.outcomes()[0]) == ((1, 0), Outcome.WIN)
