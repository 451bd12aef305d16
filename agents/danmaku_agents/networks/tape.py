"""A forward pass as a flat program, and the compiled interpreter that plays it.

Its results have the same bits at any batch size and on any machine. A layer's weights and inputs are
multiples of 2**-20, so float64 holds every product and every sum below 8,192 exactly, in any order.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.vectors import LANES, floor, greater, lesser, load, store, where
from danmaku_env.core.arrays import Array, Floats, Ints

GRID = 2.0**20
SIDE_BY_SIDE = 4  # outputs of a layer that are summed at once; their number is a multiple of this
_ROUNDER = 1.5 * 2.0**52 / GRID  # a sum with this has lost all that is finer than the grid


class Operation(IntEnum):
    ADD = 0
    SUBTRACT = 1
    MULTIPLY = 2
    DIVIDE = 3
    MAXIMUM = 4
    MINIMUM = 5
    AT_MOST = 6  # 1 or 0
    FLOOR = 7  # of the first operand
    ABSOLUTE = 8  # of the first operand
    SNAPPED_MAXIMUM = 9  # rounded to the grid
    LINEAR = 10


class Tape(NamedTuple):
    """Registers hold one number each, and the first ones are the inputs.

    An instruction is (operation, first, count, operand, width, weight), and writes `count` registers from
    `first`. A LINEAR one reads the `width` registers that are listed from `operands[operand]`. It has `count`
    biases from `weights[weight]`, followed by as many weights for each input. Any other reads a pair of
    registers for each result, and rounds it to float32 if `width` is 32.
    """

    instructions: Array
    operands: Array
    weights: Floats
    constants: Floats  # each register's value at the start
    outputs: Ints  # the registers of the scores, and then that of the value


def snapped(values: Array) -> Floats:
    return np.asarray(np.rint(np.multiply(values, GRID, dtype=np.float64)) / GRID)


@entry_point
def play(
    instructions: Array,
    operands: Array,
    weights: Floats,
    outputs: Ints,
    memory: Floats,
    rows: Any,
    out: Floats,
) -> None:
    """`memory` has LANES numbers for each register, so that this many rows are worked out together."""
    for first_row in range(0, len(rows), LANES):
        lanes = min(LANES, len(rows) - first_row)
        for lane in range(lanes):
            _put(memory, lane, rows[first_row + lane])
        for operation, first, count, operand, width, weight in instructions:
            if operation == Operation.LINEAR.value:
                _linear(memory, first, count, operands[operand : operand + width], weights[weight:])
            else:
                _pairwise(memory, first, operation, operands[operand : operand + 2 * count], width == 32)
        for lane in range(lanes):
            for column, register in enumerate(outputs):
                out[first_row + lane, column] = memory[register * LANES + lane]


@compiled
def _put(memory: Floats, lane: int, row: Array) -> None:
    for register, value in enumerate(row):
        memory[register * LANES + lane] = value


@compiled
def _result(operation: int, a: Any, b: Any) -> Any:
    if operation == Operation.SNAPPED_MAXIMUM.value:
        return greater(a, b) + _ROUNDER - _ROUNDER
    if operation == Operation.ADD.value:
        return a + b
    if operation == Operation.SUBTRACT.value:
        return a - b
    if operation == Operation.MULTIPLY.value:
        return a * b
    if operation == Operation.DIVIDE.value:
        return a / b
    if operation == Operation.MAXIMUM.value:
        return greater(a, b)
    if operation == Operation.MINIMUM.value:
        return lesser(a, b)
    if operation == Operation.AT_MOST.value:
        return where(a <= b, a * 0 + 1, 0)
    return floor(a) if operation == Operation.FLOOR.value else abs(a)


def _pairwise(memory: Floats, first: int, operation: int, pairs: Array, is_single: bool) -> None:
    registers = memory.reshape(-1, LANES)
    results = _result(operation, registers[pairs[::2]], registers[pairs[1::2]])
    registers[first : first + len(results)] = results.astype(np.float32) if is_single else results


@twin_of(_pairwise)
def _pairwise_loop(memory: Floats, first: int, operation: int, pairs: Array, is_single: bool) -> None:
    for i in range(len(pairs) >> 1):
        result = _result(
            operation, load(memory, pairs[2 * i] * LANES), load(memory, pairs[2 * i + 1] * LANES)
        )
        store(memory, (first + i) * LANES, result)
    if is_single:
        results = memory[first * LANES :]
        for i in range((len(pairs) >> 1) * LANES):
            results[i] = np.float32(results[i])


def _linear(memory: Floats, first: int, count: int, inputs: Array, weights: Floats) -> None:
    registers, table = memory.reshape(-1, LANES), weights[: count * (1 + len(inputs))].reshape(-1, count)
    registers[first : first + count] = table[0, :, None] + table[1:].T @ registers[inputs]


@twin_of(_linear)
def _linear_loop(memory: Floats, first: int, count: int, inputs: Array, weights: Floats) -> None:
    for output in range(0, count, SIDE_BY_SIDE):
        own = weights[output:]
        a, b, c, d = load(own[0], 0), load(own[1], 0), load(own[2], 0), load(own[3], 0)
        at = np.uint64(0)
        for register in inputs:
            value, at = load(memory, register * LANES), at + np.uint64(count)
            a, b = a + value * own[at], b + value * own[at + np.uint64(1)]
            c, d = c + value * own[at + np.uint64(2)], d + value * own[at + np.uint64(3)]
        for offset, total in enumerate((a, b, c, d)):
            store(memory, (first + output + offset) * LANES, total)
