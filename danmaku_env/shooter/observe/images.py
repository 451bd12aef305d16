"""The `pixels`, `centred_pixels` and `grid` observations."""

import math
from enum import IntEnum
from typing import Any

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bytes
from danmaku_env.core.keys import SHOT
from danmaku_env.shooter.kinds import (
    FULL_GAUGE,
    HALF_WIDTH,
    HEIGHT,
    PLAYER_MAX_X,
    PLAYER_MAX_Y,
    PLAYER_MIN_Y,
    Character,
)
from danmaku_env.shooter.observe.raster import Extents, Lens, fill, paint_body, paint_box, paint_squares
from danmaku_env.shooter.rules.ex_attacks import can_hit
from danmaku_env.shooter.rules.items import ITEM_SIDE
from danmaku_env.shooter.state.records import Field, Match
from danmaku_env.shooter.state.rulebook import Rules

PIXELS = 84
CENTRED_PIXEL = 2.0  # px
GRID_CELLS = 48
GRID_CELL = 4.0  # px
GRID_FRAMES = (0.0, 4.0, 12.0)  # ahead, for the three planes of hazards
STATUS_BARS = 6

_FULL = 255
_MIST, _SHOTS, _WARNING, _ITEMS, _ENEMIES, _BULLETS, _SAFE_PLAYER = 32, 64, 96, 120, 152, 200, 228
_OUTSIDE = 48
_WHOLE_FIELD = (-HALF_WIDTH, 0.0, PIXELS / (2 * HALF_WIDTH), PIXELS / HEIGHT)
_PLAYER_HALF = 3.0  # px, as `pixels` draws it
_SAFE_FRAMES_SCALE = 128.0


class Plane(IntEnum):
    HAZARDS_NOW = 0
    HAZARDS_SOON = 1
    HAZARDS_LATER = 2
    ENEMIES = 3
    ITEMS_AND_MIST = 4
    REACHABLE = 5
    STATUS = 6


@entry_point
def paint_pixels(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    first_row: int,
    extents: Rows[Extents],
    images: Any,
) -> None:
    for index in range(len(matches)):
        field, canvas = matches[index].fields[seat], images[first_row + index]
        fill(canvas, 0, canvas.size, 0)
        _paint_scene(canvas, _WHOLE_FIELD, field, _PLAYER_HALF, extents[0])
        _paint_status(canvas, field, rulebook[0])


@entry_point
def paint_centred_pixels(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    first_row: int,
    extents: Rows[Extents],
    images: Any,
) -> None:
    for index in range(len(matches)):
        field, canvas = matches[index].fields[seat], images[first_row + index]
        lens = _around_player(field, PIXELS, CENTRED_PIXEL)
        fill(canvas, 0, canvas.size, _OUTSIDE)
        paint_box(canvas, lens, (0.0, HEIGHT / 2, HALF_WIDTH, HEIGHT / 2), 0)
        _paint_scene(canvas, lens, field, rulebook[0].hit_side / 2, extents[0])
        _paint_status(canvas, field, rulebook[0])


