"""Copying what is on screen out of the state, into the public rows of a view."""

import functools
import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.records import Rows, dtype_of
from danmaku_env.compiler.vectors import at
from danmaku_env.core.arrays import Array, Ints
from danmaku_env.shooter.movement import landing_place
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.state import Field, Match, Rules

Sight = tuple[float, float, float, float]  # the player's x and y, then frames and margin
EVERYWHERE = 1e9  # a margin that leaves nothing out
_OBJECT_ROW, _PLAYER_ROW = dtype_of(ObjectRow), dtype_of(PlayerRow)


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
    query = (seat, int(group), float(frames), float(margin))
    counts = np.zeros(len(matches), dtype=np.int64)
    fill = _fills_for(matches.dtype, rules.dtype)[0]
    most = fill(matches, rules, query, _no_objects(len(matches)), counts)
    rows = _zeros(_OBJECT_ROW, len(matches), most)
    if most:
        fill(matches, rules, query, rows, counts)
    return rows, counts


def gather_players(matches: Any, rules: Any, seat: int) -> Array:
    rows = _zeros(_PLAYER_ROW, len(matches))
    _fills_for(matches.dtype, rules.dtype)[1](matches, rules, seat, rows)
    return rows


@functools.cache
def _fills_for(match: np.dtype[Any], rules: np.dtype[Any]) -> tuple[Callable[..., int], Callable[..., None]]:
    """The two entry points for one game's contiguous records, which then check no types."""
    state, counts = (np.zeros(0, match), np.zeros(0, rules)), np.zeros(0, np.int64)
    objects, _ = _fill_objects.specialised(*state, (0, 0, 0.0, 0.0), _no_objects(0), counts)
    return objects, _fill_players.specialised(*state, 0, _zeros(_PLAYER_ROW, 0))[0]


@functools.lru_cache(maxsize=8)
def _no_objects(matches: int) -> Array:
    return _zeros(_OBJECT_ROW, matches, 0)


def _zeros(dtype: np.dtype[Any], *shape: int) -> Array:
    """np.zeros walks through a record's fields, which takes longer than filling a few rows."""
    return np.ndarray(shape, dtype, bytearray(math.prod(shape) * dtype.itemsize))


@entry_point
def _fill_objects(
    matches: Rows[Match], rulebook: Rows[Rules], query: tuple[int, int, float, float], rows: Any, counts: Ints
) -> int:
    """Gives the largest count. Rows that do not fit are only counted, so a first call may have none."""
    (seat, group, frames, margin), most = query, 0
    for index in range(len(matches)):
        player = matches[index].fields[seat].player
        sight = (player.x, player.y, frames, margin)
        counts[index] = write_group(matches[index], rulebook[0], seat, group, sight, rows[index])
        most = max(most, counts[index])
    return most


@overridable
def write_group(match: Match, rules: Rules, seat: int, group: int, sight: Sight, out: Rows[ObjectRow]) -> int:
    """Gives the number of the group's objects that are in sight."""
    field, hazards, count = match.fields[seat], group == Group.HAZARDS.value, 0
    if hazards or group == Group.ENEMIES.value:
        count = add_squares(out, count, field.enemies, sight)
    if hazards or group == Group.BULLETS.value:
        count = add_squares(out, count, field.bullets, sight)
    return count


@compiled
def in_sight(sight: Sight, x: float, y: float, vx: float, vy: float, half: float) -> bool:
    """Whether the box that an object sweeps comes within the margin of the player."""
    player_x, player_y, frames, margin = sight
    way_x, way_y = vx * frames * 0.5, vy * frames * 0.5
    near_x = abs(x + way_x - player_x) <= abs(way_x) + half + margin
    return near_x & (abs(y + way_y - player_y) <= abs(way_y) + half + margin)


@compiled
def copy_square(row: ObjectRow, pool: Any, i: int) -> None:
    row.x, row.y, row.vx, row.vy = pool.x[i], pool.y[i], pool.vx[i], pool.vy[i]
    row.width = row.height = at(pool.side, i)
    row.kind = at(pool.kind, i)


@compiled
def add_squares(out: Rows[ObjectRow], count: int, pool: Any, sight: Sight) -> int:
    """Add hazards to the `count` rows that there are. Gives the new count."""
    for i in range(pool.count):
        seen = in_sight(sight, pool.x[i], pool.y[i], pool.vx[i], pool.vy[i], at(pool.side, i) * 0.5)
        if count < len(out) and seen:
            copy_square(out[count], pool, i)
            out[count].id, out[count].hittable = pool.id[i], True
        count += int(seen)
    return count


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
    row.sent_keys, row.hold_frames = player.sent_keys, player.hold_frames
    row.landing_x, row.landing_y = landing_place(field, rules)
