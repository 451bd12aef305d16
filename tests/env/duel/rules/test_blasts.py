import pytest

from danmaku_env.shooter.kinds import (
    BulletKind,
    ParcelKind,
)
from tests.env.shooter.helpers import Scene, live


@pytest.mark.parametrize(("grade", "radius", "frames"), [(0, 72, 8), (1, 82, 9), (2, 92, 10), (3, 101, 11)])
def test_a_blast_starts_after_4_frames_and_grows_by_size(grade, radius, frames):
    scene = Scene()
    scene.kill(grade=grade)
    blast = scene.field.blasts.rows[0]
    scene.run(3)
    assert blast.radius == 0
    scene.run()
    assert blast.radius == 32
    scene.run(frames)
    assert blast.radius == radius
    scene.run()
    assert scene.field.blasts.count == 0


def test_blasts_run_along_a_chain():
    scene = Scene()
    for x in (60, 20, -20, -60, -140):
        scene.enemy(x, 100)
    scene.kill()
    scene.run(80)
    assert live(scene.enemies, "x").tolist() == [-140]


def test_a_blast_cancels_pellets_only_and_sends_them_back():
    scene = Scene()
    for kind in (BulletKind.PELLET, BulletKind.HEAVY, BulletKind.PATTERN):
        scene.bullet(90, 100, kind)
    scene.kill()
    scene.run(20)
    assert sorted(live(scene.bullets, "kind")) == [BulletKind.HEAVY, BulletKind.PATTERN]
    assert scene.sent(ParcelKind.PELLET)["detail"].tolist() == [1]
    assert scene.player.gauge == pytest.approx(101.2)
