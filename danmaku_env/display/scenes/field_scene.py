"""The layout that the shooter games share: a field for each seat, between two panels."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import reasoning, sprites, widgets
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style
from danmaku_env.display.drawing.palette import GOLD, NIGHT, RED, RULE, SEATS, WHITE, Colour, mix
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.sprite_canvas import Point
from danmaku_env.display.drawing.widgets import ARENA_TOP, MARGIN
from danmaku_env.display.scenes.observation import draw_observation
from danmaku_env.display.scenes.shooter_field import FIELD, draw_core, draw_hit_boxes, draw_sky
from danmaku_env.display.scenes.shooter_panel import PANEL
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND

_MAX_ZOOM = 8
_GAP = 24  # between the fields
_STRIP = 22  # the height of the bar under a field
_SHEET = Box(0, 190, PANEL.width, 210)  # the part of a seat's panel that reasoning takes
_HIT_FRAMES = 60  # for which a hit stays marked
_LASER_REACH = 70  # px; what hits from farther away is a laser, whose place is its origin
_OPPOSITE = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}


class FieldScene(Scene):
    banners: ClassVar[Mapping[Outcome, tuple[str, Colour]]]  # by a seat's own outcome

    def __init__(self, state: RenderState) -> None:
        left, seats = MARGIN + PANEL.width + MARGIN - 4, len(state.players)
        step = FIELD.width + _GAP
        self._boxes = [FIELD._replace(x=left + seat * step, y=ARENA_TOP) for seat in range(seats)]
        arena = self._boxes[0]._replace(width=seats * step - _GAP)
        super().__init__(round(arena.width + 2 * left), arena, _MAX_ZOOM)

    @abstractmethod
    def _draw_objects(self, painter: Painter, field: Any, state: RenderState) -> None:
        """All that is on a FieldView, back to front, with a painter in the field's coordinates."""

    @abstractmethod
    def _draw_panels(self, painter: Painter, fields: list[Any], state: RenderState) -> None:
        """All that stands around the fields."""

    def _draw_background(self, painter: Painter, fields: list[Any], state: RenderState) -> None:
        """What lies under every field's objects, and may cross from one to the other."""
        pressure = _pressure(state) or 0.0
        for seat, box in enumerate(self._boxes):
            with painter.clipped(box):
                draw_sky(painter.at(self._origin(seat)), seat, int(state.view.frames[state.match]), pressure)

    def _details(self, state: RenderState) -> str:
        return f"{state.view.difficulty}  ·  seed {state.seed}"

    def _paint(self, painter: Painter, state: RenderState) -> None:
        view, zoomed = state.view, self.camera.through(painter)
        fields = [view, view.opponent] if len(self._boxes) > 1 else [view]
        clock = _clock(int(view.frames[state.match]))
        title, details = ("PATTERN", "") if state.emitter else (view.game.upper(), self._details(state))
        widgets.draw_header(painter, self.box.width, title, clock, details, _limits(view))
        if (pressure := _pressure(state)) is not None:
            _draw_pressure(painter, self._boxes[-1]._replace(y=17, height=12), pressure)
        with painter.clipped(self.camera.arena.grown(1 / painter.scale)):
            self._draw_background(zoomed, fields, state)
            for seat, field in enumerate(fields):
                self._draw_field(zoomed, seat, field, state)
        self._draw_panels(painter, fields, state)
        for seat, reasons in state.reasonings.items():
            reasoning.draw_sheet(self._panel_painters(painter)[seat], reasons, _SHEET)
        for seat, observation in state.observations.items():
            with painter.clipped(self._boxes[seat]):
                draw_observation(painter, self._boxes[seat], view.game, *observation)
        for seat, box in enumerate(self._boxes if state.outcome != Outcome.PLAYING else ()):
            outcome = _OPPOSITE.get(state.outcome, state.outcome) if seat else state.outcome
            if hit := _fresh_hit(state, seat):  # the banner keeps to the other half of the field
                box = box._replace(y=box.y + box.height / 2 * (hit["y"] < box.height / 2))
                box = box._replace(height=box.height / 2)
            widgets.draw_banner(painter, box, state, seat, *self.banners[outcome])

    def _draw_field(self, painter: Painter, seat: int, field: Any, state: RenderState) -> None:
        box, within = self._boxes[seat], painter.at(self._origin(seat))
        player, reasons = field.player.rows[state.match], state.reasonings.get(field.seat)
        with painter.clipped(box):
            if reasons:
                reasoning.draw_cells(within, reasons, FIELD)
            self._draw_objects(within, field, state)
            draw_core(within, player)
            if state.hit_boxes:
                draw_hit_boxes(within, field, state.match)
            if reasons:
                reasoning.draw_path(within, reasons.path, 3)
            if hit := _fresh_hit(state, seat):
                _draw_hit(within, hit, state.outcome != Outcome.PLAYING)
        painter.box(mix(SEATS[seat], NIGHT, 0.62), box.grown(1 / painter.scale), outline=1 / painter.scale)

    def _origin(self, seat: int) -> Point:
        return self._boxes[seat].centre[0], ARENA_TOP

    def _strip_under(self, seat: int) -> Box:
        return self._boxes[seat]._replace(y=ARENA_TOP + PANEL.height - _STRIP, height=_STRIP)

    def _panel_painters(self, painter: Painter) -> list[Painter]:
        return [painter.at((x, ARENA_TOP)) for x in (MARGIN, self.box.width - MARGIN - PANEL.width)]


