import pytest

from danmaku_env.duel.rules.scoring import earn_spell_points, score_cancel, score_kill
from danmaku_env.shooter.kinds import (
    ParcelKind,
)
from tests.env.shooter.helpers import Scene

NOTHING_SENT = {"pellet_cost": 10_000, "spirit_cost": 10_000}


def points(scene):
    player = scene.player
    return player.bullet_points, player.spirit_points, player.ex_points, player.spell_points


@pytest.mark.parametrize(
    ("spirit", "combo", "earned", "gauge"),
    [
        (False, 0, (30, 4, 4, 20), 1),
        (False, 8, (54, 12, 4, 500), 1 + 8 / 128),
        (False, 200, (60, 28, 4, 6000), 2),
        (True, 0, (30, 0, 10, 2000), 1),
        (True, 64, (60, 0, 10, 22_000), 1.5),
    ],
)
def test_what_a_kill_earns_at_rank_10(spirit, combo, earned, gauge):
    scene = Scene(rules=NOTHING_SENT)
    scene.field.rank, scene.player.combo = 10, combo
    score_kill(scene.field, scene.rules, spirit, (0, 0))
    assert (points(scene), scene.player.gauge, scene.player.combo) == (earned, 100 + gauge, combo + 1)


@pytest.mark.parametrize(("difficulty", "bullet_points"), [("normal", 2), ("hard", 2.5), ("lunatic", 8 / 3)])
@pytest.mark.parametrize(("combo", "spell_points"), [(7, 140), (150, 2000)])
def test_what_a_cancel_earns_at_rank_10(difficulty, bullet_points, combo, spell_points):
    scene = Scene(difficulty=difficulty)
    scene.field.rank, scene.player.combo = 10, combo
    score_cancel(scene.field, scene.rules, (0, 0))
    assert points(scene) == pytest.approx((bullet_points, 2, 0, spell_points))
    assert scene.player.combo == combo


def test_spell_points_reset_45_frames_after_the_combo():
    scene = Scene()
    scene.kill()
    scene.run(49)
    assert scene.player.combo == 1
    scene.run()
    assert scene.player.combo == 0
    scene.run(44)
    assert scene.player.spell_points == 11
    scene.run()
    assert scene.player.spell_points == 0


def test_three_thresholds_send_bosses_and_points_have_a_cap():
    scene = Scene()
    bosses = []
    for _ in range(11):
        earn_spell_points(scene.field, scene.rules, 100_000, 1)
        bosses.append(len(scene.sent(ParcelKind.BOSS)))
    assert bosses == [1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3]
    assert scene.player.spell_points == 999_990
