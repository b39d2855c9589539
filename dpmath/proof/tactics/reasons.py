"""Saying why the rules failed, in the writer's own variables. Nothing here decides anything."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.judgement import Gap
from dpmath.proof.kernel.logic import negation
from dpmath.proof.kernel.normal.integrals import is_integral, open_integrals
from dpmath.proof.kernel.rewriting import NO_ALGEBRA, in_own_words
from dpmath.proof.terms import TRUTH, Apply, Binder, Term
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.substitution import body_at


def explain(gap: Gap) -> str:
    """The likeliest cause of a gap in a proof."""
    reason = gap.reason
    match reason.about:
        case [ctx, left, right]:
            reason = _why_unequal(ctx, left, right)
        case [ctx, line]:
            reason = _why_undefined(ctx, line) or reason
    return str(reason)


def missing_condition(ctx: Context, lines: Iterable[Term], refusals: Iterable[Unproved]) -> Term | None:
    """The first condition for want of which a tactic gave up, or a line has no value."""
    for failure in (*refusals, *(_why_no_form(ctx, line) for line in lines)):
        conditions = (
            [part for part in failure.args if isinstance(part, Term) and part.sort == TRUTH]
            if failure
            else []
        )
        if failure and conditions:
            condition = conditions[0]
            for binder in failure.within:
                condition = Binder("forall", binder.var, binder.domain, condition)
            if ctx.is_in_scope(condition) and condition.free:
                return condition
    return None


def _why_unequal(ctx: Context, left: Term, right: Term) -> Unproved:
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


def _why_undefined(ctx: Context, term: Term) -> Unproved | None:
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
    if isinstance(term, Binder) and term.op == "derivative":  # its variable has one value, and runs nowhere
        yield _why_no_form(ctx, body_at(term, *term.domain.args))
    elif isinstance(term, Binder):
        var, inner, body = ctx.enter(term)
        failure = _why_no_form(inner, body)
        yield failure and in_own_words(failure, var, term)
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
