"""The `pixels` and `grid` observations."""

from enum import IntEnum
from typing import Any

from danmaku_env.core.arrays import Bytes
from danmaku_env.core.jit import compiled, entry_point
from danmaku_env.core.keys import SHOT
from danmaku_env.core.records import Rows
from danmaku_env.shooter.kinds import (
    FULL_GAUGE,
    HALF_WIDTH,
    HEIGHT,
    PLAYER_MAX_X,
    PLAYER_MAX_Y,
    PLAYER_MIN_Y,
    Character,
)
from danmaku_env.shooter.observe.raster import Lens, paint_body, paint_box, paint_squares
from danmaku_env.shooter.rules.ex_attacks import can_hit
from danmaku_env.shooter.rules.items import ITEM_SIDE
from danmaku_env.shooter.state.records import Field, Match
from danmaku_env.shooter.state.rulebook import Rules

PIXELS = 84
GRID_CELLS = 48
GRID_CELL = 4.0  # px
GRID_FRAMES = (0.0, 4.0, 12.0)  # ahead, for the three planes of hazards
STATUS_BARS = 6

_FULL = 255
_MIST, _SHOTS, _WARNING, _ITEMS, _ENEMIES, _BULLETS, _SAFE_PLAYER = 32, 64, 96, 120, 152, 200, 228
_WHOLE_FIELD = (-HALF_WIDTH, 0.0, PIXELS / (2 * HALF_WIDTH), PIXELS / HEIGHT)
_PLAYER_HALF = 3.0  # px, as drawn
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
def paint_pixels(matches: Rows[Match], rulebook: Rows[Rules], seat: int, images: Any) -> None:
    """`images` starts black. The status bars share the bottom two rows, below the player's reach."""
    lens = _WHOLE_FIELD
    for index in range(len(matches)):
        field, canvas = matches[index].fields[seat], images[index]
        player = field.player
        _paint_mist(canvas, lens, field)
        paint_squares(canvas, lens, field.shots, 0.0, _SHOTS)
        _paint_items(canvas, lens, field, _ITEMS)
        paint_squares(canvas, lens, field.enemies, 0.0, _ENEMIES)
        _paint_fire(canvas, lens, field, 0.0, _BULLETS)
        shade = _SAFE_PLAYER if player.safe_frames > 0 else _FULL
        paint_box(canvas, lens, (player.x, player.y, _PLAYER_HALF, _PLAYER_HALF), shade)
        status = _status(field, rulebook[0])
        length = PIXELS // (STATUS_BARS // 2)
        for bar in range(STATUS_BARS):
            row, start = PIXELS - 1 - bar % 2, bar // 2 * length
            _paint_bar(canvas[row], start, length, status[bar])


@entry_point
def paint_grid(matches: Rows[Match], rulebook: Rows[Rules], seat: int, grids: Any) -> None:
    """`grids` starts black."""
    reach = GRID_CELLS * GRID_CELL / 2
    for index in range(len(matches)):
        field, planes = matches[index].fields[seat], grids[index]
        lens = (field.player.x - reach, field.player.y - reach, 1 / GRID_CELL, 1 / GRID_CELL)
        for plane in range(len(GRID_FRAMES)):
            _paint_fire(planes[plane], lens, field, GRID_FRAMES[plane], _FULL)
            paint_squares(planes[plane], lens, field.enemies, GRID_FRAMES[plane], _FULL)
        paint_squares(planes[Plane.ENEMIES.value], lens, field.enemies, 0.0, _FULL)
        _paint_mist(planes[Plane.ITEMS_AND_MIST.value], lens, field)
        _paint_items(planes[Plane.ITEMS_AND_MIST.value], lens, field, _FULL)
        room = (0.0, (PLAYER_MIN_Y + PLAYER_MAX_Y) / 2, PLAYER_MAX_X, (PLAYER_MAX_Y - PLAYER_MIN_Y) / 2)
        paint_box(planes[Plane.REACHABLE.value], lens, room, _FULL)
        status = _status(field, rulebook[0])
        for row in range(GRID_CELLS):
            _paint_bar(
                planes[Plane.STATUS.value, row], 0, GRID_CELLS, status[row * STATUS_BARS // GRID_CELLS]
            )


@compiled
def _paint_fire(canvas: Bytes, lens: Lens, field: Field, frames: float, shade: int) -> None:
    """Bullets, lasers and EX attacks. Those that still only warn are dim."""
    for harmful in (False, True):
        for i in range(field.lasers.count + field.ex_attacks.count):
            lasers = field.lasers.count
            attack = field.lasers.rows[i] if i < lasers else field.ex_attacks.rows[i - lasers]
            if attack.kind != Character.MIST.value and can_hit(attack) == harmful:
                paint_body(canvas, lens, attack, frames, shade if harmful else _WARNING)
    paint_squares(canvas, lens, field.bullets, frames, shade)


@compiled
def _paint_mist(canvas: Bytes, lens: Lens, field: Field) -> None:
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind == Character.MIST.value:
            paint_body(canvas, lens, field.ex_attacks.rows[i], 0.0, _MIST)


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
def _paint_bar(row: Bytes, start: int, length: int, share: float) -> None:
    for cell in range(length):
        row[start + cell] = _FULL if cell < share * length else 0
