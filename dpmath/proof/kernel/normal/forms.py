"""The normal form of each operator."""

import operator
from contextlib import suppress
from functools import lru_cache, reduce
from typing import assert_never, cast

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.conditions import neighbourhoods
from dpmath.proof.kernel.conditions.stated import is_symmetric
from dpmath.proof.kernel.context import Context, Form
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import MIRRORED, negation
from dpmath.proof.kernel.normal import blocks, derivatives, integrals, linear, partitions, powers, sums
from dpmath.proof.terms import TRUTH, ZERO, Apply, Binder, Term, add
from dpmath.proof.terms.constructors import Gamma, Ne, cases
from dpmath.proof.terms.definitions import Abbreviation, Recursion, unfolded
from dpmath.proof.terms.substitution import rebuild

LARGEST_MATRIX_POWER = 16


def normalise(ctx: Context, term: Term) -> Form:
    match term.op:
        case "number":
            return Scalar.of(term.label)
        case "symbol" | "pi":
            return unknown(ctx, term)
        case "call" | "and" | "or" | "empty" | "open":
            return _opaque(ctx, term)
        case "apply":
            return _apply(ctx, cast(Apply, term))
        case "cases":
            return _cases(ctx, term)
        case "<" | "<=" | "==" | "!=" | ">=" | ">":
            return _relation(ctx, term)
        case "add":
            return reduce(operator.add, map(ctx.number_or_matrix, term.args))
        case "neg":
            return -ctx.number_or_matrix(*term.args)
        case "mul":
            return _multiply(ctx, term)
        case "div":
            return _divide(ctx, term)
        case "pow":
            return _power(ctx, term)
        case "abs":
            return powers.absolute(ctx, *term.args)
        case "exp":
            return Scalar.exp(ctx.scalar(*term.args).ratio)
        case "log":
            return Scalar.of(powers.logarithm(ctx, *term.args))
        case "gamma":
            return powers.gamma(ctx, *term.args)
        case "digamma":
            return powers.digamma(ctx, *term.args)
        case "factorial":
            return ctx.normal(Gamma(term.args[0] + 1))
        case "transpose":
            return ctx.matrix(*term.args).T
        case "trace":
            return ctx.matrix(*term.args).trace
        case "inverse":
            return linear.inverse(ctx, *term.args)
        case "det":
            return linear.determinant(ctx, *term.args)
        case "identity" | "zeros":
            return _constant_matrix(ctx, term)
        case "columns":
            return blocks.columns_form(ctx, term)
        case "entry":
            return blocks.entry_form(ctx, term)
        case "explicit":
            return ctx.normal(add(*(left * part * right for left, part, right in blocks.placements(term))))
        case "sum" | "product" | "integral":
            binder = cast(Binder, term)
            return (
                integrals.integral(ctx, binder) if integrals.is_integral(term) else sums.finite(ctx, binder)
            )
        case "derivative" if integrals.has_integrals(term):
            return _derivative_of_integral(ctx, cast(Binder, term))
        case "derivative":
            return derivatives.derivative(ctx, cast(Binder, term))
        case "join":
            return partitions.joined(ctx, term)
        case "items" | "blocks" | "size" | "label":
            return partitions.observed(ctx, term)
        case (
            "infinity" | "special" | "lambda"
            | "positive_definite" | "converges" | "forall"
            | "range" | "interval" | "partitions" | "counts" | "simplex" | "cone" | "everywhere" | "at"
        ):  # fmt: skip
            raise Unproved("no rule knows", term)
    assert_never(term.op)


@lru_cache(maxsize=1 << 16)
def plain_polynomial(term: Term) -> Scalar | None:
    """The form of a short polynomial in symbols, such as n − k + 1, which is the same in every context."""
    if term.weight > 16 or not term.sort.is_scalar:
        return None
    if term.op in ("number", "symbol"):
        return Scalar.of(term.label if term.op == "number" else Atom(term))
    parts = [part for arg in term.args if (part := plain_polynomial(arg)) is not None]
    if term.op not in ("add", "neg", "mul") or len(parts) < len(term.args):
        return None
    return -parts[0] if term.op == "neg" else reduce(getattr(operator, term.op), parts)


def unknown(ctx: Context, term: Term) -> Form:
    """The form of a canonical term that no rule takes further."""
    if term.sort.is_scalar:
        return ctx.value_of(Atom(term))
    if Atom(term) in ctx.facts.solved:
        return ctx.normal(ctx.facts.solved[Atom(term)])
    return Matrix.of(Letter(Atom(term), is_symmetric(ctx, term))) if term.sort.shape else term


def _opaque(ctx: Context, term: Term) -> Form:
    return unknown(ctx, rebuild(term, tuple(map(ctx.canonical, term.args))))


def _derivative_of_integral(ctx: Context, derivative: Binder) -> Form:
    """An unknown. Its function must still have a value near the point, if the integrals converge."""
    _, near, body = neighbourhoods.enter(ctx, derivative)
    ctx.normal(*derivative.domain.args), near.normal(body)
    return unknown(ctx, derivative)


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
    return Matrix.identity(term.sort.shape[0]) if term.op == "identity" else Matrix(term.sort.shape)


def _cases(ctx: Context, term: Term) -> Form:
    test, then, otherwise = term.args
    canonical = ctx.canonical(test)
    if (decided := ctx.decide(test)) is not None:
        return ctx.normal(then if decided else otherwise)
    branches = ctx.assume(test).written_form(then), ctx.assume(negation(test)).written_form(otherwise)
    with suppress(Unproved):  # w[j] if k = j, and w[k] if not, is just w[k]
        if then.op == otherwise.op == "call" and ctx.assume(test).written_form(otherwise) == branches[0]:
            return ctx.normal(otherwise)
    return unknown(ctx, cases(canonical, *branches))


def _relation(ctx: Context, term: Term) -> Form:
    """A comparison of numbers, as a comparison of their difference with zero."""
    left, right = term.args
    if not left.sort.is_scalar:
        return _opaque(ctx, term)
    difference, op = ctx.scalar(left - right), term.op
    if op in ("<", "<=") or (op in ("==", "!=") and difference and difference.ratio.top.lead < 0):
        difference, op = -difference, MIRRORED[op]
    return Term(op, (difference.term, ZERO), TRUTH)


def check_arguments(ctx: Context, call: Apply) -> None:
    """Show that a defined function is called within its domain."""
    for arg in call.args:
        if not isinstance(arg, Binder) or arg.op != "lambda":  # a family is needed only where it is used
            ctx.normal(arg)
    for condition in call.definition.conditions(call.args):
        integrals.require_true(ctx, condition)


def _apply(ctx: Context, call: Apply) -> Form:
    check_arguments(ctx, call)
    if isinstance(call.definition, Abbreviation):
        return ctx.normal(unfolded(call.definition, call.args))
    assert isinstance(call.definition, Recursion)
    ctx.require_total(call.definition)
    return _opaque(ctx, call)