@entry_point
def paint_grid(
    matches: Rows[Match], rulebook: Rows[Rules], seat: int, first_row: int, extents: Rows[Extents], grids: Any
) -> None:
    for index in range(len(matches)):
        field, planes = matches[index].fields[seat], grids[first_row + index]
        lens = _around_player(field, GRID_CELLS, GRID_CELL)
        fill(planes, 0, planes.size, 0)
        for plane in range(len(GRID_FRAMES)):
            _paint_fire(planes[plane], lens, field, GRID_FRAMES[plane], _FULL, extents[0])
            paint_squares(planes[plane], lens, field.enemies, GRID_FRAMES[plane], _FULL, extents[0])
        paint_squares(planes[Plane.ENEMIES.value], lens, field.enemies, 0.0, _FULL, extents[0])
        _paint_mist(planes[Plane.ITEMS_AND_MIST.value], lens, field, extents[0])
        _paint_items(planes[Plane.ITEMS_AND_MIST.value], lens, field, _FULL)
        room = (0.0, (PLAYER_MIN_Y + PLAYER_MAX_Y) / 2, PLAYER_MAX_X, (PLAYER_MAX_Y - PLAYER_MIN_Y) / 2)
        paint_box(planes[Plane.REACHABLE.value], lens, room, _FULL)
        status = _status(field, rulebook[0])
        for row in range(GRID_CELLS):
            share = status[row * STATUS_BARS // GRID_CELLS]
            _paint_bar(planes[Plane.STATUS.value], row * GRID_CELLS, GRID_CELLS, share)


@compiled
def _around_player(field: Field, cells: int, cell: float) -> Lens:
    reach = cells * cell / 2
    return field.player.x - reach, field.player.y - reach, 1 / cell, 1 / cell


@compiled
def _paint_scene(canvas: Bytes, lens: Lens, field: Field, player_half: float, extents: Extents) -> None:
    player = field.player
    _paint_mist(canvas, lens, field, extents)
    paint_squares(canvas, lens, field.shots, 0.0, _SHOTS, extents)
    _paint_items(canvas, lens, field, _ITEMS)
    paint_squares(canvas, lens, field.enemies, 0.0, _ENEMIES, extents)
    _paint_fire(canvas, lens, field, 0.0, _BULLETS, extents)
    shade = _SAFE_PLAYER if player.safe_frames > 0 else _FULL
    paint_box(canvas, lens, (player.x, player.y, player_half, player_half), shade)


@compiled
def _paint_status(canvas: Bytes, field: Field, rules: Rules) -> None:
    """The bars share the bottom two rows, where the player never is."""
    status = _status(field, rules)
    length = PIXELS // (STATUS_BARS // 2)
    fill(canvas, (PIXELS - 2) * PIXELS, PIXELS * PIXELS, 0)
    for bar in range(STATUS_BARS):
        _paint_bar(canvas, (PIXELS - 1 - bar % 2) * PIXELS + bar // 2 * length, length, status[bar])


@compiled
def _paint_fire(canvas: Bytes, lens: Lens, field: Field, frames: float, shade: int, extents: Extents) -> None:
    """Bullets, lasers and EX attacks. Those that still only warn are dim."""
    for harmful in (False, True):
        for i in range(field.lasers.count + field.ex_attacks.count):
            lasers = field.lasers.count
            attack = field.lasers.rows[i] if i < lasers else field.ex_attacks.rows[i - lasers]
            if attack.kind != Character.MIST.value and can_hit(attack) == harmful:
                paint_body(canvas, lens, attack, frames, shade if harmful else _WARNING, extents)
    paint_squares(canvas, lens, field.bullets, frames, shade, extents)


@compiled
def _paint_mist(canvas: Bytes, lens: Lens, field: Field, extents: Extents) -> None:
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind == Character.MIST.value:
            paint_body(canvas, lens, field.ex_attacks.rows[i], 0.0, _MIST, extents)


@compiled
def _paint_items(canvas: Bytes, lens: Lens, field: Field, shade: int) -> None:
    for i in range(field.items.count):
        item = field.items.rows[i]
        paint_box(canvas, lens, (item.x, item.y, ITEM_SIDE / 2, ITEM_SIDE / 2), shade)


@compiled
def _status(field: Field, rules: Rules) -> tuple[float, float, float, float, float, float]:
    player = field.player
    return (
        player.life / rules.life,
        min(player.safe_frames / _SAFE_FRAMES_SCALE, 1.0),
        player.gauge / FULL_GAUGE,
        player.charge / FULL_GAUGE,
        float(player.keys & SHOT),
        player.speed_factor,
    )


@compiled
def _paint_bar(canvas: Bytes, start: int, length: int, share: float) -> None:
    fill(canvas, start, start + min(math.ceil(share * length), length), _FULL)
