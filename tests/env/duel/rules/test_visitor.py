import numpy as np

from danmaku_env.duel.rules.visitor import run_visitor
from danmaku_env.shooter.kinds import (
    BulletKind,
)
from tests.env.shooter.helpers import Scene, live


def test_the_visitor_enters_both_fields_and_sprays():
    scene = Scene(rules={"first_visit_frame": 5})
    scene.run_match(80)
    for field in (scene.field, scene.other):
        assert live(field.enemies, "hit_points").tolist() == [830]
        assert set(live(field.bullets, "kind")) == {BulletKind.PELLET, BulletKind.PATTERN}


def test_visits_come_ever_sooner_down_to_24_seconds():
    scene = Scene(rules={"first_visit_frame": 49 * 60})
    frames = [0]
    for _ in range(8):
        scene.field.frame = scene.field.next_visit_frame
        frames.append(scene.field.frame)
        run_visitor(scene.field, scene.rules)
    assert (np.diff(frames) / 60).tolist() == [49, 44, 39, 34, 29, 24, 24, 24]
