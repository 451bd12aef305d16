"""The player's movement."""

from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.keys import HEADING_X, HEADING_Y, SLOW
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.state.rulebook import Rules


@compiled
def move_player(field: Any, rules: Rules, keys: int) -> None:
    player = field.player
    if player.knockback_frames > 0:
        player.knockback_frames -= 1
        dx, dy = player.knockback_vx, player.knockback_vy
    else:
        traits = rules.characters[field.character]
        speed = (traits.speed_slow if keys & SLOW else traits.speed_fast) * player.speed_factor
        dx, dy = HEADING_X[keys] * speed, HEADING_Y[keys] * speed
    player.x = min(max(player.x + dx, -PLAYER_MAX_X), PLAYER_MAX_X)
    player.y = min(max(player.y + dy, PLAYER_MIN_Y), PLAYER_MAX_Y)
