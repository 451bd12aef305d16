"""The sky, the ship and the hit boxes of a shooter field. The painter is in the field's coordinates."""

from functools import lru_cache
from typing import Any

import numpy as np
from pygame import Surface

from danmaku_env.core.keys import HEADING_X, SLOW
from danmaku_env.display.drawing import sprites
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style, new_surface
from danmaku_env.display.drawing.palette import CHARACTERS, CYAN, DIM, GOLD, GREEN, NIGHT, RED, WHITE, mix
from danmaku_env.display.scenes import shooter_objects as objects
from danmaku_env.display.scenes.shooter_objects import things
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, HALF_WIDTH, HEIGHT

FIELD = Box(-HALF_WIDTH, 0, 2 * HALF_WIDTH, HEIGHT)

# The top and bottom of each seat's sky.
_SKIES = (((12, 13, 36), (19, 34, 70)), ((18, 11, 34), (52, 23, 54)))
_EMBER = (104, 16, 30)
_SKY_BANDS, _SKY_STEPS = 28, 24
# Each star's x, y and speed in px a frame.
_STARS = np.random.default_rng(0).uniform((-HALF_WIDTH, 0, 0.15), (HALF_WIDTH, HEIGHT, 0.9), (36, 3)).T


def draw_sky(painter: Painter, seat: int, frame: int, pressure: float) -> None:
    """It reddens from the top as the pressure rises, in steps, so that its picture can be kept."""
    painter.keep(FIELD, _draw_bands, seat, round(pressure * _SKY_STEPS) / _SKY_STEPS)
    xs, ys, speeds = _STARS
    painter.scatter(_star_images(seat, painter.scale), -xs if seat else xs, (ys + frame * speeds) % HEIGHT)


def _draw_bands(painter: Painter, seat: int, pressure: float) -> None:
    height, (top, bottom) = HEIGHT / _SKY_BANDS, _SKIES[seat]
    for band in range(_SKY_BANDS):
        colour = mix(mix(top, _EMBER, pressure), bottom, band / _SKY_BANDS)
        painter.box(colour, FIELD._replace(y=band * height, height=height))


@lru_cache(maxsize=4)
def _star_images(seat: int, scale: float) -> list[Surface]:
    images = [new_surface((round(scale), round((1 + 3 * speed) * scale))) for speed in _STARS[2]]
    for image, speed in zip(images, _STARS[2], strict=True):
        image.fill(mix(_SKIES[seat][1], DIM, speed / 2))
    return images


def draw_ship(painter: Painter, player: Any, frame: int) -> None:
    place = (player.x, player.y)
    tilt = frame / 2 if player.knockback_frames else 0.13 * HEADING_X[player.keys]
    if player.knockback_frames:
        painter.stamp(sprites.cloud(RED), place, 56)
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


def draw_core(painter: Painter, player: Any) -> None:
    """Slow movement shows the spot that can be hit, over the bullets."""
    if player.keys & SLOW:
        painter.stamp(sprites.ball(RED), (player.x, player.y), 4 * player.hit_radius + 2)


def draw_hit_boxes(painter: Painter, field: Any, match: int) -> None:
    painter.shade(NIGHT, FIELD, 0.5)
    for group in (field.enemies, field.bullets, field.ex_attacks, field.items, field.shots, field.blasts):
        for thing in things(group, match):
            objects.draw_hit_box(painter, thing, GREEN if thing.hittable else DIM)
    player = field.player.rows[match]
    painter.arc(WHITE, (player.x, player.y), player.hit_radius)
    objects.draw_outline(painter, (player.x, player.y), player.hit_side, player.hit_side, WHITE)
    if field.items.count[match]:
        objects.draw_outline(painter, (player.x, player.y), player.pickup_side, player.pickup_side, DIM)
