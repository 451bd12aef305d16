"""One shooter field, back to front. The painter is in the field's own coordinates."""

from functools import cache
from typing import Any

import numpy as np

from danmaku_env.core.keys import HEADING_X, SLOW
from danmaku_env.display.drawing import reasoning, sprites
from danmaku_env.display.drawing.moment import Moment
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style
from danmaku_env.display.drawing.palette import (
    CHARACTERS,
    CYAN,
    DIM,
    GOLD,
    GREEN,
    NIGHT,
    RED,
    WHITE,
    Colour,
    mix,
)
from danmaku_env.display.scenes import shooter_objects as objects
from danmaku_env.display.scenes.shooter_objects import things
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, HALF_WIDTH, HEIGHT, EnemyKind

FIELD = Box(-HALF_WIDTH, 0, 2 * HALF_WIDTH, HEIGHT)

# The top and bottom of each seat's sky.
_SKIES = (((12, 13, 36), (19, 34, 70)), ((18, 11, 34), (52, 23, 54)))
_SKY_BANDS = 28
# Each star's x, y and speed in px a frame.
_STARS = np.random.default_rng(0).uniform((-HALF_WIDTH, 0, 0.15), (HALF_WIDTH, HEIGHT, 0.9), (36, 3)).tolist()


def draw_field(painter: Painter, field: Any, moment: Moment) -> None:
    """`field` is a FieldView."""
    match, frame = moment.match, int(moment.view.frames[moment.match])
    player, thoughts = field.player.rows[match], moment.reasonings.get(field.seat)
    if thoughts:
        reasoning.draw_cells(painter, thoughts, FIELD)
    _draw_effects(painter, field, match)
    for enemy in things(field.enemies, match):
        objects.draw_enemy(painter, enemy, frame)
    for item in things(field.items, match):
        objects.draw_item(painter, item)
    if moment.emitter:
        objects.draw_boss(painter, (moment.emitter.x, moment.emitter.y), EnemyKind.BOSS, frame)
    else:
        _draw_ship(painter, player, frame)
    for attack in things(field.ex_attacks, match):
        objects.draw_ex_attack(painter, attack, frame)
    objects.draw_bullets(painter, field.bullets, match)
    _draw_core(painter, player)
    if moment.hit_boxes:
        _draw_hit_boxes(painter, field, match)
    if thoughts:
        reasoning.draw_path(painter, thoughts.path, 3)
        reasoning.draw_choices(painter.at((player.x, player.y)), thoughts)


@cache
def _sky_bands(seat: int) -> list[tuple[Colour, Box]]:
    height = HEIGHT / _SKY_BANDS
    return [
        (mix(*_SKIES[seat], band / _SKY_BANDS), FIELD._replace(y=band * height, height=height))
        for band in range(_SKY_BANDS)
    ]


def draw_sky(painter: Painter, seat: int, frame: int) -> None:
    for colour, band in _sky_bands(seat):
        painter.surface.fill(colour, painter.rect(band).clip(painter.surface.get_clip()))
    for x, y, speed in _STARS:
        star = Box(-x if seat else x, (y + frame * speed) % HEIGHT, 1, 1 + 3 * speed)
        painter.box(mix(_SKIES[seat][1], DIM, speed / 2), star)


def _draw_effects(painter: Painter, field: Any, match: int) -> None:
    player = field.player.rows[match]
    colour = CHARACTERS[player.character]
    if player.zone_radius > 0:
        zone = (player.zone_x, player.zone_y)
        painter.stamp(sprites.cloud(colour), zone, 2 * player.zone_radius, 0, 0.2)
        painter.arc(mix(colour, NIGHT, 0.55), zone, player.zone_radius)
    for ring in things(field.rings, match):
        objects.draw_ring(painter, ring)
    for blast in things(field.blasts, match):
        objects.draw_blast(painter, blast)
    for shot in things(field.shots, match):
        objects.draw_shot(painter, shot, colour)


def _draw_ship(painter: Painter, player: Any, frame: int) -> None:
    place = (player.x, player.y)
    tilt = frame / 2 if player.knockback_frames else 0.13 * HEADING_X[player.keys]
    if player.knockback_frames:
        painter.stamp(sprites.glow(RED), place, 80)
    elif player.safe_frames:
        painter.stamp(sprites.shockwave(WHITE), place, 46)
    painter.stamp(sprites.streak(CYAN), (player.x, player.y + 12), 18 + 2 * (frame // 3 % 3))
    painter.stamp(sprites.ship(CHARACTERS[player.character]), place, 38, tilt)
    if player.charge > 0:
        level, rest = divmod(player.charge / GAUGE_PER_LEVEL, 1)
        if level:
            painter.arc(mix(GOLD, NIGHT, 0.4), place, 22)
            painter.text(f"C{level:.0f}", (player.x, player.y - 32), Style(11, GOLD, CENTRE))
        for radius in (21.4, 22, 22.6):
            painter.arc(GOLD, place, radius, rest)


def _draw_core(painter: Painter, player: Any) -> None:
    """Slow movement shows the spot that can be hit, over the bullets."""
    if player.keys & SLOW:
        painter.stamp(sprites.ball(RED), (player.x, player.y), 4 * player.hit_radius + 2)


def _draw_hit_boxes(painter: Painter, field: Any, match: int) -> None:
    painter.shade(NIGHT, FIELD, 0.5)
    for group in (field.enemies, field.bullets, field.ex_attacks, field.items, field.shots, field.blasts):
        for thing in things(group, match):
            objects.draw_hit_box(painter, thing, GREEN if thing.hittable else DIM)
    player = field.player.rows[match]
    painter.arc(WHITE, (player.x, player.y), player.hit_radius)
    for side, colour in ((player.hit_side, WHITE), (player.pickup_side, DIM)):
        objects.draw_outline(painter, (player.x, player.y), side, side, colour)
