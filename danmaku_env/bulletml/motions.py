"""The runners' directions, speeds and drifts, and the changes that they are going through."""

from typing import Any

import numpy as np

from danmaku_env.bulletml.degrees import heading
from danmaku_env.bulletml.state import DIRECTION, DRIFT_X, DRIFT_Y, NONE, QUANTITIES, SPEED, Machine, Motions
from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import LANES, bits, lane, load, lowest_bit, store, to_double, where

Motion = tuple[float, float, float, float]  # by quantity


@compiled
def entry_of(runner: Any, quantity: Any) -> Any:
    """Where the columns of `Motions` keep it: eight runners' directions, then their speeds, and so on."""
    return (runner // LANES * QUANTITIES + quantity) * LANES + runner % LANES


@compiled
def motion_of(machine: Machine, index: int) -> Motion:
    """Of a runner's bullet. Top actions share their emitter's."""
    runner, values = machine.runners[index], machine.motions.value
    if runner.bullet == NONE:
        shared = machine.emitters[runner.emitter].motion
        return shared[DIRECTION], shared[SPEED], shared[DRIFT_X], shared[DRIFT_Y]
    direction, speed = values[entry_of(index, DIRECTION)], values[entry_of(index, SPEED)]
    return direction, speed, values[entry_of(index, DRIFT_X)], values[entry_of(index, DRIFT_Y)]


@compiled
def velocity_of(motion: Any, scale: float) -> tuple[Any, Any]:
    x, y = heading(motion[DIRECTION])
    return (x * motion[SPEED] + motion[DRIFT_X]) * scale, (y * motion[SPEED] + motion[DRIFT_Y]) * scale


@compiled
def last_change_frame(motions: Motions, runner: int) -> int:
    last = 0
    for quantity in range(QUANTITIES):
        last = max(last, int(motions.end_frame[entry_of(runner, quantity)]))
    return last


@compiled
def clear_motion(motions: Motions, runner: int) -> None:
    for quantity in range(QUANTITIES):
        entry = entry_of(runner, quantity)
        motions.value[entry], motions.end_frame[entry] = 0.0, 0


@compiled
def move_motion(motions: Motions, source: int, target: int) -> None:
    for quantity in range(QUANTITIES):
        old, new = entry_of(source, quantity), entry_of(target, quantity)
        motions.value[new], motions.end_frame[new] = motions.value[old], motions.end_frame[old]
        motions.goal[new], motions.rate[new] = motions.goal[old], motions.rate[old]
    clear_motion(motions, source)


def follow_changes(machine: Machine) -> None:
    """Bring every changing quantity to this frame's value, and steer the bullets that have one."""
    motions, pool, count = machine.motions, machine.bullets, machine.runner_count
    entries = entry_of(np.arange(count), np.arange(QUANTITIES)[:, None])
    left = motions.end_frame[entries] - machine.frame
    values = np.where(left >= 0, motions.goal[entries] - motions.rate[entries] * left, motions.value[entries])
    motions.value[entries] = values
    slots = np.asarray(machine.runners)["bullet"][:count]
    steered = (left >= 0).any(axis=0) & (slots != NONE)
    pool.vx[slots[steered]], pool.vy[slots[steered]] = velocity_of(values[:, steered], machine.scale)


@twin_of(follow_changes)
def _follow_changes_loop(machine: Machine) -> None:
    motions, pool, frame = machine.motions, machine.bullets, machine.frame
    for first in range(0, machine.runner_count, LANES):
        changing = 0
        for quantity in range(QUANTITIES):
            changing |= bits(load(motions.end_frame, entry_of(first, quantity)) >= frame)
        if changing:
            motion = (
                _follow(motions, entry_of(first, DIRECTION), frame),
                _follow(motions, entry_of(first, SPEED), frame),
                _follow(motions, entry_of(first, DRIFT_X), frame),
                _follow(motions, entry_of(first, DRIFT_Y), frame),
            )
            vx, vy = velocity_of(motion, machine.scale)
            while changing:
                i, changing = lowest_bit(changing), changing & (changing - 1)
                slot = machine.runners[first + i].bullet
                if slot != NONE:
                    pool.vx[slot], pool.vy[slot] = lane(vx, i), lane(vy, i)


@compiled
def _follow(motions: Motions, entry: int, frame: int) -> Any:
    left = to_double(load(motions.end_frame, entry)) - frame
    changed = load(motions.goal, entry) - load(motions.rate, entry) * left
    values = where(left >= 0, changed, load(motions.value, entry))
    store(motions.value, entry, values)
    return values
