"""What follows when an enemy runs out of hit points."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.columns import mark_dead
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.blasts import light_blast
from danmaku_env.duel.rules.enemies import remove_marked_enemies
from danmaku_env.duel.rules.fairies import FAIRY_SIZES
from danmaku_env.duel.rules.items import drop_item
from danmaku_env.duel.rules.scoring import score_kill
from danmaku_env.duel.rules.sending import send
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import EnemyKind, ParcelKind, is_spirit

_SPIRIT_BLAST = 1  # as large as that of the second size of fairy
_GUEST_BLAST = FAIRY_SIZES - 1


@compiled
def settle_kills(field: Field, rules: Rules) -> None:
    enemies = field.enemies
    if mark_dead(enemies):
        for i in range(enemies.count):
            if enemies.gone[i]:
                _kill(field, rules, enemies.kind[i], enemies.grade[i], (enemies.x[i], enemies.y[i]))
        remove_marked_enemies(field)


@compiled
def _kill(field: Field, rules: Rules, kind: int, grade: int, place: tuple[float, float]) -> None:
    score_kill(field, rules, is_spirit(kind), place)
    if kind == EnemyKind.FAIRY.value:
        light_blast(field, place, grade)
    elif is_spirit(kind):
        field.tally.spirits_killed += 1
        if kind == EnemyKind.ACTIVE_SPIRIT.value:
            light_blast(field, place, _SPIRIT_BLAST)
        if grade < rules.spirit_returns:
            send(field, rules, ParcelKind.SPIRIT.value, grade + 1, place)
    else:
        field.tally.bosses_killed += int(kind == EnemyKind.BOSS.value)
        field.tally.visitors_killed += int(kind == EnemyKind.VISITOR.value)
        light_blast(field, place, _GUEST_BLAST)
        drop_item(field, rules, place)
