"""The six EX attacks."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import Shape, circles_touch, cos, sin
from danmaku_env.core.streams import uniform
from danmaku_env.duel.pools import has_room, new_id, remove_row
from danmaku_env.duel.rules.bullets import heading_to_player
from danmaku_env.duel.rules.lasers import shape_laser
from danmaku_env.duel.sources import FIRST_EX
from danmaku_env.duel.state import Attack, Field, Parcel
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, PLAYER_MAX_X, Character

ORB_RADIUS, ORB_TOSS, ORB_DRIFT, ORB_GRAVITY, ORB_TOP_SPEED = 18.0, 2.0, 1.5, 0.04, 3.0
LASER_THICKNESS, LASER_SCATTER, LASER_WARNING_FRAMES, LASER_FRAMES = 12.0, 64.0, 60, 40
KNIFE_RADIUS, KNIFE_SPEED, KNIVES, KNIFE_SPACING_FRAMES = 12.0, 3.5, 5, 6
ICICLE_WIDTH, ICICLE_HEIGHT, ICICLE_SCATTER, ICICLE_GRAVITY, ICICLE_TOP_SPEED = 6.0, 32.0, 32.0, 0.028, 4.5
GALE_RADIUS, GALE_SPEED, GALE_GAIN = 12.0, 0.2, 0.1
MIST_RADIUS, MIST_SCATTER, MIST_FRAMES, MIST_SPEED_FACTOR = 64.0, 64.0, 300, 0.4
_MARGIN = 64.0  # px outside the field at which an attack is gone; an orb's toss stays within it


@compiled
def can_hit(attack: Attack) -> bool:
    """For lasers too, whose `kind` stays 0."""
    return attack.age >= attack.warning_frames and attack.kind != Character.MIST.value


@compiled
def land_ex_attack(field: Field, character: int, parcel: Parcel) -> None:
    attacks = field.ex_attacks
    for piece in range(KNIVES if character == Character.KNIFE.value else 1):
        if has_room(field, attacks.count, len(attacks.rows)):
            attack = attacks.rows[attacks.count]
            attacks.count += 1
            attack.id, attack.kind, attack.shape_kind = new_id(field), character, Shape.CIRCLE.value
            attack.source, attack.x, attack.y = FIRST_EX + character, parcel.x, parcel.y
            field.sources_met[attack.source] += 1
            _shape(field, attack, piece)


@compiled
def _shape(field: Field, attack: Attack, piece: int) -> None:
    if attack.kind == Character.ORB.value:
        attack.radius, attack.vy = ORB_RADIUS, -ORB_TOSS
        attack.vx = uniform(field.rng, -ORB_DRIFT, ORB_DRIFT)
    elif attack.kind == Character.LASER.value:
        shape_laser(attack, -math.pi / 2, HEIGHT, LASER_THICKNESS)
        attack.x, attack.y = _near_player(field, LASER_SCATTER), HEIGHT
        attack.warning_frames, attack.lifetime = LASER_WARNING_FRAMES, LASER_WARNING_FRAMES + LASER_FRAMES
    elif attack.kind == Character.KNIFE.value:
        attack.radius, attack.warning_frames = KNIFE_RADIUS, (piece + 1) * KNIFE_SPACING_FRAMES
    elif attack.kind == Character.ICICLE.value:
        attack.shape_kind, attack.width, attack.height = Shape.RECT.value, ICICLE_WIDTH, ICICLE_HEIGHT
        attack.x, attack.y = _near_player(field, ICICLE_SCATTER), 0.0
    elif attack.kind == Character.GALE.value:
        attack.radius = GALE_RADIUS
        _aim(field, attack, GALE_SPEED)
    else:
        attack.radius, attack.lifetime = MIST_RADIUS, MIST_FRAMES
        attack.x = _near_player(field, MIST_SCATTER)
        attack.y = min(max(field.player.y + uniform(field.rng, -MIST_SCATTER, MIST_SCATTER), 0.0), HEIGHT)


@compiled
def _near_player(field: Field, scatter: float) -> float:
    return min(max(field.player.x + uniform(field.rng, -scatter, scatter), -PLAYER_MAX_X), PLAYER_MAX_X)


@compiled
def _aim(field: Field, attack: Attack, speed: float) -> None:
    heading = heading_to_player(field, attack.x, attack.y)
    attack.vx, attack.vy = cos(heading) * speed, sin(heading) * speed


@compiled
def advance_ex_attacks(field: Field) -> None:
    attacks, player = field.ex_attacks, field.player
    player.speed_factor = 1.0
    for i in range(attacks.count - 1, -1, -1):
        attack = attacks.rows[i]
        attack.age += 1
        attack.x += attack.vx
        attack.y += attack.vy
        _steer(field, attack)
        outside = abs(attack.x) > HALF_WIDTH + _MARGIN or not -_MARGIN <= attack.y <= HEIGHT + _MARGIN
        if outside or attack.age == attack.lifetime:
            remove_row(attacks, i)
    field.tally.slowed_frames += int(player.speed_factor < 1.0)


@compiled
def _steer(field: Field, attack: Attack) -> None:
    if attack.kind == Character.ORB.value:
        attack.vy = min(attack.vy + ORB_GRAVITY, ORB_TOP_SPEED)
        _bounce_off_sides(attack)
    elif attack.kind == Character.KNIFE.value:
        if attack.age == attack.warning_frames:
            _aim(field, attack, KNIFE_SPEED)
    elif attack.kind == Character.ICICLE.value:
        attack.vy = min(attack.vy + ICICLE_GRAVITY, ICICLE_TOP_SPEED)
    elif attack.kind == Character.GALE.value:
        _blow(attack)
    elif attack.kind == Character.MIST.value:
        player = field.player
        if circles_touch(attack.x - player.x, attack.y - player.y, attack.radius):
            player.speed_factor = MIST_SPEED_FACTOR


@compiled
def _bounce_off_sides(attack: Attack) -> None:
    if abs(attack.x) >= HALF_WIDTH and attack.x * attack.vx > 0.0:
        attack.vx = -attack.vx
        attack.bounces += 1


@compiled
def _blow(gale: Attack) -> None:
    gain = 1.0 + GALE_GAIN / math.sqrt(gale.vx * gale.vx + gale.vy * gale.vy)
    gale.vx *= gain
    gale.vy *= gain
    if gale.bounces == 0:
        _bounce_off_sides(gale)
    if gale.bounces == 0 and not 0.0 <= gale.y <= HEIGHT:
        gale.vy = -gale.vy
        gale.bounces += 1
