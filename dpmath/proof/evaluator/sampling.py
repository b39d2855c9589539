"""Points and values in plain Python, for testing numerical code against a formula."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from dpmath.proof.evaluator.interpreter import Interpreter, Scope
from dpmath.proof.evaluator.opinions import THOROUGH
from dpmath.proof.evaluator.partitions import from_labels
from dpmath.proof.evaluator.points import Survey
from dpmath.proof.evaluator.precision import working_precision
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.unknowns import Unknowns
from dpmath.proof.evaluator.values import Family, Value, matrix, plain
from dpmath.proof.terms import Sort, Symbol, Term


def sample_points(
    terms: Sequence[Term], given: Sequence[Term], count: int, seed: int = 0
) -> Iterator[dict[Symbol, Any]]:
    """Up to `count` points that satisfy the conditions, edges of the domain among them.

    Numbers are ints and Fractions. A matrix or a vector is a list of rows, even when it is 1 × 1. A
    partition is a tuple of labels from 1. A family is called with an index.

    Examples
    --------
    >>> from dpmath.proof.terms.constructors import integer
    >>> n, k = integer("n"), integer("k")
    >>> all(1 <= point[k] <= point[n] for point in sample_points([], [k >= 1, k <= n], 20))
    True
    """
    with working_precision():
        points = list(Survey(terms, Solver(Unknowns(terms, given), THOROUGH.accuracy), seed).points(count))
        plain_points = [{each: _outward(point[each], each.sort) for each in point} for point, _ in points]
    yield from plain_points


def evaluate(term: Term, point: Mapping[Symbol, Any]) -> Any:
    """The value of a term: exact if it can be, and otherwise a Decimal of up to 50 correct digits.

    Values are given and returned as `sample_points` makes them. Floats and arrays will do too, and a
    family may be any callable, or a sequence that is counted from 1.

    Raises
    ------
    Undefined
        If the term has no value at the point.
    Unevaluable
        If its value could not be found.

    Examples
    --------
    >>> from dpmath.proof.terms.constructors import Gamma, real
    >>> x = real("x")
    >>> evaluate(Gamma(x) / 4, {x: 4}), float(evaluate(Gamma(x), {x: 0.5}))
    (Fraction(3, 2), 1.772453850905516)
    """
    if missing := sorted(symbol.name for symbol in term.free - point.keys()):
        raise ValueError(f"No value is given for {', '.join(missing)}")
    values = {symbol: _inward(point[symbol], symbol.sort) for symbol in term.free}
    with working_precision():
        return _outward(Interpreter(THOROUGH.accuracy).value(term, Scope(values)), term.sort)


class _PlainFamily:
    def __init__(self, family: Family, sort: Sort) -> None:
        self.family, self.sort = family, sort

    def __call__(self, *index: Any) -> Any:
        with working_precision():
            return _outward((self.family.row if self.sort.gives else self.family.at)(index), self.sort)


def _outward(value: Value, sort: Sort) -> Any:
    if isinstance(value, Family) and sort.gives:
        return _PlainFamily(value, sort.gives)
    result = plain(value)
    return [[result]] if sort.shape and not isinstance(result, list) else result


def _inward(value: Any, sort: Sort) -> Value:
    if isinstance(value, _PlainFamily | Family):
        return value if isinstance(value, Family) else value.family
    if (gives := sort.gives) is not None:
        look_up: Any = value if callable(value) else dict(enumerate(value, 1)).__getitem__
        count = len(sort.takes)
        if gives.gives:
            return Family(lambda index: _inward(look_up(*index[:count]), gives).at(index[count:]))
        return Family(lambda index: _inward(look_up(*index), gives))
    if sort.kind == "partition":
        return from_labels(value)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        rows = [row if isinstance(row, list | tuple) else [row] for row in value]
        return matrix(len(rows), len(rows[0]), [_exact(entry) for row in rows for entry in row])
    return _exact(value)


def _exact(number: Any) -> Value:
    top, bottom = map(int, Fraction(number).as_integer_ratio())
    return top if bottom == 1 else fmpq(top, bottom)
