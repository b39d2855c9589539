"""A reader's formulas as terms, and two of them as a claim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from dpmath.proof.evaluator.ties import symmetric_matrices
from dpmath.proof.kernel.claims import Claim, require_distinct_names
from dpmath.proof.kernel.conditions.stated import is_symmetric
from dpmath.proof.kernel.logic import membership
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.terms import Binder, Symbol, Term, as_term, is_sympy, relation, shape
from dpmath.proof.terms.constructors import SYMMETRIC
from dpmath.proof.terms.members import varied
from dpmath.proof.terms.substitution import rebuild

MOST_LEVELS, MOST_PARTS = 120, 20_000
TOO_LARGE = (
    f"A formula may nest {MOST_LEVELS} levels deep and have {MOST_PARTS:,} parts. "
    "Write a long sum or product with Sum or Product."
)


def listed(value: Any) -> list[Any]:
    """One thing or several, as a list."""
    several = isinstance(value, Iterable) and not isinstance(value, str) and not is_sympy(value)
    return list(value) if several else [] if value is None else [value]


def read(formulas: Sequence[Any]) -> list[Term]:
    """The formulas as terms. They are read together, so that a symbol means one thing in all."""
    try:
        terms = _as_terms(formulas)
    except RecursionError:
        raise ValueError(TOO_LARGE) from None
    if any(term.height > MOST_LEVELS or term.weight > MOST_PARTS for term in terms):
        raise ValueError(TOO_LARGE)
    require_distinct_names(terms)
    return terms


def with_latex_kept(*groups: Sequence[Any]) -> list[list[str | Term]] | None:
    """If any formula is LaTeX, the groups with all the other formulas read."""
    formulas = [each for group in groups for each in group]
    if not any(isinstance(each, str) for each in formulas):
        return None
    terms = iter(read([each for each in formulas if not isinstance(each, str)]))
    return [[each if isinstance(each, str) else next(terms) for each in group] for group in groups]


def _as_terms(formulas: Sequence[Any]) -> list[Term]:
    if not any(map(is_sympy, formulas)):
        return list(map(as_term, formulas))
    from dpmath.proof.readers.sympy import from_sympy_together

    return from_sympy_together(formulas)


def claim_of(left: Term, right: Term, given: Iterable[Term], in_: tuple[Symbol, ...] = ()) -> Claim:
    """The claim about two lines, which must be numbers or matrices."""
    shape(left), shape(right)
    claim = Claim.stating(left, right, map(_two_sided, given), in_)
    return replace(claim, lhs=_keeping(claim.given, claim.lhs), rhs=_keeping(claim.given, claim.rhs))


def _two_sided(condition: Term) -> Term:
    """|x| < c as −c < x and x < c, which says the same in the form that the rules can use."""
    if condition.op in (">", ">=") and condition.args[1].op == "abs":
        condition = relation("<" if condition.op == ">" else "<=", *reversed(condition.args))
    if condition.op in ("<", "<=") and condition.args[0].op == "abs":
        (value,), bound = condition.args[0].args, condition.args[1]
        return (
            (value > -bound) & (value < bound)
            if condition.op == "<"
            else (value >= -bound) & (value <= bound)
        )
    return condition


def _keeping(known: Sequence[Term], term: Term) -> Term:
    """The term with each derivative by a matrix that is stated to be symmetric marked as keeping it so."""
    if not any(part.op == "at" and part.args[0].sort.shape for part in term.walk()):
        return term
    if not isinstance(term, Binder):
        return rebuild(term, tuple(_keeping(known, arg) for arg in term.args))
    domain, inside = _keeping(known, term.domain), known
    if term.op != "derivative":
        inside = [*(each for each in known if term.var not in each.free), *membership(domain, term.var)]
    elif _is_symmetric(known, varied(term)):
        domain = Term("at", domain.args, domain.sort, SYMMETRIC)
    return Binder(term.op, term.var, domain, _keeping(inside, term.body))


def _is_symmetric(known: Sequence[Term], point: Term) -> bool:
    if point.op == "call" and point.sort.shape:  # a condition may speak of some members only
        return is_symmetric(assuming(*known), point)
    return point in symmetric_matrices(known)
