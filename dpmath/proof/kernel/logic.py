"""Conditions as terms: their parts, their negations, and those that a domain imposes."""

from collections.abc import Iterable, Iterator

from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import INFINITY, INTEGER, TRUTH, Symbol, Term
from dpmath.proof.terms.constructors import Eq, ForAll, Ne, Sum, is_positive_definite, items
from dpmath.proof.terms.operators import Op

# The signs of left − right for which each relation holds.
RELATIONS: dict[Op, frozenset[int]] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
MIRRORED: dict[Op, Op] = {"<": ">", "<=": ">=", "==": "==", "!=": "!="}
_OPPOSITES: dict[Op, Op] = {
    "<": ">=",
    "<=": ">",
    "==": "!=",
    "!=": "==",
    ">=": "<",
    ">": "<=",
    "and": "or",
    "or": "and",
}


def negation(condition: Term) -> Term:
    if condition.op not in _OPPOSITES:
        raise Unproved("no rule splits cases on", condition)
    args = condition.args if condition.op in RELATIONS else tuple(map(negation, condition.args))
    return Term(_OPPOSITES[condition.op], args, TRUTH)


def conjuncts(conditions: Iterable[Term]) -> Iterator[Term]:
    for condition in conditions:
        yield from conjuncts(condition.args) if condition.op == "and" else [condition]


def is_infinite(domain: Term) -> bool:
    return domain.op == "range" and domain.args[1] == INFINITY


def membership(domain: Term, value: Term) -> list[Term]:
    """The conditions under which `value` lies in a binder's domain."""
    match domain.op, domain.args:
        case "range", [lo, hi, *skip]:
            return [value >= lo, *([] if hi == INFINITY else [value <= hi]), *(Ne(value, j) for j in skip)]
        case "interval", [lo, hi]:
            return [*([] if lo == -INFINITY else [value > lo]), *([] if hi == INFINITY else [value < hi])]
        case "partitions", [count]:
            return [Eq(items(value), count)]
        case "cone", _:
            return [is_positive_definite(value)]
        case "simplex", [count]:
            i = Symbol("i", INTEGER)
            return [ForAll(i, 1, count, value[i] > 0), Eq(Sum(i, 1, count, value[i]), 1)]
        case "counts", [cells, total]:
            i = Symbol("i", INTEGER)
            return [ForAll(i, 1, cells, value[i] >= 0), Eq(Sum(i, 1, cells, value[i]), total)]
    return []


def inhabitation(domain: Term) -> list[Term]:
    """The conditions under which a binder's domain is not empty."""
    match domain.op, domain.args:
        case "range", [lo, hi, *skip] if hi != INFINITY:
            return [hi >= lo + len(skip)]
        case "interval", [lo, hi] if hi != INFINITY and lo != -INFINITY:
            return [lo < hi]
        case "partitions", [count]:
            return [count >= 0]
        case "simplex", [count]:
            return [count >= 1]
        case "counts", [cells, total]:
            return [cells >= 1, total >= 0]
    return []
