"""Terms whose next value is a rational function of the index times this one.

All of this is formal: it divides by what may be zero, and ignores the edges of a binomial row.
"""

from __future__ import annotations

import math
from contextlib import suppress
from itertools import product as pairs

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.polynomials import Poly
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import Apply, Binder, Symbol, Term
from dpmath.proof.terms.constructors import exp
from dpmath.proof.terms.definitions import Abbreviation, unfolded

HIGHEST_DEGREE, STEEPEST, MOST_SUMMANDS = 16, 4, 32


def index(var: Symbol) -> Ratio:
    return Ratio.of(Atom(var))


def is_rational(value: Ratio, var: Symbol) -> bool:
    return all(atom.term == var or var not in atom.term.free for atom in value.atoms)


def coefficients(value: Ratio, var: Symbol) -> list[Ratio]:
    """Those of a polynomial in `var`, from the constant up. `Unproved` if it is no polynomial."""
    if not is_rational(value, var) or value.bottom.depends_on(var):
        raise Unproved()
    groups = value.top.collect(lambda atom: atom.term == var)
    by_degree = {monomial[0][1] if monomial else 0: weight for monomial, weight in groups.items()}
    if (degree := max(by_degree, default=-1)) > HIGHEST_DEGREE:
        raise Unproved()
    return [Ratio(by_degree.get(power, Poly()), value.bottom) for power in range(degree + 1)]


def at(value: Ratio, var: Symbol, point: Ratio) -> Ratio:
    """A rational function of `var` at a point."""
    top, bottom = NOUGHT, NOUGHT
    for coefficient in reversed(coefficients(Ratio(value.top), var)):
        top = top * point + coefficient
    for coefficient in reversed(coefficients(Ratio(value.bottom), var)):
        bottom = bottom * point + coefficient
    return top * bottom**-1


def shifted(value: Ratio, var: Symbol, by: int = 1) -> Ratio:
    return at(value, var, index(var) + Ratio.of(by)) if by else value


def whole(value: Ratio) -> int | None:
    return int(value.top.constant) if not value.atoms and value.is_whole else None


def line(value: Ratio, var: Symbol) -> tuple[Ratio, Ratio]:
    """The constant and the slope of what is linear in `var`."""
    constant, slope, *higher = [*coefficients(value, var), NOUGHT, NOUGHT]
    if any(higher):
        raise Unproved()
    return constant, slope


def linear_factors(value: Ratio, var: Symbol) -> tuple[Ratio, list[Ratio], list[Ratio]]:
    """The z, the a and the b for which the value is z·∏(var + a)/∏(var + b)."""
    constant, factors = value.factors()
    lead, above, below = Ratio.of(constant), list[Ratio](), list[Ratio]()
    for factor, times in factors:
        offset, slope = line(Ratio(factor), var)
        lead *= (slope or offset) ** times
        if slope:
            (above if times > 0 else below).extend([offset * slope**-1] * abs(times))
    return lead, above, below


def quotient(ctx: Context, term: Term, var: Symbol) -> Ratio:
    """The term at `var` + 1 over the term at `var`. `Unproved` if that is not rational in `var`."""
    if var not in term.free:
        return UNITY
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        return quotient(ctx, unfolded(term.definition, term.args), var)
    if isinstance(term, Binder):
        return _of_a_product(ctx, term, var)
    match term.op, term.args:
        case ("neg", [value]) | ("cases", [_, value, _]):
            return quotient(ctx, value, var)
        case "mul" | "div", [left, right] if left.sort.is_scalar and right.sort.is_scalar:
            return quotient(ctx, left, var) * quotient(ctx, right, var) ** (1 if term.op == "mul" else -1)
        case "pow", [base, exponent]:
            times = ctx.scalar(exponent).ratio
            if (number := whole(times)) is not None and abs(number) <= HIGHEST_DEGREE:
                return quotient(ctx, base, var) ** number
            if var not in base.free:
                return _power(ctx, base, line(times, var)[1])
        case "exp", [exponent]:
            return ctx.scalar(exp(line(ctx.scalar(exponent).ratio, var)[1].term)).ratio
        case "gamma" | "factorial", [value]:
            return _of_gamma(ctx.scalar(value if term.op == "gamma" else value + 1).ratio, var)
        case "symbol" | "add" | "log" | "abs", _:
            return _of_a_normal_form(ctx, term, var)
    raise Unproved()


