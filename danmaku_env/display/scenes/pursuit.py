"""The picture of Pursuit."""

import math
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Bools
from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import palette, reasoning, sprites, widgets
from danmaku_env.display.drawing.painter import Box, Painter, image_of
from danmaku_env.display.drawing.palette import mix
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.sprite_canvas import Point
from danmaku_env.display.drawing.widgets import ARENA_TOP, KEY_PAD_WIDTH, MARGIN
from danmaku_env.display.scenes.observation import draw_observation
from danmaku_env.pursuit.kinds import HUNTER, PREY, SEATS

_ARENA = Box(MARGIN, ARENA_TOP, 664, 480)
_PANEL = Box(_ARENA.x + _ARENA.width + 12, ARENA_TOP, 152, 152)
_PANEL_STEP = 164
_LARGEST_CELL = 80
_SMALLEST_TILE = 14  # px; smaller cells are drawn as one image
_SMALLEST_UNIT = 14  # px, so that units can be found on a large map
_MOST_PIPS = 10

_COLOURS = (palette.CYAN, palette.GREEN, palette.RED)  # by seat
_FLOOR = (19, 25, 52)
_WALL = (74, 84, 140)
_BANNERS = {Outcome.WIN: ("THE HUNTER WINS", palette.GOLD), Outcome.LOSS: ("THE HUNTER IS DOWN", palette.RED)}


class PursuitScene(Scene):
    controls = (
        ("arrows, or click a lit cell", "move"),
        ("Z", "strike the weakest prey in range"),
        ("X, or click your unit", "end the turn"),
        ("W A S D,  F,  G", "a second person: move, strike, end the turn"),
    )

    def __init__(self, state: RenderState) -> None:
        rows, columns = state.view.shape
        self._map = Box(0, 0, columns, rows)
        self._cell = min(_ARENA.width / columns, _ARENA.height / rows, _LARGEST_CELL)
        super().__init__(round(_PANEL.x + _PANEL.width + MARGIN), _ARENA, max(_LARGEST_CELL / self._cell, 3))

    def cell_at(self, painter: Painter, pixel: Point) -> tuple[int, int] | None:
        """The column and row under a pixel of the picture that `painter` drew."""
        x, y = self._on_map(painter).point(pixel)
        inside = _ARENA.holds(painter.point(pixel)) and self._map.holds((x, y))
        return (int(x), int(y)) if inside else None

    def _on_map(self, painter: Painter) -> Painter:
        """A painter whose unit is one cell."""
        x, y = _ARENA.centre
        corner = x - self._cell * self._map.width / 2, y - self._cell * self._map.height / 2
        return self.camera.through(painter).at(corner, self._cell)

    def _paint(self, painter: Painter, state: RenderState) -> None:
        view = state.view
        clock, details = f"step {view.steps[state.match]:,}", f"{view.map_name}  ·  seed {state.seed}"
        widgets.draw_header(painter, self.box.width, "PURSUIT", clock, details)
        with painter.clipped(_ARENA):
            self._draw_map(self._on_map(painter), state)
        for seat in range(len(SEATS)):
            _draw_seat(painter.at((_PANEL.x, _PANEL.y + seat * _PANEL_STEP)), state, seat)
        for row, reasons in enumerate(state.reasonings.values()):
            reasoning.draw_note(painter, reasons, _ARENA._replace(y=_ARENA.y + 20 * row))
        for observation in list(state.observations.values())[:1]:
            draw_observation(painter, _ARENA._replace(y=_ARENA.y + 20, width=288), view.game, *observation)
        if state.outcome != Outcome.PLAYING:
            banner = _BANNERS.get(state.outcome, ("OUT OF STEPS", palette.ICE))
            widgets.draw_banner(painter, _ARENA, state, HUNTER, *banner)

    def _draw_map(self, painter: Painter, state: RenderState) -> None:
        view, match = state.view, state.match
        units = view.units[match]
        self._draw_cells(painter, view.walls[match], view.reachable[match], max(int(view.turn[match]), 0))
        for reasons in state.reasonings.values():
            reasoning.draw_cells(painter, reasons, self._map)
        centres = painter.at((0.5, 0.5))
        for reasons in state.reasonings.values():
            reasoning.draw_path(centres, reasons.path, 0.14)
        for index in np.flatnonzero(units.alive)[::-1]:
            is_mover = view.playing[match] and index == view.mover[match]
            _draw_unit(centres.at((units.x[index], units.y[index])), units[index], is_mover, state.hit_boxes)
        for seat, reasons in state.reasonings.items():
            if (unit := _unit_of(view, match, seat)) is not None:
                reasoning.draw_choices(centres.at((unit.x, unit.y), 1 / reasoning.FAST_REACH), reasons)

    def _draw_cells(self, painter: Painter, walls: Bools, lit: Bools, seat: int) -> None:
        colours = (_FLOOR, mix(_FLOOR, _COLOURS[seat], 0.26), _WALL)
        kinds = np.where(walls, 2, lit)
        if painter.scale < _SMALLEST_TILE:
            painter.image(image_of(np.array([(*colour, 255) for colour in colours])[kinds]), self._map)
            return
        seen = painter.visible
        for y in range(max(int(seen.y), 0), min(math.ceil(seen.y + seen.height), kinds.shape[0])):
            for x in range(max(int(seen.x), 0), min(math.ceil(seen.x + seen.width), kinds.shape[1])):
                tile = Box(x, y, 1, 1).grown(-0.035)
                if walls[y, x]:
                    painter.box(mix(_WALL, palette.NIGHT, 0.45), tile, 0.12)
                    tile = tile._replace(height=tile.height - 0.12)
                painter.box(colours[kinds[y, x]], tile, 0.12)


