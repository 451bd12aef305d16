"""What each BulletML command does. Where the language's description is silent, this follows libbulletml."""

import math

from danmaku_env.bulletml.code import NO_ACTIONS, Code, Command, Mode, Op
from danmaku_env.bulletml.degrees import direction_of, heading, wrapped
from danmaku_env.bulletml.motions import Motion, entry_of, motion_of
from danmaku_env.bulletml.pools import add_runner
from danmaku_env.bulletml.stacks import call, end_commands, evaluate, leave, pop, push
from danmaku_env.bulletml.state import (
    DIRECTION,
    DRIFT_X,
    DRIFT_Y,
    NEVER,
    NONE,
    SPEED,
    TINTS,
    UNSET,
    Machine,
    Runner,
)
from danmaku_env.compiler.jit import compiled

Place = tuple[float, float]

VANISHED = math.inf  # the x of a bullet that has vanished: outside every field
_DEFAULT_SPEED = 1.0
_TINT_STEP = 3  # from a bullet to those that it fires


@compiled
def run_commands(machine: Machine, code: Code, index: int, place: Place) -> None:
    """Up to the next wait. A runner that uses up the frame's fuel or the stacks' room is cut short."""
    runner, motion, values = machine.runners.rows[index], motion_of(machine, index), machine.operands
    direction = speed = UNSET  # of the bullet about to be fired
    acted = False
    while runner.command != NONE and runner.clock <= machine.frame:
        command = code.commands[runner.command]
        runner.command += 1
        op, count, fits = command.op, evaluate(machine, code, runner, command), True
        acted |= op < Op.AGAIN.value
        if op == Op.DIRECTION.value:
            direction = _direction(machine, runner, motion, place, command.mode, values[0])
            runner.last_direction = direction
        elif op == Op.SPEED.value:
            speed = runner.last_speed = _speed(runner, motion, command.mode, values[0])
        elif op == Op.FIRE.value:
            if direction == UNSET:
                direction = runner.last_direction = _aim(machine, place)
            if speed == UNSET:
                speed = runner.last_speed = _DEFAULT_SPEED
            _fire(machine, index, command, count, place, (direction, speed))
            direction = speed = UNSET
        elif op == Op.WAIT.value:
            runner.clock = min(int(runner.clock) + max(int(values[0]), 0), NEVER - 1)
        elif op == Op.VANISH.value:
            _vanish(machine, index)
        elif op == Op.CHANGE_DIRECTION.value:
            _turn(machine, index, motion, place, command.mode)
        elif op == Op.CHANGE_SPEED.value:
            _change(machine, index, motion, SPEED, command.mode, int(values[0]), values[1])
            if command.mode != Mode.SEQUENCE.value:
                runner.last_speed = machine.motions.goal[entry_of(index, SPEED)]
        elif op == Op.ACCELERATE.value:
            _change(machine, index, motion, DRIFT_X, command.mode, int(values[0]), values[1])
            _change(machine, index, motion, DRIFT_Y, command.y_mode, int(values[0]), values[2])
        elif op == Op.NEXT_ACTION.value:
            if acted:  # the next action starts a frame late, and its first wait makes up for that
                return
        else:
            fits = _control(machine, runner, command, count)
        if not fits or machine.fuel < 0:
            machine.dropped += 1
            end_commands(machine, runner)


@compiled
def _control(machine: Machine, runner: Runner, command: Command, count: int) -> bool:
    """Repeats, calls and ends. False if the stack has no room."""
    op = command.op
    if op == Op.REPEAT.value:
        return push(machine, runner, machine.operands[0])
    if op == Op.AGAIN.value:
        machine.cells.value[runner.stack] -= 1.0
        if machine.cells.value[runner.stack] >= 1.0:
            runner.command = command.target
        else:
            pop(machine, runner)
    elif op == Op.END.value:
        end_commands(machine, runner)
    else:
        if op != Op.CALL.value:
            leave(machine, runner, command.parameters)
        return op == Op.RETURN.value or call(machine, runner, command.target, count)
    return True


@compiled
def _aim(machine: Machine, place: Place) -> float:
    return direction_of(machine.target_x - place[0], machine.target_y - place[1])


