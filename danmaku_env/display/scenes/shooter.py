"""The picture of Survival and of Versus."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from danmaku_env.core.arrays import Array, Floats
from danmaku_env.core.game import Outcome
from danmaku_env.display.drawing import palette, sprites
from danmaku_env.display.drawing.painter import Painter
from danmaku_env.display.drawing.palette import Colour, mix
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.widgets import ARENA_TOP
from danmaku_env.display.scenes import shooter_objects as objects
from danmaku_env.display.scenes.field_scene import FieldScene
from danmaku_env.display.scenes.shooter_field import draw_ship
from danmaku_env.display.scenes.shooter_objects import live_rows, things
from danmaku_env.display.scenes.shooter_panel import (
    PANEL,
    draw_gauge,
    draw_legend,
    draw_panel,
    draw_pattern_panel,
)
from danmaku_env.shooter.kinds import EnemyKind, ParcelKind

_ARC = 50  # how far a parcel's flight bows upward
_TAIL = 4  # frames of its flight that trail behind it
# Sprite, colour and size.
_PARCELS = {
    ParcelKind.PELLET: (sprites.sparkle, palette.ICE, 9),
    ParcelKind.HEAVY: (sprites.sparkle, palette.ORANGE, 14),
    ParcelKind.SPIRIT: (sprites.sparkle, palette.BLUE, 18),
    ParcelKind.EX: (sprites.sparkle, palette.LIME, 26),
    ParcelKind.CARD: (sprites.card, palette.PINK, 34),
    ParcelKind.BOSS: (sprites.card, palette.VIOLET, 46),
}
_TAIL_COLOURS = {kind: mix(colour, palette.NIGHT, 0.65) for kind, (_, colour, _) in _PARCELS.items()}


class ShooterScene(FieldScene):
    controls = (
        ("arrows, Shift", "move; move slowly and activate spirits"),
        ("Z or right Ctrl", "tap to shoot, hold to charge"),
        ("X or Enter", "bomb"),
        ("W A S D,  F,  G,  Q", "a second person: move, shoot, bomb, slow"),
    )
    banners: ClassVar[Mapping[Outcome, tuple[str, Colour]]] = {
        Outcome.WIN: ("WINS", palette.GOLD),
        Outcome.LOSS: ("DOWN", palette.RED),
        Outcome.DRAW: ("DRAW", palette.ICE),
        Outcome.TIMEOUT: ("TIME", palette.ICE),
    }

    def _draw_panels(self, painter: Painter, fields: list[Any], state: RenderState) -> None:
        panels = self._panel_painters(painter)
        if len(fields) == 1:
            panels[1].keep(PANEL, draw_legend)
        if state.emitter:
            draw_pattern_panel(panels[0], state, state.emitter)
            return
        for seat, field in enumerate(fields):
            draw_panel(panels[seat], field, state)
            draw_gauge(painter, self._strip_under(seat), field.player.rows[state.match], seat)

    def _draw_objects(self, painter: Painter, field: Any, state: RenderState) -> None:
        match, frame = state.match, int(state.view.frames[state.match])
        _draw_effects(painter, field, match)
        for enemy in things(field.enemies, match):
            objects.draw_enemy(painter, enemy, frame)
        for item in things(field.items, match):
            objects.draw_item(painter, item)
        if state.emitter:
            objects.draw_boss(painter, (state.emitter.x, state.emitter.y), EnemyKind.BOSS, frame)
        else:
            draw_ship(painter, field.player.rows[match], frame)
        for attack in things(field.ex_attacks, match):
            objects.draw_ex_attack(painter, attack, frame)
        objects.draw_bullets(painter, live_rows(field.bullets, match), objects.bullet_look)

    def _draw_background(self, painter: Painter, fields: list[Any], state: RenderState) -> None:
        super()._draw_background(painter, fields, state)
        for seat, field in enumerate(fields):
            if len(parcels := live_rows(field.incoming, state.match)):
                self._draw_parcels(painter, parcels, seat)

    def _draw_parcels(self, painter: Painter, parcels: Array, seat: int) -> None:
        """Harmless comets, from the other field or, in Survival, from above."""
        heads, tails = self._flights(parcels, seat, parcels["left"] + [[0], [_TAIL]])
        kinds = parcels["kind"].tolist()
        painter.strokes([_TAIL_COLOURS[kind] for kind in kinds], tails, heads)
        images = {
            kind: painter.sized(sprite(colour), size, 0, 0.7)
            for kind, (sprite, colour, size) in _PARCELS.items()
        }
        painter.scatter([images[kind] for kind in kinds], *heads.T)

    def _flights(self, parcels: Array, seat: int, frames_left: Array) -> Floats:
        """Where the parcels are with so many frames left to fly; x and y are on the last axis."""
        end_x, end_y = self._origin(seat)[0] + parcels["x"], parcels["y"]
        start_x, start_y = self._origin(0)[0], np.array(-_ARC)
        if len(self._boxes) == 2:
            start_x, start_y = self._origin(1 - seat)[0] + parcels["vx"], parcels["vy"]
        eased = np.sin(np.maximum(1 - frames_left / np.maximum(parcels["total"], 1), 0) * (np.pi / 2))
        lift = np.minimum(np.maximum(start_y + end_y, 0) / 4, _ARC) * np.sin(eased * np.pi)
        xs, ys = start_x + (end_x - start_x) * eased, start_y + (end_y - start_y) * eased - lift
        return np.stack([xs, ys + ARENA_TOP], axis=-1)


def _draw_effects(painter: Painter, field: Any, match: int) -> None:
    player = field.player.rows[match]
    colour = palette.CHARACTERS[player.character]
    if player.zone_radius > 0:
        zone = (player.zone_x, player.zone_y)
        painter.stamp(sprites.cloud(colour), zone, 2 * player.zone_radius, 0, 0.2)
        painter.arc(mix(colour, palette.NIGHT, 0.55), zone, player.zone_radius)
    for ring in things(field.rings, match):
        objects.draw_ring(painter, ring)
    for blast in things(field.blasts, match):
        objects.draw_blast(painter, blast)
    for shot in things(field.shots, match):
        objects.draw_shot(painter, shot, colour)
