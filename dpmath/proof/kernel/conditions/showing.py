"""Showing that a condition holds, by its kind."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dpmath.proof.kernel.conditions import definiteness
from dpmath.proof.kernel.conditions.logic import RELATIONS, negation
from dpmath.proof.kernel.conditions.signs import POSITIVE
from dpmath.proof.terms import ZERO, Binder, Term

if TYPE_CHECKING:
    from dpmath.proof.kernel.context import Context


def shows(ctx: Context, condition: Term) -> bool:
    """Whether a condition that is not a conjunction is shown. `Unproved` if a part of it may be undefined."""
    if isinstance(condition, Binder):
        _, inner, body = ctx.enter(condition)
        return inner.holds(body)
    match condition.op, condition.args:
        case "or", [first, second]:
            if ctx.holds(first) or ctx.holds(second):
                return True
            ctx.normal(first)
            return ctx.assume(negation(first)).holds(second)
        case "converges", [term]:
            ctx.require_defined(term)
            return True
        case "positive_definite", [matrix]:
            return definiteness.of_term(ctx, matrix) == POSITIVE
        case op, [left, right] if left.sort.is_scalar:
            difference = left if right == ZERO else left - right
            return ctx.sign_of(difference) <= RELATIONS[op] or (
                0 in RELATIONS[op] and ctx.scalar(difference).is_zero
            )
        case "==", [left, right]:
            return ctx.normal(left) == ctx.normal(right)
    return False
