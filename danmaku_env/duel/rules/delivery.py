"""Landing the attacks whose transit is over."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.pools import remove_row
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.boss import admit_boss
from danmaku_env.duel.rules.bullets import land_pellet
from danmaku_env.duel.rules.casts import cast_pattern
from danmaku_env.duel.rules.ex_attacks import land_ex_attack
from danmaku_env.duel.rules.spirits import land_spirit
from danmaku_env.duel.state import Field, Parcel
from danmaku_env.shooter.figures import NEVER
from danmaku_env.shooter.kinds import MAX_LEVEL, ParcelKind


@compiled
def deliver(sender: Field, target: Field, rules: Rules) -> None:
    """Nothing here sends or reads what the other direction changes, so the seats' order cannot matter."""
    parcels = sender.sent
    if sender.frame < parcels.next_arrival_frame:
        return
    parcels.next_arrival_frame = NEVER
    for i in range(parcels.count - 1, -1, -1):
        parcel = parcels.rows[i]
        if parcel.arrival_frame <= sender.frame:
            _land(sender, target, rules, parcel)
            remove_row(parcels, i)
        else:
            parcels.next_arrival_frame = min(parcels.next_arrival_frame, parcel.arrival_frame)


@compiled
def _land(sender: Field, target: Field, rules: Rules, parcel: Parcel) -> None:
    caster = sender.player
    if parcel.kind == ParcelKind.SPIRIT.value:
        land_spirit(target, rules, parcel)
    elif parcel.kind == ParcelKind.EX.value:
        land_ex_attack(target, sender.character, parcel)
    elif parcel.kind == ParcelKind.CARD.value:
        cast_pattern(target, rules, parcel.detail, caster.card_level, (parcel.x, parcel.y), False)
        caster.card_level = min(caster.card_level + 1, MAX_LEVEL)
    elif parcel.kind == ParcelKind.BOSS.value:
        admit_boss(target, rules, sender.character, caster.boss_level, parcel)
        caster.boss_level = min(caster.boss_level + 1, MAX_LEVEL)
    else:
        land_pellet(target, rules, parcel)
