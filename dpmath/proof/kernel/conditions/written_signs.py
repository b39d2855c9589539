"""The sign of a term from its shape as written, where a square has not yet been multiplied out."""

from dpmath.proof.kernel.algebra import signs
from dpmath.proof.kernel.algebra.signs import NEGATIVE, NIL, NOT_NEGATIVE, NOT_NIL, POSITIVE, UNKNOWN, Sign
from dpmath.proof.kernel.conditions import definiteness
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.logic import is_infinite, negation
from dpmath.proof.terms import ONE, ZERO, Apply, Binder, Number, Term
from dpmath.proof.terms.definitions import Abbreviation, unfolded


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
        case "cases", [test, then, otherwise]:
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
