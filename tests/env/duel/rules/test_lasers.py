import math

import pytest

from danmaku_env.duel.rules.casts import cast_pattern
from tests.env.shooter.helpers import Scene, one_pattern


def lasers(**emitter):
    scene = Scene(patterns=one_pattern(kind="laser", **emitter))
    cast_pattern(scene.field, scene.rules, 0, 1, (-100, 100), False)
    scene.run()
    return scene


def test_a_laser_warns_then_hits_then_ends():
    scene = lasers(warning=20, duration=10)
    scene.run(19)
    assert scene.tally.hits == 0
    scene.run()
    assert scene.tally.hits == 1
    scene.run(10)
    assert scene.field.lasers.count == 0


@pytest.mark.parametrize(("aside", "hits"), [(5.4, 1), (5.6, 0)])
def test_a_slanted_laser_is_as_thick_as_its_size(aside, hits):
    scene = lasers(warning=2, size=8)
    angle = scene.field.lasers.rows[0].angle
    scene.player.x -= math.sin(angle) * aside
    scene.player.y += math.cos(angle) * aside
    scene.run(5)
    assert scene.tally.hits == hits


def test_at_most_48_lasers():
    scene = lasers(count=50, spread=300)
    assert (scene.field.lasers.count, scene.tally.dropped) == (48, 2)
