import numpy as np
import pytest

from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.shooter.observe.entities import COLUMNS
from danmaku_env.shooter.observe.images import Plane
from tests.env.shooter.helpers import Scene, one_pattern


def test_entities_are_the_nearest_first_with_a_mask():
    scene = Scene()
    for distance in range(170, 0, -1):
        scene.bullet(0, 384 - distance, vx=4)
    observation = scene.game.view().observe("entities")
    columns = dict(zip(COLUMNS, observation["bullets"][0].T, strict=True))
    assert columns["dy"] * -448 == pytest.approx(np.arange(1, 129))
    assert (columns["vx"] == 0.5).all()
    assert observation["bullets_mask"].all()
    assert not observation["enemies_mask"].any()


def test_the_grid_is_centred_on_the_player_and_looks_ahead():
    scene = Scene()
    scene.player.x = 120
    scene.bullet(122, 384 - 38, side=2.0, vy=2)
    planes = scene.game.view().observe("grid")[0]
    assert [np.argwhere(plane).tolist() for plane in planes[:3]] == [[[14, 24]], [[16, 24]], [[20, 24]]]
    assert np.argwhere(planes[Plane.REACHABLE]).max(axis=0).tolist() == [36, 28]


def test_pixels_show_the_player_bullets_and_a_laser_that_brightens():
    scene = Scene(patterns=one_pattern(kind="laser", aim=False, warning=5))
    cast_pattern(scene.field, scene.rules, 0, 1, (-72, 0), False)
    scene.bullet(72, 224)
    scene.run()
    image = scene.game.view().observe("pixels")[0, :, :, 0]
    assert (image[72, 42], image[42, 63], image[30, 21], image[30, 42]) == (255, 200, 96, 0)
    scene.run(5)
    assert scene.game.view().observe("pixels")[0, 30, 21, 0] == 200


def test_centred_pixels_resolve_a_near_bullet_and_show_the_edges():
    scene = Scene()
    scene.player.x = 120
    scene.bullet(127, 384 - 9, side=1.0)
    image = scene.game.view().observe("centred_pixels")[0, :-2, :, 0]
    assert np.argwhere(image == 255).tolist() == [[41, 41], [41, 42], [42, 41], [42, 42]]
    assert np.argwhere(image == 200).tolist() == [[37, 45]]
    assert np.argwhere(image == 0).max(axis=0).tolist() == [74, 54]
    assert image[75, 0] == image[0, 55] == 48
