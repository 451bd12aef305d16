"""The `pixels`, `centred_pixels` and `grid` observations."""

import math
from enum import IntEnum
from typing import Any

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.memory import fill
from danmaku_env.compiler.overriding import overridable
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
)
from danmaku_env.shooter.limits import keys_vector_length, write_keys_vector
from danmaku_env.shooter.movement import landing_place
from danmaku_env.shooter.observe.raster import Extents, Lens, paint_box, paint_squares
from danmaku_env.shooter.state import Field, Match, Rules

PIXELS = 84
CENTRED_PIXEL = 2.0  # px
GRID_CELLS = 48
GRID_CELL = 4.0  # px
GRID_FRAMES = (0.0, 4.0, 12.0)  # ahead, for the three planes of hazards
STATUS_BARS = 6

FULL = 255
MIST, SHOTS, WARNING, ITEMS, _ENEMIES, _LANDING, _BULLETS, _SAFE_PLAYER = 32, 64, 96, 120, 152, 176, 200, 228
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
        _paint_limits(canvas, canvas, _WHOLE_FIELD, field, rulebook[0], extents[0])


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
        _paint_limits(canvas, canvas, lens, field, rulebook[0], extents[0])


@entry_point
def paint_grid(
    matches: Rows[Match], rulebook: Rows[Rules], seat: int, first_row: int, extents: Rows[Extents], grids: Any
) -> None:
    for index in range(len(matches)):
        field, planes = matches[index].fields[seat], grids[first_row + index]
        lens = _around_player(field, GRID_CELLS, GRID_CELL)
        fill(planes, 0, planes.size, 0)
        for plane in range(len(GRID_FRAMES)):
            paint_attacks(field, planes[plane], lens, GRID_FRAMES[plane], FULL, extents[0])
            paint_squares(planes[plane], lens, field.bullets, GRID_FRAMES[plane], FULL, extents[0])
            paint_squares(planes[plane], lens, field.enemies, GRID_FRAMES[plane], FULL, extents[0])
        paint_squares(planes[Plane.ENEMIES.value], lens, field.enemies, 0.0, FULL, extents[0])
        paint_harmless(field, planes[Plane.ITEMS_AND_MIST.value], lens, True, extents[0])
        room = (0.0, (PLAYER_MIN_Y + PLAYER_MAX_Y) / 2, PLAYER_MAX_X, (PLAYER_MAX_Y - PLAYER_MIN_Y) / 2)
        paint_box(planes[Plane.REACHABLE.value], lens, room, FULL)
        status = _status(field, rulebook[0])
        for row in range(GRID_CELLS):
            share = status[row * STATUS_BARS // GRID_CELLS]
            _paint_bar(planes[Plane.STATUS.value], row * GRID_CELLS, GRID_CELLS, share)
        _paint_limits(
            planes[Plane.REACHABLE.value], planes[Plane.STATUS.value], lens, field, rulebook[0], extents[0]
        )


@compiled
def _around_player(field: Field, cells: int, cell: float) -> Lens:
    reach = cells * cell / 2
    return field.player.x - reach, field.player.y - reach, 1 / cell, 1 / cell


@compiled
def _paint_scene(canvas: Bytes, lens: Lens, field: Field, player_half: float, extents: Extents) -> None:
    player = field.player
    paint_harmless(field, canvas, lens, False, extents)
    paint_squares(canvas, lens, field.enemies, 0.0, _ENEMIES, extents)
    paint_attacks(field, canvas, lens, 0.0, _BULLETS, extents)
    paint_squares(canvas, lens, field.bullets, 0.0, _BULLETS, extents)
    shade = _SAFE_PLAYER if player.safe_frames > 0 else FULL
    paint_box(canvas, lens, (player.x, player.y, player_half, player_half), shade)


@compiled
def _paint_status(canvas: Bytes, field: Field, rules: Rules) -> None:
    """The bars share the bottom two rows, where the player never is."""
    status = _status(field, rules)
    length = PIXELS // (STATUS_BARS // 2)
    fill(canvas, (PIXELS - 2) * PIXELS, PIXELS * PIXELS, 0)
    for bar in range(STATUS_BARS):
        _paint_bar(canvas, (PIXELS - 1 - bar % 2) * PIXELS + bar // 2 * length, length, status[bar])


@overridable
def paint_harmless(field: Field, canvas: Bytes, lens: Lens, in_grid: bool, extents: Extents) -> None:
    """For a game that has mist, shots or items."""


@overridable
def paint_attacks(
    field: Field, canvas: Bytes, lens: Lens, frames: float, shade: int, extents: Extents
) -> None:
    """For a game's hazards that are not squares."""


@compiled
def _paint_limits(
    marked: Bytes, strip: Bytes, lens: Lens, field: Field, rules: Rules, extents: Extents
) -> None:
    """Mark the landing place on one canvas, and put the keys vector into the first cells of another."""
    if rules.action_delay > 0:
        x, y = landing_place(field, rules)
        if x != field.player.x or y != field.player.y:
            paint_box(marked, lens, (x, y, 0.0, 0.0), _LANDING)
    values = extents.keys_vector[: keys_vector_length(rules)]
    write_keys_vector(values, field, rules)
    for cell in range(len(values)):
        fill(strip, cell, cell + 1, int((float(values[cell]) + 1.0) * (FULL / 2)))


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
    fill(canvas, start, start + min(math.ceil(share * length), length), FULL)
