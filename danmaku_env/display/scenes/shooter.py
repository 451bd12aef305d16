"""The picture of Survival and of Versus."""

import math
from typing import Any

from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import reasoning, sprites, widgets
from danmaku_env.display.drawing.moment import Moment
from danmaku_env.display.drawing.painter import Box, Painter
from danmaku_env.display.drawing.palette import (
    BLUE,
    GOLD,
    ICE,
    LIME,
    NIGHT,
    ORANGE,
    PINK,
    RED,
    SEATS,
    VIOLET,
    mix,
)
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.sprite_canvas import Point
from danmaku_env.display.drawing.widgets import ARENA_TOP, MARGIN
from danmaku_env.display.scenes.shooter_field import FIELD, draw_field, draw_sky
from danmaku_env.display.scenes.shooter_objects import Thing, things
from danmaku_env.display.scenes.shooter_panel import (
    PANEL,
    draw_gauge,
    draw_legend,
    draw_panel,
    draw_pattern_panel,
)
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, ParcelKind

_MAX_ZOOM = 8
_GAP = 24  # between the fields
_ARC = 50  # how far a parcel's flight bows upward
_TAIL = 4  # frames of its flight that trail behind it
# Sprite, colour and size.
_PARCELS = {
    ParcelKind.PELLET: (sprites.sparkle, ICE, 9),
    ParcelKind.HEAVY: (sprites.sparkle, ORANGE, 14),
    ParcelKind.SPIRIT: (sprites.sparkle, BLUE, 18),
    ParcelKind.EX: (sprites.sparkle, LIME, 26),
    ParcelKind.CARD: (sprites.card, PINK, 34),
    ParcelKind.BOSS: (sprites.card, VIOLET, 46),
}
_BANNERS = {Outcome.WIN: ("WINS", GOLD), Outcome.LOSS: ("DOWN", RED), Outcome.DRAW: ("DRAW", ICE)}
_OPPOSITE = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}


class ShooterScene(Scene):
    def __init__(self, seats: int) -> None:
        left = MARGIN + PANEL.width + MARGIN - 4
        step = FIELD.width + _GAP
        self._fields = [FIELD._replace(x=left + seat * step, y=ARENA_TOP) for seat in range(seats)]
        arena = self._fields[0]._replace(width=seats * step - _GAP)
        super().__init__(round(arena.width + 2 * left), arena, _MAX_ZOOM)

    def _paint(self, painter: Painter, moment: Moment) -> None:
        view = moment.view
        fields = [view, view.opponent][: len(self._fields)]
        clock = _clock(int(view.frames[moment.match]))
        title, details = view.game.upper(), f"{view.difficulty}  ·  seed {moment.seed}"
        if moment.emitter:
            title, details = "PATTERN", ""
        widgets.draw_header(painter, self.box.width, title, clock, details)
        self._draw_arena(painter, fields, moment)
        panels = [painter.at((x, ARENA_TOP)) for x in (MARGIN, self.box.width - MARGIN - PANEL.width)]
        if len(fields) == 1:
            draw_legend(panels[1])
        if moment.emitter:
            draw_pattern_panel(panels[0], moment, moment.emitter)
            return
        for seat, (field, box) in enumerate(zip(fields, self._fields, strict=True)):
            draw_panel(panels[seat], field, moment)
            gauge = Box(box.x, ARENA_TOP + PANEL.height - 22, box.width, 22)
            draw_gauge(painter, gauge, field.player.rows[moment.match], seat)
            if seat in moment.reasonings:
                reasoning.draw_note(painter, moment.reasonings[seat], box)
            if moment.outcome != Outcome.PLAYING:
                outcome = _OPPOSITE.get(moment.outcome, moment.outcome) if seat else moment.outcome
                headline, colour = _BANNERS.get(outcome, ("TIME", ICE))
                widgets.draw_banner(painter, box, headline, f"{moment.players[seat]}  ·  {clock}", colour)

    def _draw_arena(self, painter: Painter, fields: list[Any], moment: Moment) -> None:
        zoomed = self.camera.through(painter)
        with painter.clipped(self.camera.arena.grown(1 / painter.scale)):
            for seat, box in enumerate(self._fields):
                with zoomed.clipped(box):
                    draw_sky(zoomed.at(self._origin(seat)), seat, int(moment.view.frames[moment.match]))
            for seat, field in enumerate(fields):
                for parcel in things(field.incoming, moment.match):
                    self._draw_parcel(zoomed, parcel, seat)
            for seat, (field, box) in enumerate(zip(fields, self._fields, strict=True)):
                with zoomed.clipped(box):
                    draw_field(zoomed.at(self._origin(seat)), field, moment)
                zoomed.box(
                    mix(SEATS[seat], NIGHT, 0.62), box.grown(1 / zoomed.scale), outline=1 / zoomed.scale
                )

    def _origin(self, seat: int) -> Point:
        return self._fields[seat].centre[0], ARENA_TOP

    def _draw_parcel(self, painter: Painter, parcel: Thing, seat: int) -> None:
        """A harmless comet, from the other field or, in Survival, from above."""
        sprite, colour, size = _PARCELS[ParcelKind(parcel.kind)]
        head, tail = (
            self._flight(parcel, seat, max(1 - left / max(parcel.total, 1), 0))
            for left in (parcel.left, parcel.left + _TAIL)
        )
        painter.lines(mix(colour, NIGHT, 0.65), [tail, head])
        painter.stamp(sprite(colour), head, size, 0, 0.7)

    def _flight(self, parcel: Thing, seat: int, progress: float) -> Point:
        end_x, end_y = self._origin(seat)[0] + parcel.x, ARENA_TOP + parcel.y
        start_x, start_y = self._origin(0)[0], float(ARENA_TOP - _ARC)
        if len(self._fields) == 2:
            start_x, start_y = self._origin(1 - seat)[0] + parcel.vx, ARENA_TOP + parcel.vy
        eased = math.sin(progress * math.pi / 2)
        lift = min(_ARC, max(start_y + end_y - 2 * ARENA_TOP, 0) / 4) * math.sin(eased * math.pi)
        return start_x + (end_x - start_x) * eased, start_y + (end_y - start_y) * eased - lift


def _clock(frames: int) -> str:
    minutes, seconds = divmod(frames // FRAMES_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"
