"""The layout that the shooter games share: a field for each seat, between two panels."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import reasoning, widgets
from danmaku_env.display.drawing.painter import Box, Painter
from danmaku_env.display.drawing.palette import NIGHT, SEATS, Colour, mix
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.sprite_canvas import Point
from danmaku_env.display.drawing.widgets import ARENA_TOP, MARGIN
from danmaku_env.display.scenes.shooter_field import FIELD, draw_core, draw_hit_boxes, draw_sky
from danmaku_env.display.scenes.shooter_panel import PANEL
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND

_MAX_ZOOM = 8
_GAP = 24  # between the fields
_STRIP = 22  # the height of the bar under a field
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
        for seat, box in enumerate(self._boxes):
            with painter.clipped(box):
                draw_sky(painter.at(self._origin(seat)), seat, int(state.view.frames[state.match]))

    def _details(self, state: RenderState) -> str:
        return f"{state.view.difficulty}  ·  seed {state.seed}"

    def _paint(self, painter: Painter, state: RenderState) -> None:
        view, zoomed = state.view, self.camera.through(painter)
        fields = [view, view.opponent] if len(self._boxes) > 1 else [view]
        clock = _clock(int(view.frames[state.match]))
        title, details = ("PATTERN", "") if state.emitter else (view.game.upper(), self._details(state))
        widgets.draw_header(painter, self.box.width, title, clock, details)
        with painter.clipped(self.camera.arena.grown(1 / painter.scale)):
            self._draw_background(zoomed, fields, state)
            for seat, field in enumerate(fields):
                self._draw_field(zoomed, seat, field, state)
        self._draw_panels(painter, fields, state)
        for seat, box in enumerate(self._boxes):
            if seat in state.reasonings:
                reasoning.draw_note(painter, state.reasonings[seat], box)
            if state.outcome != Outcome.PLAYING:
                outcome = _OPPOSITE.get(state.outcome, state.outcome) if seat else state.outcome
                headline, colour = self.banners[outcome]
                widgets.draw_banner(painter, box, headline, f"{state.players[seat]}  ·  {clock}", colour)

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
                reasoning.draw_choices(within.at((player.x, player.y)), reasons)
        painter.box(mix(SEATS[seat], NIGHT, 0.62), box.grown(1 / painter.scale), outline=1 / painter.scale)

    def _origin(self, seat: int) -> Point:
        return self._boxes[seat].centre[0], ARENA_TOP

    def _strip_under(self, seat: int) -> Box:
        return self._boxes[seat]._replace(y=ARENA_TOP + PANEL.height - _STRIP, height=_STRIP)

    def _panel_painters(self, painter: Painter) -> list[Painter]:
        return [painter.at((x, ARENA_TOP)) for x in (MARGIN, self.box.width - MARGIN - PANEL.width)]


def _clock(frames: int) -> str:
    minutes, seconds = divmod(frames // FRAMES_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"
