import pytest

from danmaku_env.core.keys import SHOT
from danmaku_env.duel.rules.shots import fire_strong_shot
from danmaku_env.shooter.kinds import (
    CHARACTER_NAMES,
    ShotKind,
)
from tests.env.shooter.helpers import Scene, live


def test_a_press_fires_six_shots_and_holding_fires_no_more():
    scene = Scene()
    scene.run(15, SHOT)
    assert scene.field.shots.count == 6
    scene.run(15, SHOT)
    assert scene.tally.volleys == 3


def test_tapping_faster_does_not_raise_the_rate_of_fire():
    for period in (2, 7, 15):
        scene = Scene()
        for frame in range(60):
            scene.run(1, SHOT if frame % period == 0 else 0)
        assert scene.tally.volleys == 12


def test_a_shot_stops_at_the_first_enemy():
    scene = Scene(rules={"fairy_hit_points": 1000})
    scene.enemy(0, 300), scene.enemy(0, 200)
    scene.run(1, SHOT)
    scene.run(40)
    assert live(scene.enemies, "hit_points").tolist() == [1000 - 6 * 12, 1000]


@pytest.mark.parametrize(("x", "damaged"), [(22.0, True), (22.1, False)])
def test_a_fairys_box_for_shots_is_24(x, damaged):
    scene = Scene(rules={"fairy_hit_points": 1000})
    scene.enemy(x, 320)  # the right barrel is at 6, and a shot is 8 wide
    scene.run(1, SHOT)
    scene.run(10)
    assert (scene.enemies.hit_points[0] < 1000) == damaged


def test_a_strong_shot_pierces():
    scene = Scene(character="laser", rules={"fairy_hit_points": 1000})
    scene.enemy(0, 300), scene.enemy(0, 200)
    fire_strong_shot(scene.field, scene.rules)
    scene.run(30)
    assert (live(scene.enemies, "hit_points") < 1000).all()


def test_each_character_has_its_own_strong_shot():
    looks = set()
    for character in CHARACTER_NAMES:
        scene = Scene(character=character)
        fire_strong_shot(scene.field, scene.rules)
        assert (live(scene.field.shots, "kind") == ShotKind.STRONG).all()
        looks.add((scene.field.shots.count, scene.field.shots.side[0]))
    assert len(looks) == 6
