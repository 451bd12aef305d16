"""Chains of fairies, which enter both fields in the same order."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import cos, sin
from danmaku_env.core.streams import below
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.bullets import NO_ROOM
from danmaku_env.duel.rules.enemies import spawn_enemy
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import EnemyKind

FAIRY_SIZES = 4
_FOLLOWER_SIZES = 2  # only a chain's leader may have one of the larger sizes
_DEGREE = math.pi / 180


@compiled
def admit_fairies(field: Field, rules: Rules) -> None:
    chain, rng = field.chain, field.fairy_rng
    if field.frame < chain.next_frame:
        return
    leads = chain.fairies_left == 0
    if leads:
        chain.formation = below(rng, len(rules.formations))
        chain.mirror = 1.0 - 2.0 * below(rng, 2)
        chain.fairies_left = rules.formations[chain.formation].fairies
    _spawn_fairy(field, rules, below(rng, FAIRY_SIZES if leads else _FOLLOWER_SIZES))
    chain.fairies_left -= 1
    wait = rules.fairy_spacing_frames if chain.fairies_left else rules.chain_pause_frames
    chain.next_frame = field.frame + wait


@compiled
def _spawn_fairy(field: Field, rules: Rules, grade: int) -> None:
    enemies, mirror = field.enemies, field.chain.mirror
    path = rules.formations[field.chain.formation]
    i = spawn_enemy(field, rules, EnemyKind.FAIRY.value, grade, (mirror * path.x, path.y))
    if i != NO_ROOM:
        enemies.vx[i] = mirror * cos(path.heading * _DEGREE) * path.speed
        enemies.vy[i] = sin(path.heading * _DEGREE) * path.speed
        enemies.turn[i] = mirror * sin(path.turn * _DEGREE)
        enemies.turn_from_frame[i] = field.frame + path.straight_frames
        enemies.turn_until_frame[i] = field.frame + path.straight_frames + path.turn_frames
