"""Spirits, and the zone that activates them."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import circles_touch
from danmaku_env.core.streams import uniform
from danmaku_env.duel.columns import count_kind
from danmaku_env.duel.pools import has_room
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.bullets import NO_ROOM, grown, heading_to_player, spawn_bullet
from danmaku_env.duel.rules.enemies import remove_marked_enemies, spawn_enemy
from danmaku_env.duel.sources import Source
from danmaku_env.duel.state import Field, Parcel
from danmaku_env.shooter.kinds import BulletKind, EnemyKind

_SIDEWAYS_SHARE = 0.3  # of its speed that a spirit may drift across the field
_BURST_BULLETS = 3
_BURST_SPREAD = 0.25  # radians between them


@compiled
def land_spirit(field: Field, rules: Rules, parcel: Parcel) -> None:
    if not has_room(field, field.spirits, rules.max_spirits):
        return
    i = spawn_enemy(field, rules, EnemyKind.SPIRIT.value, parcel.detail, (parcel.x, parcel.y))
    if i != NO_ROOM:
        field.spirits += 1
        field.enemies.vx[i] = uniform(field.rng, -_SIDEWAYS_SHARE, _SIDEWAYS_SHARE) * rules.spirit_speed
        field.enemies.vy[i] = rules.spirit_speed


@compiled
def hold_zone(field: Field, rules: Rules, held: bool) -> None:
    player = field.player
    widest = rules.characters[field.character].zone_radius
    player.zone_radius = min(player.zone_radius + rules.zone_growth, widest) if held else 0.0


@compiled
def stir_spirits(field: Field, rules: Rules) -> None:
    """Activate the spirits in the zone, and burst those that have been active for long enough."""
    enemies = field.enemies
    if field.player.zone_radius == 0.0 and count_kind(enemies, EnemyKind.ACTIVE_SPIRIT.value) == 0:
        return
    kinds = enemies.kind
    any_burst = False
    for i in range(enemies.count):
        if kinds[i] == EnemyKind.SPIRIT.value:
            if _in_zone(field, rules, enemies.x[i], enemies.y[i]):
                _activate(field, rules, i)
        elif kinds[i] == EnemyKind.ACTIVE_SPIRIT.value and enemies.burst_frame[i] <= field.frame:
            _burst(field, rules, i)
            any_burst = True
    if any_burst:
        remove_marked_enemies(field)


@compiled
def _in_zone(field: Field, rules: Rules, x: float, y: float) -> bool:
    player = field.player
    zone_y = player.y - rules.characters[field.character].zone_ahead
    return player.zone_radius > 0.0 and circles_touch(x - player.x, y - zone_y, player.zone_radius)


@compiled
def _activate(field: Field, rules: Rules, slot: int) -> None:
    enemies = field.enemies
    enemies.kind[slot] = EnemyKind.ACTIVE_SPIRIT.value
    enemies.vx[slot], enemies.vy[slot] = 0.0, -rules.spirit_rise
    enemies.burst_frame[slot] = field.frame + rules.spirit_burst_frames
    field.tally.spirits_activated += 1


@compiled
def _burst(field: Field, rules: Rules, slot: int) -> None:
    x, y = field.enemies.x[slot], field.enemies.y[slot]
    make = (Source.SPIRIT_BURST.value, BulletKind.HEAVY.value, grown(field, rules, rules.heavy_side))
    field.sources_met[Source.SPIRIT_BURST.value] += 1
    for bullet in range(_BURST_BULLETS):
        heading = heading_to_player(field, x, y) + (bullet - _BURST_BULLETS // 2) * _BURST_SPREAD
        spawn_bullet(field, make, (x, y), heading, rules.spirit_burst_speed)
    field.enemies.gone[slot] = True
    field.tally.spirits_burst += 1
