"""Expectations and their relatives. Each is an integral or a sum, under a label that says how to print it."""

from collections.abc import Callable

from dpmath.proof.terms.constructors import integer, log, symbol
from dpmath.proof.terms.definitions import Abbreviation
from dpmath.proof.terms.tree import Term, matrix_sort

# Integrates or sums a term over the values of a density's variable.
Over = Callable[[Term], Term]

_value = symbol("value", matrix_sort(integer("rows"), integer("columns")))
LABELS = {
    name: Abbreviation(name, (_value,), _value, tex="#1") for name in ("E", "Var", "Cov", "KL", "entropy")
}


def is_labelled(term: Term) -> bool:
    return term.op == "apply" and term.label in LABELS.values()


def unlabelled(term: Term) -> Term:
    return unlabelled(term.args[0]) if is_labelled(term) else term


def expectation(over: Over, density: Term, value: Term) -> Term:
    return LABELS["E"](over(value * density))


def covariance(over: Over, density: Term, first: Term, second: Term, name: str = "Cov") -> Term:
    left, right = (each - expectation(over, density, each) for each in (first, second))
    return LABELS[name](over(left * right.T * density))


def divergence(over: Over, density: Term, other: Term) -> Term:
    return LABELS["KL"](over(log(density / other) * density))


def entropy(over: Over, density: Term) -> Term:
    return LABELS["entropy"](over(-log(density) * density))
