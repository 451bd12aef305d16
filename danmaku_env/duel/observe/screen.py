"""The objects of a duel's view."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.overriding import overrides
from danmaku_env.compiler.records import Rows
from danmaku_env.core.shapes import Shape
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.enemies import full_hit_points
from danmaku_env.duel.rules.ex_attacks import can_hit
from danmaku_env.duel.rules.items import ITEM_SIDE
from danmaku_env.duel.state import Attack, Field, Match
from danmaku_env.shooter.kinds import BulletKind
from danmaku_env.shooter.observe.screen import Group, Sight, add_squares, copy_square, in_sight, write_group
from danmaku_env.shooter.observe.screen_rows import ObjectRow
from danmaku_env.shooter.state import other_field


@overrides(write_group)
def _write_group(
    match: Match, rules: Rules, seat: int, group: int, sight: Sight, out: Rows[ObjectRow]
) -> int:
    field, hazards, count = match.fields[seat], group == Group.HAZARDS.value, 0
    if group == Group.INCOMING.value:
        return _add_parcels(out, other_field(match, seat))
    if group >= Group.ITEMS.value:
        return _add_own(out, field, group)
    if hazards or group == Group.ENEMIES.value:
        count = _add_enemies(out, count, field, rules, sight)
    if hazards or group == Group.BULLETS.value:
        count = add_squares(out, count, field.bullets, sight)
        for i in range(field.lasers.count):
            count = _add_attack(out, count, field.lasers.rows[i], BulletKind.LASER.value, sight)
    if hazards or group == Group.EX_ATTACKS.value:
        count = _add_ex_attacks(out, count, field, sight, hazards)
    return count


@compiled
def _add_enemies(out: Rows[ObjectRow], count: int, field: Field, rules: Rules, sight: Sight) -> int:
    pool = field.enemies
    for i in range(pool.count):
        seen = in_sight(sight, pool.x[i], pool.y[i], pool.vx[i], pool.vy[i], pool.side[i] * 0.5)
        if count < len(out) and seen:
            row = out[count]
            copy_square(row, pool, i)
            row.id, row.hittable, row.left = pool.id[i], True, pool.hit_points[i]
            row.total = full_hit_points(rules, pool.kind[i], pool.grade[i])
        count += int(seen)
    return count


@compiled
def _add_ex_attacks(out: Rows[ObjectRow], count: int, field: Field, sight: Sight, only_harmful: bool) -> int:
    for i in range(field.ex_attacks.count):
        attack = field.ex_attacks.rows[i]
        if can_hit(attack) or not only_harmful:
            count = _add_attack(out, count, attack, attack.kind, sight)
    return count


@compiled
def _add_attack(out: Rows[ObjectRow], count: int, attack: Attack, kind: int, sight: Sight) -> int:
    half = max(attack.radius, attack.width * 0.5, attack.height * 0.5)
    laser = attack.shape_kind == Shape.LASER.value
    if not (laser or in_sight(sight, attack.x, attack.y, attack.vx, attack.vy, half)):
        return count
    if count < len(out):
        row = out[count]
        row.x, row.y, row.vx, row.vy = attack.x, attack.y, attack.vx, attack.vy
        row.width, row.height, row.radius, row.angle = (
            attack.width,
            attack.height,
            attack.radius,
            attack.angle,
        )
        row.shape_kind, row.id, row.kind, row.hittable = attack.shape_kind, attack.id, kind, can_hit(attack)
        row.left, row.total = max(attack.warning_frames - attack.age, 0), attack.warning_frames
    return count + 1


@compiled
def _add_parcels(out: Rows[ObjectRow], sender: Field) -> int:
    for i in range(min(sender.sent.count, len(out))):
        row, parcel = out[i], sender.sent.rows[i]
        row.kind, row.x, row.y, row.vx, row.vy = parcel.kind, parcel.x, parcel.y, parcel.from_x, parcel.from_y
        row.left, row.total = (
            parcel.arrival_frame - sender.frame,
            parcel.arrival_frame - parcel.departure_frame,
        )
    return sender.sent.count


@compiled
def _add_own(out: Rows[ObjectRow], field: Field, group: int) -> int:
    """The groups that cannot hurt the player."""
    if group == Group.ITEMS.value:
        for i in range(min(field.items.count, len(out))):
            row, item = out[i], field.items.rows[i]
            row.id, row.kind, row.x, row.y, row.vy = item.id, item.kind, item.x, item.y, item.vy
            row.width = row.height = ITEM_SIDE
        return field.items.count
    if group == Group.SHOTS.value:
        for i in range(min(field.shots.count, len(out))):
            copy_square(out[i], field.shots, i)
        return field.shots.count
    if group == Group.BLASTS.value:
        for i in range(min(field.blasts.count, len(out))):
            row, blast = out[i], field.blasts.rows[i]
            row.shape_kind, row.x, row.y, row.radius = Shape.CIRCLE.value, blast.x, blast.y, blast.radius
        return field.blasts.count
    ring = field.ring
    if ring.frames_left > 0 and len(out) > 0:
        row = out[0]
        row.shape_kind, row.x, row.y, row.radius = Shape.CIRCLE.value, ring.x, ring.y, ring.radius
        row.kind, row.left = ring.kind, ring.frames_left
    return int(ring.frames_left > 0)
