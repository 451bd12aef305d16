"""The `entities` observation: the nearest objects of each group, as padded arrays with masks."""

from typing import Annotated, Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.memory import fill
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.records import Aligned, Record, Rows, Single, dtype_of, wipe
from danmaku_env.compiler.vectors import at, unit
from danmaku_env.core.arrays import Floats, Ints, Singles
from danmaku_env.shooter.features import (
    SPEED_SCALE,
    OpponentFeatures,
    OwnFeatures,
    write_players,
)
from danmaku_env.shooter.kinds import HEIGHT, Character
from danmaku_env.shooter.limits import write_keys_vector
from danmaku_env.shooter.state import SCRATCH_SLOTS, Field, Match, Player, Rules, Squares

# A key named "items" would break torch's ModuleDict, on which stable-baselines3 builds.
SLOTS = {"bullets": 128, "enemies": 32, "ex_attacks": 16, "pickups": 4}
SIZE_SCALE = 128.0  # px that read as 1; a laser's length is over HEIGHT instead
_KIND_SCALE = max(Character).value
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
    keys: Singles,
) -> None:
    """The arrays are those of the observation, all float32."""
    rules = rulebook[0]
    for index in range(len(matches)):
        match, row = matches[index], first_row + index
        write_players(match, rules, seat, player[row].view(_PLAYER)[0], opponent[row].view(_OPPONENT)[0])
        write_keys_vector(keys[row], match.fields[seat], rules)
        groups = (
            bullets[row].view(_ENTITY)[:, 0],
            enemies[row].view(_ENTITY)[:, 0],
            ex_attacks[row].view(_ENTITY)[:, 0],
            pickups[row].view(_ENTITY)[:, 0],
        )
        counts = write_groups(match.fields[seat], rules, groups, rankings[0])
        _pad(bullets[row], bullets_mask[row], counts[0])
        _pad(enemies[row], enemies_mask[row], counts[1])
        _pad(ex_attacks[row], ex_attacks_mask[row], counts[2])
        _pad(pickups[row], pickups_mask[row], counts[3])


@overridable
def write_groups(field: Field, rules: Rules, groups: Any, ranking: Ranking) -> tuple[int, int, int, int]:
    """`groups` has the rows of each of SLOTS. Gives how many of each it wrote."""
    bullets = write_squares(groups[0], field.bullets, field.player, ranking)
    return bullets, write_squares(groups[1], field.enemies, field.player, ranking), 0, 0


@compiled
def write_squares(rows: Rows[Entity], pool: Squares, player: Player, ranking: Ranking) -> int:
    measure_squares(ranking, pool, player)
    count = rank(ranking, pool.count, len(rows))
    for place in range(count):
        write_square(rows[place], pool, ranking.order[place], player)
    return count


@compiled
def _pad(table: Singles, mask: Singles, count: int) -> None:
    fill(table, count * table.shape[1], table.size, 0)
    for place in range(len(mask)):
        mask[place] = place < count


@compiled
def begin_row(row: Entity, motion: tuple[float, float, float, float], kind: int, player: Player) -> None:
    x, y, vx, vy = motion
    wipe(row)
    row.dx, row.dy = unit((x - player.x) / HEIGHT), unit((y - player.y) / HEIGHT)
    row.vx, row.vy, row.kind = unit(vx / SPEED_SCALE), unit(vy / SPEED_SCALE), unit(kind / _KIND_SCALE)


@compiled
def write_square(row: Entity, pool: Squares, i: int, player: Player) -> None:
    begin_row(row, (pool.x[i], pool.y[i], pool.vx[i], pool.vy[i]), at(pool.kind, i), player)
    row.width = row.height = unit(at(pool.side, i) / SIZE_SCALE)
    row.hittable = 1.0


@compiled
def squared_distance(x: float, y: float, player: Player) -> float:
    dx, dy = x - player.x, y - player.y
    return dx * dx + dy * dy


@compiled
def measure_squares(ranking: Ranking, pool: Squares, player: Player) -> None:
    for i in range(pool.count):
        ranking.distance[i] = squared_distance(pool.x[i], pool.y[i], player)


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
