"""How the player moves."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.observe.screen_rows import PlayerRow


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


@compiled
def nearest_move(player: PlayerRow, vx: float, vy: float) -> int:
    """The key word of the move, of the 17, that comes nearest to this velocity."""
    nearest, least = 0, math.inf
    for key in MOVE_KEYS:
        move_x, move_y = velocity_of(player, key)
        dx, dy = move_x * player.speed_factor - vx, move_y * player.speed_factor - vy
        if dx * dx + dy * dy < least:
            nearest, least = int(key), dx * dx + dy * dy
    return nearest
