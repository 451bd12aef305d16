"""The picture of Barrage."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import palette, sprites
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style
from danmaku_env.display.drawing.palette import Colour, mix
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.widgets import KEY_PAD_WIDTH, LABEL, draw_figure, draw_name, panel_lines
from danmaku_env.display.scenes.field_scene import FieldScene
from danmaku_env.display.scenes.shooter_field import draw_ship
from danmaku_env.display.scenes.shooter_objects import Look, Thing, draw_bullets, live_rows, things
from danmaku_env.display.scenes.shooter_panel import draw_card, draw_keys, draw_legend_row, inside
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, EnemyKind

# Each with the turn after which it looks the same, or 0 if it is round. All have the same hit box.
_SHAPES = ((sprites.ball, 0.0), (sprites.grain, math.pi), (sprites.star, 0.0), (sprites.dart, math.tau))
_TITLE_LINES = 11


class BarrageScene(FieldScene):
    controls = (("arrows", "move"), ("Shift", "move slowly, and show the spot that can be hit"))
    banners: ClassVar[Mapping[Outcome, tuple[str, Colour]]] = {
        Outcome.LOSS: ("DOWN", palette.RED),
        Outcome.TIMEOUT: ("CLEARED", palette.GOLD),
    }

    def _details(self, state: RenderState) -> str:
        return str(state.view.level_title(state.match))

    def _draw_objects(self, painter: Painter, field: Any, state: RenderState) -> None:
        match, frame = state.match, int(field.frames[state.match])
        for emitter, tint in zip(things(field.enemies, match), field.emitter_tints[match], strict=False):
            _draw_emitter(painter, emitter, palette.TINTS[tint], frame)
        draw_ship(painter, field.player.rows[match], frame)
        bullets = live_rows(field.bullets, match).copy()
        shift = field.levels[match] % len(_SHAPES)  # the level decides which colour has which shape
        bullets["kind"] = field.tints[match, : len(bullets)] + len(palette.TINTS) * shift
        draw_bullets(painter, bullets, _bullet_look)

    def _draw_panels(self, painter: Painter, fields: list[Any], state: RenderState) -> None:
        left, right = self._panel_painters(painter)
        draw_card(left)
        _draw_state(inside(left), state)
        draw_card(right)
        _draw_level(inside(right), state)
        if not state.emitter:
            share = int(state.view.frames[state.match]) / state.view.max_frames
            _draw_progress(painter, self._strip_under(0), share)


def _bullet_look(kind: int, side: float, heading: float) -> Look:
    shift, tint = divmod(kind, len(palette.TINTS))
    sprite, turn = _SHAPES[(tint + shift) % len(_SHAPES)]
    return sprite(palette.TINTS[tint]), 2 * side + 1, heading % turn if turn else 0.0


def _draw_emitter(painter: Painter, emitter: Thing, colour: Colour, frame: int) -> None:
    if emitter.kind == EnemyKind.FAIRY:
        painter.stamp(sprites.fairy(colour, frame // 8 % 2 == 0), emitter.place, 2 * emitter.width)
    else:
        painter.stamp(
            sprites.sigil(colour), emitter.place, 1.8 * emitter.width, frame / 40 % (math.tau / 6), 0.6
        )
        painter.stamp(sprites.eye(colour), emitter.place, 1.4 * emitter.width)


def _draw_state(painter: Painter, state: RenderState) -> None:
    view, match = state.view, state.match
    if state.emitter:
        draw_name(painter, "EMITTER", f"{state.emitter.x:.0f}, {state.emitter.y:.0f}", palette.VIOLET)
    else:
        draw_name(painter, "PLAYER", state.players[0], palette.CYAN)
        left = view.max_frames - int(view.frames[match])
        draw_figure(painter, (0, 86), "TIME LEFT", f"{left / FRAMES_PER_SECOND:.1f} s")
    dropped = int(view.dropped[match])
    draw_figure(painter, (0, 152), "RANK", f"{view.pattern_rank[match]:.2f}", palette.GOLD)
    draw_figure(painter, (0, 218), "BULLETS", str(view.bullets.count[match]))
    draw_figure(painter, (0, 284), "DROPPED", f"{dropped:,}", palette.RED if dropped else palette.DIM)
    draw_keys(painter, state, 0, state.keys[0], palette.VIOLET if state.emitter else palette.CYAN)


def _draw_progress(painter: Painter, box: Box, share: float) -> None:
    painter.box(palette.CARD, box, 4)
    painter.box(mix(palette.CYAN, palette.NIGHT, 0.45), box._replace(width=box.width * share), 4)
    painter.text(f"{math.floor(100 * share)}% SURVIVED", box.centre, Style(11, palette.TEXT, CENTRE))


def _draw_level(painter: Painter, state: RenderState) -> None:
    view, match = state.view, state.match
    draw_figure(painter, (0, 20), "LEVEL", str(view.levels[match]))
    painter.text("FIRING", (0, 86), LABEL)
    lines = [line for name in view.title(match).split(", ") for line in panel_lines(name)]
    for row, line in enumerate(lines[-_TITLE_LINES:]):
        painter.text(line, (0, 106 + 19 * row), Style(12, palette.TEXT), KEY_PAD_WIDTH)
    painter.text("ALL OF THESE HIT", (0, 346), LABEL)
    draw_legend_row(painter, 378, sprites.ball(palette.TINTS[0]), 21, "bullet")
    draw_legend_row(painter, 414, sprites.eye(palette.VIOLET), 34, "emitter")
    draw_legend_row(painter, 450, sprites.fairy(palette.GOLD, True), 30, "sentry")
