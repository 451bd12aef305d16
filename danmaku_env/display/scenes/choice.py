"""Which scene shows a game."""

from pygame import Surface

from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.moment import Moment
from danmaku_env.display.drawing.painter import new_surface
from danmaku_env.display.drawing.scene import Scene
from danmaku_env.display.scenes.pursuit import PursuitScene
from danmaku_env.display.scenes.shooter import ShooterScene
from danmaku_env.recording.recorder import player_names


def scene_for(moment: Moment) -> Scene:
    view = moment.view
    return PursuitScene(*view.shape) if view.game == "pursuit" else ShooterScene(len(moment.players))


def draw_moment(moment: Moment, scale: float = 1.0) -> Surface:
    """One whole picture, off screen."""
    scene = scene_for(moment)
    surface = new_surface(scene.size(scale))
    scene.draw(surface, moment)
    return surface


def draw_frame(game: Game, scale: float = 1.5) -> Surface:
    """The first match. At the default scale it is the window on a 1080p desktop."""
    return draw_moment(Moment.of(game, player_names(Lineup(game))), scale)
