"""Being hit."""

import math
from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import body_touches, cos, sin
from danmaku_env.core.streams import uniform
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.ex_attacks import can_hit
from danmaku_env.duel.rules.rings import open_ring
from danmaku_env.duel.sources import ENEMY_SOURCES, NO_SOURCE
from danmaku_env.duel.state import Field
from danmaku_env.shooter.hits import first_touching
from danmaku_env.shooter.kinds import BOMB_GAUGE, FULL_GAUGE, RingKind
from danmaku_env.shooter.state import Player

Culprit = tuple[int, float, float]  # a source, and the place of its object


@compiled
def check_for_hit(field: Field, rules: Rules) -> None:
    if field.player.safe_frames > 0:
        field.player.safe_frames -= 1
        field.tally.invulnerable_frames += 1
        return
    culprit = what_touches(field, rules)
    if culprit[0] != NO_SOURCE:
        _log_hit(field, culprit)
        take_hit(field, rules)


@compiled
def what_touches(field: Field, rules: Rules) -> Culprit:
    player, bullets, enemies = field.player, field.bullets, field.enemies
    i = first_touching(bullets, player.x, player.y, rules.hit_side)
    if i >= 0:
        return int(bullets.source[i]), bullets.x[i], bullets.y[i]
    i = first_touching(enemies, player.x, player.y, rules.hit_side)
    if i >= 0:
        return ENEMY_SOURCES[enemies.kind[i]], enemies.x[i], enemies.y[i]
    laser = _attack_touching(field.lasers, player, rules)
    return laser if laser[0] != NO_SOURCE else _attack_touching(field.ex_attacks, player, rules)


@compiled
def _attack_touching(attacks: Any, player: Player, rules: Rules) -> Culprit:
    for i in range(attacks.count):
        attack = attacks.rows[i]
        dx, dy = player.x - attack.x, player.y - attack.y
        if can_hit(attack) and body_touches(attack, dx, dy, rules.hit_side, rules.hit_radius):
            return attack.source, attack.x, attack.y
    return NO_SOURCE, 0.0, 0.0


@compiled
def _log_hit(field: Field, culprit: Culprit) -> None:
    log, player = field.hit_log, field.player
    field.tally.hits_with_bomb += int(player.gauge >= BOMB_GAUGE)
    if log.count < len(log.rows):
        hit = log.rows[log.count]
        log.count += 1
        hit.frame, hit.x, hit.y, hit.gauge = log.round_frame + field.frame, player.x, player.y, player.gauge
        hit.source, hit.source_x, hit.source_y = culprit


@compiled
def take_hit(field: Field, rules: Rules) -> None:
    player = field.player
    field.tally.hits += 1
    player.last_hit_frame = field.frame
    _lose_life(player, rules)
    _knock_back(field, rules)
    open_ring(field, RingKind.HIT.value, rules.hit_ring_growth, rules.hit_ring_frames)
    field.ring.radius = rules.hit_ring_radius
    gain = max(rules.hit_gauge - rules.hit_gauge_per_life * player.life, 0.0)
    player.gauge = FULL_GAUGE if player.life == 1 else min(player.gauge + gain, FULL_GAUGE)
    player.charge = 0.0
    player.capped_frames = player.burst_frames = player.combo = 0
    player.combo_frames = min(player.combo_frames, rules.spell_point_frames)


@compiled
def _lose_life(player: Player, rules: Rules) -> None:
    damage = player.next_damage
    if damage > 0:
        player.life = 0 if player.life == 1 else max(player.life - damage, 1)
    player.next_damage = max(damage - (2 if damage > rules.heavy_damage else 1), rules.least_damage)


@compiled
def _knock_back(field: Field, rules: Rules) -> None:
    player = field.player
    heading = uniform(field.rng, 0.0, math.tau)
    speed = rules.knockback_distance / rules.knockback_frames
    player.knockback_vx, player.knockback_vy = cos(heading) * speed, sin(heading) * speed
    player.knockback_frames = rules.knockback_frames
    player.safe_frames = rules.knockback_frames + rules.hit_safe_frames
