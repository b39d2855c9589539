"""SymPy expressions as terms, with the meaning that SymPy gives them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from copy import copy
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanFunction

from dpmath.proof.kernel.logic import conjuncts, negation
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.readers.sympy import binders, meanings
from dpmath.proof.readers.sympy.meanings import refusal
from dpmath.proof.readers.sympy.symbols import SIGNS, WHOLENESS, Symbols
from dpmath.proof.terms import (
    INTEGER,
    ONE,
    PI,
    REAL,
    TRUTH,
    ZERO,
    Number,
    Symbol,
    Term,
    add,
    as_term,
    common_sort,
    relation,
)
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.functions import AF, Beta, binomial, falling, multigamma
from dpmath.proof.terms.literals import read_float

TRUE, FALSE = build.Eq(0, 0), build.Ne(0, 0)
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: build.exp(1),
    sympy.GoldenRatio: (1 + build.sqrt(5)) / 2,
    sympy.true: TRUE,
    sympy.false: FALSE,
    **{constant: build.special(name) for name, constant in meanings.CONSTANTS.items()},
}
_PREDICATES: dict[str, Callable[..., Term]] = {
    **SIGNS,
    **WHOLENESS,
    "real": lambda _: TRUE,
    "integer": lambda x: TRUE if x.sort == INTEGER else build.Eq(build.special("floor", x), x),
    "is_true": lambda condition: condition,
    "positive_definite": build.is_positive_definite,
    "symmetric": lambda matrix: build.Eq(matrix.T, matrix),
    "invertible": lambda matrix: build.Ne(build.det(matrix), 0),
    "eq": build.Eq,
    "ne": build.Ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
_FUNCTIONS: dict[type, Callable[..., Term]] = {
    **dict(meanings.PRIMITIVES.values()),
    sympy.MatPow: operator.pow,
    sympy.MatAdd: lambda *terms: add(*sorted(terms, key=lambda term: term.op == "neg")),
    sympy.beta: Beta,
    sympy.loggamma: meanings.loggamma,
    sympy.sign: meanings.sign,
    sympy.Mod: lambda a, b: a - b * build.special("floor", a / b),
    sympy.frac: lambda x: x - build.special("floor", x),
    sympy.lowergamma: lambda a, x: build.special("gammainc", a, 0, x),
    sympy.Heaviside: lambda x, at_zero: build.cases(x > 0, 1, build.cases(x < 0, 0, at_zero)),
}
_SPECIAL = {(function, count): name for (name, count), function in meanings.SPECIAL.items()}
_POLYNOMIAL = {"symbol", "number", "add", "neg", "mul", "div", *meanings.RELATIONS}


def from_sympy(expr: Any) -> Term:
    """The term that means what a SymPy expression means.

    A symbol is real, unless it is assumed to be an integer or is used as one. Its assumptions become its
    standing conditions. What cannot be expressed raises TypeError.

    >>> x = sympy.Symbol("x", positive=True)
    >>> from_sympy(sympy.gamma(x + 1) / x), from_sympy(x).standing
    (Γ(x + 1)/x, (x > 0,))
    """
    return from_sympy_together([expr])[0]


def from_sympy_together(exprs: Iterable[Any]) -> list[Term]:
    """Terms for the sides and conditions of one claim, any of which may be terms or numbers already.

    A symbol that one of them uses as an integer is an integer in all. The conditions are assumed while
    the sides are read, so that a sum whose limits they put in order needs no case for reversed limits.
    """
    values = [sympy.ImmutableMatrix(each) if isinstance(each, sympy.MatrixBase) else each for each in exprs]
    terms = {at: as_term(each) for at, each in enumerate(values) if not _is_sympy(each)}
    unread = {at: each for at, each in enumerate(values) if at not in terms}
    reader = Reader(Symbols(unread.values(), terms.values()))
    terms |= {at: reader.read(each) for at, each in unread.items() if not isinstance(each, sympy.Expr)}
    reader = reader.assuming(term for term in terms.values() if term.sort == TRUTH)
    return [terms[at] if at in terms else reader.read(each) for at, each in enumerate(values)]


def _is_sympy(value: object) -> bool:
    if not isinstance(value, sympy.Basic) and (
        type(value).__module__.startswith("sympy") or hasattr(value, "free_symbols")
    ):
        raise TypeError(f"Expected a SymPy expression, not {type(value).__name__} {value}")
    return isinstance(value, sympy.Basic)


class Reader:
    """Reads an expression at one place: under some bound variables, and knowing some facts."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.bound: dict[Any, Symbol] = {}
        self.facts: tuple[Term, ...] = ()

    def assuming(self, facts: Iterable[Term]) -> Reader:
        inner = copy(self)
        inner.facts += tuple(conjuncts(facts))
        return inner

    def knows(self, condition: Term) -> bool:
        """Whether a condition follows from the simple facts here. Only the form of a term depends on it."""
        free = condition.free.union(*(fact.free for fact in self.facts))
        facts = [*(each for symbol in free for each in symbol.standing), *self.facts]
        simple = [
            fact
            for fact in dict.fromkeys(facts)
            if fact.op == "forall" or all(part.op in _POLYNOMIAL for part in fact.walk())
        ]
        return assuming(*simple).holds(condition)

    def read(self, expr: Any) -> Term:
        if expr in self.bound:
            return self.bound[expr]
        if expr in _CONSTANTS:
            return _CONSTANTS[expr]
        if type(expr) in _FUNCTIONS:
            return _FUNCTIONS[type(expr)](*map(self.read, expr.args))
        if isinstance(expr, AppliedUndef):
            return self.symbols.function(expr)(*map(self.read, expr.args))
        for kind in type(expr).__mro__:
            # A user's subclass may share a name with one of SymPy's classes, and mean something else.
            if not kind.__module__.startswith("sympy."):
                break
            if method := getattr(self, f"read_{kind.__name__}", None):
                return method(expr)
        return self.special(expr)

    def special(self, expr: Any) -> Term:
        if name := _SPECIAL.get((type(expr), len(expr.args))):
            return build.special(name, *map(self.read, expr.args))
        raise refusal(expr)

    def whole(self, expr: Any) -> Term:
        """An integer, such as n(n + 1)/2, which may not look like one."""
        term = self.read(expr)
        return build.special("floor", term) if term.sort == REAL and expr.is_integer else term

    # Numbers and symbols

    def read_Rational(self, expr: sympy.Rational) -> Term:
        return Number(Fraction(int(expr.p), int(expr.q)))

    def read_Float(self, expr: sympy.Float) -> Term:
        fraction = read_float(float(expr))
        nearest = sympy.Float(sympy.Rational(fraction), precision=expr._prec)
        if sympy.Rational(nearest) != sympy.Rational(expr):  # it has digits that a float has lost
            raise ValueError(f"The Float {expr} is not a simple fraction. Write it as Rational(p, q).")
        return Number(fraction)

    def read_Infinity(self, expr: Any) -> Term:
        raise refusal(expr, "infinity can only be a limit of a Sum, a Product or an Integral")

    read_NegativeInfinity = read_Infinity

    def read_Symbol(self, expr: sympy.Symbol) -> Term:
        return self.symbols.scalar(expr)

    def read_Idx(self, expr: sympy.Idx) -> Term:
        ends = [(">=", expr.lower), ("<=", expr.upper)]
        finite = [(op, self.read(end)) for op, end in ends if end is not None and not end.is_infinite]
        return self.symbols.index(expr, lambda index: (relation(op, index, end) for op, end in finite))  # type: ignore[arg-type]

    def read_Indexed(self, expr: sympy.Indexed) -> Term:
        return self.symbols.family(expr)(*map(self.whole, expr.indices))

    # Arithmetic

    def read_Add(self, expr: sympy.Add) -> Term:
        parts = expr.as_ordered_terms() if _can_sort(expr) else list(expr.args)
        first = next((at for at, part in enumerate(parts) if not part.as_coeff_Mul()[0].is_negative), 0)
        return add(*map(self.read, [parts.pop(first), *parts]))

    def read_Mul(self, expr: sympy.Mul) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        negative = False
        for factor in sorted(expr.args, key=sympy.default_sort_key) if _can_sort(expr) else expr.args:
            if isinstance(factor, sympy.Pow) and factor.exp.is_Rational and factor.exp < 0:
                base = self.read(factor.base)
                below.append(base if factor.exp == -1 else base ** self.read(-factor.exp))
            elif isinstance(term := self.read(factor), Number):
                negative ^= term.value < 0
                above.append(Number(abs(term.value.numerator)))
                below.append(Number(term.value.denominator))
            else:
                above.append(term)
        top, bottom = (
            reduce(operator.mul, [x for x in side if x != ONE] or [ONE]) for side in (above, below)
        )
        size = top if bottom == ONE else top / bottom
        return -size if negative else size

    def read_Pow(self, expr: sympy.Pow) -> Term:
        if expr.exp.is_Rational and expr.exp < 0:
            return self.read_Mul(sympy.Mul(1, expr, evaluate=False))
        return self.read(expr.base) ** self.read(expr.exp)

    def read_MinMaxBase(self, expr: Any) -> Term:
        args = [self.read(arg) for arg in expr.args]
        return reduce(meanings.EXTREMES[type(expr).__name__.lower(), common_sort(*args)], args)

    def read_Piecewise(self, expr: sympy.Piecewise) -> Term:
        branches = [(self.read(pair.cond), pair.expr) for pair in expr.args]
        values = [self.assuming([test]).read(value) for test, value in branches]
        term = values[0] / ZERO  # where no condition holds it has no value
        for (test, _), value in zip(branches[::-1], values[::-1], strict=True):
            term = value if test == TRUE else build.cases(test, value, term)
        return term

    def read_KroneckerDelta(self, expr: sympy.KroneckerDelta) -> Term:
        return build.indicator(build.Eq(*map(self.read, expr.args[:2])))

    # Functions of counts

    def of_a_count(self, expr: Any, count: int, natural: Any, general: Any) -> Term:
        """A function whose last argument is an integer, in its plainest form if argument `count` is ≥ 0."""
        args = [self.read(arg) for arg in expr.args]
        if args[-1].sort != INTEGER:
            return self.special(expr)
        return (natural if args[count].sort == INTEGER and self.knows(args[count] >= 0) else general)(*args)

    def read_RisingFactorial(self, expr: Any) -> Term:
        return self.of_a_count(expr, 1, AF, meanings.rf)

    def read_FallingFactorial(self, expr: Any) -> Term:
        return self.of_a_count(expr, 1, falling, meanings.ff)

    def read_binomial(self, expr: Any) -> Term:
        return self.of_a_count(expr, 0, binomial, meanings.choose)

    def read_bell(self, expr: Any) -> Term:
        return self.special(expr) if expr.args[1:] else meanings.bell(self.whole(*expr.args))

    def read_harmonic(self, expr: Any) -> Term:
        count, *order = map(self.read, expr.args)
        if count.sort != INTEGER:
            return self.special(expr)
        return meanings.harmonic_of_order(count, *order) if order else meanings.harmonic(count)

    def read_multigamma(self, expr: Any) -> Term:
        return multigamma(self.read(expr.args[0]), self.whole(expr.args[1]))

    def read_polygamma(self, expr: Any) -> Term:
        return build.digamma(self.read(expr.args[1])) if expr.args[0] == 0 else self.special(expr)

    read_ExprWithLimits = binders.read_limits
    read_Derivative = binders.read_derivative
    read_Subs = binders.read_substitution

    # Matrices

    def read_MatrixSymbol(self, expr: sympy.MatrixSymbol) -> Term:
        return self.symbols.matrix(expr)

    def read_MatrixBase(self, expr: sympy.MatrixBase) -> Term:
        return build.explicit(map(self.read, entries) for entries in expr.tolist())

    def read_MatrixElement(self, expr: Any) -> Term:
        matrix, *place = expr.args
        return build.entry(self.read(matrix), *(self.whole(index + 1) for index in place))

    # Conditions

    def read_Relational(self, expr: sympy.Rel) -> Term:
        return relation(expr.rel_op, self.read(expr.lhs), self.read(expr.rhs))

    def read_AppliedPredicate(self, expr: sympy.AppliedPredicate) -> Term:
        if str(expr.function.name) not in _PREDICATES:
            raise refusal(expr, f"{expr.function} is not supported")
        return _PREDICATES[str(expr.function.name)](*map(self.read, expr.arguments))

    def read_BooleanFunction(self, expr: BooleanFunction) -> Term:
        if isinstance(expr, sympy.And | sympy.Or):
            return reduce(
                operator.and_ if isinstance(expr, sympy.And) else operator.or_, map(self.read, expr.args)
            )
        if (simpler := expr.to_nnf(simplify=False)) != expr:
            return self.read(simpler)
        if isinstance(expr, sympy.Not) and (denied := self.read(*expr.args)).op in meanings.RELATIONS:
            return negation(denied)
        raise refusal(expr)


def _can_sort(expr: sympy.Expr) -> bool:
    """Whether to put the arguments in SymPy's printing order, which it finds by evaluating any constants."""
    return (
        expr.is_commutative and not expr.is_Matrix and not expr.has(sympy.Sum, sympy.Product, sympy.Integral)
    )
