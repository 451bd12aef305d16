"""Vectors of eight numbers, for the loop twins. Most of these functions exist in compiled code only.

`load` makes a vector, and arithmetic, comparisons, `abs`, `&` and `|` then work lane by lane, with the
same rounding as on single numbers. A single number beside a vector is cast to the vector's type.
Joining the masks of float64 comparisons is slow: take the `greater` of the differences, and compare once.
"""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, overload, register_model

from danmaku_env.compiler.jit import HELPER_OPTIONS, compiled, twin_of

LANES = 8
WORD_SLOTS = 56  # whose masks, side by side, fit a positive int64

# For each mask of eight bits, the lanes that are set, from the lowest.
_SET_LANES = (
    np.argsort(~np.arange(256)[:, None] >> np.arange(LANES) & 1, kind="stable").astype(np.uint8).ravel()
)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), LANES))


register_model(_Vector)(_VectorModel)
_MASK = _Vector(types.boolean)
_INDEX = ir.IntType(32)


def lesser(a: Any, b: Any) -> Any:
    """One instruction, where `min` adds several for NaNs that cannot occur. For single numbers too."""
    return np.where(a < b, a, b) if isinstance(a, np.ndarray) else a if a < b else b


def greater(a: Any, b: Any) -> Any:
    return np.where(a > b, a, b) if isinstance(a, np.ndarray) else a if a > b else b


@compiled
def unit(value: Any) -> Any:
    """Clipped to -1..1. For single numbers too."""
    return lesser(greater(value, -1.0), 1.0)


def _as(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if isinstance(given, _Vector) or not isinstance(wanted, _Vector):
        return context.cast(builder, value, given, wanted)
    empty = context.get_value_type(wanted)(ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, given, wanted.dtype), _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, LANES)(None))


def _define(function: Any, emit: Callable[..., Any], result: Any = None, on_numbers: bool = False) -> None:
    """Teach numba a function of two operands, for which `emit(builder, a, b)` gives the instructions."""

    def common(context: Any, operands: Any) -> Any:
        vectors = {each for each in operands if isinstance(each, _Vector)}
        if len(vectors) == 1:
            return vectors.pop()
        return context.unify_types(*operands) if on_numbers and not vectors else None

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, operands: Any, keywords: Any) -> Any:
            kind = common(self.context, operands)
            return None if kind is None else (result or kind)(*operands)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = common(context.typing_context, signature.args)
        return emit(
            builder,
            *(_as(context, builder, *each, kind) for each in zip(values, signature.args, strict=True)),
        )

    infer_global(function)(Template)
    pairs = [(_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector)]
    for pair in [*pairs, (types.Number, types.Number)] if on_numbers else pairs:
        lower_builtin(function, *pair)(generate)


def _compare(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        whole = isinstance(getattr(a.type, "element", a.type), ir.IntType)
        return builder.icmp_signed(symbol, a, b) if whole else builder.fcmp_ordered(symbol, a, b)

    return emit


for _name, _instruction in {
    "add": "fadd",
    "sub": "fsub",
    "mul": "fmul",
    "truediv": "fdiv",
    "and_": "and_",
    "or_": "or_",
}.items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _define(getattr(operator, _name), _compare(_symbol), _MASK)
_define(lesser, lambda builder, a, b: builder.select(_compare("<")(builder, a, b), a, b), on_numbers=True)
_define(greater, lambda builder, a, b: builder.select(_compare(">")(builder, a, b), a, b), on_numbers=True)


def _define_unary(function: Any, name: str, takes: tuple[Any, ...] = (_Vector,)) -> None:
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, operands: Any, keywords: Any) -> Any:
            return operands[0](*operands) if isinstance(operands[0], takes) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, result = values[0].type, signature.return_type
        suffix = f"v{LANES}f{result.dtype.bitwidth}" if isinstance(result, _Vector) else f"f{result.bitwidth}"
        declared = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind, [kind]), f"llvm.{name}.{suffix}"
        )
        return builder.call(declared, values)

    infer_global(function)(Template)
    for operand in takes:
        lower_builtin(function, operand)(generate)


def root(vector: Any) -> Any:
    return np.sqrt(vector)


def floor(vector: Any) -> Any:
    """For single numbers too."""
    return np.floor(vector)


