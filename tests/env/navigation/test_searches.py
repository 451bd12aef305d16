import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from danmaku_agents.navigation import flood_fill, flood_fill_in_time, follow_wall, greedy_step, influence_map
from danmaku_env import DanmakuError
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, UP
from danmaku_env.navigation.influence import add_open_influence
from danmaku_env.navigation.timed import MAX_COLUMNS, block_cells
from tests.env.navigation.helpers import random_grids, scipy_steps


def assert_walkable(path, walls, start, goal):
    assert (path[0], path[-1]) == (start, goal)
    assert (np.abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()
    assert not any(walls[y, x] for x, y in path)


def test_the_greedy_step_takes_the_axis_that_differs():
    assert [greedy_step(*gap) for gap in ((3, 0), (-1, 5), (0, 2), (0, -2), (0, 0))] == [
        RIGHT,
        LEFT,
        DOWN,
        UP,
        0,
    ]
    assert [greedy_step(*gap, across_first=False) for gap in ((3, 0), (-1, 5))] == [RIGHT, DOWN]


def test_the_flood_fill_agrees_with_scipy_within_its_limit():
    for walls, start, goal in random_grids(150):
        steps, flood = scipy_steps(walls, start), flood_fill(walls, start)
        np.testing.assert_array_equal(flood.steps, steps)
        np.testing.assert_array_equal(flood_fill(walls, start, 3).steps, np.where(steps > 3, -1, steps))
        assert len(flood.cells) == flood.reachable.sum()  # no cell twice
        path = flood.path_to(goal)
        assert len(path) == steps[goal[::-1]] + 1
        if path:
            assert_walkable(path, walls, start, goal)


def test_the_nearest_cell_is_nearest_in_a_straight_line():
    assert flood_fill([[0, 0, 1, 0], [0, 0, 1, 0]], (0, 0)).nearest((3, 1)) == (1, 1)


def test_the_wall_follower_arrives_wherever_a_way_exists():
    for walls, start, goal in random_grids(300, seed=1):
        path = follow_wall(walls, start, goal)
        assert bool(path) == (scipy_steps(walls, start)[goal[::-1]] > 0)
        if path:
            assert_walkable(path, walls, start, goal)


def test_the_wall_follower_turns_right():
    walls = [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert follow_wall(walls, (0, 1), (2, 1)) == [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1)]


@pytest.mark.parametrize("columns", [1, 9, MAX_COLUMNS])
def test_the_fill_in_time_equals_repeated_dilation(columns):
    rng = np.random.default_rng(columns)
    for _ in range(20):
        blocked = rng.random((8, 7, columns)) < rng.uniform(0.3, 0.85)
        start = (columns - 1, 3)
        expected = np.zeros_like(blocked)
        expected[0, 3, -1] = True
        for time in range(1, len(blocked)):
            expected[time] = binary_dilation(expected[time - 1], np.ones((3, 3))) & ~blocked[time]
        flood = flood_fill_in_time(blocked, start)
        np.testing.assert_array_equal(flood.reachable, expected)
        assert flood.last == expected.any(axis=(1, 2)).sum() - 1
        y, x = np.argwhere(expected[flood.last])[0]
        path = flood.path_to((x, y))
        assert (path[0], path[-1]) == (start, (x, y))
        assert np.abs(np.diff(path, axis=0)).max(initial=0) <= 1
        assert all(expected[time, y, x] for time, (x, y) in enumerate(path))


def test_a_blocked_rectangle_is_cut_to_the_grid():
    layer = np.zeros(3, dtype=np.int64)
    for rectangle in ((-5, -5, 1, 0), (3, 1, 4, 9), (70, 0, 80, 2), (-9, 0, -1, 2)):
        block_cells(layer, *rectangle)
    assert layer.tolist() == [0b00011, 0b11000, 0b11000]


def test_influence_goes_round_walls_and_adds_up():
    scores = influence_map([[0, 1, 0], [0, 0, 0]], {(0, 0): 6.0, (2, 0): -3.0}, limit=3)
    np.testing.assert_allclose(scores, [[6.0, np.nan, -3.0], [2.25, 1.0, 0.0]])


def test_open_influence_fades_with_distance_and_ends_at_its_reach():
    scores = np.zeros((1, 4))
    add_open_influence(scores, (0.0, 0.0), 6.0, 2.5)
    assert scores.tolist() == [[6.0, 3.0, 2.0, 0.0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: flood_fill([0, 0], (0, 0)), "rows by columns"),
        (lambda: flood_fill([[0, 0]], (0, 1)), "the y of start"),
        (lambda: flood_fill([[0, 0]], 3), "must be a cell"),
        (lambda: flood_fill([[0, 0]], (0, 0), -1), "limit"),
        (lambda: flood_fill([[0, 0]], (0, 0)).path_to((-1, 0)), "the x of goal"),
        (lambda: flood_fill_in_time(np.zeros((2, 2, 63)), (0, 0)), "columns"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(DanmakuError, match=message):
        call()
