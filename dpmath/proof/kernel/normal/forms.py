"""The normal form of each operator."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.conditions.logic import RELATIONS, negation
from dpmath.proof.kernel.conditions.stated import is_symmetric
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal import derivatives, integrals, linear, partitions, powers, sums
from dpmath.proof.terms import TRUTH, ZERO, Apply, Binder, Term
from dpmath.proof.terms.constructors import Gamma, Ne, cases
from dpmath.proof.terms.definitions import Abbreviation, Recursion, unfolded
from dpmath.proof.terms.substitution import rebuild

if TYPE_CHECKING:
    from dpmath.proof.kernel.context import Context

# Numbers and matrices have an algebra. Anything else has only a canonical term.
Form = Scalar | Matrix | Term
LARGEST_MATRIX_POWER = 16


def normalise(ctx: Context, term: Term) -> Form:
    if integrals.is_integral(term):
        return integrals.integral(ctx, term)
    if term.op not in _OPERATORS:
        raise Unproved("no rule knows", term)
    try:
        return _OPERATORS[term.op](ctx, term)
    except RecursionError:  # (A + B)⁻¹ and (2A + B)⁻¹ can trade an A for a B between them for ever
        raise Unproved("the algebra of", term, "does not come to an end") from None


def unknown(ctx: Context, term: Term) -> Form:
    """The form of a canonical term that no rule takes further."""
    if term.sort.is_scalar:
        return ctx.value_of(Atom(term))
    return Matrix.of(Letter(Atom(term), is_symmetric(ctx, term))) if term.sort.shape else term


def _opaque(ctx: Context, term: Term) -> Form:
    return unknown(ctx, rebuild(term, tuple(map(ctx.canonical, term.args))))


def _multiply(ctx: Context, term: Term) -> Form:
    left, right = (ctx.number_or_matrix(arg) for arg in term.args)
    if isinstance(left, Scalar):
        return left * right if isinstance(right, Scalar) else right.scaled(left)
    if isinstance(right, Scalar):
        return left.scaled(right)
    return (left @ right).trace if term.sort.is_scalar else left @ right


def _divide(ctx: Context, term: Term) -> Form:
    top, bottom = ctx.number_or_matrix(term.args[0]), ctx.scalar(term.args[1])
    ctx.require(Ne(term.args[1], 0))
    return top * bottom**-1 if isinstance(top, Scalar) else top.scaled(bottom**-1)


def _power(ctx: Context, term: Term) -> Form:
    base, exponent = term.args
    if base.sort.is_scalar:
        return powers.power(ctx, base, exponent)
    times = int(exponent.label)
    if abs(times) > LARGEST_MATRIX_POWER:
        raise Unproved("a power is too large to expand")
    factor = ctx.matrix(base if times >= 0 else base.inv)
    return reduce(operator.matmul, [factor] * abs(times), Matrix.identity(factor.shape[0]))


def _constant_matrix(ctx: Context, term: Term) -> Form:
    for size in term.args:
        ctx.require(size >= 1)
    return Matrix.identity(*term.args) if term.op == "identity" else Matrix(term.args)


def _cases(ctx: Context, term: Term) -> Form:
    test, then, otherwise = term.args
    canonical = ctx.canonical(test)
    if (decided := ctx.decide(test)) is not None:
        return ctx.normal(then if decided else otherwise)
    branches = ctx.assume(test).written_form(then), ctx.assume(negation(test)).written_form(otherwise)
    return unknown(ctx, cases(canonical, *branches))


def _relation(ctx: Context, term: Term) -> Form:
    """A comparison of numbers, as a comparison of their difference with zero."""
    left, right = term.args
    if not left.sort.is_scalar:
        return _opaque(ctx, term)
    difference, op = ctx.scalar(left - right), term.op
    if op in ("<", "<=") or (op in ("==", "!=") and difference and difference.ratio.top.lead < 0):
        difference, op = -difference, op.replace("<", ">")
    return Term(op, (difference.term, ZERO), TRUTH)


def check_arguments(ctx: Context, call: Apply) -> None:
    """Show that a defined function is called within its domain."""
    for arg in call.args:
        if not isinstance(arg, Binder) or arg.op != "lambda":  # a family is needed only where it is used
            ctx.normal(arg)
    for condition in call.definition.conditions(call.args):
        ctx.require(condition)


def _apply(ctx: Context, call: Apply) -> Form:
    check_arguments(ctx, call)
    if isinstance(call.definition, Abbreviation):
        return ctx.normal(unfolded(call.definition, call.args))
    assert isinstance(call.definition, Recursion)
    require_total(ctx, call.definition)
    return _opaque(ctx, call)


def require_total(ctx: Context, recursion: Recursion) -> None:
    """Show that each clause is defined. Its own calls are, by induction."""
    if recursion in ctx.totals:
        return
    ctx.totals.add(recursion)
    try:
        for clause in recursion.clauses:
            ctx.blank().assume(*recursion.domain, *clause.given).require_defined(clause.value)
    except BaseException:
        ctx.totals.discard(recursion)
        raise


_OPERATORS: dict[str, Callable[[Context, Any], Form]] = {
    "number": lambda ctx, term: Scalar.of(term.value),
    "symbol": unknown,
    "pi": unknown,
    "call": _opaque,
    "apply": _apply,
    "add": lambda ctx, term: reduce(operator.add, map(ctx.number_or_matrix, term.args)),
    "neg": lambda ctx, term: -ctx.number_or_matrix(term.args[0]),
    "mul": _multiply,
    "div": _divide,
    "pow": _power,
    "cases": _cases,
    "abs": lambda ctx, term: powers.absolute(ctx, *term.args),
    "exp": lambda ctx, term: Scalar.exp(ctx.scalar(term.args[0]).ratio),
    "log": lambda ctx, term: Scalar.of(powers.logarithm(ctx, *term.args)),
    "gamma": lambda ctx, term: powers.gamma(ctx, *term.args),
    "digamma": lambda ctx, term: powers.digamma(ctx, *term.args),
    "factorial": lambda ctx, term: ctx.normal(Gamma(term.args[0] + 1)),
    "transpose": lambda ctx, term: ctx.matrix(term.args[0]).T,
    "trace": lambda ctx, term: ctx.matrix(term.args[0]).trace,
    "inverse": lambda ctx, term: linear.inverse(ctx, *term.args),
    "det": lambda ctx, term: linear.determinant(ctx, *term.args),
    "identity": _constant_matrix,
    "zeros": _constant_matrix,
    "sum": sums.finite,
    "product": sums.finite,
    "derivative": derivatives.derivative,
    **dict.fromkeys(RELATIONS, _relation),
    **dict.fromkeys(("and", "or", "empty", "open"), _opaque),
    "join": partitions.joined,
    **dict.fromkeys(("items", "blocks", "size", "label"), partitions.observed),
}
