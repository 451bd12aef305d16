"""The `entities` observation: the nearest objects of each group, as padded arrays with masks."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.memory import fill
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.prefetch import queue_front
from danmaku_env.compiler.records import Record, Rows, Single, dtype_of
from danmaku_env.compiler.sorting import sort
from danmaku_env.compiler.vectors import (
    LANES,
    at,
    bits,
    highest_bit,
    load,
    lowest_bit,
    ordinal,
    slots_from,
    store,
    store_units,
    to_single,
    unit,
    where,
)
from danmaku_env.core.arrays import Singles
from danmaku_env.shooter.features import (
    SPEED_SCALE,
    OpponentFeatures,
    OwnFeatures,
    write_players,
)
from danmaku_env.shooter.kinds import HEIGHT, Character
from danmaku_env.shooter.limits import write_keys_vector
from danmaku_env.shooter.movement import Place
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.state import Field, Match, Player, Rules, Squares

# A key named "items" would break torch's ModuleDict, on which stable-baselines3 builds.
SLOTS = {"bullets": 128, "enemies": 32, "ex_attacks": 16, "pickups": 4}
SIZE_SCALE = 128.0  # px that read as 1; a laser's length is over HEIGHT instead
_KIND_SCALE = max(Character).value
_MOTION_SCALES = (float(HEIGHT), float(HEIGHT), SPEED_SCALE, SPEED_SCALE)
_LAST_KEY = 2**31 - 1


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


@entry_point
def fill_entities(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    first_row: int,
    scratches: Rows[Scratch],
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
        queue_front(scratches[0].queue, bullets[min(row + 1, len(bullets) - 1)], bullets[row].size)
        counts = write_groups(match.fields[seat], rules, groups, scratches[0])
        _pad(bullets[row], bullets_mask[row], counts[0])
        _pad(enemies[row], enemies_mask[row], counts[1])
        _pad(ex_attacks[row], ex_attacks_mask[row], counts[2])
        _pad(pickups[row], pickups_mask[row], counts[3])


@overridable
def write_groups(field: Field, rules: Rules, groups: Any, scratch: Scratch) -> tuple[int, int, int, int]:
    """`groups` has the rows of each of SLOTS. Gives how many of each it wrote."""
    bullets = write_squares(groups[0], field.bullets, field.player, scratch)
    return bullets, write_squares(groups[1], field.enemies, field.player, scratch), 0, 0


@compiled
def write_squares(rows: Rows[Entity], pool: Squares, player: Player, scratch: Scratch) -> int:
    measure_squares(scratch, pool, player)
    count = rank(scratch, pool.count, len(rows))
    write_ranked_squares(rows, pool, player, scratch, count)
    return count


@compiled
def write_ranked_squares(
    rows: Rows[Entity], pool: Squares, player: Player, scratch: Scratch, count: int
) -> None:
    """It passes over the places whose `near` is not a slot of this pool."""
    sides, kinds, live, origin = pool.side, pool.kind, pool.count, (player.x, player.y)
    for place in range(count):
        row, i = rows[place], np.uint32(scratch.near[place])
        if i < live:
            begin_row(row, (pool.x[i], pool.y[i], pool.vx[i], pool.vy[i]), at(kinds, i), origin)
            row.width = row.height = unit(at(sides, i) / SIZE_SCALE)
            row.hittable = 1.0


@compiled
def _pad(table: Singles, mask: Singles, count: int) -> None:
    fill(table, count * table.shape[1], table.size, 0)
    for place in range(len(mask)):
        mask[place] = place < count


@compiled
def begin_row(row: Entity, motion: tuple[float, float, float, float], kind: int, origin: Place) -> None:
    store_units(row, motion, (origin[0], origin[1], 0.0, 0.0), _MOTION_SCALES)
    row.width = row.height = row.cos = row.sin = row.circle = row.hittable = row.left = 0.0
    row.kind = unit(kind / _KIND_SCALE)


@compiled
def squared_distance(x: Any, y: Any, player: Player) -> Any:
    dx, dy = x - player.x, y - player.y
    return dx * dx + dy * dy


def measure_squares(scratch: Scratch, pool: Squares, player: Player) -> None:
    scratch.distances[: pool.count] = squared_distance(pool.x[: pool.count], pool.y[: pool.count], player)


@twin_of(measure_squares)
def _measure_squares_loop(scratch: Scratch, pool: Squares, player: Player) -> None:
    for i in range(0, pool.count, LANES):
        store(scratch.distances, i, squared_distance(load(pool.x, i), load(pool.y, i), player))


def rank(scratch: Scratch, count: int, wanted: int) -> int:
    """Put the nearest of the first `count` distances at the front of `near`, and give their number."""
    nearest = np.argsort(scratch.distances[:count], kind="stable")[:wanted]
    scratch.near[: len(nearest)] = nearest
    return len(nearest)


@twin_of(rank)
def _rank_by_keys(scratch: Scratch, count: int, wanted: int) -> int:
    """A key is a distance's leading bits, then its slot. Keys that lead alike are compared in full."""
    distance, order, keys = scratch.distances, scratch.near, scratch.keys
    slot_bits, end = (2 << highest_bit(count | 1)) - 1, (count + LANES - 1) & -LANES
    for i in range(0, end, LANES):
        key = ordinal(to_single(load(distance, i))) & ~slot_bits | slots_from(i)
        store(keys, i, where(slots_from(i) < count, key, _LAST_KEY))
    sort(keys, end, scratch.queue)
    found = min(count, wanted)
    while found < count and keys[found] ^ keys[found - 1] <= slot_bits:
        found += 1
    for i in range(0, found, LANES):
        store(order, i, load(keys, i) & slot_bits)
    for i in range(1, found, LANES):
        alike = bits((load(keys, i) | slot_bits == load(keys, i - 1) | slot_bits) & (slots_from(i) < found))
        while alike:
            place, alike = i + lowest_bit(alike), alike & (alike - 1)
            while place > 0 and distance[order[place - 1]] > distance[order[place]]:
                order[place - 1], order[place] = order[place], order[place - 1]
                place -= 1
    return min(count, wanted)
