"""A user's formula, written as a method with NumPy and SciPy, as compiled functions of pointers."""

import inspect
import math
from collections import namedtuple
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import joblib
from numba import float64, types
from numba.core.cgutils import unpack_tuple
from numba.core.errors import NumbaError
from numba.extending import intrinsic

from . import Lanes, special  # noqa: F401  (it tells numba of the functions that a formula may use)
from .lanes import LANES, OPAQUE, Pointer, opaque, repeat
from .structs import compiled

_SNAPSHOTS: dict[Any, Callable] = {}


class Compiled(NamedTuple):
    """`formula(parameters, n, sums)` is for one cluster. `block_formula(parameters, n, sums, signs, rows)`
    adds each of a block's rows to the sums or takes it away, and is NaN where only `formula` can say.
    """

    formula: Any
    block_formula: Any


def compiled_formula(method: Callable, names: tuple[str, ...], n_sums: int) -> Compiled:
    """Compile `method(self, n, *sums)`, where a named tuple of the parameters stands for `self`."""
    return _compiled_formula(_snapshot(method), names, n_sums)


def _snapshot(function: Callable, callers: tuple[Callable, ...] = ()) -> Callable:
    """A copy of a function, with its globals as they are now. The same globals give the same copy.

    Numba reads globals once, and a notebook may since have changed a constant or defined a helper anew.
    """
    named, callers = dict(inspect.getclosurevars(function).globals), (*callers, function)
    for name, value in named.items():
        if inspect.isfunction(value) and value.__module__ == function.__module__ and value not in callers:
            named[name] = _snapshot(value, callers)
    key = function, *(v if callable(v) or inspect.ismodule(v) else joblib.hash(v) for v in named.values())
    if key in _SNAPSHOTS:
        return _SNAPSHOTS[key]
    scope = function.__globals__ | named
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    return _SNAPSHOTS.setdefault(key, copy)  # Another thread may have come first.


def _sums_with(context: Any, sums: Any, signs: Any, rows: Any) -> Any:
    """The tuple of each `sums[j] + signs * rows[j]`."""

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pairs = zip(unpack_tuple(builder, values[0]), unpack_tuple(builder, values[2]), strict=True)
        parts = [builder.fadd(repeat(builder, old), builder.fmul(values[1], row)) for old, row in pairs]
        return context.make_tuple(builder, rows, parts)

    return rows(sums, signs, rows), emit


_changed: Any = intrinsic(_sums_with)


def _unknown(parameters: Any, n: float, sums: Any, signs: Lanes, rows: Any) -> Lanes:
    return repeat(math.nan)


@cache
def _compiled_formula(method: Callable, names: tuple[str, ...], n_sums: int) -> Compiled:
    def one(parameters: Any, n: float, sums: Any) -> float:
        return method(parameters[0], n, *sums[0])

    def block(parameters: Any, n: float, sums: Any, signs: Lanes, rows: Any) -> Lanes:
        return repeat(method(parameters[0], opaque(n + signs), *_changed(sums[0], signs, rows[0])))

    parameters = Pointer(types.NamedUniTuple(float64, len(names), namedtuple("Parameters", names)))
    cluster = parameters, float64, Pointer(types.UniTuple(float64, n_sums))
    try:
        scalar = compiled(one, float64(*cluster))
    except NumbaError as error:
        raise TypeError(
            f"{method.__qualname__} could not be compiled, for the reason above. It may use its arguments, "
            "the parameters, arithmetic, NumPy's functions of numbers, gammaln, betaln, xlogy, xlog1py, "
            "and plain functions made of those. reference_gibbs has no such limit."
        ) from error
    signature = LANES(*cluster, LANES, Pointer(types.UniTuple(OPAQUE, n_sums)))
    with suppress(NumbaError):  # Lanes lack `if`, `math` and most of NumPy.
        return Compiled(scalar, compiled(block, signature))
    return Compiled(scalar, compiled(_unknown, signature))
