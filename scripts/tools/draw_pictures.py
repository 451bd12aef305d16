"""Draws the docs' still pictures with the window's own code: python scripts/draw_pictures.py [FOLDER]"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pygame import Surface

from danmaku_agents import controller
from danmaku_env import Lineup, make_game
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.display.drawing.painter import RIGHT, Box, Painter, Style, image_of, new_surface, pixels_of
from danmaku_env.display.drawing.palette import CARD, DIM, NIGHT, RED
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.scenes.choice import render, scene_for
from danmaku_env.shooter.features import CLEARANCE
from danmaku_env.shooter.kinds import HEIGHT

COLUMNS, ROWS = 6, 3
FRAME = 540  # nine seconds in
SCALE = 0.58
TUTORIAL_LEVEL, TUTORIAL_FRAME = 2, 110
GAP, CAPTION, SIDE = 8, 20, 252  # px


def level_sheet() -> Surface:
    """The first levels, unpicked and all at the same frame, with a player that stands still unharmed."""
    levels = np.arange(COLUMNS * ROWS)
    game: Any = make_game("barrage", len(levels))
    game.reset(levels, levels)
    for _ in range(FRAME):
        game.matches["fields"]["player"]["safe_frames"] = 1
        game.advance(np.zeros((len(levels), 1), dtype=int))
    states = [RenderState.of(game, ["idle"], level) for level in levels]
    fields = [_field(state, SCALE) for state in states]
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


def observations() -> Surface:
    """The frame at which the tutorial looks at an observation."""
    session = Session(Lineup(make_game("barrage"), [controller("idle", "barrage")()]), TUTORIAL_LEVEL)
    while session.frame < TUTORIAL_FRAME:
        session.step({})
    view, field = session.render_states()[0].view, _field(session.render_states()[0], SIDE / HEIGHT)
    danger = view.observe("features")[0, CLEARANCE].reshape(len(MOVE_KEYS), -1, 1)
    images = {
        "clearances, in features": (CARD + danger * np.subtract(RED, CARD), 0.7 * SIDE),
        "pixels": (view.observe("pixels")[0].repeat(3, axis=-1), SIDE),
        "centred_pixels": (view.observe("centred_pixels")[0].repeat(3, axis=-1), SIDE),
    }
    width = field.get_width() + sum(round(across) + GAP for _, across in images.values()) + 2 * GAP
    sheet = new_surface((width, SIDE + CAPTION + 2 * GAP))
    sheet.fill(NIGHT)
    sheet.blit(field, (GAP, GAP))
    painter, x, y = Painter(sheet, 1, GAP, GAP), field.get_width() + GAP, SIDE + CAPTION / 2 + 2
    painter.text("the field", (0, y), Style(12))
    for name, (rgb, across) in images.items():
        painter.image(image_of(np.dstack([rgb, np.full(rgb.shape[:2], 255)])), Box(x, 0, across, SIDE))
        painter.text(name, (x, y), Style(12))
        x += round(across) + GAP
    return sheet


def reasoning() -> Surface:
    """What the window shows of reflex once E is pressed."""
    session = Session(Lineup(make_game("barrage"), [controller("reflex", "barrage")()]), 7)
    session.explaining = True
    while session.frame < FRAME:
        session.step({})
    return render(session.render_states()[0])


def _field(state: RenderState, scale: float) -> Surface:
    picture = render(state, scale)
    scene = scene_for(state)
    return picture.subsurface(scene.fitted(picture, picture.get_rect()).rect(scene.camera.arena))


def save(picture: Surface, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    Image.fromarray(pixels_of(picture)).quantize(255, dither=Image.Dither.NONE).save(path, optimize=True)


def main(folder: Path) -> None:
    save(level_sheet(), folder / "levels.png")
    save(observations(), folder / "observations.png")
    save(reasoning(), folder / "reasoning.png")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "docs/images"))
