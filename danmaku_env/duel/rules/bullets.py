"""Bullets: spawning them within their caps, and flight."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import angle_of, cos, sin
from danmaku_env.core.streams import uniform
from danmaku_env.duel.columns import LEAST_SPEED, count_kind, fly, steer
from danmaku_env.duel.pools import has_room, new_id, sweep
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.sources import Source
from danmaku_env.duel.state import MAX_PATTERN_BULLETS, MAX_PELLETS, Field, Parcel
from danmaku_env.shooter.kinds import BulletKind, ParcelKind

Make = tuple[int, int, float]  # a bullet's source, BulletKind and side

DOWNWARD = math.pi / 2
NO_ROOM = -1
_MARGIN = 16.0  # px outside the field at which a bullet is gone, unless it is large enough to show from there
LARGEST_PELLET = 96.0  # px a side


@compiled
def spawn_bullet(field: Field, make: Make, place: tuple[float, float], heading: float, speed: float) -> int:
    """Gives the new bullet's slot, or NO_ROOM."""
    bullets, (source, kind, side) = field.bullets, make
    if bullets.count >= MAX_PELLETS:  # below the lower cap, neither class can be full
        patterned = count_kind(bullets, BulletKind.PATTERN.value)
        if kind == BulletKind.PATTERN.value:
            count, cap = patterned, MAX_PATTERN_BULLETS
        else:
            count, cap = bullets.count - patterned, MAX_PELLETS
        if not has_room(field, count, cap):
            return NO_ROOM
    i = bullets.count
    bullets.count += 1
    speed = max(speed, LEAST_SPEED) * field.speed_scale
    bullets.x[i], bullets.y[i] = place
    bullets.vx[i], bullets.vy[i] = cos(heading) * speed, sin(heading) * speed
    bullets.id[i], bullets.source[i], bullets.kind[i], bullets.side[i] = new_id(field), source, kind, side
    return i


@compiled
def heading_to_player(field: Field, x: float, y: float) -> float:
    return angle_of(field.player.x - x, field.player.y - y)


@compiled
def grown(field: Field, rules: Rules, side: float) -> float:
    """The side of a pellet that appears now. It grows by whole pixels, and keeps its size once it flies."""
    return min(side + int(rules.pellet_growth * field.frame * 0.001), LARGEST_PELLET)


@compiled
def land_pellet(field: Field, rules: Rules, parcel: Parcel) -> None:
    rng = field.rng
    speed = rules.pellet_speed + rules.pellet_speed_per_rank * field.rank
    speed += uniform(rng, -rules.pellet_speed_spread, rules.pellet_speed_spread)
    if uniform(rng, 0.0, 1.0) < rules.pellet_aim_share:
        heading, degrees = heading_to_player(field, parcel.x, parcel.y), rules.pellet_aim_degrees
    else:
        heading, degrees = DOWNWARD, rules.pellet_fall_degrees
    heading += uniform(rng, -degrees, degrees) * (math.pi / 180)
    if parcel.kind == ParcelKind.HEAVY.value:
        source, kind, side = Source.HEAVY_PELLET.value, BulletKind.HEAVY.value, rules.heavy_side
    else:
        source, kind, side = Source.PELLET.value, BulletKind.PELLET.value, rules.pellet_side
    slot = spawn_bullet(
        field, (source, kind, grown(field, rules, side)), (parcel.x, parcel.y), heading, speed
    )
    if slot != NO_ROOM:
        field.bullets.returns[slot] = parcel.detail
        field.sources_met[source] += 1


@compiled
def advance_bullets(field: Field, rules: Rules) -> None:
    """Steering follows the move, so that a bullet's velocity on screen is exactly its next step."""
    bullets = field.bullets
    if fly(bullets, max(_MARGIN, grown(field, rules, rules.heavy_side) * 0.5)):
        sweep(bullets)
    if bullets.steered_until_frame >= field.frame:
        steer(bullets, rules, field.frame)