def _unit_of(view: Any, match: int, seat: int) -> Any:
    """The seat's unit that moves now, or else its next."""
    units = view.units[match]
    own = np.flatnonzero(units.alive & (units.seat == seat))
    return units[own[np.searchsorted(own, view.mover[match]) % len(own)]] if len(own) else None


def _draw_unit(painter: Painter, unit: Any, is_mover: bool, shows_range: bool) -> None:
    """The painter's origin is the middle of the unit's cell."""
    colour, cell = _COLOURS[unit.seat], Box(-0.5, -0.5, 1, 1)
    if is_mover:
        painter.box(colour, cell.grown(-0.035), 0.12, outline=0.04)
    if shows_range:
        reach = unit.attack_range + 0.5
        corners = [(0.0, -reach), (reach, 0.0), (0.0, reach), (-reach, 0.0)]
        painter.lines(mix(colour, palette.WHITE, 0.4), corners, closed=True)
    size = max(1.0, _SMALLEST_UNIT / painter.scale)
    if unit.seat == PREY:
        painter.stamp(sprites.fairy(colour, bool(unit.move_points)), (0, 0), 0.95 * size)
    else:
        painter.stamp((sprites.hunter if unit.seat == HUNTER else sprites.eye)(colour), (0, 0), 1.1 * size)
    if unit.full_hit_points > 1:
        pips = _pips(unit.hit_points, unit.full_hit_points, unit.seat)
        painter.box(palette.NIGHT, Box(-0.38, 0.27, 0.76, 0.13), 0.03)
        widgets.draw_pips(painter, Box(-0.36, 0.29, 0.74, 0.09), pips)


def _pips(left: int, full: int, seat: int) -> list[tuple[int, int, int]]:
    count = min(full, _MOST_PIPS)
    return [_COLOURS[seat] if pip < left * count / full else palette.RULE for pip in range(count)]


def _draw_seat(painter: Painter, state: RenderState, seat: int) -> None:
    view, match, card = state.view, state.match, _PANEL._replace(x=0, y=0)
    units, unit = view.units[match], _unit_of(view, match, seat)
    own = units.seat == seat
    painter.box(palette.CARD, card, 8)
    if view.turn[match] == seat:
        painter.box(mix(_COLOURS[seat], palette.CARD, 0.4), card, 8, outline=1)
    painter = painter.at(((card.width - KEY_PAD_WIDTH) / 2, 0))
    name, colour = (state.players[seat], _COLOURS[seat]) if own.any() else ("none here", palette.RULE)
    widgets.draw_name(painter, f"SEAT {seat + 1}  ·  {SEATS[seat].upper()}", name, colour)
    if not own.any():
        return
    first = ("LIFE", unit.hit_points if unit is not None else 0, units.full_hit_points[0])
    rows = [first if seat == HUNTER else ("LEFT", units.alive[own].sum(), own.sum())]
    if unit is not None:
        rows.append(("MOVES", unit.move_points, unit.full_move_points))
    for row, (label, left, full) in enumerate(rows):
        ink = palette.TEXT if left else palette.DIM
        widgets.draw_row(painter, 65 + 18 * row, label, f"{left} / {full}", ink)
    widgets.draw_key_pad(painter.at((0, 98)), state, seat, state.keys[seat], _COLOURS[seat])
