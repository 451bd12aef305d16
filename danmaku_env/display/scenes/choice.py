"""Which scene shows a game."""

import os
import pkgutil

from pygame import Surface, image

from danmaku_env.core.files import replacing
from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.painter import new_surface
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.games import describe
from danmaku_env.recording.recorder import player_names


def scene_for(state: RenderState) -> Scene:
    scene: Scene = pkgutil.resolve_name(describe(state.view.game).scene)(state)
    return scene


def render(state: RenderState, scale: float = 1.0) -> Surface:
    """One whole picture, off screen."""
    scene = scene_for(state)
    surface = new_surface(scene.size(scale))
    scene.draw(surface, state)
    return surface


def save_png(state: RenderState, path: str | os.PathLike[str], scale: float = 1.0) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        image.save(render(state, scale), file, "png")


def draw_frame(game: Game, scale: float = 1.5) -> Surface:
    """The first match. At the default scale it is the window on a 1080p desktop."""
    return render(RenderState.of(game, player_names(Lineup(game))), scale)
