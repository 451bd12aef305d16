import pytest

from danmaku_env.core.keys import BOMB, SHOT
from danmaku_env.shooter.kinds import (
    ParcelKind,
)
from tests.env.shooter.helpers import Scene


def test_the_charge_grows_from_the_tenth_frame_up_to_the_gauge():
    scene = Scene()
    scene.run(9, SHOT)
    assert scene.player.charge == 0
    scene.run(1, SHOT)
    assert scene.player.charge == 4
    scene.run(60, SHOT)
    assert scene.player.charge == scene.player.gauge == 100


@pytest.mark.parametrize(
    ("charge", "level", "cost"), [(100, 1, 0), (199, 1, 0), (200, 2, 100), (300, 3, 200), (400, 4, 300)]
)
def test_a_release_fires_its_level_at_its_cost(charge, level, cost):
    scene = Scene()
    scene.player.gauge, scene.player.charge = 400, charge
    scene.run()
    assert (scene.tally[f"c{level}"], scene.player.gauge, scene.player.charge) == (1, 400 - cost, 0)
    assert scene.field.shots.count == 4
    assert len(scene.sent(ParcelKind.CARD)) == (level in (2, 3))
    assert len(scene.sent(ParcelKind.BOSS)) == (level == 4)


def test_a_release_below_100_fires_nothing():
    scene = Scene()
    scene.player.charge = 99
    scene.run()
    assert (scene.player.charge, scene.field.shots.count, scene.player.safe_frames) == (0, 0, 0)


def test_c1_gives_eight_safe_frames():
    scene = Scene()
    scene.player.charge = 100
    scene.bullet(0, 384)
    scene.run(8)
    assert scene.tally.hits == 0
    scene.run()
    assert scene.tally.hits == 1


def test_300_frames_at_the_cap_fire_the_charge():
    scene = Scene()
    scene.run(9 + 25 + 298, SHOT)
    assert scene.tally.c1 == 0
    scene.run(1, SHOT)
    assert (scene.tally.c1, scene.tally.forced_releases, scene.player.charge) == (1, 1, 0)


def test_the_charge_cannot_grow_while_the_ring_does():
    scene = Scene()
    scene.player.gauge, scene.player.charge = 400, 200
    scene.run()
    scene.run(47, SHOT)
    assert scene.player.charge == 0
    scene.run(1, SHOT)
    assert scene.player.charge == 4


@pytest.mark.parametrize(("gauge", "level"), [(200, 2), (299, 2), (300, 3), (400, 4)])
def test_a_bomb_fires_the_highest_level_and_empties_the_gauge(gauge, level):
    scene = Scene()
    scene.player.gauge = gauge
    scene.run(1, BOMB)
    assert (scene.tally[f"c{level}"], scene.tally.bombs, scene.player.gauge) == (1, 1, 0)


def test_a_bomb_needs_200_and_a_fresh_press():
    scene = Scene()
    scene.player.gauge = 199
    scene.run(1, BOMB)
    scene.player.gauge = 400
    scene.run(1, BOMB)
    assert scene.tally.bombs == 0
