"""Patterns at work: each emitter of a cast pattern fires its volleys."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import cos, sin
from danmaku_env.core.streams import below, uniform
from danmaku_env.duel.pools import has_room, remove_row
from danmaku_env.duel.rulebook import Emitter, EmitterKind, Origin, Rules, Scaled
from danmaku_env.duel.rules.bullets import DOWNWARD, NO_ROOM, heading_to_player, spawn_bullet
from danmaku_env.duel.rules.lasers import spawn_laser
from danmaku_env.duel.sources import FIRST_PATTERN
from danmaku_env.duel.state import Cast, Field
from danmaku_env.shooter.kinds import MAX_LEVEL, BulletKind

_GAP_DRIFT = 64.0  # px that a wall's gap may move between volleys, so that the next one can be reached
_RAIN_SPEED_SPREAD = 0.25


@compiled
def cast_pattern(
    field: Field, rules: Rules, pattern: int, level: int, place: tuple[float, float], from_boss: bool
) -> None:
    """Start a pattern, mirrored half of the time."""
    casts, entry = field.casts, rules.patterns[pattern]
    first = entry.first_emitter + below(field.rng, 2) * entry.emitters
    field.sources_met[FIRST_PATTERN + pattern] += 1
    for emitter in range(first, first + entry.emitters):
        if has_room(field, casts.count, len(casts.rows)):
            cast = casts.rows[casts.count]
            casts.count += 1
            cast.emitter, cast.level, cast.from_boss = emitter, level, from_boss
            cast.source, (cast.x, cast.y) = FIRST_PATTERN + pattern, place
            cast.next_frame = field.frame + rules.emitters[emitter].start


@compiled
def run_casts(field: Field, rules: Rules) -> None:
    casts = field.casts
    for i in range(casts.count - 1, -1, -1):
        cast = casts.rows[i]
        if cast.from_boss and field.boss.id == 0:
            remove_row(casts, i)
        elif cast.next_frame <= field.frame:
            emitter = rules.emitters[cast.emitter]
            _fire_volley(field, cast, emitter)
            cast.volleys_fired += 1
            cast.next_frame = field.frame + _whole(emitter.interval, cast.level)
            if cast.volleys_fired >= _whole(emitter.volleys, cast.level):
                remove_row(casts, i)


@compiled
def _at_level(scaled: Scaled, level: int) -> float:
    return scaled.first + (scaled.last - scaled.first) * (level - 1) / (MAX_LEVEL - 1)


@compiled
def _whole(scaled: Scaled, level: int) -> int:
    return int(_at_level(scaled, level) + 0.5)


@compiled
def _side(emitter: Emitter, level: int) -> float:
    return float(_whole(emitter.side, level))


@compiled
def _fire_volley(field: Field, cast: Cast, emitter: Emitter) -> None:
    x, y = _origin(field, cast, emitter)
    heading = _volley_heading(field, cast, emitter, x, y)
    count = _whole(emitter.count, cast.level)
    half_gap = _move_gap(field, cast, emitter) if emitter.kind == EmitterKind.WALL.value else 0.0
    for index in range(count):
        turn, shift = _offsets(field, emitter, _at_level(emitter.spread, cast.level), index, count)
        if abs(shift - cast.gap) < half_gap:
            continue
        place = (x - sin(heading) * shift, y + cos(heading) * shift)
        if emitter.kind == EmitterKind.LASER.value:
            spawn_laser(field, emitter, (cast.source, _side(emitter, cast.level)), place, heading + turn)
        else:
            _fire_layers(field, cast, emitter, place, heading + turn)


@compiled
def _origin(field: Field, cast: Cast, emitter: Emitter) -> tuple[float, float]:
    if emitter.origin == Origin.CASTER.value:
        return cast.x + emitter.x, cast.y + emitter.y
    if emitter.origin == Origin.PLAYER.value:
        return field.player.x + emitter.x, emitter.y
    return emitter.x, emitter.y


@compiled
def _volley_heading(field: Field, cast: Cast, emitter: Emitter, x: float, y: float) -> float:
    """Spirals and streams hold their first heading. Unaimed rings and spirals start at a random one."""
    kind = emitter.kind
    holds = kind == EmitterKind.SPIRAL.value or kind == EmitterKind.STREAM.value
    if cast.volleys_fired == 0 or not holds:
        if emitter.aim:
            cast.heading = heading_to_player(field, x, y)
        elif kind == EmitterKind.RING.value or kind == EmitterKind.SPIRAL.value:
            cast.heading = uniform(field.rng, 0.0, math.tau)
        else:
            cast.heading = DOWNWARD
    return cast.heading + emitter.angle + emitter.spin * cast.volleys_fired


@compiled
def _move_gap(field: Field, cast: Cast, emitter: Emitter) -> float:
    """Place a wall's next gap. Gives half of its width."""
    half_gap = _at_level(emitter.gap, cast.level) / 2
    limit = max(emitter.width / 2 - half_gap, 0.0)
    drift = limit if cast.volleys_fired == 0 else _GAP_DRIFT
    cast.gap = uniform(field.rng, max(cast.gap - drift, -limit), min(cast.gap + drift, limit))
    return half_gap


@compiled
def _offsets(field: Field, emitter: Emitter, spread: float, index: int, count: int) -> tuple[float, float]:
    """One bullet's turn from the volley's heading, and its shift across that heading."""
    kind = emitter.kind
    if kind == EmitterKind.RING.value or kind == EmitterKind.SPIRAL.value:
        return math.tau * index / count, 0.0
    if kind == EmitterKind.RAIN.value or kind == EmitterKind.STREAM.value:
        turn = uniform(field.rng, -0.5, 0.5) * spread
        return turn, uniform(field.rng, -0.5, 0.5) * emitter.width
    share = index / (count - 1) - 0.5 if count > 1 else 0.0
    return share * spread, share * emitter.width


@compiled
def _fire_layers(
    field: Field, cast: Cast, emitter: Emitter, place: tuple[float, float], heading: float
) -> None:
    bullets = field.bullets
    kind = BulletKind.PELLET.value if emitter.erasable else BulletKind.PATTERN.value
    speed, side = _at_level(emitter.speed, cast.level), _side(emitter, cast.level)
    if emitter.kind == EmitterKind.RAIN.value:
        speed *= 1.0 + uniform(field.rng, -_RAIN_SPEED_SPREAD, _RAIN_SPEED_SPREAD)
    for layer in range(_whole(emitter.layers, cast.level)):
        slot = spawn_bullet(
            field, (cast.source, kind, side), place, heading, speed + layer * emitter.layer_step
        )
        if slot != NO_ROOM and emitter.steer_frames > 0:
            until = field.frame + emitter.steer_frames
            bullets.emitter[slot], bullets.steer_until_frame[slot] = cast.emitter, until
            bullets.steered_until_frame = max(bullets.steered_until_frame, until)
