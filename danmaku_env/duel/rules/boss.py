"""The boss, which cycles through its sender's patterns ever faster, so that leaving it alone does not pay."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.streams import uniform
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.duel.rules.guests import SETTLE_FRAMES, admit_guest, remove_guest, steer_guest
from danmaku_env.duel.rules.sending import CASTER_MAX_X, CASTER_MIN_Y, LANDING_DEPTH
from danmaku_env.duel.state import Field, Parcel
from danmaku_env.shooter.kinds import EnemyKind


@compiled
def admit_boss(field: Field, rules: Rules, character: int, level: int, parcel: Parcel) -> None:
    """One that relieves another carries on at its pace."""
    boss = field.boss
    attacks = boss.attacks if boss.id != 0 else 0
    admit_guest(field, rules, boss, EnemyKind.BOSS.value, (parcel.x, parcel.y))
    boss.character, boss.level, boss.attacks = character, level, attacks
    boss.leave_frame = field.frame + rules.boss_frames


@compiled
def run_boss(field: Field, rules: Rules) -> None:
    boss = field.boss
    if boss.id == 0:
        return
    if boss.dismissed:
        remove_guest(field, boss)
    elif steer_guest(field, boss):
        deck = rules.decks[boss.character]
        pattern = deck.patterns[boss.attacks % deck.count]
        cast_pattern(field, rules, pattern, boss.level, (boss.target_x, boss.target_y), True)
        wait = rules.boss_attack_frames - boss.attacks * rules.boss_hastening_frames
        boss.next_attack_frame = field.frame + max(wait, rules.least_boss_attack_frames)
        boss.attacks += 1
    elif field.frame == boss.leave_frame:
        field.tally.bosses_outlasted += 1
    elif field.frame == boss.next_attack_frame - SETTLE_FRAMES:
        boss.target_x = uniform(field.rng, -CASTER_MAX_X, CASTER_MAX_X)
        boss.target_y = uniform(field.rng, CASTER_MIN_Y, LANDING_DEPTH)
