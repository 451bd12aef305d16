"""Draws the docs' pictures with the window's own code: python scripts/tools/draw_pictures.py [FOLDER]"""

import dataclasses
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pygame import Surface

from danmaku_agents import controller
from danmaku_env import Lineup, make_game
from danmaku_env.barrage.preview import advance_unharmed
from danmaku_env.display.drawing.painter import pixels_of
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.video import write_video
from danmaku_env.display.scenes.choice import render, render_fields

COLUMNS, ROWS = 6, 3
FRAME = 540  # nine seconds in
TUTORIAL_LEVEL, TUTORIAL_FRAME, WATCHED_LEVEL = 2, 110, 7
EPISODE_FRAMES = 1200
# For each GIF: the agents, the seed, the first and last frame, and the keywords.
FILMS: dict[str, tuple[list[str], int, int, int, dict[str, Any]]] = {
    "barrage": (["planner"], 11, 600, 840, {"split": "test", "difficulty": "hard"}),
    "blitz": (["planner", "tactician"], 0, 1215, 1353, {}),
}
FILM_SCALE = 0.6


def level_sheet() -> Surface:
    """The first levels, unpicked and all at the same frame, with a player that stands still unharmed."""
    levels = np.arange(COLUMNS * ROWS)
    game: Any = make_game("barrage", len(levels))
    game.reset(levels, levels)
    for _ in range(FRAME):
        advance_unharmed(game)
    states = [RenderState.of(game, ["idle"], level) for level in levels.tolist()]
    return render_fields(
        [(each, f"{each.match}: {each.view.title(each.match)}") for each in states], 0.58, COLUMNS
    )


def observations() -> Surface:
    """The frame at which the tutorial looks at an observation."""
    [state] = played("barrage", ["idle"], TUTORIAL_LEVEL, TUTORIAL_FRAME).render_states()
    seen = [
        (dataclasses.replace(state, observations={0: (name, state.view.observe(name)[0])}), name)
        for name in ("features", "pixels", "centred_pixels")
    ]
    return render_fields([(state, "the field"), *seen], 0.8, 4)


def reasoning() -> Surface:
    """What the tutorial's `watch` shows of reflex once E is pressed: a moment before its hit, and the hit."""
    hit = played("barrage", ["reflex"], WATCHED_LEVEL, EPISODE_FRAMES, split="test")
    before = played("barrage", ["reflex"], WATCHED_LEVEL, hit.frame - 6, split="test")
    before.explaining = True
    return render(*before.render_states(), *hit.render_states())


def played(game: str, agents: list[str], seed: int, frames: int, **keywords: Any) -> Session:
    session = Session(
        Lineup(make_game(game, **keywords), [controller(agent, game)() for agent in agents]), seed
    )
    for _ in range(frames):
        session.step({})
    return session


def save(picture: Surface, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    Image.fromarray(pixels_of(picture)).quantize(255, dither=Image.Dither.NONE).save(path, optimize=True)


def main(folder: Path) -> None:
    save(level_sheet(), folder / "levels.png")
    save(observations(), folder / "observations.png")
    save(reasoning(), folder / "reasoning.png")
    for game, (agents, seed, first, last, keywords) in FILMS.items():
        session = played(game, agents, seed, last, **keywords)
        write_video(session, folder / f"{game}.gif", first, last, FILM_SCALE)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "docs/images"))
