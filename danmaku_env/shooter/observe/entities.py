"""The `entities` observation: the nearest objects of each group, as padded arrays with masks."""

import math
from typing import Annotated, Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.records import Aligned, Record, Rows, Single, dtype_of, wipe
from danmaku_env.core.arrays import Floats, Ints, Singles
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import HEIGHT, BulletKind, Character
from danmaku_env.shooter.observe.features import (
    SPEED_SCALE,
    OpponentFeatures,
    OwnFeatures,
    unit,
    write_opponent,
    write_player,
)
from danmaku_env.shooter.rules.enemies import full_hit_points
from danmaku_env.shooter.rules.ex_attacks import can_hit
from danmaku_env.shooter.rules.items import ITEM_SIDE
from danmaku_env.shooter.state.records import SCRATCH_SLOTS, Attack, Field, Match, Player
from danmaku_env.shooter.state.rulebook import Rules

# A key named "items" would break torch's ModuleDict, on which stable-baselines3 builds.
SLOTS = {"bullets": 128, "enemies": 32, "ex_attacks": 16, "pickups": 4}
_SIZE_SCALE = 128.0  # px that read as 1; a laser's length is over HEIGHT instead
_KIND_SCALE = max(Character).value
_STEPS = 65536.0  # as in the rules, so that observations are the same on every machine
_BANDS, _BAND_WIDTH = 256, 2.0  # px of distance
_LAST_BAND = np.float32(_BANDS - 1)
_FEW = 8  # objects, which are not worth dealing into bands


class Entity(Record):
    dx: Single
    dy: Single
    vx: Single
    vy: Single
    width: Single
    height: Single
    cos: Single
    sin: Single
    circle: Single
    hittable: Single
    left: Single
    kind: Single


COLUMNS = tuple(Entity.__annotations__)
_ENTITY, _PLAYER, _OPPONENT = dtype_of(Entity), dtype_of(OwnFeatures), dtype_of(OpponentFeatures)


class Ranking(Aligned):
    """Working memory for one thread."""

    distance: Annotated[Floats, SCRATCH_SLOTS]  # squared
    order: Annotated[Ints, SCRATCH_SLOTS]
    band: Annotated[Ints, SCRATCH_SLOTS]
    band_end: Annotated[Ints, _BANDS]


@entry_point
def fill_entities(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    first_row: int,
    rankings: Rows[Ranking],
    player: Any,
    opponent: Any,
    bullets: Any,
    bullets_mask: Singles,
    enemies: Any,
    enemies_mask: Singles,
    ex_attacks: Any,
    ex_attacks_mask: Singles,
    pickups: Any,
    pickups_mask: Singles,
) -> None:
    """The arrays are those of the observation, all float32."""
    rules, ranking = rulebook[0], rankings[0]
    players, opponents = player.view(_PLAYER), opponent.view(_OPPONENT)
    bullet_rows, enemy_rows = bullets.view(_ENTITY), enemies.view(_ENTITY)
    attack_rows, item_rows = ex_attacks.view(_ENTITY), pickups.view(_ENTITY)
    for index in range(len(matches)):
        match, row = matches[index], first_row + index
        field = match.fields[seat]
        write_player(players[row, 0], match, rules, seat)
        write_opponent(opponents[row, 0], match, rules, seat)
        rows = bullet_rows[row, :, 0]
        _pad(rows, bullets_mask[row], _write_bullets(rows, field, ranking))
        rows = enemy_rows[row, :, 0]
        _pad(rows, enemies_mask[row], _write_enemies(rows, field, rules, ranking))
        rows = attack_rows[row, :, 0]
        _pad(rows, ex_attacks_mask[row], _write_ex_attacks(rows, field, ranking))
        rows = item_rows[row, :, 0]
        _pad(rows, pickups_mask[row], _write_items(rows, field, ranking))


@compiled
def _pad(rows: Rows[Entity], mask: Singles, count: int) -> None:
    for place in range(max(count, 0), len(rows)):
        wipe(rows[place])
    for place in range(len(mask)):
        mask[place] = place < count


@compiled
def _write_bullets(rows: Rows[Entity], field: Field, ranking: Ranking) -> int:
    """Gives the number of rows written, as the other groups do."""
    bullets, lasers, player = field.bullets, field.lasers, field.player
    _measure_squares(ranking, bullets, player)
    _measure_attacks(ranking, bullets.count, lasers, player)
    count = rank(ranking, bullets.count + lasers.count, len(rows))
    for place in range(count):
        i = ranking.order[place]
        if i < bullets.count:
            _write_square(rows[place], bullets, i, player)
        else:
            _write_attack(rows[place], lasers.rows[i - bullets.count], BulletKind.LASER.value, player)
    return count


@compiled
def _write_enemies(rows: Rows[Entity], field: Field, rules: Rules, ranking: Ranking) -> int:
    enemies = field.enemies
    _measure_squares(ranking, enemies, field.player)
    count = rank(ranking, enemies.count, len(rows))
    for place in range(count):
        i = ranking.order[place]
        _write_square(rows[place], enemies, i, field.player)
        total = full_hit_points(rules, enemies.kind[i], enemies.grade[i])
        rows[place].left = unit(enemies.hit_points[i] / max(total, 1))
    return count


