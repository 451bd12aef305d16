"""The gaps to lasers and EX attacks."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.overriding import overrides
from danmaku_env.compiler.vectors import LANES, greater, lesser, load, root, store, where
from danmaku_env.core.shapes import Shape
from danmaku_env.duel.state import Attack, Field
from danmaku_env.shooter.kinds import Character
from danmaku_env.shooter.observe.clearance import (
    NO_LIMIT,
    ROUNDING,
    Scratch,
    Sight,
    lane_count,
    narrow_to_attacks,
)
from danmaku_env.shooter.state import Rules

f32 = np.float32


@overrides(narrow_to_attacks)
def _narrow_to_attacks(field: Field, scratch: Scratch, rules: Rules, sight: Sight) -> None:
    for i in range(field.lasers.count):
        _narrow_to_attack(scratch, field.lasers.rows[i], rules, sight)
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind != Character.MIST.value:
            _narrow_to_attack(scratch, field.ex_attacks.rows[i], rules, sight)


@compiled
def _narrow_to_attack(scratch: Scratch, attack: Attack, rules: Rules, sight: Sight) -> None:
    """A laser is a box in its own frame. An attack that stays harmless or out of reach is passed over."""
    x, y, side, speed, widest, samples, lead = sight
    frames, armed = scratch.frame[samples - 1], attack.warning_frames - attack.age - lead
    along_x, along_y, ahead = 1.0, 0.0, 0.0
    if attack.shape_kind == Shape.LASER.value:
        along_x, along_y, ahead = attack.along_x, attack.along_y, attack.width * 0.5
    dx = attack.x + attack.vx * lead + along_x * ahead - x
    dy = attack.y + attack.vy * lead + along_y * ahead - y
    reach = widest + side + rules.hit_radius + (speed + abs(attack.vx) + abs(attack.vy)) * frames + ROUNDING
    beside = abs(dy * along_x - dx * along_y) - attack.height * 0.5
    beyond = abs(dx * along_x + dy * along_y) - attack.width * 0.5
    if armed > frames or greater(beside, beyond) - attack.radius > reach:
        return
    course = (f32(dx), f32(dy), f32(attack.vx), f32(attack.vy), f32(armed))
    if attack.shape_kind == Shape.CIRCLE.value:
        narrow_to_circle(scratch, samples, course, f32(attack.radius + rules.hit_radius))
    else:
        halves = f32((attack.width + side) * 0.5), f32((attack.height + side) * 0.5)
        narrow_to_box(scratch, samples, course, (f32(along_x), f32(along_y)), halves)


def narrow_to_circle(scratch: Scratch, samples: int, course: tuple[Any, ...], radius: Any) -> None:
    """`course` is the centre's offset, its velocity, and the first frame at which it can hit."""
    dx, dy, vx, vy, armed = course
    lanes = np.flatnonzero(scratch.frame[: lane_count(samples)] >= armed)
    across = dx + vx * scratch.frame[lanes] - scratch.x[lanes]
    down = dy + vy * scratch.frame[lanes] - scratch.y[lanes]
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], np.sqrt(across * across + down * down) - radius)


@twin_of(narrow_to_circle)
def _narrow_to_circle_loop(scratch: Scratch, samples: int, course: tuple[Any, ...], radius: Any) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(0, lane_count(samples), LANES):
        frame = load(scratch.frame, k)
        across, down = dx + vx * frame - load(scratch.x, k), dy + vy * frame - load(scratch.y, k)
        gap = root(across * across + down * down) - radius
        store(scratch.gap, k, lesser(where(frame >= armed, gap, NO_LIMIT), load(scratch.gap, k)))


def narrow_to_box(
    scratch: Scratch, samples: int, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    lanes = np.flatnonzero(scratch.frame[: lane_count(samples)] >= armed)
    x = dx + vx * scratch.frame[lanes] - scratch.x[lanes]
    y = dy + vy * scratch.frame[lanes] - scratch.y[lanes]
    along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
    gaps = np.maximum(np.abs(along) - halves[0], np.abs(across) - halves[1])
    scratch.gap[lanes] = np.minimum(scratch.gap[lanes], gaps)


@twin_of(narrow_to_box)
def _narrow_to_box_loop(
    scratch: Scratch, samples: int, course: tuple[Any, ...], axis: tuple[Any, Any], halves: tuple[Any, Any]
) -> None:
    dx, dy, vx, vy, armed = course
    for k in range(0, lane_count(samples), LANES):
        frame = load(scratch.frame, k)
        x, y = dx + vx * frame - load(scratch.x, k), dy + vy * frame - load(scratch.y, k)
        along, across = x * axis[0] + y * axis[1], y * axis[0] - x * axis[1]
        gap = greater(abs(along) - halves[0], abs(across) - halves[1])
        store(scratch.gap, k, lesser(where(frame >= armed, gap, NO_LIMIT), load(scratch.gap, k)))
