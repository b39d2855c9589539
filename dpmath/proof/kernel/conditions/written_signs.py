"""The sign of a term from its shape as written, where a square has not yet been multiplied out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dpmath.proof.kernel.algebra.polynomials import Poly
from dpmath.proof.kernel.conditions import definiteness, signs
from dpmath.proof.kernel.conditions.logic import is_infinite, negation
from dpmath.proof.kernel.conditions.signs import NEGATIVE, NIL, NOT_NEGATIVE, NOT_NIL, POSITIVE, UNKNOWN, Sign
from dpmath.proof.terms import ONE, ZERO, Apply, Binder, Number, Term
from dpmath.proof.terms.definitions import Abbreviation, unfolded

if TYPE_CHECKING:
    from dpmath.proof.kernel.context import Context


def is_indicator(term: Term) -> bool:
    return term.op == "cases" and term.args[1:] == (ONE, ZERO)


def by_structure(ctx: Context, term: Term) -> Sign:
    """The sign of a term, if it has a value at all."""
    if isinstance(term, Binder):
        return _of_binder(ctx, term)
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        return ctx.sign_of(unfolded(term.definition, term.args))
    match term.op, term.args:
        case "add", _:
            return signs.of_sum(map(ctx.sign_of, term.args))
        case "neg", [value]:
            return signs.of_product([NEGATIVE, ctx.sign_of(value)])
        case "mul" | "div", [left, right] if left.sort.is_scalar:
            return signs.of_product([ctx.sign_of(left), ctx.sign_of(right)])
        case "mul", _:
            return definiteness.of_product(ctx, term)
        case "pow", [base, exponent]:
            return _of_power(ctx, base, exponent)
        case "exp", _:
            return POSITIVE
        case "gamma", [value] if ctx.holds(value > 0):
            return POSITIVE
        case "abs", [value]:
            return signs.of_power(ctx.sign_of(value), 2)
        case "det" | "trace", [matrix] if ctx.holds(matrix.sort.shape[0] >= 1):
            return definiteness.of_term(ctx, matrix)
        case "cases", _ if is_indicator(term):
            return NOT_NEGATIVE
        # Were `cases` among the assumptions, each new context would ask this again.
        case "cases", [test, then, otherwise] if not any(
            "cases(" in bound.poly.key for bound in ctx.facts.bounds
        ):
            return ctx.assume(test).sign_of(then) | ctx.assume(negation(test)).sign_of(otherwise)
    return UNKNOWN


def _of_power(ctx: Context, base: Term, exponent: Term) -> Sign:
    sign = ctx.sign_of(base)
    if isinstance(exponent, Number) and exponent.value.denominator == 1:
        return signs.of_power(sign, int(exponent.value))
    if sign <= NOT_NEGATIVE:
        return sign | POSITIVE
    return UNKNOWN if 0 in sign else NOT_NIL


def _of_binder(ctx: Context, binder: Binder) -> Sign:
    if binder.op not in ("sum", "product", "integral") or (
        binder.op == "product" and is_infinite(binder.domain)
    ):
        return UNKNOWN
    _, inner, body = ctx.enter(binder)
    sign = inner.sign_of(body)
    if binder.op == "product":
        return POSITIVE | sign
    total = signs.of_sum([sign, sign])
    return total if ctx.is_inhabited(binder.domain) else total | NIL


def of_factor(ctx: Context, factor: Poly, written: Term) -> Sign | None:
    """The sign of one factor of a term that is plainly not zero."""
    whole = by_structure(ctx, written)
    constant, factors = ctx.scalar(written).as_product[1].factors()
    if 0 in whole or factor not in dict(factors):
        return None
    others = [signs.of_power(ctx.sign_of_polynomial(f), times) for f, times in factors if f != factor]
    odd = dict(factors)[factor] % 2
    return signs.of_product([whole, signs.of_number(constant), *others]) - NIL if odd else NOT_NIL
