"""The player's movement."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.keys import HEADING_X, HEADING_Y, SLOW
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.state import Field, Rules

Place = tuple[float, float]


@compiled
def move_player(field: Field, rules: Rules, keys: int) -> None:
    player = field.player
    player.x, player.y = _moved(field, rules, (player.x, player.y), keys, player.knockback_frames > 0)
    player.knockback_frames = max(player.knockback_frames - 1, 0)


@compiled
def landing_place(field: Field, rules: Rules) -> Place:
    """Where the keys that are on their way will have put the player, at its present speeds."""
    place = field.player.x, field.player.y
    for ahead in range(rules.action_delay):
        place = _moved(
            field, rules, place, int(field.pending_keys[ahead]), field.player.knockback_frames > ahead
        )
    return place


@compiled
def _moved(field: Field, rules: Rules, place: Place, keys: int, knocked_back: bool) -> Place:
    player = field.player
    if knocked_back:
        dx, dy = player.knockback_vx, player.knockback_vy
    else:
        traits = rules.characters[field.character]
        speed = (traits.speed_slow if keys & SLOW else traits.speed_fast) * player.speed_factor
        dx, dy = HEADING_X[keys] * speed, HEADING_Y[keys] * speed
    x, y = place[0] + dx, place[1] + dy
    return min(max(x, -PLAYER_MAX_X), PLAYER_MAX_X), min(max(y, PLAYER_MIN_Y), PLAYER_MAX_Y)
