import math

import pytest

from danmaku_env.core.keys import BOMB, LEFT, SHOT
from danmaku_env.duel.rules.hits import take_hit
from tests.env.shooter.helpers import Scene, live


@pytest.mark.parametrize(("dx", "dy", "touched"), [(3.5, 3.5, True), (3.51, 0, False), (0, -3.51, False)])
def test_touching_a_bullet_counts(dx, dy, touched):
    scene = Scene()
    scene.bullet(dx, 384 + dy)
    assert scene.is_touched() == touched


@pytest.mark.parametrize(("dx", "touched"), [(9.5, True), (9.51, False)])
def test_a_fairys_box_for_contact_is_16(dx, touched):
    scene = Scene()
    scene.enemy(dx, 384)
    assert scene.is_touched() == touched


@pytest.mark.parametrize(
    ("life", "damage", "life_after", "damage_after", "gauge_after"),
    [
        (10, 2, 8, 2, 150),
        (10, 6, 4, 4, 190),
        (10, 5, 5, 3, 180),
        (10, 4, 6, 3, 170),
        (2, 6, 1, 4, 400),
        (1, 2, 0, 2, 230),
    ],
)
def test_what_a_hit_costs_and_gives(life, damage, life_after, damage_after, gauge_after):
    scene = Scene()
    player = scene.player
    player.life, player.next_damage, player.charge, player.combo = life, damage, 80, 9
    take_hit(scene.field, scene.rules)
    assert (player.life, player.next_damage, player.gauge) == (life_after, damage_after, gauge_after)
    assert (player.charge, player.combo) == (0, 0)


def test_a_hit_takes_control_for_60_frames_and_protects_for_120():
    scene = Scene()
    scene.player.y, scene.player.gauge = 224, 400
    take_hit(scene.field, scene.rules)
    scene.run(60, LEFT | SHOT | BOMB)
    assert math.hypot(scene.player.x, scene.player.y - 224) == pytest.approx(90, abs=0.01)
    assert (scene.tally.volleys, scene.tally.bombs) == (0, 0)
    scene.bullet(scene.player.x, scene.player.y)
    scene.run(60)
    assert scene.tally.hits == 1
    scene.run()
    assert scene.tally.hits == 2


def test_a_hit_clears_176_px():
    scene = Scene()
    scene.bullet(0, 384 - 176), scene.bullet(0, 384 - 177)
    take_hit(scene.field, scene.rules)
    scene.run(20)
    assert live(scene.bullets, "y").tolist() == [384 - 177]