_define_unary(abs, "fabs")
_define_unary(root, "sqrt")
_define_unary(floor, "floor", (_Vector, types.Float))


def where(mask: Any, chosen: Any, otherwise: Any) -> Any:
    """For single numbers too. The result has the type of `chosen`."""
    return np.where(mask, chosen, otherwise)[()]


class _Where(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        return operands[1](*operands)


def _select(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, chosen, otherwise = signature.args
    return builder.select(values[0], values[1], _as(context, builder, values[2], otherwise, chosen))


infer_global(where)(_Where)
lower_builtin(where, types.Any, types.Any, types.Any)(_select)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, int]:
    """Of eight slots of the column in the first argument, from the slot in the second; and its alignment."""
    column = signature.args[0]
    first = builder.gep(context.make_array(column)(context, builder, values[0]).data, [values[1]])
    vector = context.get_value_type(_Vector(column.dtype))
    return builder.bitcast(first, vector.as_pointer()), column.dtype.bitwidth // 8


def _convert(builder: Any, vector: Any, element: Any) -> Any:
    """To fewer bits, or from a mask or bytes to wider whole numbers."""
    wanted = ir.VectorType(element, LANES)
    if vector.type == wanted:
        return vector
    if isinstance(vector.type.element, ir.IntType):
        return builder.zext(vector, wanted)
    return (
        builder.fptosi(vector, wanted) if isinstance(element, ir.IntType) else builder.fptrunc(vector, wanted)
    )


def _repeated(number: Any, slots: Any) -> Any:
    """A single number may stand for a column that would hold it in every slot."""
    vector = _Vector(number)
    return vector(number, slots), lambda context, builder, _, values: _as(
        context, builder, values[0], number, vector
    )


def at(column: Any, slots: Any) -> Any:
    """`column[slots]`, where a single number may stand for the column, as in `load` and `gather`."""
    return column[slots] if np.ndim(column) else column


def _at(column: Any, slots: Any) -> Any:
    is_number = isinstance(column, types.Number)
    return (lambda column, slots: column) if is_number else (lambda column, slots: column[slots])


overload(at, jit_options=HELPER_OPTIONS, strict=False)(_at)


def _load(typing_context: Any, column: Any, first: Any) -> Any:
    if isinstance(column, types.Number):
        return _repeated(column, first)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, alignment = _address(context, builder, signature, values)
        return builder.load(address, align=alignment)

    return _Vector(column.dtype)(column, types.int64), generate


class _WholeStore(ir.StoreInstr):  # type: ignore[misc]
    """Volatile, or one that leaves some lanes as they were becomes a masked store, which is slow on AMD."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("store ", "store volatile ", 1)


def _store(typing_context: Any, column: Any, first: Any, lanes: Any) -> Any:
    """Takes a single number too. Values are converted to the column's type."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, alignment = _address(context, builder, signature, values)
        vector = (
            values[2]
            if isinstance(lanes, _Vector)
            else _as(context, builder, values[2], lanes, _Vector(column.dtype))
        )
        vector = _convert(builder, vector, context.get_value_type(column.dtype))
        builder.store(vector, address, align=alignment).__class__ = _WholeStore

    return types.void(column, types.int64, lanes), generate


def _gather(typing_context: Any, column: Any, slots: Any) -> Any:
    if isinstance(column, types.Number):
        return _repeated(column, slots)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = context.make_array(column)(context, builder, values[0]).data
        vector = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in map(_INDEX, range(LANES)):
            value = builder.load(builder.gep(start, [builder.extract_element(values[1], lane)]))
            vector = builder.insert_element(vector, value, lane)
        return vector

    return _Vector(column.dtype)(column, slots), generate


def _lanes_of(typing_context: Any, vector: Any) -> Any:
    """A vector's numbers, to be indexed. Indexing the vector itself would store it anew each time."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        memory = cgutils.alloca_once(builder, values[0].type)
        builder.store(values[0], memory).__class__ = _WholeStore
        return builder.bitcast(memory, values[0].type.element.as_pointer())

    return types.CPointer(vector.dtype)(vector), generate


def _swapped(typing_context: Any, vector: Any, flip: Any) -> Any:
    """Lane i gets what lane `i ^ flip` had. `flip` is a constant."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        order = ir.VectorType(_INDEX, LANES)([lane ^ flip.literal_value for lane in range(LANES)])
        return builder.shuffle_vector(values[0], values[0], order)

    return (vector(vector, flip), generate) if isinstance(flip, types.Literal) else None


def _ordinal(typing_context: Any, singles: Any) -> Any:
    """The bits of float32s as int32s, which keeps the order of numbers that are not negative."""
    whole = ir.VectorType(_INDEX, LANES)
    return _Vector(types.int32)(singles), lambda _, builder, __, values: builder.bitcast(values[0], whole)


def store_units(row: Any, values: Any, origins: Any, scales: Any) -> None:
    """Begin a record of float32s with `unit((value - origin) / scale)` for each place in three tuples."""
    for index, (value, origin, scale) in enumerate(zip(values, origins, scales, strict=True)):
        row[index] = unit((value - origin) / scale)


def _store_units_code(typing_context: Any, row: Any, values: Any, origins: Any, scales: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        doubles, singles = (ir.VectorType(kind, len(values)) for kind in (ir.DoubleType(), ir.FloatType()))
        vectors = [doubles(ir.Undefined)] * 3
        for which, lane in itertools.product(range(3), range(len(values))):
            number = builder.extract_value(arguments[1 + which], lane)
            vectors[which] = builder.insert_element(vectors[which], number, _INDEX(lane))
        result = builder.fdiv(builder.fsub(*vectors[:2]), vectors[2])
        for symbol, limit in ((">", doubles(-1.0)), ("<", doubles(1.0))):
            result = builder.select(builder.fcmp_ordered(symbol, result, limit), result, limit)
        builder.store(
            builder.fptrunc(result, singles), builder.bitcast(arguments[0], singles.as_pointer()), 4
        )

    return types.void(row, values, origins, scales), generate


_store_units = intrinsic(_store_units_code)


@twin_of(store_units)
def _store_units_at_once(row: Any, values: Any, origins: Any, scales: Any) -> None:
    _store_units(row, values, origins, scales)


def _to_double(typing_context: Any, whole: Any) -> Any:
    doubles = ir.VectorType(ir.DoubleType(), LANES)
    return _Vector(types.float64)(whole), lambda _, builder, __, values: builder.sitofp(values[0], doubles)


def _to_single(typing_context: Any, doubles: Any) -> Any:
    return _Vector(types.float32)(doubles), lambda _, builder, __, values: _convert(
        builder, values[0], ir.FloatType()
    )


def _bits(typing_context: Any, mask: Any) -> Any:
    """A mask as a whole number, whose lowest bit is the first lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(mask), generate


def _bit_count(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.true_bit)


def _highest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(values[0].type(63), builder.ctlz(values[0], cgutils.true_bit))

    return types.int64(types.int64), generate


def _shifted(typing_context: Any, lanes: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        offset = _as(context, builder, values[1], first, signature.return_type)
        return builder.add(_convert(builder, values[0], _INDEX), offset)

    return _Vector(types.int32)(lanes, first), generate


load, store, gather = intrinsic(_load), intrinsic(_store), intrinsic(_gather)
lanes_of, swapped, ordinal = (
    intrinsic(_lanes_of),
    intrinsic(prefer_literal=True)(_swapped),
    intrinsic(_ordinal),
)
to_single, to_double = intrinsic(_to_single), intrinsic(_to_double)
bits, bit_count = intrinsic(_bits), intrinsic(_bit_count)
lowest_bit, highest_bit, _slots_from = intrinsic(_lowest_bit), intrinsic(_highest_bit), intrinsic(_shifted)


@compiled
def slots_from(first: int) -> Any:
    """The numbers of eight slots, as int32."""
    return _slots_from(load(_SET_LANES, 255 * LANES), first)


@compiled
def append_slots(slots: Any, count: int, first: int, word: int) -> int:
    """Add to a list of `count` int32 slots those of eight whose bits are set, and give the new count.

    The list needs room for eight more, and what lies behind its end is slots of the same eight.
    """
    store(slots, count, _slots_from(load(_SET_LANES, word * LANES), first))
    return int(count + bit_count(word))
