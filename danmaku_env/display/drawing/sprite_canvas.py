"""A square on which a sprite is drawn once, large, to be shrunk smoothly to any size."""

from collections.abc import Sequence
from typing import Self, TypeAlias

import numpy as np
import pygame

from danmaku_env.core.arrays import Floats
from danmaku_env.display.drawing.palette import Colour

Point: TypeAlias = tuple[float, float]

_PIXELS = 192


class Sketch:
    """Coordinates run from -1 to 1, with y downward. `tint` colours the haze that lies under the shapes."""

    def __init__(self, tint: Colour) -> None:
        self.surface = pygame.Surface((_PIXELS, _PIXELS), pygame.SRCALPHA, 32)
        self.surface.fill((*tint, 0))

    def haze(self, radii: Sequence[float], opacities: Sequence[float], stretch: float = 1.0) -> Self:
        """Set the opacity by distance from the centre, with distances across multiplied by `stretch`."""
        axis = np.linspace(-1, 1, _PIXELS)
        distance: Floats = np.hypot(axis[:, None] * stretch, axis[None, :])
        pygame.surfarray.pixels_alpha(self.surface)[:] = 255 * np.interp(distance, radii, opacities)
        return self

    def glow(self, opacity: float = 0.7, stretch: float = 1.0) -> Self:
        radii = np.linspace(0, 1, 12)
        return self.haze(radii.tolist(), (opacity * (1 - radii**2) ** 2.5).tolist(), stretch)

    def disc(self, colour: Colour, radius: float, centre: Point = (0, 0), opacity: float = 1.0) -> Self:
        pygame.draw.circle(self.surface, _rgba(colour, opacity), _pixel(centre), radius * _PIXELS / 2)
        return self

    def ring(self, colour: Colour, radius: float, thickness: float) -> Self:
        width = max(1, round(thickness * _PIXELS / 2))
        pygame.draw.circle(self.surface, colour, _pixel((0, 0)), radius * _PIXELS / 2, width)
        return self

    def square(self, colour: Colour, half_side: float, opacity: float = 1.0) -> Self:
        """With rounded corners."""
        rect = (*_pixel((-half_side, -half_side)), half_side * _PIXELS, half_side * _PIXELS)
        pygame.draw.rect(self.surface, _rgba(colour, opacity), rect, 0, round(half_side * _PIXELS / 5))
        return self

    def shape(self, colour: Colour, points: Sequence[Point], opacity: float = 1.0) -> Self:
        pygame.draw.polygon(self.surface, _rgba(colour, opacity), [_pixel(point) for point in points])
        return self

    def mirrored(self, colour: Colour, right_half: Sequence[Point], opacity: float = 1.0) -> Self:
        """A shape and its reflection on the left."""
        self.shape(colour, right_half, opacity)
        return self.shape(colour, [(-x, y) for x, y in right_half], opacity)

    def oval(self, colour: Colour, across: float, down: float) -> Self:
        turn = np.linspace(0, 2 * np.pi, 48)
        return self.shape(colour, list(zip(across * np.cos(turn), down * np.sin(turn), strict=True)))

    def star(self, colour: Colour, spikes: int, outer: float, inner: float, opacity: float = 1.0) -> Self:
        turn = np.arange(2 * spikes) * np.pi / spikes
        radii = np.tile([outer, inner], spikes)
        points = list(zip(radii * np.sin(turn), -radii * np.cos(turn), strict=True))
        return self.shape(colour, points, opacity)


def _pixel(point: Point) -> Point:
    return float(point[0] + 1) * _PIXELS / 2, float(point[1] + 1) * _PIXELS / 2


def _rgba(colour: Colour, opacity: float) -> tuple[int, int, int, int]:
    return (*colour, round(255 * opacity))
