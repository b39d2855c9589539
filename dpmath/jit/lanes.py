"""Sixteen floats that the processor handles at once, and bare pointers, for use inside compiled code.

Numba vectorises only the simplest loops, and none that takes a logarithm. With this type a formula is
written once, as if for one item, and computed for a block of items. LLVM lowers it to whichever
vector instructions the machine has. A comparison gives a mask: an integer with one bit for each lane.

A pointer is indexed like a flat array, and `pointer[k:]` is the rest of it. It checks no bounds and counts
no references, which would cost more than the arithmetic.
"""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import float64, int32, int64, types
from numba.core.typing.templates import infer_global, make_concrete_template, signature
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.polynomial import Chebyshev, Polynomial

from . import WIDTH, where

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_FUSED = ("contract",)
CALLABLE: set[Callable] = set()


class _LanesType(types.Type):
    """Numba's type for `WIDTH` floats."""


class Address(types.Type):
    """Numba's type for whatever is held as an address."""


class Pointer(Address):
    def __init__(self, item: types.Type) -> None:
        self.item = item
        super().__init__(f"Pointer({item})")

    @property
    def key(self) -> types.Type:
        """Numba would go by the name, which two families' tuples of parameters share."""
        return self.item


LANES = _LanesType("Lanes")
# Lanes as a user's formula gets them. They cannot be compared, since a mask would pass for one truth value.
OPAQUE = _LanesType("Opaque")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))
register_model(Pointer)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))


def entry(builder: Any, address: Any, index: Any, kind: Any) -> Any:
    """The place of an entry in an array of this LLVM type."""
    return builder.gep(builder.inttoptr(address, ir.PointerType()), [index], source_etype=kind)


@type_callable(operator.getitem)
def _type_reading(context: Any) -> Callable:
    def typer(pointer: Any, index: Any) -> Any:
        if isinstance(pointer, Pointer) and index != LANES:
            onward = isinstance(index, types.SliceType)
            return pointer(pointer, index) if onward else pointer.item(pointer, int64)
        return None

    return typer


@type_callable(operator.setitem)
def _type_writing(context: Any) -> Callable:
    return lambda to, index, value: types.none(to, int64, to.item) if isinstance(to, Pointer) else None


@lower_builtin(operator.getitem, Pointer, int64)
@lower_builtin(operator.getitem, Pointer, types.SliceType)
@lower_builtin(operator.setitem, Pointer, int64, types.Any)
def _access(context: Any, builder: Any, call: Any, values: Any) -> Any:
    kind, (address, index, *stored) = context.get_value_type(call.args[0].item), values
    if isinstance(call.args[1], types.SliceType):
        return builder.ptrtoint(entry(builder, address, builder.extract_value(index, 0), kind), WORD)
    if stored:
        builder.store(stored[0], entry(builder, address, index, kind), align=4)
        return context.get_dummy_value()
    return builder.load(entry(builder, address, index, kind), align=4, typ=kind)


def _primitive(*cases: Any, of: Any = None) -> Callable[[Callable], Callable]:
    """Let compiled code call `emit(builder, *arguments)`, which writes LLVM, by its own name or another."""

    def define(emit: Callable) -> Callable:
        CALLABLE.add(function := of or emit)
        infer_global(function, types.Function(make_concrete_template(emit.__name__, function, cases)))
        for case in cases:
            lower_builtin(function, *case.args)(lambda _, builder, call, values: emit(builder, *values))
        return emit

    return define


def _constant(value: float, kind: Any = _FLOATS) -> Any:
    return ir.Constant(kind, [value] * WIDTH)


def _mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), WORD)


def _pairs(result: Any, *first: Any, of: Any = LANES) -> list[Any]:
    """The signatures of a function of lanes and lanes, or of lanes and a float."""
    return [signature(result, *first, *two) for two in [(of, of), (of, float64), (float64, of)]]


@_primitive(LANES(float64), LANES(OPAQUE))
def repeat(builder: Any, value: Any) -> Any:
    """`repeat(value)`: one number in every lane, or opaque lanes as plain ones."""
    if isinstance(value.type, ir.VectorType):
        return value
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, WIDTH), None), value, _INDEX(0))
    return builder.shuffle_vector(single, single, _constant(0, ir.VectorType(_INDEX, WIDTH)))


@_primitive(OPAQUE(LANES))
def opaque(builder: Any, values: Any) -> Any:
    return values


@_primitive(int64(Pointer(int32), int64, int64))
def matching(builder: Any, address: Any, block: Any, value: Any) -> Any:
    """`matching(labels, block, label)`: the mask of the items of a block that have this label."""
    kind = ir.VectorType(_INDEX, WIDTH)
    labels = builder.load(entry(builder, address, block, kind), align=4, typ=kind)
    return _mask(builder, builder.icmp_signed("==", labels, repeat(builder, builder.trunc(value, _INDEX))))


@_primitive(Pointer(float64)(Pointer(LANES)))
def floats(builder: Any, address: Any) -> Any:
    """`floats(blocks)`: the same memory, to be indexed by row × `WIDTH` + lane."""
    return address


@_primitive(LANES(Pointer(float64)))
def lanes_at(builder: Any, address: Any) -> Any:
    """`lanes_at(pointer)`: the next `WIDTH` floats."""
    return builder.load(entry(builder, address, WORD(0), _FLOATS), align=8, typ=_FLOATS)


@_primitive(LANES(Pointer(float64), LANES), of=operator.getitem)
def _look_up(builder: Any, address: Any, positions: Any) -> Any:
    indices, found = builder.fptosi(positions, ir.VectorType(_INDEX, WIDTH)), _constant(0.0)
    for lane in map(_INDEX, range(WIDTH)):
        place = entry(builder, address, builder.extract_element(indices, lane), ir.DoubleType())
        found = builder.insert_element(found, builder.load(place, typ=ir.DoubleType()), lane)
    return found


