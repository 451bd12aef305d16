import pytest

from danmaku_env.core.keys import LEFT
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.duel.rules.charge import fire_level
from danmaku_env.shooter.kinds import (
    BulletKind,
)
from tests.env.shooter.helpers import Scene, live, one_pattern


@pytest.mark.parametrize(("level", "frames", "reach"), [(2, 48, 192), (3, 64, 256), (4, 128, 448)])
def test_a_ring_clears_all_bullets_within_its_reach_for_nothing(level, frames, reach):
    scene = Scene()
    scene.player.y = 432
    scene.bullet(0, 432 - reach, BulletKind.PATTERN), scene.bullet(30, 432 - reach), scene.bullet(50, 400)
    fire_level(scene.field, scene.rules, level)
    scene.run(frames - 1, LEFT)
    assert scene.bullets.count == 2
    scene.run()
    assert live(scene.bullets, "x").tolist() == [30]
    assert (scene.field.ring.frames_left, scene.player.safe_frames) == (0, 0)
    assert (scene.tally.invulnerable_frames, scene.player.gauge, scene.tally.score) == (frames, 100, 0)


def test_a_ring_damages_enemies_and_removes_lasers_at_their_source():
    scene = Scene(patterns=one_pattern(kind="laser", duration=600))
    scene.enemy(120, 384)
    cast_pattern(scene.field, scene.rules, 0, 1, (0, 250), False)
    scene.run()
    fire_level(scene.field, scene.rules, 2)
    assert scene.field.lasers.count == 1
    scene.run(48)
    assert (scene.tally.kills, scene.field.lasers.count) == (1, 0)
