"""What a duel adds to `features` and to what the cpu goes for."""

import math

from danmaku_env.compiler.overriding import overrides
from danmaku_env.compiler.vectors import unit
from danmaku_env.duel.state import Field, Match
from danmaku_env.shooter.cpu import oldest_item
from danmaku_env.shooter.features import (
    BULLETS_SCALE,
    ItemFeatures,
    OpponentFeatures,
    OwnFeatures,
    write_contest,
    write_pickup,
)
from danmaku_env.shooter.kinds import FULL_GAUGE, HALF_WIDTH, HEIGHT, MAX_LEVEL
from danmaku_env.shooter.state import Rules, other_field

_INCOMING_SCALE = 64.0


@overrides(write_pickup)
def _write_nearest_item(field: Field, out: ItemFeatures) -> None:
    least = math.inf
    for i in range(field.items.count):
        dx, dy = field.items.rows[i].x - field.player.x, field.items.rows[i].y - field.player.y
        if dx * dx + dy * dy < least:
            least = dx * dx + dy * dy
            out.present, out.dx, out.dy = 1.0, unit(dx / HALF_WIDTH), unit(dy / HEIGHT)


@overrides(write_contest)
def _write_contest(match: Match, rules: Rules, seat: int, own: OwnFeatures, out: OpponentFeatures) -> None:
    field = other_field(match, seat)
    player = field.player
    own.ring, own.incoming = match.fields[seat].ring.frames_left > 0, unit(field.sent.count / _INCOMING_SCALE)
    out.card_level = player.card_level / MAX_LEVEL
    if rules.seats == 2:
        out.x, out.y = player.x / HALF_WIDTH, player.y / (HEIGHT / 2) - 1.0
        out.life, out.safe = player.life / rules.life, player.safe_frames > 0
        out.gauge, out.charge = player.gauge / FULL_GAUGE, player.charge / FULL_GAUGE
        out.bullets, out.boss = unit(field.bullets.count / BULLETS_SCALE), field.boss.id != 0


@overrides(oldest_item)
def _oldest_item(field: Field) -> tuple[bool, float, float]:
    return field.items.count > 0, field.items.rows[0].x, field.items.rows[0].y
