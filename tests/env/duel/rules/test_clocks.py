import pytest

from danmaku_env.duel.rules.clocks import tick_clocks
from tests.env.shooter.helpers import Scene


def tick(scene, frames):
    for _ in range(frames):
        tick_clocks(scene.field, scene.rules)


@pytest.mark.parametrize(
    ("difficulty", "start", "period", "top", "level"),
    [
        ("easy", 1, 1800, 16, 1),
        ("normal", 1, 900, 20, 1),
        ("hard", 6, 720, 22, 4),
        ("lunatic", 8, 900, 22, 8),
    ],
)
def test_rank_and_card_level_by_difficulty(difficulty, start, period, top, level):
    scene = Scene(difficulty=difficulty)
    tick(scene, period - 1)
    assert (scene.field.rank, scene.player.card_level) == (start, level)
    tick(scene, 1)
    assert scene.field.rank == start + 1
    scene.field.rank, scene.field.frame = top, 3599
    tick(scene, 1)
    assert (scene.field.rank, scene.player.card_level, scene.player.boss_level) == (top, level + 1, level + 1)


def test_damage_gains_one_every_720_frames_up_to_six():
    scene = Scene()
    damages = []
    for _ in range(5):
        tick(scene, 720)
        damages.append(scene.player.next_damage)
    assert damages == [3, 4, 5, 6, 6]
