"""The zoom-and-pan view of a scene's arena."""

from dataclasses import dataclass

from danmaku_env.display.drawing.painter import Box, Painter
from danmaku_env.display.drawing.sprite_canvas import Point


@dataclass
class Camera:
    """It never looks past the arena's edges. Points are in the scene's units."""

    arena: Box
    max_zoom: float
    zoom: float = 1.0
    shift: Point = (0.0, 0.0)

    def through(self, painter: Painter) -> Painter:
        return painter.at(self.shift, self.zoom)

    def zoom_at(self, point: Point, factor: float) -> None:
        """Zoom, keeping what is under `point` in its place."""
        zoom = min(max(self.zoom * factor, 1.0), self.max_zoom)
        growth, self.zoom = zoom / self.zoom - 1, zoom
        self.pan((self.shift[0] - point[0]) * growth, (self.shift[1] - point[1]) * growth)

    def pan(self, across: float, down: float) -> None:
        x, y, width, height = self.arena
        slack = 1 - self.zoom
        self.shift = (
            min(max(self.shift[0] + across, (x + width) * slack), x * slack),
            min(max(self.shift[1] + down, (y + height) * slack), y * slack),
        )

    def reset(self) -> None:
        self.zoom, self.shift = 1.0, (0.0, 0.0)
