"""The runners' directions, speeds and drifts, and the changes that they are going through."""

from typing import Any

import numpy as np

from danmaku_env.bulletml.degrees import heading
from danmaku_env.bulletml.state import DIRECTION, DRIFT_X, DRIFT_Y, NONE, QUANTITIES, SPEED, Machine, Motions
from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.records import move_slot
from danmaku_env.compiler.vectors import LANES, bits, greater, lanes_of, load, lowest_bit, to_double

Motion = tuple[float, float, float, float]  # by quantity


@compiled
def entry_of(runner: Any, quantity: Any) -> Any:
    """Where the columns of `Motions` keep it: eight runners' directions, then their speeds, and so on."""
    return (runner & -LANES) * QUANTITIES + quantity * LANES + (runner & LANES - 1)


@compiled
def entries_for(runners: int) -> int:
    return (runners + LANES - 1 & -LANES) * QUANTITIES


@compiled
def value_of(machine: Machine, runner: int, quantity: int) -> float:
    motions, entry = machine.motions, entry_of(runner, quantity)
    return float(
        motions.goal[entry] - motions.rate[entry] * max(int(motions.end_frame[entry]) - machine.frame, 0)
    )


@compiled
def motion_of(machine: Machine, index: int) -> Motion:
    """Of a runner's bullet, before the runner acts in this frame. Top actions share their emitter's."""
    if machine.runners.bullet[index] == NONE:
        shared = machine.emitters[machine.runners.emitter[index]].motion
        return shared[DIRECTION], shared[SPEED], shared[DRIFT_X], shared[DRIFT_Y]
    direction, speed = value_of(machine, index, DIRECTION), value_of(machine, index, SPEED)
    return direction, speed, value_of(machine, index, DRIFT_X), value_of(machine, index, DRIFT_Y)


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
def move_motion(motions: Motions, source: int, target: int) -> None:
    for quantity in range(QUANTITIES):
        move_slot(motions, entry_of(source, quantity), entry_of(target, quantity))


def follow_changes(machine: Machine) -> None:
    """Steer the bullets of which a quantity is changing."""
    motions, pool, count = machine.motions, machine.bullets, machine.runners.count
    entries = entry_of(np.arange(count), np.arange(QUANTITIES)[:, None])
    left = motions.end_frame[entries] - machine.frame
    values = motions.goal[entries] - motions.rate[entries] * np.maximum(left, 0)
    slots = machine.runners.bullet[:count]
    steered = (left >= 0).any(axis=0) & (slots != NONE)
    pool.vx[slots[steered]], pool.vy[slots[steered]] = velocity_of(values[:, steered], machine.scale)


@twin_of(follow_changes)
def _follow_changes_loop(machine: Machine) -> None:
    motions, pool, frame = machine.motions, machine.bullets, machine.frame
    for first in range(0, machine.runners.count, LANES):
        changing = 0
        for quantity in range(QUANTITIES):
            changing |= bits(load(motions.end_frame, entry_of(first, quantity)) >= frame)
        changing &= bits(load(machine.runners.bullet, first) > NONE)
        if changing:
            motion = (
                _follow(motions, entry_of(first, DIRECTION), frame),
                _follow(motions, entry_of(first, SPEED), frame),
                _follow(motions, entry_of(first, DRIFT_X), frame),
                _follow(motions, entry_of(first, DRIFT_Y), frame),
            )
            vx, vy = velocity_of(motion, machine.scale)
            slots, across, down = lanes_of(load(machine.runners.bullet, first)), lanes_of(vx), lanes_of(vy)
            while changing:
                i, changing = lowest_bit(changing), changing & (changing - 1)
                slot = np.uint16(slots[i])
                pool.vx[slot], pool.vy[slot] = across[i], down[i]


@compiled
def _follow(motions: Motions, entry: int, frame: int) -> Any:
    left = greater(to_double(load(motions.end_frame, entry)) - frame, 0.0)
    return load(motions.goal, entry) - load(motions.rate, entry) * left
