"""Sixteen numbers side by side, as a type that kernels compute with as if it were one number.

LLVM's loop vectoriser can't transpose, and gives up on short or nested loops. These are LLVM's portable vector
types: they compile to whatever the processor has (AVX-512, AVX2, NEON, or plain registers) with the same results.

Arithmetic, bit operations and comparisons work lane by lane, and a plain number stands for itself in every lane.
Arrays are C-contiguous, are indexed as if flat, and are not checked for bounds.

This is the only module that emits LLVM code. Beyond the documented `numba.extending` (`intrinsic`, `type_callable`,
`lower_builtin`, `register_model`), it assumes the following, any of which a new numba or llvmlite may break. So numba
has an upper bound in pyproject.toml, to be raised once tests/lda passes, also with NUMBA_CPU_NAME=generic.

Of numba:
- `models.PrimitiveModel(manager, type, llvm_type)` takes an LLVM vector, and numba then passes, returns and assigns
  such a value as it does a number. Instances of a `types.Type` with the same name are the same type.
- `type_callable` on `operator.add` and its kin adds to the typing of the operator, a typer that returns None leaves
  other operands to numba's own rules, and `lower_builtin` matches on the classes `Lanes` and `types.Number`.
- `context.cast(builder, value, from, to)` converts a number, and `context.get_data_type(dtype)` is the LLVM type of an
  array's element. `context.make_array(type)(context, builder, value).data` points at the first element.
- `numba.core.cgutils` has `get_or_insert_function` and `intp_t`.
- An intrinsic's arguments arrive cast to the signature that it returned, and lowering may return None for `types.none`.

Of llvmlite:
- `IRBuilder`'s arithmetic, comparisons, `select` and casts take vectors, under the method names that `_define` and
  `_conversion` are given. `zext` and `trunc` to a value's own type return the value, as `load` and `store` need.
- `ir.Constant(vector_type, None)` is all zeros, and a list gives each lane.
- Pointers know what they point at in llvmlite's IR layer (`as_pointer()`, `.pointee`, and `load` and `gep` with no
  type), though LLVM's own are opaque. llvmlite means to drop this, so it is the likeliest to break.

Of LLVM: `llvm.sqrt.v16f32` and `llvm.prefetch.p0` exist, `align=1` allows any address, and vectors wider than the
processor's are split. No fast-math flag is set, so no processor fuses operations.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from graphaspect.runtime.arrays import Floats

LANES = 16
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic  # callers leave out the first parameter


def aligned_zeros(size: int) -> Floats:
    """Zeros that start on a cache line: rows of lanes that straddle two take twice as long to read."""
    spacious = np.zeros(size + LANES, np.float32)
    return spacious[-spacious.ctypes.data % 64 // 4 :][:size]


class Lanes(types.Type):
    def __init__(self, element: types.Type) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


FLOATS, INTEGERS, MASK = Lanes(types.float32), Lanes(types.uint32), Lanes(types.boolean)
_INDEX = ir.IntType(32)
_VECTORS = {
    FLOATS: ir.VectorType(ir.FloatType(), LANES),
    INTEGERS: ir.VectorType(_INDEX, LANES),
    MASK: ir.VectorType(ir.IntType(1), LANES),
}


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _VECTORS[lanes])


def _common(*operands: types.Type) -> Lanes:
    """The type that operands meet in: that of the lanes among them, else of the plain numbers."""
    vectors = {operand for operand in operands if isinstance(operand, Lanes)}
    if len(vectors) > 1:
        raise TypeError("convert between integer and float lanes explicitly")
    return vectors.pop() if vectors else FLOATS if any(isinstance(o, types.Float) for o in operands) else INTEGERS


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(_VECTORS[INTEGERS], order))


def _spread(context: Any, builder: Any, value: Any, given: types.Type, wanted: Lanes) -> Any:
    if given == wanted:
        return value
    number = context.cast(builder, value, given, wanted.element)
    first = builder.insert_element(ir.Constant(_VECTORS[wanted], None), number, _INDEX(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _define(functions: list[Callable], on_floats: str, on_integers: str, comparison: str | None = None) -> None:
    """Give operators their meaning on lanes, by the names of llvmlite's builder methods."""

    def result_type(left: Any, right: Any) -> Lanes | None:
        if not (isinstance(left, Lanes) or isinstance(right, Lanes)):
            return None
        return MASK if comparison else _common(left, right)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common(*signature.args)
        operands = [_spread(context, builder, *pair, common) for pair in zip(values, signature.args, strict=True)]
        instruction = getattr(builder, on_floats if common == FLOATS else on_integers)
        return instruction(comparison, *operands) if comparison else instruction(*operands)

    for function in functions:
        type_callable(function)(lambda context: result_type)
        for operands in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
            lower_builtin(function, *operands)(lower)


_define([operator.add, operator.iadd], "fadd", "add")
_define([operator.sub, operator.isub], "fsub", "sub")
_define([operator.mul], "fmul", "mul")
_define([operator.truediv], "fdiv", "")
_define([operator.and_], "", "and_")
_define([operator.or_], "", "or_")
_define([operator.xor], "", "xor")
_define([operator.lshift], "", "shl")
_define([operator.rshift], "", "lshr")
for _function, _sign in (operator.eq, "=="), (operator.ne, "!="), (operator.lt, "<"), (operator.ge, ">="):
    _define([_function], "fcmp_ordered", "icmp_unsigned", _sign)


