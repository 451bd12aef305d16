"""What the boss and the visitor share: gliding in, and leaving."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import wipe
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.bullets import NO_ROOM
from danmaku_env.duel.rules.enemies import remove_marked_enemies, slot_of, spawn_enemy
from danmaku_env.duel.state import Field, Guest

SETTLE_FRAMES = 60  # from setting off for a spot to attacking from it
_ENTRY_Y = -24.0
_GLIDE = 0.05  # of the remaining way, each frame
_EXIT_SPEED = 2.0


@compiled
def admit_guest(field: Field, rules: Rules, guest: Guest, kind: int, spot: tuple[float, float]) -> None:
    """Bring a guest in from the top, in place of one that is still there."""
    remove_guest(field, guest)
    wipe(guest)
    guest.target_x, guest.target_y = spot
    guest.next_attack_frame = field.frame + SETTLE_FRAMES
    slot = spawn_enemy(field, rules, kind, 0, (guest.target_x, _ENTRY_Y))
    if slot != NO_ROOM:
        guest.id = field.enemies.id[slot]


@compiled
def remove_guest(field: Field, guest: Guest) -> None:
    if guest.id != 0:
        field.enemies.gone[slot_of(field.enemies, guest.id)] = True
        remove_marked_enemies(field)


@compiled
def steer_guest(field: Field, guest: Guest) -> bool:
    """Head for the guest's spot, or for the top once its time is up. Gives whether it attacks now."""
    enemies = field.enemies
    i = slot_of(enemies, guest.id)
    if field.frame >= guest.leave_frame:
        enemies.vx[i], enemies.vy[i] = 0.0, -_EXIT_SPEED
        return False
    enemies.vx[i] = (guest.target_x - enemies.x[i]) * _GLIDE
    enemies.vy[i] = (guest.target_y - enemies.y[i]) * _GLIDE
    return field.frame >= guest.next_attack_frame
