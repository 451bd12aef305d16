import numpy as np
import pytest

from danmaku_env.duel.rules.bullets import land_pellet
from danmaku_env.shooter.kinds import (
    BulletKind,
)
from tests.env.shooter.helpers import Scene, live, parcel


def test_each_class_has_its_cap_and_drops_are_counted():
    scene = Scene()
    for kind in [BulletKind.PELLET] * 170 + [BulletKind.HEAVY] * 10 + [BulletKind.PATTERN] * 363:
        scene.bullet(0, 0, kind)
    assert np.bincount(live(scene.bullets, "kind")).tolist() == [170, 5, 360]
    assert scene.tally.dropped == 8


def test_a_bullet_flies_straight_and_leaves():
    scene = Scene()
    scene.bullet(140, 100, vx=2, vy=-1), scene.bullet(0, 0)
    scene.run(10)
    assert (scene.bullets.x[0], scene.bullets.y[0]) == (160, 90)
    scene.run()
    assert live(scene.bullets, "x").tolist() == [0]


@pytest.mark.parametrize(
    ("difficulty", "speed"), [("easy", 1.3), ("normal", 1.6), ("hard", 2.1), ("lunatic", 2.4)]
)
def test_pellet_speed_at_rank_10(difficulty, speed):
    scene = Scene(difficulty=difficulty)
    scene.field.rank = 10
    for _ in range(170):
        land_pellet(scene.field, scene.rules, parcel())
    assert (scene.speeds().min(), scene.speeds().max()) == pytest.approx((speed - 0.4, speed + 0.4), abs=0.03)


def test_two_pellets_in_three_aim_and_the_rest_fall():
    scene = Scene()
    scene.player.x, scene.player.y = 100, 64
    for _ in range(170):
        land_pellet(scene.field, scene.rules, parcel())
    aimed, falling = np.abs(scene.headings()) <= 13.01, np.abs(scene.headings() - 90) <= 15.01
    assert (aimed | falling).all()
    assert aimed.mean() == pytest.approx(2 / 3, abs=0.1)
