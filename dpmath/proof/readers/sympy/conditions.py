"""Reading SymPy's conditions, and the functions that choose by them."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import sympy
from sympy import Q
from sympy.assumptions.relation.binrel import AppliedBinaryRelation
from sympy.logic import boolalg

from dpmath.proof.kernel.logic import negation
from dpmath.proof.readers.sympy.meanings import RELATIONS
from dpmath.proof.readers.sympy.reader import Reader, Readings, Unread, no_value, of_terms
from dpmath.proof.readers.sympy.symbols import SIGNS, WHOLENESS
from dpmath.proof.terms import INTEGER, TRUTH, Symbol, Term, condition, relation
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.operators import Relation

TRUE, FALSE = build.Eq(0, 0), build.Ne(0, 0)
_COMPARISONS: dict[str, Relation] = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _relation(op: Relation, left: Term, right: Term) -> Term:
    if TRUTH in (left.sort, right.sort):
        raise Unread("it compares conditions. Use Equivalent or Xor")
    return relation(op, left, right)


def _is_real(x: Term) -> Term:
    if not (isinstance(x, Symbol) and x.sort.is_scalar):
        raise Unread("only a symbol can be called real. For a formula, give the inequality that makes it so")
    return TRUE


def _is_integer(x: Term) -> Term:
    return TRUE if isinstance(x, Symbol) and x.sort == INTEGER else build.Eq(build.special("floor", x), x)


_MEANINGS: dict[Any, Callable[..., Term]] = {
    **{getattr(Q, name): meaning for name, meaning in (SIGNS | WHOLENESS).items()},
    **{getattr(Q, name): partial(_relation, op) for name, op in _COMPARISONS.items()},
    Q.real: _is_real,
    Q.integer: _is_integer,
    Q.is_true: condition,
    Q.positive_definite: build.is_positive_definite,
    Q.symmetric: lambda matrix: build.Eq(matrix.T, matrix),
    Q.invertible: lambda matrix: build.Ne(build.det(matrix), 0),
}
PREDICATES = {predicate: of_terms(meaning) for predicate, meaning in _MEANINGS.items()}


def _predicate(reader: Reader, predicate: Any, *args: Any) -> Term:
    if predicate not in PREDICATES:
        raise Unread(f"{predicate} is not supported")
    return PREDICATES[predicate](reader, *args)


def _denied(test: Term) -> Term:
    if not all(part.op in (*RELATIONS, "and", "or") for part in test.walk() if part.sort == TRUTH):
        raise Unread(f"the condition {test} cannot be denied")
    return negation(condition(test))


def _all(*tests: Term) -> Term:
    return reduce(operator.and_, tests)


def _any(*tests: Term) -> Term:
    return reduce(operator.or_, tests)


def _either(first: Term, second: Term) -> Term:
    return (first & _denied(second)) | (_denied(first) & second)


_CONNECTIVES: dict[type, Callable[..., Term]] = {
    boolalg.BooleanTrue: lambda: TRUE,
    boolalg.BooleanFalse: lambda: FALSE,
    sympy.And: _all,
    sympy.Or: _any,
    sympy.Not: _denied,
    sympy.Implies: lambda premise, conclusion: _denied(premise) | conclusion,
    sympy.Xor: lambda *tests: reduce(_either, tests),
    sympy.Equivalent: lambda *tests: _all(*tests) | _all(*map(_denied, tests)),
    sympy.ITE: lambda test, then, otherwise: (test & then) | (_denied(test) & otherwise),
}


def _piecewise(reader: Reader, *pairs: Any) -> Term:
    tests = [condition(reader.read(test)) for _, test in pairs]
    values = [reader.assuming([test]).read(value) for test, (value, _) in zip(tests, pairs, strict=True)]
    term = no_value(values[0])
    for test, value in zip(tests[::-1], values[::-1], strict=True):
        term = value if test == TRUE else build.cases(test, value, term)
    return term


def _kronecker(reader: Reader, first: Any, second: Any, span: Any = (-sympy.oo, sympy.oo)) -> Term:
    """1 where the two are equal and lie in the range."""
    if not (isinstance(span, tuple | sympy.Tuple) and len(span) == 2):
        raise Unread(f"its range must be a pair of limits, not {span}")
    indices = reader.read(first), reader.read(second)
    tests = [build.Eq(*indices)]
    for compare, end, endless in zip((operator.ge, operator.le), span, (-sympy.oo, sympy.oo), strict=True):
        if end != endless:
            within = [compare(index, reader.read(end)) for index in indices]
            if not (indices[0].sort == indices[1].sort == INTEGER and any(map(reader.knows, within))):
                tests.append(within[0])
    return build.indicator(_all(*tests))


_OTHERS: Readings = {
    sympy.AppliedPredicate: _predicate,
    AppliedBinaryRelation: _predicate,
    sympy.Piecewise: _piecewise,
    sympy.KroneckerDelta: _kronecker,
}
BRANCHES: Readings = {
    **{kind: of_terms(partial(_relation, op)) for op, kind in RELATIONS.items()},
    **{kind: of_terms(meaning) for kind, meaning in _CONNECTIVES.items()},
    **_OTHERS,
}
