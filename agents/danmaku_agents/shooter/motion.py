"""How the player moves."""

from danmaku_env.core.jit import compiled
from danmaku_env.core.keys import HEADING_X, HEADING_Y, SLOW
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.view_rows import PlayerRow


@compiled
def velocity_of(player: PlayerRow, key: int) -> tuple[float, float]:
    """Px a frame under this key word, outside any mist."""
    speed = player.speed_slow if key & SLOW else player.speed_fast
    return HEADING_X[key] * speed, HEADING_Y[key] * speed


@compiled
def clamp_x(x: float) -> float:
    return min(max(x, -PLAYER_MAX_X), PLAYER_MAX_X)


@compiled
def clamp_y(y: float) -> float:
    return min(max(y, PLAYER_MIN_Y), PLAYER_MAX_Y)
