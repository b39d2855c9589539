"""Reading SymPy's sums, products, integrals, derivatives and substitutions."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import sympy
from sympy.tensor.array.array_derivatives import ArrayDerivative

from dpmath.proof.kernel.logic import membership, negation
from dpmath.proof.readers.sympy.reader import Reader, Readings, Unread
from dpmath.proof.terms import INFINITY, INTEGER, REAL, ZERO, Binder, Number, Sort, Symbol, Term
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.members import Derivative

HIGHEST_ORDER = 100

_INFINITIES = {sympy.oo: INFINITY, -sympy.oo: -INFINITY}


def _over_limits(binder: Callable[..., Term], reader: Reader, body: Any, *limits: Any) -> Term:
    """The sum, product or integral over some limits, the last of which is outermost."""
    if not limits:
        return reader.read(body)
    if len(limits[-1]) != 3:
        raise Unread("give both limits, since an antiderivative has no single value")
    source, *ends = limits[-1]
    continuous = binder is build.Integral
    read, step = (reader.read, 0) if continuous else (reader.whole, 1)
    lo, hi = (_INFINITIES.get(end) or read(end) for end in ends)
    var = _variable(reader, source, REAL if continuous else INTEGER, sympy.Tuple(body, *limits))

    def over(lo: Term, hi: Term) -> Term:
        inner, empty = reader.binding(source, var), binder(var, lo, hi, ZERO)
        if isinstance(empty, Binder) and var not in lo.free | hi.free:
            inner = inner.assuming(membership(empty.domain, var))
        return binder(var, lo, hi, _over_limits(binder, inner, body, *limits[:-1]))

    if lo == INFINITY or hi == -INFINITY:
        raise Unread("its limits are reversed")
    if not continuous and (lo.sort != INTEGER or (hi.sort != INTEGER and hi != INFINITY)):
        raise Unread(f"each limit must be an integer, and {lo if lo.sort != INTEGER else hi} need not be")
    if hi == INFINITY or lo == -INFINITY:
        return over(lo, hi)
    in_order = hi >= _shifted(lo, -step)
    if reader.knows(in_order):
        return over(lo, hi)
    # SymPy follows Karr: reversed limits give the inverse of what lies between them.
    between = over(_shifted(hi, step), _shifted(lo, -step))
    inverse = 1 / between if binder is build.Product else -between
    return inverse if reader.knows(negation(in_order)) else build.cases(in_order, over(lo, hi), inverse)


def _shifted(term: Term, step: int) -> Term:
    return Number(term.value + step) if isinstance(term, Number) else term + step if step else term


def _variable(reader: Reader, source: Any, sort: Sort, scope: Any) -> Symbol:
    """A bound variable, unlike all else in its scope. Its range says what it may be, whatever is assumed."""
    label = source.label if type(source) is sympy.Idx else source
    if type(label) not in (sympy.Symbol, sympy.Dummy):
        raise Unread(f"its variable must be a symbol, and {source} is a {type(label).__name__}")
    others = scope.atoms(sympy.Symbol, sympy.Idx, sympy.MatrixSymbol) - {source, label}
    namesakes = [other for other in others if other.name == label.name]
    taken = {getattr(other, "dummy_index", 0) for other in namesakes} | ({0} if namesakes else set())
    taken |= {var.serial for other, var in reader.bound.items() if other != source and var.name == label.name}
    return Symbol(label.name, sort, serial=next(serial for serial in count() if serial not in taken))


def _derivative(reader: Reader, body: Any, *orders: Any) -> Term:
    term = reader.read(body)
    for source, order in orders:
        var = reader.read(source)
        if var.op not in ("symbol", "entry", "call") or var.sort == INTEGER or source.is_Function:
            raise Unread(f"a derivative needs a real symbol or a matrix symbol, and {source} is neither")
        if not (order.is_Integer and 0 <= order <= HIGHEST_ORDER):
            raise Unread(f"the order of a derivative must be fixed and at most {HIGHEST_ORDER}, not {order}")
        for _ in range(order):
            term = Derivative(var, term)
    return term


def _substitution(reader: Reader, body: Any, sources: Any, point: Any) -> Term:
    inner, values = reader, {}
    for source, value in zip(sources, point, strict=True):
        if value.has(*(other for other in sources if other != source)):
            raise Unread("one value mentions another variable, so their order matters. Nest two Subs")
        var = _variable(inner, source, REAL, sympy.Tuple(body, sources))
        inner, values[var] = inner.binding(source, var), reader.read(value)
    return inner.read(body).subs(dict(values))


BRANCHES: Readings = {
    sympy.Sum: partial(_over_limits, build.Sum),
    sympy.Product: partial(_over_limits, build.Product),
    sympy.Integral: partial(_over_limits, build.Integral),
    sympy.Derivative: _derivative,
    ArrayDerivative: _derivative,
    sympy.Subs: _substitution,
}
