"""Testing a numerical function against one of the book's formulas."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from dpmath.proof.evaluator import Undefined, Unevaluable, evaluate, sample_points
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.results import Result
from dpmath.proof.terms import INTEGER, ONE, Sort, Symbol
from dpmath.theory import results

FEWEST_POINTS = 10
SAFE_RANGE = Decimal("1e-290"), Decimal("1e290")


def assert_implements(
    result: str | Result,
    function: Callable[..., Any],
    *,
    log: bool = False,
    exact: bool = False,
    rtol: float = 1e-9,
    points: int = 60,
) -> None:
    """Assert that a function computes the right side of a result, at many points of its domain.

    Parameters
    ----------
    result : str
        An id in ``dp.results``.
    function : callable
        Its parameters are named as the result's symbols are, and it may leave out those that it does
        not need. Vectors and matrices come as NumPy arrays, and a partition as labels from 0. A family
        such as ``x`` comes as an array with one row a member, and may also be called ``X``.
    log : bool
        Whether the function returns the logarithm.
    exact : bool
        Pass Fractions instead of floats, and require an exact answer wherever the formula has one.
    rtol : float
        The relative error allowed in floats.
    points : int
        How many points to try. They are the same in every run, and include the domain's edges.

    Raises
    ------
    AssertionError
        With the first point at which the two differ, and both values.

    Examples
    --------
    >>> import math
    >>> assert_implements("rising.gamma", lambda alpha, n: math.prod(alpha + i for i in range(n)))
    """
    result = results[result] if isinstance(result, str) else result
    claim = _formula_of(result)
    wanted = _symbols_for(function, claim, result.id)
    compared = 0
    for point in sample_points([claim.rhs, *claim.symbols], claim.given, points):
        inputs = {symbol: _Recorded(value, symbol.sort, exact) for symbol, value in point.items()}
        try:
            expected = evaluate(claim.rhs, {symbol: each.value for symbol, each in inputs.items()})
        except (Undefined, Unevaluable):
            continue
        if not _in_range(expected, log, exact):
            continue
        arguments = {name: inputs[symbol].argument() for name, symbol in wanted.items()}
        _compare(function(**arguments), expected, log, exact, rtol, result.id, arguments)
        compared += 1
    if compared < FEWEST_POINTS:
        raise AssertionError(
            f"{result.id} could be compared at only {compared} points; {FEWEST_POINTS} are needed."
        )


def _formula_of(result: Result) -> Claim:
    if result.defines is not None:
        call = result.defines(*result.defines.params)
        return Claim.stating(call, call, result.defines.domain)
    if not result.equations or result.in_:
        raise ValueError(f"{result.id} is not an equation, so it has no value to compare with.")
    return result.equations[0]


def _symbols_for(function: Callable[..., Any], claim: Claim, id: str) -> dict[str, Symbol]:
    """The symbol for each of the function's parameters."""
    symbols = {symbol.name: symbol for symbol in claim.symbols}
    if unknown := [s.name for s in claim.rhs.free if s.sort.gives and s.sort.takes != (INTEGER,)]:
        raise ValueError(f"{id} holds for any function {unknown[0]}, so it has no one value to compare with.")
    capitals = {
        name.upper(): symbol for name, symbol in symbols.items() if symbol.sort.gives or symbol.sort.shape
    }
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return symbols
    known = capitals | symbols
    if missing := [each.name for each in parameters if each.name not in known and each.default is each.empty]:
        raise TypeError(f"{id} has no symbol {missing[0]}. Name the parameters after {', '.join(symbols)}.")
    return {each.name: known[each.name] for each in parameters if each.name in known}


class _Recorded:
    """A symbol's value, rounded as the function will see it. It notes how much of a family is read."""

    def __init__(self, value: Any, sort: Sort, exact: bool) -> None:
        self.sort, self.exact, self.length, self._given = sort, exact, 0, value
        self.value: Any = self._member if sort.gives else self._rounded(value, sort)

    def _member(self, index: int) -> Any:
        assert self.sort.gives
        self.length = max(self.length, index)
        return self._rounded(self._given(index), self.sort.gives)

    def _rounded(self, value: Any, sort: Sort) -> Any:
        if sort.shape:
            array = np.array(value, dtype=float)
            return array[:, 0] if sort.shape[1] == ONE else array
        if sort.kind == "real":
            return Fraction(value) if self.exact else float(value)
        return value

    def argument(self) -> Any:
        if self.sort.kind == "partition":
            return tuple(label - 1 for label in self.value)
        if self.sort.gives is None:
            return self.value
        member_shape = np.shape(self._rounded(self._given(1), self.sort.gives))
        return np.array([self._member(index + 1) for index in range(self.length)]).reshape(-1, *member_shape)


def _in_range(expected: Any, log: bool, exact: bool) -> bool:
    if isinstance(expected, list) or (exact and isinstance(expected, numbers.Rational)):
        return True
    if isinstance(expected, str):  # beyond even a Decimal
        return False
    return expected > 0 if log else expected == 0 or SAFE_RANGE[0] < abs(expected) < SAFE_RANGE[1]


def _compare(
    got: Any, expected: Any, log: bool, exact: bool, rtol: float, id: str, arguments: dict[str, Any]
) -> None:
    if log:
        top, bottom = (expected, 1) if isinstance(expected, Decimal) else expected.as_integer_ratio()
        expected = float((Decimal(top) / bottom).ln())
        agrees = abs(float(got) - expected) <= rtol * max(1.0, abs(expected))
    elif exact and isinstance(expected, numbers.Rational):
        agrees = got == expected
    else:
        expected, got = np.squeeze(np.array(expected, dtype=float)), np.squeeze(np.array(got, dtype=float))
        agrees = got.shape == expected.shape and np.abs(got - expected).max() <= rtol * np.abs(expected).max()
    if not agrees:
        at = "".join(f"\n  {name} = {np.asarray(value).tolist()}" for name, value in arguments.items())
        raise AssertionError(f"The function gives {got}, but {id} gives {expected}, at{at}")
