"""Where the hazards will be, and how much room they leave the player.

Every hazard becomes an octagon, already grown by the player's body, so that one formula without
branches serves rects, circles and lasers, and loops over it compile to vector instructions.
"""

import math
from typing import Annotated

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record, Rows
from danmaku_env.core.arrays import Floats
from danmaku_env.core.shapes import Shape, cos, sin
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow

CAPACITY = 1024  # hazards; more than a field holds
_TRACKS = 512  # objects are remembered by id modulo this; a clash only loses one estimate
_MEMORY = 12  # frames for which a sighting is of use
_MAX_ACCELERATION = 0.25  # px a frame squared; more than this was a bounce or a change of course
_DIAGONAL = math.sqrt(0.5)


class Forecast(Record):
    count: int
    x: Annotated[Floats, CAPACITY]  # the centre
    y: Annotated[Floats, CAPACITY]
    vx: Annotated[Floats, CAPACITY]
    vy: Annotated[Floats, CAPACITY]
    ax: Annotated[Floats, CAPACITY]
    ay: Annotated[Floats, CAPACITY]
    axis_x: Annotated[Floats, CAPACITY]  # the unit vector along its length
    axis_y: Annotated[Floats, CAPACITY]
    half_length: Annotated[Floats, CAPACITY]
    half_breadth: Annotated[Floats, CAPACITY]
    half_diagonal: Annotated[Floats, CAPACITY]
    harmless_for: Annotated[Floats, CAPACITY]  # frames


class _Sighting(Record):
    id: int
    frame: int
    vx: float
    vy: float


class Tracks(Record):
    """The velocities last seen in one match, from which accelerations are estimated."""

    sightings: Annotated[Rows[_Sighting], _TRACKS]


@compiled
def foresee(forecast: Forecast, player: PlayerRow, hazards: Rows[ObjectRow]) -> None:
    """Fill the forecast with hazards that fly straight on."""
    forecast.count = min(len(hazards), CAPACITY)
    for slot in range(forecast.count):
        hazard = hazards[slot]
        forecast.x[slot], forecast.y[slot] = hazard.x, hazard.y
        forecast.vx[slot], forecast.vy[slot] = hazard.vx, hazard.vy
        forecast.ax[slot] = forecast.ay[slot] = 0.0
        forecast.harmless_for[slot] = 0.0 if hazard.hittable else hazard.left - 1.0
        _outline(forecast, slot, player, hazard)


@compiled
def _outline(forecast: Forecast, slot: int, player: PlayerRow, hazard: ObjectRow) -> None:
    length, breadth = (hazard.width + player.hit_side) * 0.5, (hazard.height + player.hit_side) * 0.5
    diagonal = (length + breadth) * _DIAGONAL
    axis_x, axis_y = 1.0, 0.0
    if hazard.shape_kind == Shape.CIRCLE:
        length = breadth = diagonal = hazard.radius + player.hit_radius
    elif hazard.shape_kind == Shape.LASER:
        axis_x, axis_y = cos(hazard.angle), sin(hazard.angle)
        forecast.x[slot] += axis_x * hazard.width * 0.5
        forecast.y[slot] += axis_y * hazard.width * 0.5
    forecast.axis_x[slot], forecast.axis_y[slot] = axis_x, axis_y
    forecast.half_length[slot], forecast.half_breadth[slot] = length, breadth
    forecast.half_diagonal[slot] = diagonal


@compiled
def bend_courses(
    forecast: Forecast, hazards: Rows[ObjectRow], tracks: Tracks, frame: int, ahead: int
) -> None:
    """Let each hazard of the forecast keep the acceleration that it has shown since it was last seen.

    The hazards were seen in `frame`, and have been flown straight on for `ahead` frames.
    """
    for slot in range(forecast.count):
        hazard = hazards[slot]
        seen = tracks.sightings[hazard.id % _TRACKS]
        elapsed = frame - seen.frame
        if seen.id == hazard.id and seen.frame > 0 and 0 < elapsed <= _MEMORY:
            ax, ay = (hazard.vx - seen.vx) / elapsed, (hazard.vy - seen.vy) / elapsed
            if max(abs(ax), abs(ay)) <= _MAX_ACCELERATION:
                forecast.ax[slot], forecast.ay[slot] = ax, ay
                forecast.x[slot] += ax * ahead * (ahead - 1) * 0.5
                forecast.y[slot] += ay * ahead * (ahead - 1) * 0.5
                forecast.vx[slot] += ax * ahead
                forecast.vy[slot] += ay * ahead
        seen.id, seen.frame, seen.vx, seen.vy = hazard.id, frame, hazard.vx, hazard.vy


@compiled
def centre_at(forecast: Forecast, slot: int, frame: float) -> tuple[float, float]:
    gained = frame * (frame - 1.0) * 0.5  # a velocity on screen is exactly the next step
    return (
        forecast.x[slot] + forecast.vx[slot] * frame + forecast.ax[slot] * gained,
        forecast.y[slot] + forecast.vy[slot] * frame + forecast.ay[slot] * gained,
    )


@compiled
def gap_from_centre(forecast: Forecast, slot: int, dx: float, dy: float) -> float:
    """Px between a hazard and a player at dx, dy from its centre; 0 or less is a touch."""
    along = abs(dx * forecast.axis_x[slot] + dy * forecast.axis_y[slot])
    across = abs(dy * forecast.axis_x[slot] - dx * forecast.axis_y[slot])
    sides = max(along - forecast.half_length[slot], across - forecast.half_breadth[slot])
    return float(max(sides, (along + across) * _DIAGONAL - forecast.half_diagonal[slot]))
