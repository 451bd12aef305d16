"""What all enemies share: spawning and flight."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.columns import fly, turn
from danmaku_env.duel.pools import has_room, new_id, sweep
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.bullets import NO_ROOM
from danmaku_env.duel.sources import ENEMY_SOURCES
from danmaku_env.duel.state import MAX_ENEMIES, Enemies, Field
from danmaku_env.shooter.kinds import EnemyKind, is_spirit

_MARGIN = 32.0  # px outside the field at which an enemy is gone


@compiled
def full_hit_points(rules: Rules, kind: int, grade: int) -> int:
    if kind == EnemyKind.FAIRY.value:
        return rules.fairy_hit_points * (grade + 1)
    if kind == EnemyKind.BOSS.value:
        return rules.boss_hit_points
    if kind == EnemyKind.VISITOR.value:
        return rules.visitor_hit_points
    return rules.spirit_hit_points


@compiled
def spawn_enemy(field: Field, rules: Rules, kind: int, grade: int, place: tuple[float, float]) -> int:
    """Gives the new enemy's slot, or NO_ROOM."""
    enemies = field.enemies
    if not has_room(field, enemies.count, MAX_ENEMIES):
        return NO_ROOM
    i = enemies.count
    enemies.count += 1
    field.sources_met[ENEMY_SOURCES[kind]] += 1
    enemies.id[i], enemies.kind[i], enemies.grade[i] = new_id(field), kind, grade
    enemies.x[i], enemies.y[i] = place
    enemies.hit_points[i] = full_hit_points(rules, kind, grade)
    if kind == EnemyKind.FAIRY.value:
        enemies.side[i] = rules.fairy_side
    else:
        enemies.side[i] = rules.spirit_side if is_spirit(kind) else rules.guest_side
    return i


@compiled
def slot_of(enemies: Enemies, enemy_id: int) -> int:
    ids = enemies.id
    for i in range(enemies.count):
        if ids[i] == enemy_id:
            return i
    return NO_ROOM


@compiled
def remove_marked_enemies(field: Field) -> None:
    enemies = field.enemies
    for i in range(enemies.count):
        if enemies.gone[i]:
            field.spirits -= int(is_spirit(enemies.kind[i]))
            if enemies.id[i] == field.boss.id:
                field.boss.id = 0
            if enemies.id[i] == field.visitor.id:
                field.visitor.id = 0
    sweep(enemies)


@compiled
def advance_enemies(field: Field) -> None:
    if fly(field.enemies, _MARGIN):
        remove_marked_enemies(field)
    turn(field.enemies, field.frame)
