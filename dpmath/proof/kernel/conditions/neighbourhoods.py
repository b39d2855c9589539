"""What still holds near the point at which a derivative is taken."""

from contextlib import suppress

from dpmath.proof.kernel.algebra.atoms import term_key
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.integrals import require_convergence
from dpmath.proof.terms import REAL, Binder, Symbol, Term
from dpmath.proof.terms.constructors import Derivative


def enter(ctx: Context, binder: Binder) -> tuple[Symbol, Context, Term]:
    """As `ctx.enter`. A derivative's variable ranges over some open interval round its point."""
    var, inner, body = ctx.enter(binder)
    point = binder.domain.args[0] if binder.op == "derivative" else None
    if isinstance(point, Symbol) and point.sort == REAL:
        about_it = sorted((each for each in ctx.facts.stated if point in each.free), key=term_key)
        kept = [each for each in about_it if _is_open(inner, each, point, var)]
        inner = inner.assume(*(each.subs({point: var}) for each in sorted(kept, key=lambda c: c.weight)))
    return var, inner, body


def _is_open(ctx: Context, condition: Term, point: Symbol, nearby: Symbol) -> bool:
    """Whether a condition that holds at the point holds near it: it is strict, and its sides are smooth."""
    with suppress(Unproved, TypeError):
        if isinstance(condition, Binder):
            finite = condition.domain.op == "range" and not is_infinite(condition.domain)
            _, inner, body = ctx.enter(condition)
            return finite and point not in condition.domain.free and _is_open(inner, body, point, nearby)
        if condition.op in ("<", ">", "!=", "positive_definite"):
            for side in condition.args:
                require_convergence(ctx, slope := Derivative(point, side))  # first, as it asks no more
                ctx.normal(slope)
            if condition.op != "positive_definite":
                return True
            moved = ctx.matrix(condition.args[0].subs({point: nearby}))
            return moved == moved.T
    return False
