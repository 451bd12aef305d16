"""Which scene shows a game."""

import dataclasses
import os
import pkgutil

from pygame import Surface, image

from danmaku_env.core.files import replacing
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.painter import new_surface
from danmaku_env.display.drawing.palette import NIGHT
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.widgets import MARGIN
from danmaku_env.games import describe
from danmaku_env.recording.recorder import player_names


def scene_for(*states: RenderState) -> Scene:
    scene: Scene = pkgutil.resolve_name(describe(states[0].view.game).scene)(states[0])
    scene.tile(len(states))
    return scene


def render(state: RenderState, scale: float = 1.0) -> Surface:
    """One whole picture, off screen."""
    scene = scene_for(state)
    surface = new_surface(scene.size(scale))
    scene.draw(surface, state)
    return surface


def render_field(state: RenderState, scale: float) -> Surface:
    """The picture without its header and panels."""
    scene = scene_for(state)
    surface = new_surface(scene.size(scale))
    return surface.subsurface(scene.draw(surface, state).rect(scene.camera.arena))


def render_with_close_up(state: RenderState, scale: float, zoom: float) -> Surface:
    """The picture of a shooter game for one, and beside it the field around the player, enlarged."""
    scene, whole, player = scene_for(state), render(state, scale), state.view.player.rows[state.match]
    arena, zoomed = scene.camera.arena, whole.copy()
    scene.camera.zoom_at(arena.centre, zoom)
    scene.camera.pan(-player.x * zoom, (arena.height / 2 - player.y) * zoom)
    field = scene.draw(zoomed, dataclasses.replace(state, reasonings={}, outcome=Outcome.PLAYING)).rect(arena)
    both = new_surface((whole.get_width() + field.width + round(MARGIN * scale), whole.get_height()))
    both.fill(NIGHT)
    both.blits([(whole, (0, 0)), (zoomed.subsurface(field), (whole.get_width(), field.y))])
    return both


def save_png(picture: Surface, path: str | os.PathLike[str]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        image.save(picture, file, "png")


def draw_frame(game: Game, scale: float = 1.5) -> Surface:
    """The first match. At the default scale it is the window on a 1080p desktop."""
    return render(RenderState.of(game, player_names(Lineup(game))), scale)
