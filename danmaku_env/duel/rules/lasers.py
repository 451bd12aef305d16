"""The lasers of patterns: a warning line, then a beam."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.shapes import Shape, cos, sin
from danmaku_env.duel.pools import has_room, new_id, remove_row
from danmaku_env.duel.rulebook import Emitter
from danmaku_env.duel.state import MAX_LASERS, Attack, Field


@compiled
def spawn_laser(
    field: Field, emitter: Emitter, make: tuple[int, float], place: tuple[float, float], heading: float
) -> None:
    lasers, (source, side) = field.lasers, make
    if has_room(field, lasers.count, MAX_LASERS):
        laser = lasers.rows[lasers.count]
        lasers.count += 1
        laser.id, laser.source = new_id(field), source
        laser.x, laser.y = place
        shape_laser(laser, heading, emitter.length, side)
        laser.warning_frames, laser.lifetime = emitter.warning, emitter.warning + emitter.duration


@compiled
def shape_laser(laser: Attack, heading: float, length: float, thickness: float) -> None:
    laser.shape_kind, laser.width, laser.height = Shape.LASER.value, length, thickness
    laser.angle, laser.along_x, laser.along_y = heading, cos(heading), sin(heading)


@compiled
def age_lasers(field: Field) -> None:
    lasers = field.lasers
    for i in range(lasers.count - 1, -1, -1):
        laser = lasers.rows[i]
        laser.age += 1
        if laser.age >= laser.lifetime:
            remove_row(lasers, i)
