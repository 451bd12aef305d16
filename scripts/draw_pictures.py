"""Draws the docs' still pictures with the window's own code: python scripts/draw_pictures.py [FOLDER]"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pygame import Surface

from danmaku_env import make_game
from danmaku_env.display.drawing.moment import Moment
from danmaku_env.display.drawing.painter import RIGHT, Painter, Style, new_surface, pixels_of
from danmaku_env.display.drawing.palette import DIM, NIGHT
from danmaku_env.display.scenes.choice import draw_moment, scene_for

COLUMNS, ROWS = 6, 3
FRAME = 540  # nine seconds in
SCALE = 0.58
GAP, CAPTION = 8, 20  # px


def level_sheet() -> Surface:
    """The first levels, unpicked and all at the same frame, with a player that stands still unharmed."""
    levels = np.arange(COLUMNS * ROWS)
    game: Any = make_game("barrage", len(levels))
    game.reset(levels, levels)
    for _ in range(FRAME):
        game.matches["fields"]["player"]["safe_frames"] = 1
        game.advance(np.zeros((len(levels), 1), dtype=int))
    moments = [Moment.of(game, ["idle"], level) for level in levels]
    fields = [_field(moment) for moment in moments]
    width, height = fields[0].get_size()
    sheet = new_surface((COLUMNS * (width + GAP) + GAP, ROWS * (height + CAPTION + GAP) + GAP))
    sheet.fill(NIGHT)
    for level, field in enumerate(fields):
        row, column = divmod(level, COLUMNS)
        x, y = GAP + column * (width + GAP), GAP + row * (height + CAPTION + GAP)
        sheet.blit(field, (x, y))
        caption = Painter(sheet, 1, x, y + height + CAPTION / 2 + 1)
        caption.text(str(level), (0, 0), Style(12))
        caption.text(game.view(0).title(level), (width, 0), Style(11, DIM, RIGHT), width - 16)
    return sheet


def _field(moment: Moment) -> Surface:
    picture = draw_moment(moment, SCALE)
    scene = scene_for(moment)
    return picture.subsurface(scene.fitted(picture, picture.get_rect()).rect(scene.camera.arena))


def save(picture: Surface, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    Image.fromarray(pixels_of(picture)).quantize(255, dither=Image.Dither.NONE).save(path, optimize=True)


def main(folder: Path) -> None:
    save(level_sheet(), folder / "levels.png")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "docs/images"))
