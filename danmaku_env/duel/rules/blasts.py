"""The blasts of killed enemies, which run along chains and cancel pellets."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.columns import damage_inside, mark_inside
from danmaku_env.duel.pools import has_room, remove_row, sweep
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.scoring import score_cancel
from danmaku_env.duel.rules.sending import return_pellet
from danmaku_env.duel.state import Blast, Field
from danmaku_env.shooter.kinds import BulletKind

# By the size of the fairy.
_FINAL_RADII = (72.0, 82.0, 92.0, 101.0)
_GROWTH_FRAMES = (8, 9, 10, 11)


@compiled
def light_blast(field: Field, place: tuple[float, float], grade: int) -> None:
    blasts = field.blasts
    if has_room(field, blasts.count, len(blasts.rows)):
        blast = blasts.rows[blasts.count]
        blasts.count += 1
        blast.x, blast.y = place
        blast.grade = grade


@compiled
def grow_blasts(field: Field, rules: Rules) -> None:
    blasts = field.blasts
    for i in range(blasts.count - 1, -1, -1):
        blast = blasts.rows[i]
        blast.age += 1
        progress = (blast.age - rules.blast_delay_frames) / _GROWTH_FRAMES[blast.grade]
        if progress > 1.0:
            remove_row(blasts, i)
        elif progress >= 0.0:
            start = rules.blast_start_radius
            blast.radius = start + (_FINAL_RADII[blast.grade] - start) * progress
            _strike(field, rules, blast)


@compiled
def _strike(field: Field, rules: Rules, blast: Blast) -> None:
    bullets = field.bullets
    disc = (blast.x, blast.y, blast.radius)
    damage_inside(field.enemies, disc, rules.blast_damage, rules.blast_shares)
    if mark_inside(bullets, disc, BulletKind.PELLET.value):
        gone = bullets.gone
        for i in range(bullets.count):
            if gone[i]:
                place = (bullets.x[i], bullets.y[i])
                score_cancel(field, rules, place)
                return_pellet(field, rules, bullets.returns[i] + 1, place)
        sweep(bullets)
