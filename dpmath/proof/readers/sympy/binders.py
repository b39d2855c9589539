"""Reading SymPy's sums, products, integrals and derivatives."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

import sympy

from dpmath.proof.kernel.logic import membership, negation
from dpmath.proof.readers.sympy.meanings import refusal
from dpmath.proof.terms import INFINITY, INTEGER, REAL, ZERO, Number, Sort, Symbol, Term
from dpmath.proof.terms import constructors as build

if TYPE_CHECKING:
    from dpmath.proof.readers.sympy.reading import Reader

_INFINITIES = {sympy.oo: INFINITY, -sympy.oo: -INFINITY}


def read_limits(reader: Reader, expr: Any) -> Term:
    if type(expr) not in (sympy.Sum, sympy.Product, sympy.Integral):
        raise refusal(expr)
    if any(len(limit) != 3 for limit in expr.limits):
        raise refusal(expr, "give both limits, since an antiderivative has no single value")
    return nested(reader, expr, list(expr.limits))


def nested(reader: Reader, expr: Any, limits: list[Any]) -> Term:
    """The sum, product or integral over these of its limits, the last of which is outermost."""
    if not limits:
        return reader.read(expr.function)
    source, *ends = limits[-1]
    continuous = isinstance(expr, sympy.Integral)
    read, step = (reader.read, 0) if continuous else (reader.whole, 1)
    lo, hi = (_INFINITIES.get(end) or read(end) for end in ends)
    binder = getattr(build, type(expr).__name__)
    var = variable(source, REAL if continuous else INTEGER, expr)

    def over(lo: Term, hi: Term) -> Term:
        inner = binding(reader, source, var)
        if var not in lo.free | hi.free:
            inner = inner.assuming(membership(binder(var, lo, hi, ZERO).domain, var))
        return binder(var, lo, hi, nested(inner, expr, limits[:-1]))

    if lo == INFINITY or hi == -INFINITY:
        raise refusal(expr, "its limits are reversed")
    if hi == INFINITY or lo == -INFINITY:
        return over(lo, hi)
    in_order = hi >= (lo if continuous else _shifted(lo, -1))
    if reader.knows(in_order):
        return over(lo, hi)
    # SymPy follows Karr: reversed limits give the inverse of what lies between them.
    between = over(_shifted(hi, step), _shifted(lo, -step))
    inverse = 1 / between if isinstance(expr, sympy.Product) else -between
    return inverse if reader.knows(negation(in_order)) else build.cases(in_order, over(lo, hi), inverse)


def variable(source: Any, sort: Sort, scope: Any) -> Symbol:
    """A bound variable. Its range says what it may be, whatever is assumed of the symbol."""
    if not isinstance(source, sympy.Symbol | sympy.Idx):
        raise refusal(scope, f"its variable {source} is not a symbol")
    others = scope.atoms(sympy.Symbol, sympy.Idx, sympy.MatrixSymbol) - {source, *source.args}
    clashes = any(other.name == source.name for other in others)
    return Symbol(source.name, sort, serial=sympy.Dummy().dummy_index if clashes else 0)


def binding(reader: Reader, source: Any, var: Symbol) -> Reader:
    inner = copy(reader)
    inner.bound = {**reader.bound, source: var}
    inner.facts = tuple(fact for fact in reader.facts if var not in fact.free)
    return inner


def read_derivative(reader: Reader, expr: sympy.Derivative) -> Term:
    term = reader.read(expr.expr)
    for source, count in expr.variable_count:
        var = reader.read(source)
        if not isinstance(var, Symbol) or var.sort == INTEGER or not count.is_Integer:
            raise refusal(expr, "a derivative needs a real symbol or a matrix symbol, and a fixed order")
        for _ in range(count):
            term = build.Derivative(var, term)
    return term


def read_substitution(reader: Reader, expr: sympy.Subs) -> Term:
    inner, values = reader, {}
    for source, value in zip(expr.variables, expr.point, strict=True):
        var = variable(source, REAL, expr)
        inner, values[var] = binding(inner, source, var), reader.read(value)
    return inner.read(expr.expr).subs(dict(values))


def _shifted(term: Term, step: int) -> Term:
    return Number(term.value + step) if isinstance(term, Number) else term + step if step else term