@compiled
def _write_ex_attacks(rows: Rows[Entity], field: Field, ranking: Ranking) -> int:
    _measure_attacks(ranking, 0, field.ex_attacks, field.player)
    count = rank(ranking, field.ex_attacks.count, len(rows))
    for place in range(count):
        attack = field.ex_attacks.rows[ranking.order[place]]
        _write_attack(rows[place], attack, attack.kind, field.player)
    return count


@compiled
def _write_items(rows: Rows[Entity], field: Field, ranking: Ranking) -> int:
    items, player = field.items, field.player
    for i in range(items.count):
        ranking.distance[i] = _squared_distance(items.rows[i].x, items.rows[i].y, player)
    count = rank(ranking, items.count, len(rows))
    for place in range(count):
        row, item = rows[place], items.rows[ranking.order[place]]
        _begin_row(row, (item.x, item.y, 0.0, item.vy), item.kind, player)
        row.width = row.height = ITEM_SIDE / _SIZE_SCALE
    return count


@compiled
def _begin_row(row: Entity, motion: tuple[float, float, float, float], kind: int, player: Player) -> None:
    x, y, vx, vy = motion
    wipe(row)
    row.dx, row.dy = unit((x - player.x) / HEIGHT), unit((y - player.y) / HEIGHT)
    row.vx, row.vy, row.kind = unit(vx / SPEED_SCALE), unit(vy / SPEED_SCALE), unit(kind / _KIND_SCALE)


@compiled
def _write_square(row: Entity, pool: Any, i: int, player: Player) -> None:
    _begin_row(row, (pool.x[i], pool.y[i], pool.vx[i], pool.vy[i]), pool.kind[i], player)
    row.width = row.height = unit(pool.side[i] / _SIZE_SCALE)
    row.hittable = 1.0


@compiled
def _write_attack(row: Entity, attack: Attack, kind: int, player: Player) -> None:
    laser = attack.shape_kind == Shape.LASER.value
    _begin_row(row, (attack.x, attack.y, attack.vx, attack.vy), kind, player)
    row.width = unit((attack.width + 2 * attack.radius) / (HEIGHT if laser else _SIZE_SCALE))
    row.height = unit((attack.height + 2 * attack.radius) / _SIZE_SCALE)
    if laser:
        row.cos = np.rint(math.cos(attack.angle) * _STEPS) / _STEPS
        row.sin = np.rint(math.sin(attack.angle) * _STEPS) / _STEPS
    row.circle, row.hittable = attack.shape_kind == Shape.CIRCLE.value, can_hit(attack)
    row.left = unit(max(attack.warning_frames - attack.age, 0) / max(attack.warning_frames, 1))


@compiled
def _squared_distance(x: float, y: float, player: Player) -> float:
    dx, dy = x - player.x, y - player.y
    return dx * dx + dy * dy


@compiled
def _measure_squares(ranking: Ranking, pool: Any, player: Player) -> None:
    for i in range(pool.count):
        ranking.distance[i] = _squared_distance(pool.x[i], pool.y[i], player)


@compiled
def _measure_attacks(ranking: Ranking, first: int, attacks: Any, player: Player) -> None:
    """Lasers come first, since one that starts far away may still pass close by."""
    for i in range(attacks.count):
        attack = attacks.rows[i]
        laser = attack.shape_kind == Shape.LASER.value
        ranking.distance[first + i] = 0.0 if laser else _squared_distance(attack.x, attack.y, player)


def rank(ranking: Ranking, count: int, wanted: int) -> int:
    """Put the nearest of the first `count` distances at the front of `order`, and give their number."""
    nearest = np.argsort(ranking.distance[:count], kind="stable")[:wanted]
    ranking.order[: len(nearest)] = nearest
    return len(nearest)


@twin_of(rank)
def _rank_by_insertion(ranking: Ranking, count: int, wanted: int) -> int:
    distance, order = ranking.distance, ranking.order
    if count > _FEW:
        _deal_into_bands(ranking, count)
        count = ranking.band_end[ranking.band[order[min(count, wanted) - 1]]]
    else:
        for i in range(count):
            order[i] = i
    for end in range(1, count):
        moving, place = order[end], end
        while place > 0 and distance[order[place - 1]] > distance[moving]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = moving
    return min(count, wanted)


@compiled
def _deal_into_bands(ranking: Ranking, count: int) -> None:
    """A counting sort by distance, which leaves only neighbours out of order."""
    band, band_end = ranking.band, ranking.band_end
    for i in range(count):
        band[i] = np.int32(
            min(np.sqrt(np.float32(ranking.distance[i])) / np.float32(_BAND_WIDTH), _LAST_BAND)
        )
    for each in range(_BANDS):
        band_end[each] = 0
    for i in range(count):
        band_end[band[i]] += 1
    start = 0
    for each in range(_BANDS):
        band_end[each], start = start, start + band_end[each]
    for i in range(count):
        ranking.order[band_end[band[i]]] = i
        band_end[band[i]] += 1
