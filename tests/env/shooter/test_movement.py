import math

import pytest

from danmaku_env.core.keys import DOWN, LEFT, RIGHT, SLOW, UP
from tests.env.shooter.helpers import Scene


@pytest.mark.parametrize(
    ("character", "fast", "slow"),
    [
        ("orb", 4, 2),
        ("laser", 5, 3),
        ("knife", 4, 2.25),
        ("icicle", 4.5, 2.25),
        ("gale", 5.5, 3.5),
        ("mist", 3.5, 2),
    ],
)
def test_each_character_has_its_speeds(character, fast, slow):
    scene = Scene(character=character)
    assert (scene.player.x, scene.player.y) == (0, 384)
    scene.run(1, RIGHT)
    scene.run(1, UP | SLOW)
    assert (scene.player.x, scene.player.y) == (fast, 384 - slow)


def test_a_diagonal_is_no_faster():
    scene = Scene()
    scene.run(1, LEFT | DOWN)
    assert (scene.player.x, scene.player.y) == pytest.approx((-4 / math.sqrt(2), 384 + 4 / math.sqrt(2)))


def test_opposite_arrows_cancel_and_the_spare_bit_is_ignored():
    scene = Scene()
    scene.run(1, LEFT | RIGHT | UP | 0x08)
    assert (scene.player.x, scene.player.y) == (0, 380)


@pytest.mark.parametrize(("keys", "corner"), [(LEFT | UP, (-136, 16)), (RIGHT | DOWN, (136, 432))])
def test_the_player_stops_at_the_edges(keys, corner):
    scene = Scene()
    scene.run(140, keys)
    assert (scene.player.x, scene.player.y) == corner
