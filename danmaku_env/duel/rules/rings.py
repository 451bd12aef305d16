"""The clear ring of a charge attack or a hit."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import wipe
from danmaku_env.core.shapes import circles_touch
from danmaku_env.duel.columns import damage_inside, mark_inside
from danmaku_env.duel.pools import remove_row, sweep
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import BulletKind


@compiled
def open_ring(field: Field, kind: int, growth: float, frames: int) -> None:
    """Start a ring at the player, in place of any other. The player is safe while it grows."""
    ring, player = field.ring, field.player
    ring.kind, ring.growth, ring.frames_left = kind, growth, frames
    ring.x, ring.y, ring.radius = player.x, player.y, 0.0
    player.safe_frames = max(player.safe_frames, frames)


@compiled
def grow_ring(field: Field, rules: Rules) -> None:
    ring, lasers = field.ring, field.lasers
    if ring.frames_left == 0:
        return
    ring.radius += ring.growth
    disc = (ring.x, ring.y, ring.radius)
    damage_inside(field.enemies, disc, rules.ring_damage, rules.ring_shares)
    cleared = mark_inside(field.bullets, disc, BulletKind.PATTERN.value)
    if cleared:
        field.tally.ring_clears += cleared
        sweep(field.bullets)
    for i in range(lasers.count - 1, -1, -1):
        if circles_touch(lasers.rows[i].x - ring.x, lasers.rows[i].y - ring.y, ring.radius):
            remove_row(lasers, i)
    ring.frames_left -= 1
    if ring.frames_left == 0:
        wipe(ring)