def _pressure(state: RenderState) -> float | None:
    return None if state.view.pressure is None else min(float(state.view.pressure[state.match]), 1.0)


def _draw_pressure(painter: Painter, room: Box, pressure: float) -> None:
    painter.text("PRESSURE", (room.x + 36, room.centre[1]), widgets.LABEL)
    bar = room._replace(x=room.x + 100, width=room.width - 100)
    painter.box(RULE, bar, 4)
    painter.box(mix(GOLD, RED, round(pressure, 1)), bar._replace(width=bar.width * pressure), 4)


def _fresh_hit(state: RenderState, seat: int) -> Mapping[str, Any] | None:
    hit = state.hits.get(seat)
    return hit if hit and state.view.frames[state.match] - hit["frame"] <= _HIT_FRAMES else None


def _draw_hit(painter: Painter, hit: Mapping[str, Any], has_ended: bool) -> None:
    """A ring round what hit, and its name. At the end all else is dimmed."""
    x, y = hit["source_x"], hit["source_y"]
    if math.dist((x, y), (hit["x"], hit["y"])) > _LASER_REACH:
        painter.lines(WHITE, [(x, y), (hit["x"], hit["y"])])
        x, y = hit["x"], hit["y"]
    is_below = hit["y"] // (FIELD.height / 4) in (0, 2)  # off the edges, and off the banner's half
    label = Box(min(max(hit["x"], -60), 60) - 80, hit["y"] + (44 if is_below else -66), 160, 22)
    if has_ended:
        painter.stamp(sprites.spotlight(NIGHT), (x, y), 2.2 * FIELD.height)
    painter.stamp(sprites.shockwave(RED), (x, y), 46)
    for radius in (12, 12.6, 13.2):
        painter.arc(WHITE, (x, y), radius)
    painter.lines(WHITE, [(x, y + (13 if label.y > y else -13)), label.centre])
    painter.shade(mix(RED, NIGHT, 0.6), label, 1.0 if has_ended else 0.6)
    painter.text(f"hit by {hit['source']}", label.centre, Style(13, WHITE, CENTRE), label.width - 8)


def _limits(view: Any) -> str:
    limits = {"delay": view.action_delay, "hold": view.action_hold if view.action_hold > 1 else 0}
    named = ", ".join(f"{name} {frames}" for name, frames in limits.items() if frames)
    return named and f"human limits: {named}"


def _clock(frames: int) -> str:
    minutes, seconds = divmod(frames // FRAMES_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"
