import numpy as np

from danmaku_env import Outcome
from tests.env.pursuit.helpers import cell, play, press, started


def test_fleeing_prey_rest_every_third_turn():
    game = started("ep......", prey="flee")
    assert [cell(press(game, 0), 1)[0] for _ in range(6)] == [2, 3, 3, 4, 5, 5]


def test_wandering_prey_go_every_way_but_not_onto_walls_or_units():
    view = press(started(".#../ep../....", range(100), prey="wander"), 0)
    assert set(zip(view.units.x[:, 1], view.units.y[:, 1], strict=True)) == {(1, 1), (2, 1), (1, 2)}


def test_a_guard_closes_in_and_strikes_even_while_it_rests():
    game = started("e..p", prey="guard", hit_points=3)
    assert [press(game, 0).units.hit_points[0, 0] for _ in range(4)] == [3, 2, 1, 0]
    assert (game.outcomes()[0], game.statistics()["hits"][0]) == (Outcome.LOSS, 3)


def test_a_sweeper_walks_round_walls_and_prey_every_other_turn():
    game = started("e#s/.p./...")
    cells = [cell(press(game, 0), 2) for _ in range(12)]
    assert cells[1::2] == [(2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0)]
    assert cells[2::2] == cells[1:-1:2]
    assert game.outcomes()[0] == Outcome.LOSS


def test_the_built_in_hunter_walks_up_and_strikes():
    game = started("e...p", attack_range=2, move_points=4, prey_hit_points=3)
    assert play(game)[-1] == (3, 0)
    np.testing.assert_array_equal(game.outcomes(), Outcome.WIN)
