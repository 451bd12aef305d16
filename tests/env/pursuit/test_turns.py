import pytest

from danmaku_env import Outcome
from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, SLOW, UP
from tests.env.pursuit.helpers import cell, press, started


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        (UP, (1, 0)),
        (DOWN | SLOW | BOMB, (1, 2)),
        (LEFT | UP, (0, 1)),
        (RIGHT | DOWN, (2, 1)),
        (LEFT | RIGHT | UP, (1, 0)),
        (UP | DOWN, (1, 1)),
    ],
)
def test_an_arrow_moves_one_cell_and_the_horizontal_one_counts(word, expected):
    assert cell(press(started("p../.e./..."), word)) == expected


@pytest.mark.parametrize("word", [UP, LEFT, RIGHT], ids=["edge", "wall", "prey"])
def test_a_blocked_move_spends_its_point(word):
    view = press(started("#ep", move_points=3, attack_range=1), word)
    assert (cell(view), view.units.move_points[0, 0]) == ((1, 0), 2)


def test_a_turn_ends_with_its_points_or_on_a_word_that_does_nothing():
    game = started("e......p", move_points=2, attack_range=1)
    turns = [press(game, word).turns[0] for word in (RIGHT, RIGHT, RIGHT, 0, SHOT)]
    assert turns == [0, 1, 1, 2, 3]


def test_a_turn_goes_on_while_a_strike_is_left():
    game = started("e.p", attack_range=1, prey_hit_points=2)
    assert press(game, RIGHT).turns[0] == 0
    view = press(game, SHOT)
    assert (view.turns[0], view.units.hit_points[0, 1]) == (1, 1)


def test_one_strike_a_turn_hits_the_weakest_prey_in_range():
    game = started("pe.p/..#p", move_points=3, attack_range=2, prey_hit_points=[3, 2, 1])
    assert press(game, SHOT, SHOT | UP).units.hit_points[0].tolist() == [1, 3, 1, 1]


def test_a_word_moves_before_it_strikes():
    game = started("e.p", attack_range=1)
    press(game, RIGHT | SHOT)
    assert [game.outcomes(seat)[0] for seat in range(3)] == [Outcome.WIN, Outcome.LOSS, Outcome.LOSS]


def test_with_range_zero_entering_catches_and_the_last_catch_wins():
    game = started("epp", prey_hit_points=5)
    assert press(game, RIGHT).units.alive[0].tolist() == [True, False, True]
    press(game, RIGHT)
    assert (game.outcomes()[0], game.statistics()["catches"][0]) == (Outcome.WIN, 2)


def test_walking_into_a_sweeper_loses():
    game = started("pes")
    press(game, RIGHT)
    assert (game.outcomes()[0], game.statistics()["swept"][0]) == (Outcome.LOSS, 1)


def test_time_runs_out_after_four_steps_a_cell_and_the_match_then_stands_still():
    game = started("e.p")
    assert press(game, *[0] * 11).playing[0]
    view = press(game, 0, RIGHT)
    assert (game.outcomes()[0], game.frames[0], cell(view)) == (Outcome.TIMEOUT, 12, (0, 0))
