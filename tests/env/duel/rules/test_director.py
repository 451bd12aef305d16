import numpy as np
import pytest

from danmaku_env.core.keys import BOMB
from danmaku_env.duel.rules.director import direct
from danmaku_env.shooter.kinds import (
    ParcelKind,
)
from tests.env.shooter.helpers import Scene


def sent_around(frame, difficulty="normal", frames=600):
    scene = Scene("survival", difficulty=difficulty, rules={"first_attack_frame": max(frame, 1)})
    for scene.field.frame in range(frame, frame + frames):
        scene.other.sent.count = 0
        direct(scene.match, scene.rules)
    return scene


def test_the_pressure_keeps_rising():
    scenes = [sent_around(frame) for frame in (0, 8000, 16_000)]
    pellets = [scene.other.tally.sent[ParcelKind.PELLET] for scene in scenes]
    assert pellets == pytest.approx([90, 186, 463], rel=0.05)
    assert [scene.other.player.card_level for scene in scenes] == [1, 8, 16]


def test_bullet_speed_has_no_cap():
    assert sent_around(240_000, frames=1).field.speed_scale == 101


def test_every_harder_difficulty_sends_more():
    totals = [sent_around(0, each).other.tally.sent.sum() for each in ("easy", "normal", "hard", "lunatic")]
    assert (np.diff(totals) > 0).all()


def test_the_players_attacks_go_nowhere():
    scene = Scene("survival")
    scene.player.gauge = 400
    scene.run_match(40, keys=(BOMB, 0))
    assert (scene.tally.sent[ParcelKind.BOSS], scene.field.sent.count, scene.other.enemies.count) == (1, 0, 0)
