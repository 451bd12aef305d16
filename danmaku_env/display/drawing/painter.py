"""Drawing in a scene's own units, at any scale."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from danmaku_env.core.arrays import Array, Bytes
from danmaku_env.display.drawing.lettering import lettered
from danmaku_env.display.drawing.palette import NIGHT, TEXT, Colour
from danmaku_env.display.drawing.sprite_canvas import Point

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

TURNS = 48  # the directions in which a sprite is kept
_FADES = 16  # and its opacities
_SMALL = 96  # px: sprites up to this are kept by the thousand
_LARGE = 512  # px: above this, only the visible part of a sprite is scaled, and it is not kept


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height


class Style(NamedTuple):
    size: float
    colour: Colour = TEXT
    align: float = LEFT


def new_surface(size: tuple[int, int]) -> Surface:
    return Surface(size, 0, 32)


def pixels_of(surface: Surface) -> Bytes:
    """Rows by columns by RGB, in memory of their own."""
    flat = np.frombuffer(pygame.image.tobytes(surface, "RGB"), dtype=np.uint8)
    return flat.reshape(surface.get_height(), surface.get_width(), 3).copy()


def image_of(rgba: Array) -> Surface:
    """A surface from rows by columns by RGBA."""
    surface = Surface((rgba.shape[1], rgba.shape[0]), pygame.SRCALPHA, 32)
    pygame.surfarray.pixels3d(surface)[:] = rgba[..., :3].swapaxes(0, 1)
    pygame.surfarray.pixels_alpha(surface)[:] = rgba[..., 3].T
    return surface


def _shrink(sprite: Surface, pixels: int, turn: int, fade: int) -> Surface:
    if turn:
        side = min(sprite.get_width(), 3 * pixels)
        turned = pygame.transform.rotozoom(_shrink(sprite, side, 0, _FADES), -360 * turn / TURNS, 1)
        middle = Rect(0, 0, side, side).move([(length - side) // 2 for length in turned.get_size()])
        sprite = turned.subsurface(middle.clip(turned.get_rect()))
    sized = pygame.transform.smoothscale(sprite, (pixels, pixels))
    if fade < _FADES:
        sized.fill((255, 255, 255, 255 * fade // _FADES), special_flags=pygame.BLEND_RGBA_MULT)
    return sized


_small_sprite = lru_cache(maxsize=4096)(_shrink)
_large_sprite = lru_cache(maxsize=128)(_shrink)


@lru_cache(maxsize=32)
def _kept_part(
    size: tuple[int, int], placing: tuple[float, ...], draw: Callable[..., None], *arguments: Hashable
) -> Surface:
    surface = new_surface(size)
    surface.fill(NIGHT)
    draw(Painter(surface, *placing), *arguments)
    return surface


@dataclass(slots=True)
class Painter:
    """The scene's point (x, y) is the surface's pixel (left + x * scale, top + y * scale)."""

    surface: Surface
    scale: float = 1.0
    left: float = 0.0
    top: float = 0.0

    def at(self, origin: Point, zoom: float = 1.0) -> "Painter":
        """A painter whose (0, 0) is at `origin`, and whose unit is `zoom` of ours."""
        return Painter(self.surface, self.scale * zoom, *self.pixel(origin))

    def pixel(self, point: Point) -> Point:
        return self.left + point[0] * self.scale, self.top + point[1] * self.scale

    def point(self, pixel: Point) -> Point:
        return (pixel[0] - self.left) / self.scale, (pixel[1] - self.top) / self.scale

    def rect(self, box: Box) -> Rect:
        (x, y, width, height), scale = box, self.scale
        left, top = round(self.left + x * scale), round(self.top + y * scale)
        right, bottom = round(self.left + (x + width) * scale), round(self.top + (y + height) * scale)
        return Rect(left, top, right - left, bottom - top)

    @property
    def visible(self) -> Box:
        clip = self.surface.get_clip()
        return Box(*self.point(clip.topleft), clip.width / self.scale, clip.height / self.scale)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.rect(box).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def keep(self, box: Box, draw: Callable[..., None], *arguments: Hashable) -> None:
        """Cover a box with what `draw(painter, *arguments)` draws, reusing the picture while those stay."""
        rect = self.rect(box).clip(self.surface.get_clip())
        placing = self.scale, self.left - rect.x, self.top - rect.y
        self.surface.blit(_kept_part(rect.size, placing, draw, *arguments), rect)

    def box(self, colour: Colour, box: Box, corner: float = 0.0, outline: float = 0.0) -> None:
        rect = self.rect(box)
        if rect.width > 0 and rect.height > 0:
            width = max(1, round(outline * self.scale)) if outline else 0
            pygame.draw.rect(self.surface, colour, rect, width, round(corner * self.scale))

    def shade(self, colour: Colour, box: Box, opacity: float) -> None:
        rect = self.rect(box).clip(self.surface.get_clip())
        veil = Surface(rect.size, pygame.SRCALPHA, 32)
        veil.fill((*colour, round(255 * opacity)))
        self.surface.blit(veil, rect)

    def lines(self, colour: Colour, points: Sequence[Point], closed: bool = False) -> None:
        """A smooth hairline."""
        pygame.draw.aalines(self.surface, colour, closed, [self.pixel(point) for point in points])

    def bar(self, colour: Colour, start: Point, end: Point, thickness: float) -> None:
        corners = bar_corners(start, end, thickness)
        pygame.draw.polygon(self.surface, colour, [self.pixel(corner) for corner in corners])
        self.lines(colour, corners, closed=True)

    def arc(self, colour: Colour, centre: Point, radius: float, share: float = 1.0) -> None:
        """A hairline circle, or this share of one, clockwise from the top."""
        turn = np.linspace(0, math.tau * share, 12 + round(3 * math.sqrt(radius * self.scale)))
        points = np.column_stack([np.sin(turn), -np.cos(turn)]) * radius * self.scale + self.pixel(centre)
        pygame.draw.aalines(self.surface, colour, False, points.tolist())

    def text(self, text: str, place: Point, style: Style, room: float = 2000.0) -> float:
        """Write a line whose middle is at the height of `place`. Gives its width."""
        if not text or style.size * self.scale < 1:
            return 0.0
        image = lettered(text, round(style.size * self.scale), style.colour, round(room * self.scale))
        x, y = self.pixel(place)
        width, height = image.get_size()
        self.surface.blit(image, (round(x - width * style.align), round(y - height * 0.47)))
        return width / self.scale

    def stamp(
        self, sprite: Surface, centre: Point, size: float, angle: float = 0, opacity: float = 1
    ) -> None:
        """Draw a sprite `size` wide, turned clockwise by `angle` radians."""
        side = size * self.scale
        x, y = self.left + centre[0] * self.scale - side / 2, self.top + centre[1] * self.scale - side / 2
        if not self.surface.get_clip().colliderect(x, y, side + 1, side + 1):
            return
        if side > _LARGE:
            whole = self.sized(sprite, sprite.get_width() / self.scale, angle, opacity)
            self.image(whole, Box(*centre, 0, 0).grown(size / 2), smooth=True)
        else:
            self.surface.blit(self.sized(sprite, size, angle, opacity), (round(x), round(y)))

    def sized(self, sprite: Surface, size: float, angle: float = 0, opacity: float = 1) -> Surface:
        pixels = round(size * self.scale) or 1
        kept = _small_sprite if pixels <= _SMALL else _large_sprite
        turn = round(angle * TURNS / math.tau) % TURNS if angle else 0
        return kept(sprite, pixels, turn, round(opacity * _FADES))

    def scatter(self, images: Sequence[Surface], xs: Array, ys: Array) -> None:
        """Draw many images from `sized` in one call, each centred on its point."""
        halves = np.fromiter(map(Surface.get_width, images), float, len(images)) / 2
        lefts = np.rint(self.left + xs * self.scale - halves).astype(int).tolist()
        tops = np.rint(self.top + ys * self.scale - halves).astype(int).tolist()
        self.surface.blits(zip(images, zip(lefts, tops, strict=True), strict=True), False)

    def strokes(self, colours: Sequence[Colour], starts: Array, ends: Array) -> None:
        """Many hairlines, between points that are given as rows of x and y."""
        starts, ends = ((points * self.scale + (self.left, self.top)).tolist() for points in (starts, ends))
        for colour, start, end in zip(colours, starts, ends, strict=True):
            pygame.draw.aaline(self.surface, colour, start, end)

    def image(self, image: Surface, box: Box, smooth: bool = False) -> None:
        """Stretch an image over a box. Only its visible part is scaled, however far the view is zoomed."""
        across, down = box.width / image.get_width(), box.height / image.get_height()
        seen = self.visible
        left, top = math.floor((seen.x - box.x) / across), math.floor((seen.y - box.y) / down)
        part = Rect(left, top, seen.width / across + 2, seen.height / down + 2).clip(image.get_rect())
        rect = self.rect(Box(box.x + part.x * across, box.y + part.y * down, part.w * across, part.h * down))
        if rect.width > 0 and rect.height > 0:
            stretch = pygame.transform.smoothscale if smooth else pygame.transform.scale
            self.surface.blit(stretch(image.subsurface(part), rect.size), rect)


def bar_corners(start: Point, end: Point, thickness: float) -> list[Point]:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    dx, dy = -math.sin(angle) * thickness / 2, math.cos(angle) * thickness / 2
    (x0, y0), (x1, y1) = start, end
    return [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
