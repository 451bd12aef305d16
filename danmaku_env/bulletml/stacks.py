"""The runners' stacks, and the expressions that read parameters from them."""

import numpy as np

from danmaku_env.bulletml.code import LARGEST, Code, Command, Symbol
from danmaku_env.bulletml.state import NONE, UNSET, Machine, Runner
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.vectors import greater, lesser
from danmaku_env.core.streams import uniform


@compiled
def push(machine: Machine, runner: Runner, value: float) -> bool:
    """False if there is no room."""
    index = machine.cells.free
    if index:
        machine.cells.free = int(machine.cells.below[index])
    elif machine.cells.count < len(machine.cells.value):
        index = max(machine.cells.count, 1)
        machine.cells.count = index + 1
    else:
        return False
    machine.cells.value[index], machine.cells.below[index] = value, runner.stack
    runner.stack = index
    return True


@compiled
def pop(machine: Machine, runner: Runner) -> float:
    index = runner.stack
    runner.stack = machine.cells.below[index]
    machine.cells.below[index] = machine.cells.free
    machine.cells.free = index
    return float(machine.cells.value[index])


@compiled
def open_scope(machine: Machine, runner: Runner, count: int) -> bool:
    """Make the first operands the runner's parameters. False if there is no room."""
    for index in range(count - 1, -1, -1):
        if not push(machine, runner, machine.operands[index]):
            return False
    runner.scope = runner.stack
    return True


@compiled
def call(machine: Machine, runner: Runner, target: int, count: int) -> bool:
    """False if there is no room."""
    if not (push(machine, runner, float(runner.command)) and push(machine, runner, float(runner.scope))):
        return False
    runner.command = target
    return open_scope(machine, runner, count)


@compiled
def leave(machine: Machine, runner: Runner, count: int) -> None:
    """Return from a call that was given `count` parameters."""
    for _ in range(count):
        pop(machine, runner)
    runner.scope = int(pop(machine, runner))
    runner.command = int(pop(machine, runner))


@compiled
def end_commands(machine: Machine, runner: Runner) -> None:
    runner.command = NONE
    while runner.stack:
        pop(machine, runner)


@compiled
def evaluate(machine: Machine, code: Code, runner: Runner, command: Command) -> int:
    """Work out a command's operands, and give their number."""
    values, count, top = machine.operands, np.uint32(0), 0.0
    machine.fuel -= 1 + command.end_token - command.first_token
    for index in range(np.uint32(command.first_token), np.uint32(command.end_token)):
        token = code.tokens[index]
        if token.symbol < Symbol.NEGATE.value:
            top = _read(machine, runner, token.symbol, float(token.number))
            count = np.uint32(count + 1)
        elif token.symbol == Symbol.NEGATE.value:
            top = -top
        else:
            count = np.uint32(count - 1)
            top = _combine(machine, token.symbol, float(values[np.uint32(count - 1)]), top)
            top = lesser(greater(top, -LARGEST), LARGEST)
        values[np.uint32(count - 1)] = top
    return int(count)


@compiled
def _read(machine: Machine, runner: Runner, symbol: int, number: float) -> float:
    if symbol == Symbol.NUMBER.value:
        return number
    if symbol == Symbol.RANK.value:
        return machine.pattern_rank
    if symbol == Symbol.RAND.value:
        return uniform(machine.rng, 0.0, 1.0) if machine.fixed_rand == UNSET else machine.fixed_rand
    index = np.uint32(runner.scope)
    for _ in range(int(number) - 1):
        index = np.uint32(machine.cells.below[index])
    return float(machine.cells.value[index])


@compiled
def _combine(machine: Machine, symbol: int, left: float, right: float) -> float:
    if symbol == Symbol.ADD.value:
        return left + right
    if symbol == Symbol.SUBTRACT.value:
        return left - right
    if symbol == Symbol.MULTIPLY.value:
        return left * right
    if right == 0.0:
        machine.dropped += 1
        machine.zero_divisions += 1
        return 0.0
    return left / right
