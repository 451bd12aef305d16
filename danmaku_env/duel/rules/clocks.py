"""What comes with time alone: rank, damage, card levels and free pellets."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.sending import send
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import MAX_LEVEL, ParcelKind


@compiled
def skip_clocks(field: Field, rules: Rules, frame: int) -> None:
    """Set a new field's clocks as if this many frames had passed without a hit."""
    player = field.player
    field.frame = player.last_hit_frame = frame
    field.rank = min(field.rank + frame // rules.rank_frames, rules.top_rank)
    player.next_damage = min(player.next_damage + frame // rules.damage_frames, rules.most_damage)
    player.card_level = min(player.card_level + frame // rules.card_level_frames, MAX_LEVEL)
    player.boss_level = player.card_level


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
    if field.frame >= rules.free_pellet_frames and field.frame % rules.free_pellet_frames == 0:
        send(field, rules, ParcelKind.PELLET.value, 0, (player.x, player.y))
