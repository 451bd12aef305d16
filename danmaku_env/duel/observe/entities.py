"""The groups of `entities` in a duel, which also has lasers, hit points, EX attacks and items."""

import math
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.overriding import overrides
from danmaku_env.compiler.records import Rows
from danmaku_env.compiler.vectors import unit
from danmaku_env.core.shapes import Shape
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.enemies import full_hit_points
from danmaku_env.duel.rules.ex_attacks import can_hit
from danmaku_env.duel.rules.items import ITEM_SIDE
from danmaku_env.duel.state import Attack, Field
from danmaku_env.shooter.kinds import HEIGHT, BulletKind
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.observe.entities import (
    SIZE_SCALE,
    Entity,
    begin_row,
    measure_squares,
    rank,
    squared_distance,
    write_groups,
    write_ranked_squares,
    write_squares,
)
from danmaku_env.shooter.state import Player

_STEPS = 65536.0  # as in the rules, so that observations are the same on every machine


@overrides(write_groups)
def _write_groups(field: Field, rules: Rules, groups: Any, scratch: Scratch) -> tuple[int, int, int, int]:
    return (
        _write_bullets(groups[0], field, scratch),
        _write_enemies(groups[1], field, rules, scratch),
        _write_ex_attacks(groups[2], field, scratch),
        _write_items(groups[3], field, scratch),
    )


@compiled
def _write_bullets(rows: Rows[Entity], field: Field, scratch: Scratch) -> int:
    """Gives the number of rows written, as the other groups do."""
    bullets, lasers, player = field.bullets, field.lasers, field.player
    measure_squares(scratch, bullets, player)
    _measure_attacks(scratch, bullets.count, lasers, player)
    count = rank(scratch, bullets.count + lasers.count, len(rows))
    write_ranked_squares(rows, bullets, player, scratch, count)
    for place in range(count if lasers.count else 0):
        i = scratch.near[place]
        if i >= bullets.count:
            _write_attack(rows[place], lasers.rows[i - bullets.count], BulletKind.LASER.value, player)
    return count


@compiled
def _write_enemies(rows: Rows[Entity], field: Field, rules: Rules, scratch: Scratch) -> int:
    enemies = field.enemies
    count = write_squares(rows, enemies, field.player, scratch)
    for place in range(count):
        i = scratch.near[place]
        total = full_hit_points(rules, enemies.kind[i], enemies.grade[i])
        rows[place].left = unit(enemies.hit_points[i] / max(total, 1))
    return count


@compiled
def _write_ex_attacks(rows: Rows[Entity], field: Field, scratch: Scratch) -> int:
    _measure_attacks(scratch, 0, field.ex_attacks, field.player)
    count = rank(scratch, field.ex_attacks.count, len(rows))
    for place in range(count):
        attack = field.ex_attacks.rows[scratch.near[place]]
        _write_attack(rows[place], attack, attack.kind, field.player)
    return count


@compiled
def _write_items(rows: Rows[Entity], field: Field, scratch: Scratch) -> int:
    items, player = field.items, field.player
    for i in range(items.count):
        scratch.distances[i] = squared_distance(items.rows[i].x, items.rows[i].y, player)
    count = rank(scratch, items.count, len(rows))
    for place in range(count):
        row, item = rows[place], items.rows[scratch.near[place]]
        begin_row(row, (item.x, item.y, 0.0, item.vy), item.kind, (player.x, player.y))
        row.width = row.height = ITEM_SIDE / SIZE_SCALE
    return count


@compiled
def _write_attack(row: Entity, attack: Attack, kind: int, player: Player) -> None:
    laser = attack.shape_kind == Shape.LASER.value
    begin_row(row, (attack.x, attack.y, attack.vx, attack.vy), kind, (player.x, player.y))
    row.width = unit((attack.width + 2 * attack.radius) / (HEIGHT if laser else SIZE_SCALE))
    row.height = unit((attack.height + 2 * attack.radius) / SIZE_SCALE)
    if laser:
        row.cos = np.rint(math.cos(attack.angle) * _STEPS) / _STEPS
        row.sin = np.rint(math.sin(attack.angle) * _STEPS) / _STEPS
    row.circle, row.hittable = attack.shape_kind == Shape.CIRCLE.value, can_hit(attack)
    row.left = unit(max(attack.warning_frames - attack.age, 0) / max(attack.warning_frames, 1))


@compiled
def _measure_attacks(scratch: Scratch, first: int, attacks: Any, player: Player) -> None:
    """Lasers come first, since one that starts far away may still pass close by."""
    for i in range(attacks.count):
        attack = attacks.rows[i]
        laser = attack.shape_kind == Shape.LASER.value
        scratch.distances[first + i] = 0.0 if laser else squared_distance(attack.x, attack.y, player)
