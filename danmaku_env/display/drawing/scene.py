"""A game's whole picture."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, TypeAlias

from pygame import Rect, Surface

from danmaku_env.display.drawing.camera import Camera
from danmaku_env.display.drawing.painter import Box, Painter
from danmaku_env.display.drawing.palette import NIGHT
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.widgets import PICTURE_HEIGHT

KeyHelp: TypeAlias = Sequence[tuple[str, str]]  # keys, with what they do


class Scene(ABC):
    """It is laid out in its own units, and drawn at whatever scale fits.

    A game's description names its scene, which is made from any one frame of the game.
    """

    controls: ClassVar[KeyHelp]  # how a person plays

    def __init__(self, width: int, arena: Box, max_zoom: float) -> None:
        self.box = Box(0, 0, width, PICTURE_HEIGHT)
        self.camera = Camera(arena, max_zoom)

    def size(self, scale: float = 1.0) -> tuple[int, int]:
        """In pixels. Both sides are even, as video encoders need."""
        return 2 * round(self.box.width * scale / 2), 2 * round(self.box.height * scale / 2)

    def fitted(self, surface: Surface, area: Rect) -> Painter:
        scale = max(min(area.width / self.box.width, area.height / self.box.height), 0.01)
        left = area.x + (area.width - self.box.width * scale) // 2
        return Painter(surface, scale, left, area.y + (area.height - self.box.height * scale) // 2)

    def draw(self, surface: Surface, state: RenderState, area: Rect | None = None) -> Painter:
        """Fill `area`, by default the whole surface, and give the painter that was used."""
        area = surface.get_rect() if area is None else area
        surface.fill(NIGHT, area)
        painter = self.fitted(surface, area)
        self._paint(painter, state)
        return painter

    @abstractmethod
    def _paint(self, painter: Painter, state: RenderState) -> None: ...
