from danmaku_env.duel.rules.items import drop_item
from danmaku_env.shooter.kinds import ItemKind, ParcelKind
from tests.env.shooter.helpers import Scene


def collect(kind, x=0):
    scene = Scene()
    drop_item(scene.field, scene.rules, (x, 350))
    scene.field.items.rows[0].kind = kind.value
    scene.run(10)
    return scene


def test_what_each_item_gives():
    assert collect(ItemKind.GAUGE).player.gauge == 400
    assert len(collect(ItemKind.VOLLEY).sent(ParcelKind.HEAVY)) == 12
    scene = collect(ItemKind.EX)
    assert (len(scene.sent(ParcelKind.EX)), scene.player.ex_points) == (2, 400 - 2 * 135)
    assert collect(ItemKind.POINTS).player.spell_points == 70_000


def test_an_item_out_of_reach_falls_away():
    assert collect(ItemKind.GAUGE, x=24).player.gauge == 400
    scene = collect(ItemKind.GAUGE, x=24.5)
    scene.run(80)
    assert (scene.player.gauge, scene.field.items.count) == (100, 0)
