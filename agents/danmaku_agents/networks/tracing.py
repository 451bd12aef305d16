"""Arrays that write down what is done with them, so that a forward pass becomes a Tape."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from danmaku_agents.networks.tape import SIDE_BY_SIDE, Operation, Tape, snapped
from danmaku_env.core.arrays import Array, Ints

_OPERATIONS = {
    np.add: Operation.ADD,
    np.subtract: Operation.SUBTRACT,
    np.multiply: Operation.MULTIPLY,
    np.divide: Operation.DIVIDE,
    np.maximum: Operation.MAXIMUM,
    np.minimum: Operation.MINIMUM,
    np.less_equal: Operation.AT_MOST,
    np.floor: Operation.FLOOR,
    np.absolute: Operation.ABSOLUTE,
}


class _Recorder:
    def __init__(self) -> None:
        self.instructions: list[tuple[int, ...]] = []
        self.operands: list[int] = []
        self.weights: list[float] = []
        self.constants: list[float] = []
        self.on_grid: dict[int, int] = {}  # for a register, the one that has its value snapped

    def new(self, values: Array) -> Ints:
        first = len(self.constants)
        self.constants += values.ravel().tolist()
        return np.arange(first, len(self.constants)).reshape(values.shape)

    def registers(self, operand: Any, dtype: Any) -> Ints:
        return operand.registers if isinstance(operand, Traced) else self.new(np.asarray(operand, dtype))

    def write(self, operation: Operation, shape: Any, operands: Ints, width: int, weight: int = 0) -> Ints:
        results = self.new(np.zeros(shape))
        first = len(self.constants) - results.size
        self.instructions.append((operation, first, results.size, len(self.operands), width, weight))
        self.operands += operands.ravel().tolist()
        return results

    def pairwise(self, operation: Operation, a: Ints, b: Ints, bits: int = 64) -> Ints:
        pairs = np.stack(np.broadcast_arrays(a, b), axis=-1)
        results = self.write(operation, pairs.shape[:-1], pairs, bits)
        if operation == Operation.SNAPPED_MAXIMUM:
            self.on_grid |= {register: register for register in results.ravel().tolist()}
        return results

    def snap(self, registers: Ints) -> Ints:
        if loose := sorted(set(registers.ravel().tolist()) - self.on_grid.keys()):
            results = self.pairwise(Operation.SNAPPED_MAXIMUM, np.array(loose), np.array(loose))
            self.on_grid |= zip(loose, results.tolist(), strict=True)
        return np.reshape([self.on_grid[each] for each in registers.ravel().tolist()], registers.shape)


class Traced(NDArrayOperatorsMixin):
    """An array of registers. Changes of shape move only their numbers, and so cost nothing in play."""

    def __init__(self, recorder: _Recorder, registers: Ints, dtype: Any) -> None:
        self._recorder, self.registers, self.dtype, self.shape = recorder, registers, dtype, registers.shape

    def _with(self, registers: Ints, dtype: Any = None) -> "Traced":
        return Traced(self._recorder, registers, dtype or self.dtype)

    def __getitem__(self, index: Any) -> "Traced":
        return self._with(self.registers[index])

    def reshape(self, *shape: int) -> "Traced":
        return self._with(self.registers.reshape(shape))

    def swapaxes(self, first: int, second: int) -> "Traced":
        return self._with(self.registers.swapaxes(first, second))

    @property
    def T(self) -> "Traced":
        return self._with(self.registers.T)

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **_: Any) -> "Traced":
        """It rounds as NumPy would for these types."""
        dtype = np.result_type(*(getattr(each, "dtype", each) for each in operands))
        registers = [self._recorder.registers(each, dtype) for each in operands]
        results = self._recorder.pairwise(
            _OPERATIONS[function], registers[0], registers[-1], 8 * dtype.itemsize
        )
        return self._with(results, dtype)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        if function is np.amax or function is np.amin:
            return self._reduced(np.maximum if function is np.amax else np.minimum, arguments[1])
        if function is np.broadcast_to:
            return self._with(np.broadcast_to(self.registers, arguments[1]))
        parts, axis = arguments  # of concatenate or stack
        dtype = np.result_type(*(each.dtype for each in parts))
        return self._with(function([self._recorder.registers(each, dtype) for each in parts], axis), dtype)

    def _reduced(self, function: Any, axis: int) -> Any:
        return functools.reduce(function, map(self._with, np.moveaxis(self.registers, axis, 0)))

    def sum(self, axis: int) -> Any:
        return self._reduced(np.add, axis)

    def clip(self, low: float | None, high: float | None) -> Any:
        values: Any = self
        above = values if low is None else np.maximum(values, low)
        return above if high is None else np.minimum(above, high)

    def relu_(self) -> "Traced":
        zero = self._recorder.new(np.zeros(()))
        return self._with(
            self._recorder.pairwise(Operation.SNAPPED_MAXIMUM, self.registers, zero), np.dtype(float)
        )

    def linear(self, weight: Array, bias: Array | None = None) -> "Traced":
        recorder, (count, width) = self._recorder, weight.shape
        table = np.vstack([np.zeros(count) if bias is None else bias, weight.T])
        if width != self.shape[-1]:  # compiled indexing is unchecked
            raise ValueError(f"a layer of {width} inputs is given {self.shape[-1]}")
        table, first = np.pad(snapped(table), [(0, 0), (0, -count % SIDE_BY_SIDE)]), len(recorder.weights)
        recorder.weights += table.ravel().tolist()
        rows = recorder.snap(self.registers).reshape(-1, width)
        results = [
            recorder.write(Operation.LINEAR, table.shape[1], row, width, first)[:count] for row in rows
        ]
        return self._with(np.reshape(results, (*self.shape[:-1], count)), np.dtype(float))


def trace(think: Callable[..., tuple[Any, Any]], examples: list[Array]) -> Tape:
    """`examples` are batches of one. The tape's inputs are their numbers, one array after another."""
    recorder = _Recorder()
    inputs = [Traced(recorder, recorder.new(np.zeros(each.shape)), each.dtype) for each in examples]
    outputs = np.concatenate([each.registers[0] for each in think(*inputs)])
    instructions, operands = np.array(recorder.instructions, np.int32), np.array(recorder.operands, np.int32)
    return Tape(instructions, operands, np.array(recorder.weights), np.array(recorder.constants), outputs)
