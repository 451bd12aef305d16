"""The layout that the shooter games share: a field for each seat, between two panels."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import reasoning, widgets
from danmaku_env.display.drawing.moment import Moment
from danmaku_env.display.drawing.painter import Box, Painter
from danmaku_env.display.drawing.palette import NIGHT, SEATS, Colour, mix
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

    def __init__(self, moment: Moment) -> None:
        left, seats = MARGIN + PANEL.width + MARGIN - 4, len(moment.players)
        step = FIELD.width + _GAP
        self._boxes = [FIELD._replace(x=left + seat * step, y=ARENA_TOP) for seat in range(seats)]
        arena = self._boxes[0]._replace(width=seats * step - _GAP)
        super().__init__(round(arena.width + 2 * left), arena, _MAX_ZOOM)

    @abstractmethod
    def _draw_objects(self, painter: Painter, field: Any, moment: Moment) -> None:
        """All that is on a FieldView, back to front, with a painter in the field's coordinates."""

    @abstractmethod
    def _draw_panels(self, painter: Painter, fields: list[Any], moment: Moment) -> None:
        """All that stands around the fields."""

    def _draw_background(self, painter: Painter, fields: list[Any], moment: Moment) -> None:
        """What lies under every field's objects, and may cross from one to the other."""
        for seat, box in enumerate(self._boxes):
            with painter.clipped(box):
                draw_sky(painter.at(self._origin(seat)), seat, int(moment.view.frames[moment.match]))

    def _paint(self, painter: Painter, moment: Moment) -> None:
        view, zoomed = moment.view, self.camera.through(painter)
        fields = [view, view.opponent] if len(self._boxes) > 1 else [view]
        clock = _clock(int(view.frames[moment.match]))
        title, details = view.game.upper(), f"{view.difficulty}  ·  seed {moment.seed}"
        if moment.emitter:
            title, details = "PATTERN", ""
        widgets.draw_header(painter, self.box.width, title, clock, details)
        with painter.clipped(self.camera.arena.grown(1 / painter.scale)):
            self._draw_background(zoomed, fields, moment)
            for seat, field in enumerate(fields):
                self._draw_field(zoomed, seat, field, moment)
        self._draw_panels(painter, fields, moment)
        for seat, box in enumerate(self._boxes):
            if seat in moment.reasonings:
                reasoning.draw_note(painter, moment.reasonings[seat], box)
            if moment.outcome != Outcome.PLAYING:
                outcome = _OPPOSITE.get(moment.outcome, moment.outcome) if seat else moment.outcome
                headline, colour = self.banners[outcome]
                widgets.draw_banner(painter, box, headline, f"{moment.players[seat]}  ·  {clock}", colour)

    def _draw_field(self, painter: Painter, seat: int, field: Any, moment: Moment) -> None:
        box, within = self._boxes[seat], painter.at(self._origin(seat))
        player, thoughts = field.player.rows[moment.match], moment.reasonings.get(field.seat)
        with painter.clipped(box):
            if thoughts:
                reasoning.draw_cells(within, thoughts, FIELD)
            self._draw_objects(within, field, moment)
            draw_core(within, player)
            if moment.hit_boxes:
                draw_hit_boxes(within, field, moment.match)
            if thoughts:
                reasoning.draw_path(within, thoughts.path, 3)
                reasoning.draw_choices(within.at((player.x, player.y)), thoughts)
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
