"""The items that bosses and the visitor drop."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import rects_touch
from danmaku_env.core.streams import below
from danmaku_env.duel.pools import has_room, new_id, remove_row
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.scoring import earn_gauge, earn_spell_points
from danmaku_env.duel.rules.sending import send, spend_points
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import FULL_GAUGE, HEIGHT, ItemKind, ParcelKind

ITEM_SIDE = 16.0
_KINDS = len(ItemKind)


@compiled
def drop_item(field: Field, rules: Rules, place: tuple[float, float]) -> None:
    items = field.items
    if has_room(field, items.count, len(items.rows)):
        item = items.rows[items.count]
        items.count += 1
        item.id, item.kind, item.vy = new_id(field), below(field.rng, _KINDS), rules.item_speed
        item.x, item.y = place


@compiled
def advance_items(field: Field, rules: Rules) -> None:
    items, player = field.items, field.player
    sides = rules.pickup_side + ITEM_SIDE
    for i in range(items.count - 1, -1, -1):
        item = items.rows[i]
        item.y += item.vy
        if rects_touch(item.x - player.x, item.y - player.y, sides, sides):
            _collect(field, rules, item.kind)
            remove_row(items, i)
        elif item.y > HEIGHT + ITEM_SIDE:
            remove_row(items, i)


@compiled
def _collect(field: Field, rules: Rules, kind: int) -> None:
    place = (field.player.x, field.player.y)
    field.tally.items[kind] += 1
    if kind == ItemKind.GAUGE.value:
        earn_gauge(field, FULL_GAUGE)
    elif kind == ItemKind.VOLLEY.value:
        for _ in range(rules.item_volley):
            send(field, rules, ParcelKind.HEAVY.value, 0, place)
    elif kind == ItemKind.EX.value:
        field.player.ex_points += rules.item_ex_points
        spend_points(field, rules, place)
    else:
        earn_spell_points(field, rules, rules.item_spell_points, rules.kill_combo_frames)
