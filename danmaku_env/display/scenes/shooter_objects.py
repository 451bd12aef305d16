"""How each object on a shooter field looks. The painter is in the field's own coordinates."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from pygame import Surface

from danmaku_env.core.arrays import Array
from danmaku_env.core.shapes import Shape
from danmaku_env.display.drawing import palette, sprites
from danmaku_env.display.drawing.painter import CENTRE, TURNS, Box, Painter, Style, bar_corners, new_surface
from danmaku_env.display.drawing.palette import Colour, mix
from danmaku_env.display.drawing.sprite_canvas import Point
from danmaku_env.shooter.kinds import BulletKind, Character, EnemyKind, ItemKind, RingKind, ShotKind

_ITEMS = {
    ItemKind.GAUGE: ("G", palette.CYAN),
    ItemKind.VOLLEY: ("V", palette.ORANGE),
    ItemKind.EX: ("E", palette.LIME),
    ItemKind.POINTS: ("P", palette.GOLD),
}
_RINGS = {
    RingKind.HIT: palette.RED,
    RingKind.C2: palette.CYAN,
    RingKind.C3: palette.GREEN,
    RingKind.C4: palette.GOLD,
}
# Round pattern bullets take their tint from their heading, which shows the lines of a pattern.
_TINTS = [mix((112, 112, 255), (255, 84, 214), step / 8) for step in range(9)]
_GRAIN_SIDE, _BALL_SIDE = 7.5, 16  # px: the largest pattern bullets with each look
_PELLET_SIDE = 12  # px: a larger one is drawn as its hit box
_SMALLEST_FAIRY = 12  # hit points
_WING_BEAT = 8  # frames
_LARGEST_BLAST = 110  # px of radius at which a blast would have faded away

Look: TypeAlias = tuple[Surface, float, float]  # a sprite, its size and its angle
BulletLook: TypeAlias = Callable[[int, float, float], Look]  # from a bullet's kind, side and heading


class Thing(SimpleNamespace):
    """The fields of an ObjectRow as plain numbers, which are many times quicker to read."""

    @property
    def place(self) -> Point:
        return self.x, self.y

    @property
    def heading(self) -> float:
        """Clockwise from straight up."""
        return math.atan2(self.vx, -self.vy)

    @property
    def laser_end(self) -> Point:
        return self.x + self.width * math.cos(self.angle), self.y + self.width * math.sin(self.angle)


def things(objects: Any, match: int) -> Iterator[Thing]:
    return _things_in(live_rows(objects, match))


def live_rows(objects: Any, match: int) -> Array:
    rows: Array = objects.rows[match, : objects.count[match]]
    return rows


def _things_in(rows: Array) -> Iterator[Thing]:
    names = rows.dtype.names or ()
    return (Thing(**dict(zip(names, row, strict=True))) for row in rows.tolist())


def bullet_sprite(kind: int, side: float, heading: float = 0.0) -> Surface:
    if kind != BulletKind.PATTERN and side > _PELLET_SIDE:
        return sprites.block(palette.CYAN if kind == BulletKind.PELLET else palette.ORANGE)
    if kind == BulletKind.PELLET:
        return sprites.ball(palette.ICE)
    if kind == BulletKind.HEAVY:
        return sprites.diamond(palette.ORANGE)
    if side <= _GRAIN_SIDE:
        return sprites.grain(palette.PINK)
    if side <= _BALL_SIDE:
        return sprites.ball(_TINTS[round((1 + math.sin(heading)) / 2 * (len(_TINTS) - 1))])
    return sprites.bubble(palette.RED)


def bullet_look(kind: int, side: float, heading: float) -> Look:
    sprite = bullet_sprite(kind, side, heading)
    halo = 0 if kind != BulletKind.PATTERN and side > _PELLET_SIDE else 5
    return sprite, 2 * side + halo, heading % math.pi if sprite is sprites.grain(palette.PINK) else 0.0


def draw_bullets(painter: Painter, rows: Array, look: BulletLook) -> None:
    """There can be a thousand, so each one's image takes one look-up and all go in one call."""
    is_laser = rows["shape_kind"] == Shape.LASER.value
    for laser in _things_in(rows[is_laser]):
        draw_laser(painter, laser, palette.PINK)
    # The largest first, so that none hides a smaller one.
    order = np.argsort(-rows["width"], kind="stable")
    order = order[~is_laser[order]]
    turns = np.rint(np.arctan2(rows["vx"], -rows["vy"]) * (TURNS / math.tau))
    columns = (column[order].tolist() for column in (rows["kind"], rows["width"], turns))
    images = list(map(_bullet_images(look, painter.scale), *columns))
    painter.scatter(images, rows["x"][order], rows["y"][order])


@lru_cache(maxsize=2)
def _bullet_images(look: BulletLook, scale: float) -> Callable[[int, float, float], Surface]:
    sizer = Painter(new_surface((0, 0)), scale)

    @lru_cache(maxsize=4096)
    def image(kind: int, side: float, turn: float) -> Surface:
        return sizer.sized(*look(kind, side, turn * math.tau / TURNS))

    return image


