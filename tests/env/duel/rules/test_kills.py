import pytest

from danmaku_env.shooter.kinds import (
    EnemyKind,
    ParcelKind,
)
from tests.env.shooter.helpers import Scene


@pytest.mark.parametrize(("kind", "blasts"), [(EnemyKind.SPIRIT, 0), (EnemyKind.ACTIVE_SPIRIT, 1)])
def test_only_an_activated_spirit_blasts(kind, blasts):
    scene = Scene()
    scene.kill(kind)
    assert (scene.field.blasts.count, scene.field.spirits) == (blasts, 0)


@pytest.mark.parametrize(("returns", "sent"), [(0, [1]), (1, [2]), (2, [])])
def test_a_killed_spirit_goes_back_at_most_twice(returns, sent):
    scene = Scene()
    scene.kill(EnemyKind.SPIRIT, grade=returns)
    assert scene.sent(ParcelKind.SPIRIT)["detail"].tolist() == sent


@pytest.mark.parametrize(
    ("kind", "items"), [(EnemyKind.BOSS, 1), (EnemyKind.VISITOR, 1), (EnemyKind.FAIRY, 0)]
)
def test_bosses_and_the_visitor_drop_items(kind, items):
    scene = Scene()
    scene.kill(kind)
    assert scene.field.items.count == items