@compiled
def _direction(
    machine: Machine, runner: Runner, motion: Motion, place: Place, mode: int, value: float
) -> float:
    if mode == Mode.ABSOLUTE.value:
        return wrapped(value)
    if mode == Mode.RELATIVE.value:
        return wrapped(value + motion[DIRECTION])
    if mode == Mode.SEQUENCE.value and runner.last_direction != UNSET:
        return wrapped(value + runner.last_direction)
    return wrapped((value if mode == Mode.AIM.value else 0.0) + _aim(machine, place))


@compiled
def _speed(runner: Runner, motion: Motion, mode: int, value: float) -> float:
    if mode == Mode.SEQUENCE.value:
        return _DEFAULT_SPEED if runner.last_speed == UNSET else value + runner.last_speed
    return value + motion[SPEED] if mode == Mode.RELATIVE.value else value


@compiled
def _fire(
    machine: Machine, parent: int, command: Command, count: int, place: Place, course: tuple[float, float]
) -> None:
    pool, (x, y), (direction, speed) = machine.bullets, place, course
    emitter, parent_slot = int(machine.runners.emitter[parent]), machine.runners.bullet[parent]
    if parent_slot == NONE:
        machine.emitters[emitter].has_fired = True
    dx, dy = x - machine.target_x, y - machine.target_y
    if dx * dx + dy * dy < machine.clear_radius * machine.clear_radius:
        return
    slot, runner = pool.count, NONE
    if slot == len(pool.x):
        machine.dropped += 1
        return
    if command.target != NO_ACTIONS:
        runner = add_runner(machine, command.target, emitter, slot, count)
        if runner == NONE:
            return
        values = machine.motions.goal
        values[entry_of(runner, DIRECTION)], values[entry_of(runner, SPEED)] = direction, speed
    pool.count += 1
    machine.births += 1
    along_x, along_y = heading(direction)
    pool.x[slot], pool.y[slot] = x, y
    pool.vx[slot], pool.vy[slot] = along_x * speed * machine.scale, along_y * speed * machine.scale
    pool.id[slot], pool.runner[slot] = machine.births & NEVER, runner
    mark = machine.emitters[emitter].mark if parent_slot == NONE else int(pool.mark[parent_slot])
    tint = mark + int(command.tint) + (0 if parent_slot == NONE else _TINT_STEP)
    pool.mark[slot] = mark - mark % TINTS + tint % TINTS


@compiled
def _vanish(machine: Machine, index: int) -> None:
    """The rest of the frame's commands still run."""
    slot = machine.runners.bullet[index]
    if slot == NONE:
        machine.emitters[machine.runners.emitter[index]].vanished = True
    else:
        machine.bullets.x[slot] = VANISHED


@compiled
def _turn(machine: Machine, index: int, motion: Motion, place: Place, mode: int) -> None:
    runner, term, value = machine.runners.rows[index], int(machine.operands[0]), machine.operands[1]
    if mode != Mode.SEQUENCE.value:
        one_way = _direction(machine, runner, motion, place, mode, value) - motion[DIRECTION]
        other_way = one_way - 360.0 if one_way > 0.0 else one_way + 360.0
        mode, value = Mode.RELATIVE.value, one_way if abs(one_way) < abs(other_way) else other_way
    _change(machine, index, motion, DIRECTION, mode, term, value)


@compiled
def _change(
    machine: Machine, index: int, motion: Motion, quantity: int, mode: int, term: int, value: float
) -> None:
    """It replaces an earlier change of the same quantity."""
    if mode == Mode.ABSENT.value:
        return
    start, goal, clock = motion[quantity], value, int(machine.runners.rows[index].clock)
    if mode != Mode.ABSOLUTE.value:
        goal = start + (value * term if mode == Mode.SEQUENCE.value else value)
    motions, entry, frames = machine.motions, entry_of(index, quantity), min(max(term, 1), NEVER - clock)
    motions.goal[entry], motions.rate[entry] = goal, (goal - start) / frames
    motions.end_frame[entry] = max(clock + frames, machine.frame + 1)  # a runner's clock may be behind
