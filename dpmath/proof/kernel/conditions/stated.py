"""What the assumptions say in so many words of one matrix, or of one member of a family."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dpmath.proof.kernel.conditions.logic import conjuncts
from dpmath.proof.terms import Binder, Term
from dpmath.proof.terms.substitution import body_at

if TYPE_CHECKING:
    from dpmath.proof.kernel.context import Context


def instances_about(ctx: Context, call: Term) -> Iterator[Term]:
    """What the "for all" assumptions say of a family's member or a function's value."""
    for universal in ctx.facts.universals if call.op == "call" else ():
        yield from _instances(ctx, universal, call)


def _instances(ctx: Context, condition: Term, call: Term) -> Iterator[Term]:
    if not isinstance(condition, Binder):
        yield from conjuncts([condition])
        return
    values = {
        actual: None
        for part in condition.body.walk()
        if part.op == "call" and part.args[0] == call.args[0]
        for formal, actual in zip(part.args, call.args, strict=True)
        if formal == condition.var and formal.sort.accepts(actual.sort)
    }
    for value in values:
        if ctx.contains(condition.domain, value):
            yield from _instances(ctx, body_at(condition, value), call)


def _about(ctx: Context, matrix: Term) -> list[Term]:
    return [*ctx.facts.stated, *instances_about(ctx, matrix)]


def is_definite(ctx: Context, matrix: Term) -> bool:
    return any(each.op == "positive_definite" and each.args == (matrix,) for each in _about(ctx, matrix))


def is_symmetric(ctx: Context, matrix: Term) -> bool:
    sides = {matrix, matrix.T}
    return any(each.op == "==" and set(each.args) == sides for each in _about(ctx, matrix)) or is_definite(
        ctx, matrix
    )
