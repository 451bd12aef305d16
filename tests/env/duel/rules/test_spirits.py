import pytest

from danmaku_env.core.keys import SHOT, SLOW
from danmaku_env.duel.rules.blasts import light_blast
from danmaku_env.duel.rules.spirits import land_spirit
from danmaku_env.shooter.kinds import (
    EnemyKind,
)
from tests.env.shooter.helpers import Scene, live, parcel


def test_at_most_ten_spirits():
    scene = Scene()
    for _ in range(12):
        land_spirit(scene.field, scene.rules, parcel())
    assert (scene.enemies.count, scene.tally.dropped) == (10, 2)


@pytest.mark.parametrize(("kind", "loss"), [(EnemyKind.SPIRIT, 18), (EnemyKind.ACTIVE_SPIRIT, 36)])
def test_spirits_take_a_share_of_shot_damage(kind, loss):
    scene = Scene()
    scene.enemies.burst_frame[scene.enemy(0, 300, kind)] = 1000
    scene.run(1, SHOT)
    scene.run(30)
    assert scene.enemies.hit_points[0] == 48 - loss


def test_spirits_take_four_times_blast_damage():
    scene = Scene()
    scene.enemy(0, 100, EnemyKind.SPIRIT), scene.enemy(0, 100, grade=3)
    light_blast(scene.field, (0, 100), 0)
    scene.run(4)
    assert live(scene.enemies, "hit_points").tolist() == [48 - 16, 48 - 4]


def test_the_zone_activates_a_spirit_which_rises_and_bursts_after_160_frames():
    scene = Scene()
    scene.enemy(0, 384 - 96, EnemyKind.SPIRIT), scene.enemy(120, 200, EnemyKind.SPIRIT)
    scene.run(20)
    assert scene.tally.spirits_activated == 0
    scene.run(16, SLOW)
    assert live(scene.enemies, "kind").tolist() == [EnemyKind.ACTIVE_SPIRIT, EnemyKind.SPIRIT]
    scene.run(159)
    assert (scene.player.zone_radius, scene.bullets.count) == (0, 0)
    assert scene.enemies.y[0] < 384 - 96 - 40
    scene.run()
    assert (scene.field.spirits, scene.bullets.count, scene.tally.kills) == (1, 3, 0)
    assert scene.headings()[1] == pytest.approx(90, abs=0.01)
