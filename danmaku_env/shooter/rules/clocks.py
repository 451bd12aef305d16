"""What rises with time alone: rank, damage and card levels."""

from danmaku_env.core.jit import compiled
from danmaku_env.shooter.kinds import MAX_LEVEL
from danmaku_env.shooter.state.records import Field
from danmaku_env.shooter.state.rulebook import Rules


@compiled
def tick_clocks(field: Field, rules: Rules) -> None:
    player = field.player
    field.frame += 1
    if field.frame % rules.rank_frames == 0:
        field.rank = min(field.rank + 1, rules.top_rank)
    if field.frame % rules.damage_frames == 0:
        player.next_damage = min(player.next_damage + 1, rules.most_damage)
    if field.frame % rules.card_level_frames == 0:
        player.card_level = min(player.card_level + 1, MAX_LEVEL)
        player.boss_level = min(player.boss_level + 1, MAX_LEVEL)
