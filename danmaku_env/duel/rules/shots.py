"""The player's shots."""

import math

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import cos, sin
from danmaku_env.duel.columns import fly, land_shots
from danmaku_env.duel.pools import has_room, sweep
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import MAX_SHOTS, Field
from danmaku_env.shooter.kinds import ShotKind

_MARGIN = 8.0  # px outside the field at which a shot is gone


@compiled
def fire_burst(field: Field, rules: Rules, pressed: bool) -> None:
    """A fresh press starts a burst or extends it. The reload alone sets the rate of fire."""
    player = field.player
    if pressed:
        player.burst_frames = rules.burst_frames
    if player.reload_frames > 0:
        player.reload_frames -= 1
    if player.burst_frames > 0:
        player.burst_frames -= 1
        if player.reload_frames == 0:
            player.reload_frames = rules.reload_frames
            _fire_volley(field, rules)


@compiled
def _fire_volley(field: Field, rules: Rules) -> None:
    shots = field.shots
    field.tally.volleys += 1
    for barrel in range(2):
        if has_room(field, shots.count, MAX_SHOTS):
            i = shots.count
            shots.count += 1
            shots.x[i], shots.y[i] = field.player.x + (barrel - 0.5) * rules.shot_spacing, field.player.y
            shots.vy[i] = -rules.shot_speed
            shots.side[i], shots.damage[i] = rules.shot_side, rules.shot_damage


@compiled
def fire_strong_shot(field: Field, rules: Rules) -> None:
    shots = field.shots
    traits = rules.characters[field.character]
    for place in range(traits.strong_count):
        if has_room(field, shots.count, MAX_SHOTS):
            heading = -math.pi / 2 + (place - (traits.strong_count - 1) / 2) * traits.strong_spread
            i = shots.count
            shots.count += 1
            shots.x[i], shots.y[i] = field.player.x, field.player.y
            shots.vx[i], shots.vy[i] = cos(heading) * traits.strong_speed, sin(heading) * traits.strong_speed
            shots.side[i], shots.damage[i] = traits.strong_side, traits.strong_damage
            shots.kind[i] = ShotKind.STRONG.value


@compiled
def advance_shots(field: Field, rules: Rules) -> None:
    shots = field.shots
    if shots.count == 0:
        return
    if fly(shots, _MARGIN):
        sweep(shots)
    if land_shots(shots, field.enemies, rules):
        sweep(shots)