def _power(ctx: Context, base: Term, times: Ratio) -> Ratio:
    number = whole(times)
    if number is not None and abs(number) <= HIGHEST_DEGREE:
        return ctx.scalar(base).ratio ** number
    return ctx.scalar(base**times.term).ratio


def _of_gamma(argument: Ratio, var: Symbol) -> Ratio:
    slope = whole(line(argument, var)[1])
    if slope is None or abs(slope) > STEEPEST:
        raise Unproved()
    steps = math.prod(
        (argument + Ratio.of(step) for step in range(min(slope, 0), max(slope, 0))), start=UNITY
    )
    return steps if slope > 0 else steps**-1


def _of_a_product(ctx: Context, run: Binder, var: Symbol) -> Ratio:
    """A product of linear factors is a power times a ratio of Gamma functions."""
    if run.op != "product" or len(run.domain.args) != 2:
        raise Unproved()
    inner_var, inner, body = ctx.enter(run)
    lead, above, below = linear_factors(inner.scalar(body).ratio, inner_var)
    lo, hi = (ctx.scalar(limit).ratio for limit in run.domain.args)
    if var in lead.term.free:
        raise Unproved()
    result = _power(ctx, lead.term, line(hi - lo, var)[1])
    for offsets, times in ((above, 1), (below, -1)):
        for each in offsets:
            result *= (_of_gamma(hi + each + UNITY, var) * _of_gamma(lo + each, var) ** -1) ** times
    return result


def _of_a_normal_form(ctx: Context, term: Term, var: Symbol) -> Ratio:
    exponent, coefficient = ctx.scalar(term).as_product
    if not coefficient:
        raise Unproved()
    result = quotient(ctx, exp(exponent.term), var)
    for factor, times in coefficient.factors()[1]:
        if is_rational(value := Ratio(factor), var):
            result *= (shifted(value, var) * value**-1) ** times
        elif factor.atom is not None and factor.atom.term.op in ("gamma", "pow", "product"):
            result *= quotient(ctx, factor.atom.term, var) ** times
        else:
            raise Unproved()
    return result


def is_hypergeometric(ctx: Context, term: Term, var: Symbol) -> bool:
    with suppress(Unproved):
        quotient(ctx, term, var)
        return True
    return False


def summands(ctx: Context, term: Term, var: Symbol) -> list[Term]:
    """The term multiplied out, only as far as its parts are not yet hypergeometric."""
    if term.op not in ("add", "neg", "mul", "div", "pow") or is_hypergeometric(ctx, term, var):
        return [term]
    if not all(arg.sort.is_scalar for arg in term.args):
        return [term]
    first = summands(ctx, term.args[0], var)
    match term.op, term.args:
        case "add", [_, *others]:
            found = [*first, *(part for each in others for part in summands(ctx, each, var))]
        case "neg", _:
            found = [-part for part in first]
        case "mul", [_, right]:
            found = [left * part for left, part in pairs(first, summands(ctx, right, var))]
        case "div", [_, bottom]:
            found = [part / bottom for part in first]
        case _, [base, exponent] if exponent.op == "number" and exponent.label in (2, 3) and len(first) > 1:
            found = summands(ctx, base * (base if exponent.label == 2 else base**2), var)
        case _:
            found = [term]
    if len(found) > MOST_SUMMANDS:
        raise Unproved()
    return found


def holds_data(term: Term, var: Symbol) -> bool:
    """Whether the index picks from an unknown family, as in x[k]."""
    return any(part.op in ("call", "entry", "size", "label") and var in part.free for part in term.walk())
