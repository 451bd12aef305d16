import pytest

from danmaku_env.duel.rules.sending import send, send_card
from danmaku_env.shooter.kinds import (
    BulletKind,
)
from tests.env.shooter.helpers import Scene, live, live_rows


@pytest.mark.parametrize(
    ("parcel_kind", "bullet_kind", "side"), [(0, BulletKind.PELLET, 4), (1, BulletKind.HEAVY, 10)]
)
def test_a_pellet_lands_on_the_other_field_on_time(parcel_kind, bullet_kind, side):
    scene = Scene()
    send(scene.field, scene.rules, parcel_kind, 3, (0, 0))
    _, _, _, arrival, _, _, x, y = scene.field.sent.rows[0].item()
    scene.run_match(arrival - 1)
    assert scene.other.bullets.count == 0
    scene.run_match()
    landed = [live(scene.other.bullets, column).tolist() for column in ("x", "y", "kind", "side", "returns")]
    assert landed == [[x], [y], [bullet_kind], [side], [3]]
    assert (scene.bullets.count, scene.field.sent.count) == (0, 0)


@pytest.mark.parametrize(("level", "after"), [(5, 6), (16, 16)])
def test_a_card_is_cast_at_the_senders_level_and_raises_it(level, after):
    scene = Scene()
    scene.player.card_level = level
    send_card(scene.field, scene.rules, 2)
    scene.run_match(30)
    assert set(live_rows(scene.other.casts)["level"]) == {level}
    assert scene.player.card_level == after
