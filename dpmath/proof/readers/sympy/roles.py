"""What the places in which a free SymPy symbol stands say about it."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

# Where one of these is an integer, what it is made of is taken for integers too.
_ARITHMETIC = (
    sympy.Add, sympy.Mul, sympy.Pow, sympy.Min, sympy.Max, sympy.Abs, sympy.binomial, sympy.factorial,
)  # fmt: skip
# Unlike a comparison, a rounding or a sine, these do not single out what lies between the integers.
_SMOOTH = (
    sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.gamma, sympy.loggamma, sympy.polygamma,
    sympy.factorial, sympy.binomial, sympy.rf, sympy.ff, sympy.beta, sympy.harmonic, sympy.multigamma,
    sympy.MatrixExpr, sympy.Trace, sympy.Determinant, MatrixElement, AppliedUndef, sympy.Tuple,
)  # fmt: skip
_SIZED = sympy.MatrixSymbol | sympy.Identity | sympy.ZeroMatrix


class Roles:
    """The free symbols, families and functions of some expressions, by how they are used.

    Attributes
    ----------
    integers
        Indices, limits and sizes, and those that a condition calls integers.
    dimensions
        The sizes of matrices.
    counts
        Upper limits of which nothing is said. Who types a plain n there means 0, 1, 2 and so on.
    places
        Rows and columns that no condition bounds, each with the sizes that it must stay below. Who types
        A[i, j] means an entry that exists, counted from the start.
    continuous
        Those that stand where values between the integers matter, each with such a place.
    """

    def __init__(self, expressions: Iterable[Any]) -> None:
        self.integers: set[Any] = set()
        self.dimensions: set[Any] = set()
        self.counts: set[Any] = set()
        self.places: dict[Any, set[Any]] = {}
        self.continuous: dict[Any, Any] = {}
        conditions = []
        for expr in expressions:
            if isinstance(expr, sympy.Expr):
                self._visit(expr, frozenset(), False, None)
            else:
                conditions.append(expr)
        in_the_sides, places = dict(self.continuous), {at: set(sizes) for at, sizes in self.places.items()}
        for condition in conditions:
            self._visit(condition, frozenset(), False, None)
        self.counts -= {symbol for condition in conditions for symbol in condition.free_symbols}
        # An equation or a predicate may make one negative too. Only i ≠ j cannot.
        orders = (each for each in conditions if not isinstance(each, sympy.Ne))
        limited = {symbol for part in (*orders, *self.dimensions) for symbol in part.free_symbols}
        self.places = {
            at: sizes for at, sizes in places.items() if at not in limited and not at.is_nonpositive
        }
        stated = {
            part.arguments[0]
            for condition in conditions
            for part in sympy.And.make_args(condition)
            if isinstance(part, sympy.AppliedPredicate) and part.function == sympy.Q.integer
        }
        self.integers |= {each for each in stated if each.is_Symbol}
        self.continuous = {each: place for each, place in in_the_sides.items() if each not in stated}

    def _visit(self, expr: Any, bound: frozenset[Any], whole: bool, inside: Any) -> None:
        """`whole` says that an integer is needed here, and `inside` is a part around that is not smooth."""
        if isinstance(expr, sympy.Symbol | sympy.Indexed | AppliedUndef) and expr not in bound:
            source = expr.base if isinstance(expr, sympy.Indexed) else expr.func if expr.args else expr
            if whole:
                self.integers.add(source)
            elif inside is not None:
                self.continuous.setdefault(source, inside)
        if isinstance(expr, ExprWithLimits):
            discrete = not isinstance(expr, sympy.Integral)
            for var, *ends in reversed(expr.limits):
                for end in ends:
                    self._visit(end, bound, discrete, inside)
                top = ends[-1].as_coeff_Add()[1] if discrete and ends else None
                if isinstance(top, sympy.Symbol) and top.is_real is None and top not in bound:
                    self.counts.add(top)
                bound |= {var}
            self._visit(expr.function, bound, False, inside)
        elif isinstance(expr, sympy.Subs):
            self._visit(expr.point, bound, False, inside)
            self._visit(expr.expr, bound | set(expr.variables), False, inside)
        else:
            if isinstance(expr, _SIZED):
                self.dimensions |= set(expr.shape) - bound
            if isinstance(expr, MatrixElement) and expr.parent.is_Matrix and inside is None:
                for index, size in zip(expr.indices, expr.parent.shape, strict=True):
                    if isinstance(index, sympy.Symbol) and bound.isdisjoint({index, *size.free_symbols}):
                        self.places.setdefault(index, set()).add(size)
            counts = _counts(expr)
            for at, arg in enumerate(expr.args):
                if at in counts or (whole and isinstance(expr, (*_ARITHMETIC, sympy.Tuple))):
                    self._visit(arg, bound, True, None)
                elif not isinstance(arg, sympy.IndexedBase) and not isinstance(expr, sympy.Idx):
                    self._visit(arg, bound, False, inside if isinstance(expr, _SMOOTH) else expr)


def _counts(expr: Any) -> range:
    """The places among its arguments that only an integer can fill."""
    if isinstance(expr, sympy.Indexed | MatrixElement | sympy.multigamma | sympy.Idx | sympy.MatrixSymbol):
        return range(1, len(expr.args))
    return range(len(expr.args) if isinstance(expr, _SIZED) else isinstance(expr, sympy.bell))
