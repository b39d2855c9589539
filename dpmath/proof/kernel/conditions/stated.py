"""What the assumptions say in so many words of one matrix, or of one member of a family."""

from collections.abc import Iterator

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.logic import conjuncts
from dpmath.proof.terms import Binder, Term
from dpmath.proof.terms.constructors import Eq, is_positive_definite
from dpmath.proof.terms.substitution import body_at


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


def _is_stated(ctx: Context, matrix: Term, *conditions: Term) -> bool:
    known = ctx.facts.stated.union(instances_about(ctx, matrix))
    return not known.isdisjoint(conditions)


def is_definite(ctx: Context, matrix: Term) -> bool:
    return _is_stated(ctx, matrix, is_positive_definite(matrix))


def is_symmetric(ctx: Context, matrix: Term) -> bool:
    return _is_stated(ctx, matrix, *_statements_of_symmetry(matrix))


def has_symmetric_members(ctx: Context, family: Term) -> bool:
    """Whether any member is stated to be symmetric."""
    parts = {part for condition in ctx.facts.stated for part in condition.walk()}
    members = (part for part in parts if part.op == "call" and part.args[0] == family)
    return any(each in parts for member in members for each in _statements_of_symmetry(member))


def _statements_of_symmetry(matrix: Term) -> list[Term]:
    is_square = len(set(matrix.sort.shape)) == 1
    return [is_positive_definite(matrix), Eq(matrix, matrix.T), Eq(matrix.T, matrix)] if is_square else []