@_primitive(*_pairs(LANES, int64), LANES(int64, float64, float64), of=where)
def _where(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    flags = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(flags, repeat(builder, chosen), repeat(builder, otherwise))


@_primitive(int64(int64))
def first_lane(builder: Any, mask: Any) -> Any:
    """`first_lane(mask)`: the lowest lane of a mask that is not empty."""
    return builder.cttz(mask, ir.IntType(1)(1))


@_primitive(LANES(LANES))
def running_sum(builder: Any, values: Any) -> Any:
    """`running_sum(values)`: each lane plus those before it."""
    for step in (2**power for power in range(WIDTH.bit_length() - 1)):
        earlier = ir.Constant(ir.VectorType(_INDEX, WIDTH), list(range(WIDTH - step, 2 * WIDTH - step)))
        values = builder.fadd(values, builder.shuffle_vector(_constant(0.0), values, earlier))
    return values


@_primitive(LANES(LANES), of=math.floor)
def _floor(builder: Any, x: Any) -> Any:
    """For the small numbers x ≥ 0."""
    return builder.sitofp(builder.fptosi(x, ir.VectorType(_INDEX, WIDTH)), _FLOATS)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return builder.fadd(builder.fmul(a, b, flags=_FUSED), c, flags=_FUSED)


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    """Horner's scheme in x², for the even and the odd terms side by side. Estrin's runs out of registers."""
    square = builder.fmul(x, x)
    even, odd = (
        reduce(lambda high, low: _multiply_add(builder, high, square, low), map(_constant, terms[::-1]))
        for terms in (coefficients[::2], coefficients[1::2])
    )
    return _multiply_add(builder, odd, x, even)


def _economised(series: list[float], terms: int, low: float, high: float) -> list[float]:
    """The coefficients of a shorter polynomial that is as good as a power series from `low` to `high`."""
    tail = Polynomial([0] * terms + series[terms:]).convert([low, high], Chebyshev).truncate(terms)
    return [*map(float, tail.convert(kind=Polynomial) + Polynomial(series[:terms]))]


# Added to a small float, this rounds it to an integer, which can then be read from the sum's low bits.
_ROUNDER = 1.5 * 2.0**52
_ROUNDER_BITS = 0x4338000000000000
_ONE_BITS, _SQRT_HALF_BITS = 0x3FF0000000000000, 0x3FE6A09E667F3BCD
_EXP_SERIES = _economised([1 / math.factorial(power) for power in range(16)], 12, -0.347, 0.347)
_LOG_SERIES = _economised([2 / odd for odd in range(1, 27, 2)], 8, 0, 0.0295)


@_primitive(LANES(LANES), of=math.exp)
def _exp(builder: Any, x: Any) -> Any:
    """2^k times the Taylor series at x − k log 2. It is 0 below −700 and for NaN, and stops rising at 700."""
    counts = builder.fcmp_ordered(">=", x, _constant(-700.0))
    x = builder.select(builder.fcmp_ordered("<", x, _constant(700.0)), x, _constant(700.0))
    rounded = _multiply_add(builder, x, _constant(1 / math.log(2)), _constant(_ROUNDER))
    rest = _multiply_add(builder, builder.fsub(rounded, _constant(_ROUNDER)), _constant(-math.log(2)), x)
    series = _polynomial(builder, rest, _EXP_SERIES)
    exponent = builder.shl(builder.bitcast(rounded, _INTEGERS), _constant(52, _INTEGERS))
    value = builder.bitcast(builder.add(builder.bitcast(series, _INTEGERS), exponent), _FLOATS)
    return builder.select(counts, value, _constant(0.0))


@_primitive(LANES(LANES), of=math.log)
def _log(builder: Any, x: Any) -> Any:
    """For x = 2^k m > 0 with m near 1: k log 2 plus the series of 2 artanh((m − 1)/(m + 1))."""
    # Here the exponent's bits are k + 1023, which has no sign: AVX2 cannot shift signed words.
    bits = builder.add(builder.bitcast(x, _INTEGERS), _constant(_ONE_BITS - _SQRT_HALF_BITS, _INTEGERS))
    power = builder.or_(builder.lshr(bits, _constant(52, _INTEGERS)), _constant(_ROUNDER_BITS, _INTEGERS))
    k = builder.fsub(builder.bitcast(power, _FLOATS), _constant(_ROUNDER + 1023))
    mantissa = builder.and_(bits, _constant(2**52 - 1, _INTEGERS))
    m = builder.bitcast(builder.add(mantissa, _constant(_SQRT_HALF_BITS, _INTEGERS)), _FLOATS)
    z = builder.fdiv(builder.fsub(m, _constant(1.0)), builder.fadd(m, _constant(1.0)))
    series = _polynomial(builder, builder.fmul(z, z), _LOG_SERIES)
    return _multiply_add(builder, k, _constant(math.log(2)), builder.fmul(z, series))


def _operator(function: Callable, emit: Callable, cases: list[Any]) -> None:
    _primitive(*cases, of=function)(
        lambda builder, a, b: emit(builder, repeat(builder, a), repeat(builder, b))
    )


_ARITHMETIC = _pairs(LANES) + _pairs(OPAQUE, of=OPAQUE)
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _operator(_function, partial(getattr(ir.IRBuilder, _instruction), flags=_FUSED), _ARITHMETIC)
_operator(operator.gt, lambda builder, a, b: _mask(builder, builder.fcmp_ordered(">", a, b)), _pairs(int64))
# NaN gives b.
_operator(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), _pairs(LANES))
_primitive(float64(LANES, int64), of=operator.getitem)(ir.IRBuilder.extract_element)
