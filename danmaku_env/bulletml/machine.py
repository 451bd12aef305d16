"""Running BulletML a frame at a time: what a host calls."""

from typing import Any

import numpy as np

from danmaku_env.bulletml.code import MAX_PARAMETERS, Code
from danmaku_env.bulletml.commands import run_commands
from danmaku_env.bulletml.degrees import DOWN
from danmaku_env.bulletml.motions import entry_of, follow_changes, last_change_frame, value_of, velocity_of
from danmaku_env.bulletml.pools import add_runner, finish_runner, pack_runners, remove_bullet
from danmaku_env.bulletml.state import DIRECTION, NEVER, NONE, QUANTITIES, Machine
from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import (
    LANES,
    bits,
    greater,
    highest_bit,
    load,
    lowest_bit,
    slots_from,
    store,
    where,
)

Bounds = tuple[float, float, float]  # half the width around x = 0, the middle y, and half the height

FUEL = 2**18  # commands and tokens in one frame; the busiest real files need about a tenth of it


@compiled
def clear_parameters(machine: Machine) -> None:
    """A parameter that nobody gave is 1."""
    for index in range(MAX_PARAMETERS):
        machine.operands[index] = 1.0


@compiled
def start_program(machine: Machine, code: Code, emitter: int, program: int) -> None:
    """Run its top actions from the next frame on, with `machine.operands` as their parameters."""
    for top in range(code.programs[program].top_count):
        add_runner(machine, code.programs[program].tops[top], emitter, NONE, MAX_PARAMETERS)


@compiled
def stop_emitter(machine: Machine, index: int) -> None:
    """End its top actions, and leave it at rest and facing down. Its bullets go on."""
    emitter, runners = machine.emitters[index], machine.runners
    for slot in range(runners.count):
        is_own = runners.bullet[slot] == NONE and runners.emitter[slot] == index
        if is_own and runners.wake_frame[slot] != NEVER:
            finish_runner(machine, slot)
    for quantity in range(QUANTITIES):
        emitter.motion[quantity] = DOWN if quantity == DIRECTION else 0.0
    emitter.vx = emitter.vy = 0.0
    emitter.vanished = emitter.has_fired = False


@compiled
def run_frame(machine: Machine, code: Code, bounds: Bounds) -> None:
    """Everything acts, in order of birth, and then moves. A new bullet does neither until the next frame."""
    machine.frame += 1
    machine.fuel = FUEL
    pack_runners(machine)
    older = machine.bullets.count
    follow_changes(machine)
    wake_runners(machine, code)
    for index in range(machine.emitter_count):
        emitter = machine.emitters[index]
        if emitter.vanished:
            stop_emitter(machine, index)
        emitter.x += emitter.vx
        emitter.y += emitter.vy
    fly(machine, older, bounds)


def wake_runners(machine: Machine, code: Code) -> None:
    for index in np.flatnonzero(
        machine.runners.wake_frame[: machine.runners.count] <= machine.frame
    ).tolist():
        _wake(machine, code, index)


@twin_of(wake_runners)
def _wake_runners_loop(machine: Machine, code: Code) -> None:
    count, frame = machine.runners.count, machine.frame
    for first in range(0, count, LANES):
        due = bits((load(machine.runners.wake_frame, first) <= frame) & (slots_from(first) < count))
        while due:
            index, due = first + lowest_bit(due), due & (due - 1)
            _wake(machine, code, index)


@compiled
def _wake(machine: Machine, code: Code, index: int) -> None:
    runner, pool = machine.runners.rows[index], machine.bullets
    slot, emitter = int(machine.runners.bullet[index]), machine.emitters[machine.runners.emitter[index]]
    if slot == NONE:
        _steer_emitter(machine, index)
    if runner.clock <= machine.frame and machine.fuel >= 0:
        place = (emitter.x, emitter.y) if slot == NONE else (pool.x[slot], pool.y[slot])
        run_commands(machine, code, index, place)
    last_change = last_change_frame(machine.motions, index)
    if slot == NONE and last_change > machine.frame:
        machine.runners.wake_frame[index] = machine.frame + 1
    elif runner.command != NONE:
        machine.runners.wake_frame[index] = runner.clock
    elif last_change > machine.frame:
        machine.runners.wake_frame[index] = min(last_change, NEVER - 1)
    else:
        finish_runner(machine, index)


@compiled
def _steer_emitter(machine: Machine, index: int) -> None:
    """A top action's changes reach its emitter in its turn, so earlier top actions do not see them yet."""
    emitter, motions = machine.emitters[machine.runners.emitter[index]], machine.motions
    for quantity in range(QUANTITIES):
        if motions.end_frame[entry_of(index, quantity)] >= machine.frame:
            emitter.motion[quantity] = value_of(machine, index, quantity)
    if last_change_frame(motions, index) >= machine.frame:
        emitter.vx, emitter.vy = velocity_of(emitter.motion, machine.scale)


@compiled
def _is_outside(x: Any, y: Any, bounds: Bounds) -> Any:
    half_width, middle, half_height = bounds
    return greater(abs(x) - half_width, abs(y - middle) - half_height) > 0


def fly(machine: Machine, count: int, bounds: Bounds) -> None:
    """Move the first `count` bullets, and remove those of them that have left the bounds or vanished."""
    pool = machine.bullets
    x, y = pool.x[:count], pool.y[:count]
    x += pool.vx[:count]
    y += pool.vy[:count]
    for slot in np.flatnonzero(_is_outside(x, y, bounds))[::-1].tolist():
        remove_bullet(machine, slot)


@twin_of(fly)
def _fly_loop(machine: Machine, count: int, bounds: Bounds) -> None:
    pool = machine.bullets
    for first in range((count - 1) & -LANES, -1, -LANES):
        x, y = load(pool.x, first) + load(pool.vx, first), load(pool.y, first) + load(pool.vy, first)
        leaving = bits(_is_outside(x, y, bounds))
        if first + LANES > count:
            moves = slots_from(first) < count
            x, y = where(moves, x, load(pool.x, first)), where(moves, y, load(pool.y, first))
            leaving &= bits(moves)
        store(pool.x, first, x)
        store(pool.y, first, y)
        while leaving:
            lane = highest_bit(leaving)
            leaving -= 1 << lane
            remove_bullet(machine, first + lane)
