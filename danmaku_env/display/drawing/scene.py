"""A game's whole picture."""

import math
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

_WIDE = 2.0  # width over height; a little more than a screen's, so that two duels stand side by side


class Scene(ABC):
    """It is laid out in its own units, and drawn at whatever scale fits.

    A game's description names its scene, which is made from any one frame of the game. Several episodes are
    drawn as tiles of one picture, under one camera.
    """

    controls: ClassVar[KeyHelp]  # how a person plays

    def __init__(self, width: int, arena: Box, max_zoom: float) -> None:
        self.box = self.whole = Box(0, 0, width, PICTURE_HEIGHT)  # of one tile, and of all
        self.camera = Camera(arena, max_zoom)

    def tile(self, count: int) -> None:
        """Make room for so many episodes, in the rows and columns that best fill a wide screen."""
        _, _, width, height = self.box
        grids = (Box(0, 0, width * n, height * math.ceil(count / n)) for n in range(count, 0, -1))
        self.whole = min(grids, key=lambda grid: max(grid.width / _WIDE, grid.height))

    def size(self, scale: float = 1.0) -> tuple[int, int]:
        """In pixels. Both sides are even, as video encoders need."""
        return 2 * round(self.whole.width * scale / 2), 2 * round(self.whole.height * scale / 2)

    def fitted(self, surface: Surface, area: Rect) -> Painter:
        _, _, width, height = self.whole
        scale = max(min(area.width / width, area.height / height), 0.01)
        left, top = area.x + (area.width - width * scale) // 2, area.y + (area.height - height * scale) // 2
        return Painter(surface, scale, left, top)

    def draw(self, surface: Surface, *states: RenderState, area: Rect | None = None) -> Painter:
        """Fill `area`, by default the whole surface, and give the painter of the first tile."""
        area = surface.get_rect() if area is None else area
        surface.fill(NIGHT, area)
        painter = self.fitted(surface, area)
        for index, state in enumerate(states):
            row, column = divmod(index, round(self.whole.width / self.box.width))
            self._paint(painter.at((column * self.box.width, row * self.box.height)), state)
        return painter

    @abstractmethod
    def _paint(self, painter: Painter, state: RenderState) -> None: ...
