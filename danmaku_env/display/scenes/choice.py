"""Which scene shows a game."""

import dataclasses
import math
import os
import pkgutil
from collections.abc import Iterable

from pygame import Surface, image

from danmaku_env.core.files import replacing
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.painter import Painter, Style, new_surface
from danmaku_env.display.drawing.palette import NIGHT
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.drawing.widgets import MARGIN
from danmaku_env.games import describe
from danmaku_env.recording.recorder import player_names

_GAP, _CAPTION = 8, 26  # px


def scene_for(*states: RenderState) -> Scene:
    scene: Scene = pkgutil.resolve_name(describe(states[0].view.game).scene)(states[0])
    scene.tile(len(states))
    return scene


def render(*states: RenderState, scale: float = 1.0) -> Surface:
    """One whole picture, off screen."""
    scene = scene_for(*states)
    surface = new_surface(scene.size(scale))
    scene.draw(surface, *states)
    return surface


def render_fields(states: Iterable[tuple[RenderState, str]], scale: float, columns: int) -> Surface:
    """A grid of fields without their panels, each over its caption."""
    fields = []
    for state, caption in states:
        scene = scene_for(state)
        picture = new_surface(scene.size(scale))
        fields.append((picture.subsurface(scene.draw(picture, state).rect(scene.camera.arena)), caption))
    across, down = fields[0][0].get_width() + _GAP, fields[0][0].get_height() + _CAPTION
    sheet = new_surface((columns * across + _GAP, math.ceil(len(fields) / columns) * down + _GAP))
    sheet.fill(NIGHT)
    for index, (field, caption) in enumerate(fields):
        place = sheet.blit(field, (_GAP + index % columns * across, _GAP + index // columns * down))
        Painter(sheet).text(caption, (place.x, place.bottom + _CAPTION / 2), Style(12), place.width)
    return sheet


def render_with_close_up(state: RenderState, scale: float, zoom: float) -> Surface:
    """The picture of a shooter game for one, and beside it the field around the player, enlarged."""
    scene, whole, player = scene_for(state), render(state, scale=scale), state.view.player.rows[state.match]
    arena, zoomed = scene.camera.arena, whole.copy()
    scene.camera.zoom_at(arena.centre, zoom)
    scene.camera.pan(-player.x * zoom, (arena.height / 2 - player.y) * zoom)
    bare = dataclasses.replace(state, reasonings={}, hits={}, outcome=Outcome.PLAYING)
    field = scene.draw(zoomed, bare).rect(arena)
    both = new_surface((whole.get_width() + field.width + round(MARGIN * scale), whole.get_height()))
    both.fill(NIGHT)
    both.blits([(whole, (0, 0)), (zoomed.subsurface(field), (whole.get_width(), field.y))])
    return both


def save_png(picture: Surface, path: str | os.PathLike[str]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        image.save(picture, file, "png")


def draw_frame(game: Game, scale: float = 1.5) -> Surface:
    """The first match. At the default scale it is the window on a 1080p desktop."""
    return render(RenderState.of(game, player_names(Lineup(game))), scale=scale)
