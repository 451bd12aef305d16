import numpy as np
import pytest

from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.duel.rules.ex_attacks import land_ex_attack
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.kinds import BulletKind, Character
from tests.env.shooter.helpers import Scene, one_pattern, parcel

STILL, RIGHT, LEFT, DOWN, UP = range(5)


def named(scene, seat=0):
    return dict(zip(FEATURE_NAMES, scene.game.view(seat).observe()[0].tolist(), strict=True))


def clearance(scene):
    return scene.game.view().observe()[0, CLEARANCE].reshape(17, 4)


def test_clearance_is_one_for_a_hit_and_fades_with_the_gap():
    scene = Scene()
    assert not clearance(scene).any()
    scene.bullet(9.5, 384)
    assert clearance(scene)[STILL].tolist() == [0.25] * 4
    assert clearance(scene)[RIGHT, 0] == 1
    assert clearance(scene)[LEFT].tolist() == pytest.approx([1 / 12, 0, 0, 0])


@pytest.mark.parametrize("seed", range(3))
def test_the_first_horizons_foretell_real_hits(seed):
    random = np.random.default_rng(seed)
    bullets = [(*random.uniform(-40, 40, 2), *random.uniform(-3, 3, 2)) for _ in range(14)]
    foretold, happened = [], []
    for move, keys in enumerate(MOVE_KEYS.tolist()):
        scene = Scene()
        scene.player.x = 125
        for x, y, vx, vy in bullets:
            scene.bullet(110 + x, 384 + y, BulletKind.PATTERN, 6.0, vx, vy)
        foretold.append(clearance(scene)[move, :3].max() == 1)
        scene.run(8, keys)
        happened.append(scene.tally.hits == 1)
    assert foretold == happened
    assert 0 < sum(happened) < 17


def test_a_laser_shows_from_the_frame_at_which_it_will_hit():
    scene = Scene(patterns=one_pattern(kind="laser", warning=10))
    cast_pattern(scene.field, scene.rules, 0, 1, (0, 100), False)
    scene.run()
    assert clearance(scene)[STILL].tolist() == clearance(scene)[UP].tolist() == [0, 0, 0, 1]
    assert not clearance(scene)[RIGHT].any()


def test_a_circle_shows_and_a_mist_does_not():
    scene = Scene()
    land_ex_attack(scene.field, Character.MIST.value, parcel())
    assert not clearance(scene).any()
    land_ex_attack(scene.field, Character.ORB.value, parcel(27 * 0.6, 384 + 27 * 0.8))
    orb = scene.field.ex_attacks.rows[1]
    orb.vx = orb.vy = 0
    assert clearance(scene)[STILL].tolist() == pytest.approx([0.25] * 4)


def test_enemies_come_nearest_first():
    scene = Scene()
    scene.enemy(0, 160), scene.enemy(-72, 384)
    features = named(scene)
    assert (features["enemy[0].dx"], features["enemy[1].dy"], features["enemy[2].present"]) == (-0.5, -0.5, 0)


def test_each_seat_sees_the_game_from_its_own_side():
    scene = Scene()
    scene.player.x, scene.other.player.gauge = 72, 300
    first, second = named(scene, 0), named(scene, 1)
    assert first["player.x"] == second["opponent.x"] == 0.5
    assert second["player.gauge"] == first["opponent.gauge"] == 0.75
