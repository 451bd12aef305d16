"""Copying what is on screen out of the state, into the public rows of a view."""

from enum import IntEnum
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import BulletKind
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.rules.enemies import full_hit_points
from danmaku_env.shooter.rules.ex_attacks import can_hit
from danmaku_env.shooter.rules.items import ITEM_SIDE
from danmaku_env.shooter.state.pools import other_field
from danmaku_env.shooter.state.records import Attack, Field, Match
from danmaku_env.shooter.state.rulebook import Rules

Sight = tuple[float, float, float, float]  # the player's x and y, then frames and margin
EVERYWHERE = 1e9  # a margin that leaves nothing out


class Group(IntEnum):
    HAZARDS = 0
    ENEMIES = 1
    BULLETS = 2
    EX_ATTACKS = 3
    ITEMS = 4
    SHOTS = 5
    BLASTS = 6
    RINGS = 7
    INCOMING = 8


def gather_objects(
    matches: Any, rules: Any, seat: int, group: Group, frames: float = 0.0, margin: float = EVERYWHERE
) -> tuple[Array, Ints]:
    """ObjectRows as matches by slots, and how many of each match's are live."""
    query = (seat, group.value, float(frames), float(margin))
    counts = np.zeros(len(matches), dtype=np.int64)
    _fill_objects(matches, rules, query, new_records(ObjectRow, (len(matches), 0)), counts)
    rows = new_records(ObjectRow, (len(matches), int(counts.max())))
    if rows.size:
        _fill_objects(matches, rules, query, rows, counts)
    return rows, counts


def gather_players(matches: Any, rules: Any, seat: int) -> Array:
    rows: Array = new_records(PlayerRow, len(matches))
    _fill_players(matches, rules, seat, rows)
    return rows


@entry_point
def _fill_objects(
    matches: Rows[Match], rulebook: Rows[Rules], query: tuple[int, int, float, float], rows: Any, counts: Ints
) -> None:
    """Rows that do not fit are only counted, so a first call with none tells how many to make."""
    seat, group, frames, margin = query
    hazards = group == Group.HAZARDS.value
    for index in range(len(matches)):
        field, out, count = matches[index].fields[seat], rows[index], 0
        sight = (field.player.x, field.player.y, frames, margin)
        if hazards or group == Group.ENEMIES.value:
            count = _add_enemies(out, count, field, rulebook[0], sight)
        if hazards or group == Group.BULLETS.value:
            count = _add_bullets(out, count, field, sight)
        if hazards or group == Group.EX_ATTACKS.value:
            count = _add_ex_attacks(out, count, field, sight, hazards)
        if group == Group.INCOMING.value:
            count = _add_parcels(out, other_field(matches[index], seat))
        elif group >= Group.ITEMS.value:
            count = _add_own(out, field, group)
        counts[index] = count


@compiled
def _in_sight(sight: Sight, x: float, y: float, vx: float, vy: float, half: float) -> bool:
    """Whether the box that an object sweeps comes within the margin of the player."""
    player_x, player_y, frames, margin = sight
    way_x, way_y = vx * frames * 0.5, vy * frames * 0.5
    near_x = abs(x + way_x - player_x) <= abs(way_x) + half + margin
    return near_x & (abs(y + way_y - player_y) <= abs(way_y) + half + margin)


@compiled
def _copy_square(row: ObjectRow, pool: Any, i: int) -> None:
    row.x, row.y, row.vx, row.vy = pool.x[i], pool.y[i], pool.vx[i], pool.vy[i]
    row.width = row.height = pool.side[i]
    row.kind = pool.kind[i]


@compiled
def _add_enemies(out: Rows[ObjectRow], count: int, field: Field, rules: Rules, sight: Sight) -> int:
    pool = field.enemies
    for i in range(pool.count):
        seen = _in_sight(sight, pool.x[i], pool.y[i], pool.vx[i], pool.vy[i], pool.side[i] * 0.5)
        if count < len(out) and seen:
            row = out[count]
            _copy_square(row, pool, i)
            row.id, row.hittable, row.left = pool.id[i], True, pool.hit_points[i]
            row.total = full_hit_points(rules, pool.kind[i], pool.grade[i])
        count += int(seen)
    return count


@compiled
def _add_bullets(out: Rows[ObjectRow], count: int, field: Field, sight: Sight) -> int:
    pool = field.bullets
    for i in range(pool.count):
        seen = _in_sight(sight, pool.x[i], pool.y[i], pool.vx[i], pool.vy[i], pool.side[i] * 0.5)
        if count < len(out) and seen:
            _copy_square(out[count], pool, i)
            out[count].id, out[count].hittable = pool.id[i], True
        count += int(seen)
    for i in range(field.lasers.count):
        count = _add_attack(out, count, field.lasers.rows[i], BulletKind.LASER.value, sight)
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
    if not (laser or _in_sight(sight, attack.x, attack.y, attack.vx, attack.vy, half)):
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
            _copy_square(out[i], field.shots, i)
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


@entry_point
def _fill_players(matches: Rows[Match], rulebook: Rows[Rules], seat: int, rows: Any) -> None:
    for index in range(len(matches)):
        _copy_player(rows[index], matches[index].fields[seat], rulebook[0])


@compiled
def _copy_player(row: PlayerRow, field: Field, rules: Rules) -> None:
    player, traits = field.player, rules.characters[field.character]
    row.x, row.y, row.character, row.keys = player.x, player.y, field.character, player.keys
    row.speed_fast, row.speed_slow, row.speed_factor = (
        traits.speed_fast,
        traits.speed_slow,
        player.speed_factor,
    )
    row.hit_side, row.hit_radius, row.pickup_side = rules.hit_side, rules.hit_radius, rules.pickup_side
    row.life, row.next_damage = player.life, player.next_damage
    row.safe_frames, row.knockback_frames = player.safe_frames, player.knockback_frames
    row.gauge, row.charge, row.charge_speed = player.gauge, player.charge, traits.charge_speed
    row.zone_x, row.zone_y, row.zone_radius = player.x, player.y - traits.zone_ahead, player.zone_radius
    row.combo, row.spell_points, row.score = player.combo, player.spell_points, field.tally.score
    row.rank, row.card_level, row.boss_level = field.rank, player.card_level, player.boss_level
    row.round_wins = field.tally.round_wins