def draw_laser(painter: Painter, laser: Thing, colour: Colour) -> None:
    start, end = laser.place, laser.laser_end
    if laser.hittable:
        for share, tint in ((1.3, mix(colour, palette.NIGHT, 0.6)), (1.0, colour), (0.45, palette.WHITE)):
            painter.bar(tint, start, end, laser.height * share)
        painter.stamp(sprites.ball(colour), start, 3 * laser.height + 8)
    else:
        nearness = 1 - min(laser.left / max(laser.total, 1), 1)
        painter.lines(mix(palette.NIGHT, colour, 0.45 + 0.55 * nearness), [start, end])
        painter.stamp(sprites.sparkle(colour), start, 12 + round(16 * nearness))


def draw_enemy(painter: Painter, enemy: Thing, frame: int) -> None:
    if enemy.kind == EnemyKind.FAIRY:
        # Larger fairies have more hit points; the picture knows no more of their size than that.
        growth = min(max(round(enemy.total / _SMALLEST_FAIRY) - 1, 0), 3)
        wings_up = (frame // _WING_BEAT + enemy.id) % 2 == 0
        colour = mix(palette.GREEN, palette.LIME, growth / 3)
        painter.stamp(sprites.fairy(colour, wings_up), enemy.place, 26 + 4 * growth)
    elif enemy.kind in (EnemyKind.SPIRIT, EnemyKind.ACTIVE_SPIRIT):
        colour = palette.BLUE if enemy.kind == EnemyKind.SPIRIT else palette.GOLD
        painter.stamp(sprites.spirit(colour), enemy.place, 36, angle=0.2 * math.sin(frame / 9 + enemy.id))
    else:
        draw_boss(painter, enemy.place, enemy.kind, frame)
        health = Box(enemy.x - 28, enemy.y - 54, 56, 3)
        painter.box(palette.RULE, health)
        painter.box(palette.RED, health._replace(width=health.width * enemy.left / max(enemy.total, 1)))


def draw_boss(painter: Painter, place: Point, kind: int, frame: int) -> None:
    """A boss or the visitor."""
    sprite, colour = (sprites.boss, palette.VIOLET) if kind == EnemyKind.BOSS else (sprites.eye, palette.GOLD)
    painter.stamp(sprites.sigil(colour), place, 92, frame / 40 % (math.tau / 6), 0.6)
    painter.stamp(sprite(colour), place, 64)


def draw_ex_attack(painter: Painter, attack: Thing, frame: int) -> None:
    colour, spin = palette.CHARACTERS[attack.kind], frame / 8
    opacity = 1.0 if attack.hittable else 0.5
    if attack.shape_kind == Shape.LASER:
        draw_laser(painter, attack, colour)
    elif attack.kind == Character.MIST:
        painter.stamp(sprites.cloud(colour), attack.place, 2 * attack.radius)
        painter.arc(mix(colour, palette.NIGHT, 0.5), attack.place, attack.radius)
    elif attack.kind == Character.ICICLE:
        painter.stamp(sprites.shard(colour), attack.place, 1.3 * attack.height, math.pi, opacity)
    elif attack.kind == Character.KNIFE:
        painter.stamp(sprites.blade(colour), attack.place, 4 * attack.radius, attack.heading, opacity)
    else:
        sprite = sprites.orb(colour) if attack.kind == Character.ORB else sprites.whirl(colour)
        painter.stamp(sprite, attack.place, max(4 * attack.radius, 16), spin % (math.tau / 3), opacity)


def draw_item(painter: Painter, item: Thing) -> None:
    letter, colour = _ITEMS[ItemKind(item.kind)]
    painter.stamp(sprites.token(colour), item.place, 32)
    painter.text(letter, item.place, Style(11, palette.NIGHT, CENTRE))


def draw_shot(painter: Painter, shot: Thing, colour: Colour) -> None:
    if shot.kind == ShotKind.NORMAL:
        painter.stamp(sprites.streak(colour), shot.place, 28, shot.heading, 0.7)
    else:
        painter.stamp(sprites.sparkle(colour), shot.place, 1.4 * max(shot.width, 16), 0, 0.7)


def draw_blast(painter: Painter, blast: Thing) -> None:
    if blast.radius > 0:
        strength = min(max(1.3 * (1 - blast.radius / _LARGEST_BLAST), 0.2), 1.0)
        painter.stamp(sprites.shockwave(palette.BLAST), blast.place, 2 * blast.radius, 0, strength)
        painter.stamp(sprites.sparkle(palette.GOLD), blast.place, round(44 * strength), 0, strength)


def draw_ring(painter: Painter, ring: Thing) -> None:
    colour = _RINGS[RingKind(ring.kind)]
    painter.stamp(sprites.shockwave(colour), ring.place, 2.04 * ring.radius)
    painter.arc(mix(colour, palette.WHITE, 0.6), ring.place, ring.radius)


def draw_hit_box(painter: Painter, thing: Thing, colour: Colour) -> None:
    if thing.shape_kind == Shape.CIRCLE:
        painter.arc(colour, thing.place, thing.radius)
    elif thing.shape_kind == Shape.LASER:
        painter.lines(colour, bar_corners(thing.place, thing.laser_end, thing.height), closed=True)
    else:
        draw_outline(painter, thing.place, thing.width, thing.height, colour)


def draw_outline(painter: Painter, centre: Point, width: float, height: float, colour: Colour) -> None:
    x, y = centre
    painter.lines(colour, bar_corners((x - width / 2, y), (x + width / 2, y), height), closed=True)
