"""Which scene shows a game."""

from pygame import Surface

from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.moment import Moment
from danmaku_env.display.painter import new_surface
from danmaku_env.display.pursuit_scene import PursuitScene
from danmaku_env.display.scene import Scene
from danmaku_env.display.shooter_scene import ShooterScene
from danmaku_env.recording.recorder import player_names


def scene_for(moment: Moment) -> Scene:
    view = moment.view
    return PursuitScene(*view.shape) if view.game == "pursuit" else ShooterScene(len(moment.players))


def draw_frame(game: Game, match: int = 0, scale: float = 1.5) -> Surface:
    """One whole picture, off screen. At the default scale it is the window on a 1080p desktop."""
    moment = Moment.of(game, player_names(Lineup(game)), match)
    scene = scene_for(moment)
    surface = new_surface(scene.size(scale))
    scene.draw(surface, moment)
    return surface
