import numpy as np

from tests.env.navigation.helpers import scipy_steps
from tests.env.pursuit.helpers import cell, started


def test_open_is_four_by_four_with_the_units_in_place():
    view = started("open").view()
    assert (view.shape, cell(view), cell(view, 1)) == ((4, 4), (3, 2), (0, 0))


def test_on_tag_no_spawn_cell_repeats_until_all_are_used():
    floor = np.flatnonzero(~started("tag").view().walls[0])
    view = started("tag", range(2 * len(floor))).view()
    cells = view.units.y * view.shape[1] + view.units.x
    first_deck, second_deck = np.split(cells, 2)
    for dealt in (*first_deck.T, *second_deck.T):
        assert sorted(dealt) == floor.tolist()
    assert (first_deck != second_deck).any()
    assert all(len(set(match)) == len(match) for match in cells)


def test_every_maze_is_new_and_all_of_it_can_be_reached():
    view = started("maze", range(100)).view()
    assert len({walls.tobytes() for walls in view.walls}) == 100
    for walls in view.walls:
        np.testing.assert_array_equal(scipy_steps(walls, cell(view)) < 0, walls)
        assert not walls[cell(view, 1)[::-1]]


def test_a_start_depends_on_its_seed_alone():
    for name in ("tag", "maze"):
        used = started(name, [1, 2, 3])
        used.reset(np.array([2]), np.array([2**63 - 1]))
        assert used.checksum(2) == started(name, [2**63 - 1]).checksum() != used.checksum(0)
