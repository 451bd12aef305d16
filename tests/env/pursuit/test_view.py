import numpy as np

from danmaku_env.core.keys import DOWN, LEFT, RIGHT, SHOT
from danmaku_env.pursuit.kinds import HUNTER, PREY, SWEEPER
from danmaku_env.pursuit.observation import FEATURE_NAMES
from tests.env.pursuit.helpers import cell, press, started


def features(view):
    return {name: value for name, value in zip(FEATURE_NAMES, view.observe()[0], strict=True) if value}


def test_the_lit_cells_are_those_that_the_move_points_reach():
    game = started("e#../.p../s...", move_points=3)
    assert game.view().reachable[0].astype(int).tolist() == [[1, 0, 0, 0], [1, 1, 1, 0], [0, 1, 0, 0]]
    armed = started("e#../.p../s...", move_points=3, attack_range=1)
    assert np.argwhere(armed.view().reachable[0]).tolist() == [[0, 0], [1, 0]]


def test_keys_towards_a_cell_take_the_shortest_way():
    game = started("e#.p/...#", move_points=9)
    while word := game.view().key_towards(0, 2, 0):
        press(game, word)
    assert (cell(game.view()), game.frames[0]) == ((2, 0), 4)
    assert [game.view().key_towards(0, *goal) for goal in ((1, 0), (-1, 0), (9, 9))] == [0, 0, 0]


def test_a_seat_that_is_given_keys_moves_each_unit_in_a_frame_of_its_own():
    game, seen = started("e.p.p/....s"), []
    for _ in range(9):
        seen.append((game.view().turn[0], game.view(PREY).unit[0]))
        view = press(game, 0, prey=DOWN | SHOT, sweeper=LEFT)
    one_turn = [(HUNTER, 1), (PREY, 1), (PREY, 2)]
    assert seen == [*one_turn, *one_turn, (SWEEPER, 1), (HUNTER, 1), (HUNTER, 1)]
    assert [cell(view, unit) for unit in (1, 2, 3)] == [(2, 1), (4, 0), (3, 1)]
    assert (view.frames[0], view.steps[0]) == (9, 4)


def test_a_view_and_the_game_do_not_change_each_other():
    game = started("maze")
    before, view = game.checksum(), game.view()
    view.units.x[:] = 5
    view.walls[:] = True
    assert game.checksum() == before
    kept, walls = game.view(), game.view().walls
    game.reset(np.array([0]), np.array([9]))
    press(game, RIGHT, DOWN)
    np.testing.assert_array_equal(kept.walls, walls)
    assert cell(kept) == (0, 0)


def test_features_show_the_window_and_the_nearest_units_from_the_seats_own_side():
    game = started("s......../.e#..p..p")
    hunter, prey = features(game.view(HUNTER)), features(game.view(PREY))
    assert {"wall[1,0]", "wall[-2,0]", "wall[0,1]", "threat[-1,-1]"} <= hunter.keys()
    assert not {"wall[0,0]", "wall[2,0]", "quarry_dy", "threat_will_move"} & hunter.keys()
    assert (hunter["quarry_dx"], hunter["quarry_side_x"], hunter["threat_side_y"]) == (0.5, 1, -1)
    assert (prey["threat_dx"], prey["wall[-3,0]"], "quarry_present" in prey) == (-0.5, 1, False)
