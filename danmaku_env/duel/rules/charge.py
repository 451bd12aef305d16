"""Charge attacks and bombs."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.rings import open_ring
from danmaku_env.duel.rules.sending import send_boss, send_card
from danmaku_env.duel.rules.shots import fire_strong_shot
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, RingKind


@compiled
def hold_charge(field: Field, rules: Rules, held: bool) -> int:
    """Grow the charge while the shot key is held. Gives the level that is released now, or 0."""
    player = field.player
    player.held_frames = player.held_frames + 1 if held else 0
    if player.held_frames >= rules.charge_delay_frames and field.ring.frames_left == 0:
        player.charge = min(player.charge + rules.characters[field.character].charge_speed, player.gauge)
        player.capped_frames = player.capped_frames + 1 if player.charge == player.gauge else 0
    if held and player.capped_frames < rules.capped_release_frames:
        return 0
    level = int(player.charge / GAUGE_PER_LEVEL)
    player.charge = 0.0
    player.capped_frames = 0
    if level > 0:
        player.gauge -= (level - 1) * GAUGE_PER_LEVEL
        field.tally.gauge_spent += (level - 1) * GAUGE_PER_LEVEL
        field.tally.forced_releases += int(held)
    return level


@compiled
def set_off_bomb(field: Field) -> int:
    """Spend the whole gauge. Gives the level that it fires."""
    player = field.player
    level = int(player.gauge / GAUGE_PER_LEVEL)
    field.tally.gauge_spent += player.gauge
    player.gauge = player.charge = 0.0
    player.capped_frames = 0
    field.tally.bombs += 1
    return level


@compiled
def fire_level(field: Field, rules: Rules, level: int) -> None:
    tally = field.tally
    fire_strong_shot(field, rules)
    field.player.safe_frames = max(field.player.safe_frames, rules.charge_safe_frames)
    if level == 1:
        tally.c1 += 1
    elif level == 2:
        tally.c2 += 1
        open_ring(field, RingKind.C2.value, rules.c2_ring_growth, rules.c2_ring_frames)
        send_card(field, rules, level)
    elif level == 3:
        tally.c3 += 1
        open_ring(field, RingKind.C3.value, rules.c3_ring_growth, rules.c3_ring_frames)
        send_card(field, rules, level)
    else:
        tally.c4 += 1
        open_ring(field, RingKind.C4.value, rules.c4_ring_growth, rules.c4_ring_frames)
        send_boss(field, rules)
