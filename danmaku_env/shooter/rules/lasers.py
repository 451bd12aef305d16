"""The lasers of patterns: a warning line, then a beam."""

from danmaku_env.core.jit import compiled
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.state.pools import has_room, new_id, remove_row
from danmaku_env.shooter.state.records import MAX_LASERS, Field
from danmaku_env.shooter.state.rulebook import Emitter


@compiled
def spawn_laser(
    field: Field, emitter: Emitter, place: tuple[float, float], heading: float, side: float
) -> None:
    lasers = field.lasers
    if has_room(field, lasers.count, MAX_LASERS):
        laser = lasers.rows[lasers.count]
        lasers.count += 1
        laser.id, laser.shape_kind = new_id(field), Shape.LASER.value
        laser.x, laser.y = place
        laser.angle, laser.width, laser.height = heading, emitter.length, side
        laser.warning_frames, laser.lifetime = emitter.warning, emitter.warning + emitter.duration


@compiled
def age_lasers(field: Field) -> None:
    lasers = field.lasers
    for i in range(lasers.count - 1, -1, -1):
        laser = lasers.rows[i]
        laser.age += 1
        if laser.age >= laser.lifetime:
            remove_row(lasers, i)
