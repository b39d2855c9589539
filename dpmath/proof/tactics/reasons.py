"""Saying why the rules failed, in the writer's own variables. Nothing here decides anything."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from dpmath.proof.kernel.conditions.logic import negation
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import is_integral, open_integrals
from dpmath.proof.terms import Apply, Binder, Symbol, Term
from dpmath.proof.terms.definitions import Abbreviation, unfolded

NO_ALGEBRA = "algebra does not turn one side into the other"


def in_own_words(failure: Unproved, names: Mapping[Symbol, Term]) -> Unproved:
    """The failure with each renamed bound variable called what it was before."""
    return Unproved(*(part.subs(dict(names)) if isinstance(part, Term) else part for part in failure.args))


def why_unequal(ctx: Context, left: Term, right: Term) -> Unproved:
    """The best account of why `equal` failed."""
    if failure := _why_no_form(ctx, left) or _why_no_form(ctx, right):
        return failure
    try:
        unshared = open_integrals(ctx, left) ^ open_integrals(ctx, right)
    except Unproved as reason:
        return reason
    if not unshared:
        return Unproved(NO_ALGEBRA)
    integral = next((part for side in (left, right) for part in side.walk() if is_integral(part)), None)
    return Unproved("no rule works out", integral or "an integral or series within a definition")


def why_undefined(ctx: Context, term: Term) -> Unproved | None:
    """Why a term was not shown to have a value; None if it was."""
    try:
        ctx.require_defined(term)
    except Unproved as failure:
        return _why_no_form(ctx, term) or failure
    return None


def _why_no_form(ctx: Context, term: Term) -> Unproved | None:
    """The failure of the innermost part that has no normal form."""
    try:
        ctx.normal(term)
    except Unproved as failure:
        return next(filter(None, _failures_within(ctx, term)), failure)
    return None


def _failures_within(ctx: Context, term: Term) -> Iterator[Unproved | None]:
    if isinstance(term, Binder):
        var, inner, body = ctx.enter(term)
        failure = _why_no_form(inner, body)
        yield failure and in_own_words(failure, {var: term.var})
    elif term.op == "cases":
        test, then, otherwise = term.args
        yield _why_no_form(ctx, test)
        if ctx.decide(test) is None:
            yield _why_no_form(ctx.assume(test), then) or _why_no_form(ctx.assume(negation(test)), otherwise)
    else:
        yield from (_why_no_form(ctx, arg) for arg in term.args if arg.op != "lambda")
        if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
            in_domain = all(map(ctx.holds, term.definition.conditions(term.args)))
            yield _why_no_form(ctx, unfolded(term.definition, term.args)) if in_domain else None