def _unary(result: Callable[[Any], types.Type], build: Callable[..., Any]) -> Any:
    """A function of one value; `build` takes the context, the builder, the value and its type."""

    def typed(typing: Any, value: Any) -> Any:
        return result(value)(value), lambda context, builder, _, values: build(context, builder, values[0], value)

    return intrinsic(typed)


def _square_root(context: Any, builder: Any, value: Any, given: Any) -> Any:
    function = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, function, f"llvm.sqrt.v{LANES}f32"), [value])


def _sum_by_halves(context: Any, builder: Any, value: Any, given: Any) -> Any:
    for half in 8, 4, 2, 1:
        value = builder.fadd(value, _shuffle(builder, value, value, [lane ^ half for lane in range(LANES)]))
    return builder.extract_element(value, _INDEX(0))


def _conversion(result: Lanes, instruction: str) -> Any:
    return _unary(
        lambda _: result, lambda _, builder, value, __: getattr(builder, instruction)(value, _VECTORS[result])
    )


spread = _unary(_common, lambda context, builder, value, given: _spread(context, builder, value, given, _common(given)))
sqrt = _unary(lambda _: FLOATS, _square_root)
total = _unary(lambda _: types.float32, _sum_by_halves)  # of float lanes
to_floats, to_integers = _conversion(FLOATS, "sitofp"), _conversion(INTEGERS, "fptosi")
from_bits, to_bits = _conversion(FLOATS, "bitcast"), _conversion(INTEGERS, "bitcast")


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    result = _common(chosen, otherwise)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(
            values[0], *(_spread(context, builder, values[i], signature.args[i], result) for i in (1, 2))
        )

    return result(mask, chosen, otherwise), lower


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _vector_address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    vector = ir.VectorType(context.get_data_type(array_type.dtype), LANES)
    return builder.bitcast(_address(context, builder, array_type, array, index), vector.as_pointer())


def _each(builder: Any, indexes: Any) -> list[Any]:
    return [builder.zext(builder.extract_element(indexes, _INDEX(i)), cgutils.intp_t) for i in range(LANES)]


@intrinsic
def load(typing: Any, array: Any, row: Any) -> Any:
    """Row `row` of an array of LANES columns: of float32, or of integers of up to 32 bits."""
    result = _common(array.dtype)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        index = builder.mul(values[1], cgutils.intp_t(LANES))
        vector = builder.load(_vector_address(context, builder, array, values[0], index), align=1)
        return builder.zext(vector, _VECTORS[result])

    return result(array, types.intp), lower


@intrinsic
def store(typing: Any, array: Any, row: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _vector_address(context, builder, array, values[0], builder.mul(values[1], cgutils.intp_t(LANES)))
        builder.store(builder.trunc(values[2], address.type.pointee), address, align=1)

    return types.none(array, types.intp, _common(array.dtype)), lower


@intrinsic
def add_at(typing: Any, counts: Any, indexes: Any, amount: Any) -> Any:
    """Add one number to `counts` at each lane's index. Lanes may name the same index."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        add = builder.fadd if isinstance(counts.dtype, types.Float) else builder.add
        for index in _each(builder, values[1]):
            address = _address(context, builder, counts, values[0], index)
            builder.store(add(builder.load(address), values[2]), address)

    return types.none(counts, INTEGERS, counts.dtype), lower


@intrinsic
def prefetch(typing: Any, table: Any, indexes: Any) -> Any:
    """Have the processor bring the element at each lane's index into its cache, if it can."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, nearest_cache, as_data = _INDEX(0), _INDEX(3), _INDEX(1)
        for index in _each(builder, values[1]):
            address = builder.bitcast(_address(context, builder, table, values[0], index), pointer)
            builder.call(function, [address, to_read, nearest_cache, as_data])

    return types.none(table, INTEGERS), lower


def _transposer(into_lanes: bool) -> Any:
    def typed(typing: Any, table: Any, starts: Any, block: Any, row: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
            runs = [_vector_address(context, builder, table, values[0], start) for start in _each(builder, values[1])]
            first = _vector_address(context, builder, block, values[2], builder.mul(values[3], cgutils.intp_t(LANES)))
            rows = [builder.gep(first, [_INDEX(i)]) for i in range(LANES)]
            sources, targets = (runs, rows) if into_lanes else (rows, runs)
            vectors = [builder.load(source, align=1) for source in sources]
            for vector, target in zip(_transpose(builder, vectors), targets, strict=True):
                builder.store(vector, target, align=1)

        return types.none(table, INTEGERS, block, types.intp), lower

    return intrinsic(typed)


def _transpose(builder: Any, vectors: list[Any]) -> list[Any]:
    """Swap the off-diagonal halves of ever larger squares."""
    for size in 1, 2, 4, 8:
        low = [lane - size + LANES if lane & size else lane for lane in range(LANES)]
        high = [lane + size for lane in low]
        vectors = [
            _shuffle(builder, vectors[i & ~size], vectors[i | size], high if i & size else low) for i in range(LANES)
        ]
    return vectors


# read_columns(table, starts, block, row): block[row + i, lane] = table[starts[lane] + i], for i below LANES.
read_columns = _transposer(into_lanes=True)
# write_columns(table, starts, block, row) copies the other way.
write_columns = _transposer(into_lanes=False)
