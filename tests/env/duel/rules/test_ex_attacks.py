import numpy as np
import pytest

from danmaku_env.core.keys import RIGHT
from danmaku_env.core.shapes import Shape
from danmaku_env.duel.rules.ex_attacks import land_ex_attack
from danmaku_env.shooter.kinds import Character
from tests.env.shooter.helpers import Scene, live_rows, parcel


def landed(character, x=0, y=100, safe=True):
    scene = Scene()
    scene.player.safe_frames = 10**6 * safe
    land_ex_attack(scene.field, character.value, parcel(x, y))
    return scene, scene.field.ex_attacks.rows[0]


def test_an_orb_is_tossed_falls_and_bounces():
    scene, orb = landed(Character.ORB, x=140)
    orb.vx = 1
    assert (orb.radius, orb.vy) == (18, -2)
    scene.run(50)
    assert (orb.vx, orb.vy) == pytest.approx((-1, 0))
    scene.run(90)
    assert orb.vy == 3


@pytest.mark.parametrize(("distance", "touched"), [(20.99, True), (21.01, False)])
def test_a_circle_meets_the_players_circle(distance, touched):
    scene, _ = landed(Character.ORB, distance * 0.6, 384 + distance * 0.8)
    assert scene.is_touched() == touched


def test_a_marker_becomes_an_upward_laser():
    scene, laser = landed(Character.LASER, safe=False)
    scene.player.x, scene.player.y = laser.x, 20
    scene.run(59)
    assert (laser.shape_kind, laser.y, scene.tally.hits) == (Shape.LASER, 448, 0)
    scene.run()
    assert scene.tally.hits == 1
    scene.run(40)
    assert scene.field.ex_attacks.count == 0


def test_five_aimed_knives_leave_six_frames_apart():
    scene, _ = landed(Character.KNIFE)
    scene.run(40)
    knives = live_rows(scene.field.ex_attacks)
    assert np.diff(knives["y"]) == pytest.approx([-21] * 4)
    assert (knives["radius"].tolist(), knives["vy"].tolist()) == ([12] * 5, [3.5] * 5)


def test_an_icicle_drops_near_the_player():
    scene, icicle = landed(Character.ICICLE, x=130)
    assert (icicle.shape_kind, icicle.width, icicle.height, icicle.y) == (Shape.RECT, 6, 32, 0)
    assert abs(icicle.x) <= 32
    scene.run(100)
    assert icicle.vy == pytest.approx(2.8)
    scene.run(70)
    assert icicle.vy == 4.5


def test_a_gale_speeds_up_and_bounces_once():
    scene, gale = landed(Character.GALE)
    scene.run(10)
    assert gale.vy == pytest.approx(1.2)
    scene.run(80)
    assert (gale.vy < 0, gale.bounces) == (True, 1)
    scene.run(60)
    assert scene.field.ex_attacks.count == 0


def test_a_mist_slows_but_never_hits():
    scene, mist = landed(Character.MIST, safe=False)
    mist.x, mist.y = 0, 384
    scene.run()
    scene.run(1, RIGHT)
    assert (scene.player.x, scene.tally.hits) == (1.6, 0)
    scene.run(299)
    assert (scene.field.ex_attacks.count, scene.player.speed_factor) == (0, 1)
