"""The visitor, a neutral enemy that enters both fields and sprays bullets."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.bullets import grown, spawn_bullet
from danmaku_env.duel.rules.guests import admit_guest, steer_guest
from danmaku_env.duel.sources import Source
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import BulletKind, EnemyKind

_SPOT = (0.0, 96.0)
_ARMS = 8  # alternately pellets and larger bullets
_SPIN = 0.29  # radians from one volley to the next
_BULLET_SIDE = 6.0


@compiled
def run_visitor(field: Field, rules: Rules) -> None:
    visitor = field.visitor
    if field.frame >= field.next_visit_frame:
        admit_guest(field, rules, visitor, EnemyKind.VISITOR.value, _SPOT)
        visitor.leave_frame = field.frame + rules.visitor_frames
        _plan_visit(field, rules, field.frame)
    if visitor.id != 0 and steer_guest(field, visitor):
        _spray(field, rules)
        visitor.attacks += 1
        visitor.next_attack_frame = field.frame + rules.visitor_attack_frames


@compiled
def skip_visits(field: Field, rules: Rules) -> None:
    """Pass over the visits that were due before a late start."""
    while field.next_visit_frame <= field.frame:
        _plan_visit(field, rules, field.next_visit_frame)


@compiled
def _plan_visit(field: Field, rules: Rules, last_frame: int) -> None:
    field.visits += 1
    wait = rules.first_visit_frame - field.visits * rules.visit_hastening_frames
    field.next_visit_frame = last_frame + max(wait, rules.least_visit_frames)


@compiled
def _spray(field: Field, rules: Rules) -> None:
    speed = rules.pellet_speed + rules.pellet_speed_per_rank * field.rank
    source, side = Source.VISITOR_SPRAY.value, grown(field, rules, rules.pellet_side)
    field.sources_met[source] += 1
    for arm in range(_ARMS):
        heading = field.visitor.attacks * _SPIN + math.tau * arm / _ARMS
        if arm % 2:
            spawn_bullet(field, (source, BulletKind.PELLET.value, side), _SPOT, heading, speed)
        else:
            spawn_bullet(field, (source, BulletKind.PATTERN.value, _BULLET_SIDE), _SPOT, heading, speed)
