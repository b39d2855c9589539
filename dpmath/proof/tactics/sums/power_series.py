"""A polynomial times the terms of a known series, or of the binomial theorem, from any start."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.tactics.citations import Citation, Fact, linearity, split_after
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.sums.certificates import gosper_form
from dpmath.proof.tactics.sums.hypergeometric import (
    STEEPEST,
    at,
    coefficients,
    holds_data,
    index,
    line,
    linear_factors,
    quotient,
    whole,
)
from dpmath.proof.tactics.sums.lines import (
    is_run,
    is_short,
    like,
    moved,
    plainly,
    replaced,
    rewritten,
    written,
)
from dpmath.proof.tactics.writing import product, readable, scaled, signed_sum
from dpmath.proof.terms import INFINITY, INTEGER, ONE, ZERO, Apply, Binder, Number, Symbol, Term
from dpmath.proof.terms.constructors import index_range
from dpmath.proof.terms.functions import falling
from dpmath.proof.terms.substitution import body_at

LOWEST_EXPONENT = 12


@dataclass(frozen=True)
class Known:
    """A known sum. Its member of order j weights its terms by a polynomial of that degree."""

    name: str
    member: Callable[[Term], Fact]


def by_a_known_series(desk: Desk, total: Term) -> list[Step] | None:
    if not is_run(total, "sum") or not total.sort.is_scalar or holds_data(total.body, total.var):
        return None
    if has_integrals(total.body) or is_short(desk.ctx, total):
        return None
    ctx, (lo, hi) = desk.ctx, total.domain.args
    var, inner, body = ctx.enter(total)
    order, plain = _symbolic_order(var, body)
    start = ctx.scalar(lo).ratio
    top, bottom, _ = gosper_form(quotient(inner, plain, var), var)
    base, above, below = linear_factors(at(top * bottom**-1, var, index(var) + start), var)
    refusal = Unproved()
    for first, uppers, lowers in _numberings(ctx, above, below, None if hi == INFINITY else start):
        last = hi if hi == INFINITY else written(ctx, hi - lo + first.term)
        for known in _candidates(desk, base, uppers, lowers, last):
            try:
                return _steps(desk, total, written(ctx, first), last, known, order)
            except Unproved as reason:
                telling = any(isinstance(part, Term) and part.free for part in reason.args)
                refusal = reason if telling and not refusal.args else refusal
    raise refusal


def _symbolic_order(var: Symbol, body: Term) -> tuple[Term | None, Term]:
    """The j of a factor k(k − 1)…(k − j + 1), if that is not a number, and the body without the factor."""
    for part in body.walk():
        falls = isinstance(part, Apply) and part.definition.tex == falling.tex
        if falls and part.args[0] == var and part.args[1].free and var not in part.args[1].free:
            return part.args[1], replaced(body, {part: ONE}.get)
    return None, body


def _numberings(
    ctx: Context, above: list[Ratio], below: list[Ratio], usual: Ratio | None
) -> Iterator[tuple[Ratio, list[Ratio], list[Ratio]]]:
    """Each first index at which k! may be a divisor of the terms, and their other parameters then."""
    for place, lower in enumerate(below):
        if lower.is_whole:
            least = lower - UNITY if ctx.holds(lower.term >= 1) else NOUGHT
            kept = [usual] if usual is not None and (whole(usual - least) or 0) > 0 else []
            others = [*below[:place], *below[place + 1 :]]
            for first in (*kept, least):
                yield first, [each - first for each in above], [each - first for each in others]
    yield NOUGHT, [*above, UNITY], below


def _candidates(
    desk: Desk, base: Ratio, uppers: list[Ratio], lowers: list[Ratio], last: Term
) -> Iterator[Known]:
    """The known sums whose terms grow by base·∏(k + upper)/((k + 1)·∏(k + lower))."""
    ctx = desk.ctx

    def known(name: str, plain: str, weighted: str = "", **values: Term) -> Known:
        def member(order: Term) -> Fact:
            if order != ZERO and not weighted:
                raise Unproved()
            return desk.fact(plain, **values) if order == ZERO else desk.fact(weighted, j=order, **values)

        return Known(name, member)

    if last != INFINITY:
        spare = whole(-uppers[0] - ctx.scalar(last).ratio) if len(uppers) == 1 and not lowers else None
        if spare is not None:
            x, y = _shares(ctx, -base)
            count = written(ctx, last + max(spare, 0))
            yield known("the binomial theorem", "binomial.theorem", "binomial.weighted", x=x, y=y, n=count)
        return
    x = written(ctx, base)
    match [written(ctx, each) for each in uppers], lowers:
        case [], []:
            yield known("the exponential series", "axiom.exponential", "series.exponential_weighted", t=x)
        case [a], [] if a == ONE:
            yield known("the geometric series", "series.geometric", "series.geometric_weighted", x=x)
        case [a], [] if a == ZERO:
            yield known("the logarithmic series", "series.logarithm", x=x)
        case [a], []:
            yield known("the binomial series", "series.gamma", "series.gamma_weighted", a=a, x=x)
            if uppers[0] == Ratio.of(Fraction(1, 2)):
                yield known("the binomial series", "series.central", u=written(ctx, x / 4))
            depths = (*map(Number, range(LOWEST_EXPONENT)), *([1 - a] if a.sort == INTEGER else []))
            depth = next((each for each in depths if ctx.holds((a + each > 0) & (each >= 0))), ZERO)
            yield known("the binomial series", "series.binomial", c=a, m=depth, x=x)
        case [a, b], [c] if base == UNITY:
            gauss = desk.fact("series.gauss", b=b, c=written(ctx, c))
            yield Known("Gauss's sum", lambda order: gauss.at(a=written(ctx, a + order)))


def _shares(ctx: Context, odds: Ratio) -> tuple[Term, Term]:
    """An x and a y with x/y = odds."""
    x, y = Ratio(odds.top), Ratio(odds.bottom)
    if ctx.holds(y.term < 0) or (odds.bottom.constant < 0 and not ctx.holds(y.term > 0)):
        x, y = -x, -y
    return written(ctx, x), written(ctx, y)


def _steps(
    desk: Desk, total: Binder, first: Term, last: Term, known: Known, order: Term | None
) -> list[Step]:
    ctx, lo, endless = desk.ctx, total.domain.args[0], is_infinite(total.domain)
    var, inner = ctx.inside(INTEGER, index_range(first, last))
    body, steps = body_at(total, var), []
    if ctx.scalar(lo - first):
        body = moved(inner, body, var, var + lo - first)
        steps.append(step(like(total, var, first, last, body), "Renumber the terms."))
    body, cited = _powers_apart(desk, inner, var, total.var, body)
    if cited:
        steps.append(step(like(total, var, first, last, body), "Separate the powers.", cited))
    weighted = [
        (written(ctx, weight), _shown(inner, total, var, _sum_of(fact)), fact)
        for weight, fact in _combination(inner, var, body, known, order)
    ]
    if not weighted:
        raise Unproved()
    terms = signed_sum(scaled(weight, body_at(each, var)) for weight, each, _ in weighted)
    begin, end = weighted[0][1].domain.args
    missing = [like(total, var, begin, written(ctx, first - 1), terms)] if ctx.scalar(first - begin) else []
    moves: list[Citation] = [*[linearity] * endless, *[split_after(first - 1)] * len(missing)]
    missing += [like(total, var, written(ctx, last + 1), end, terms)] if last != end else []
    missing = [readable(ctx, each) if is_short(ctx, each) else each for each in missing]  # type: ignore[misc]
    missing = [each for each in missing if each != ZERO]
    line = signed_sum([*(scaled(weight, each) for weight, each, _ in weighted), *(-each for each in missing)])
    facts = [replace(fact, target=each) for _, each, fact in weighted]
    desk = desk.noting(line)
    answer = desk.tidy(plainly(desk.ctx, rewritten(desk.ctx, line, facts)))
    plain = [fact.name for fact in facts] == [known.member(ZERO).name]
    why = (
        "Add the missing terms, and take them away again." if missing
        else "Write the polynomial factor in simple parts, and sum term by term." if len(weighted) > 1
        else "Start the sum earlier: the new terms are 0." if first != begin
        else "Bring it to a known form."
    )  # fmt: skip
    if line != (steps[-1].term if steps else total):
        steps.append(step(line, why, moves))
    return [*steps, step(answer, f"This is {known.name}{'' if plain else ', with weights'}.", facts)]


def _combination(
    ctx: Context, var: Symbol, body: Term, known: Known, order: Term | None
) -> Iterator[tuple[Ratio, Fact]]:
    """The members whose terms, times constants, add up to the body."""
    unit = ctx.scalar(body_at(_sum_of(known.member(order or ZERO)), var)) ** -1
    rest = _polynomial(ctx.scalar(body) * unit, var)
    while rest:
        if order is not None and len(rest) > 1:
            raise Unproved()
        fact = known.member(order or Number(len(rest) - 1))
        basis = _polynomial(ctx.scalar(body_at(_sum_of(fact), var)) * unit, var)
        weight = rest[-1] * basis[-1] ** -1
        yield weight, fact
        rest = [mine - weight * its for mine, its in zip(rest, basis, strict=True)]
        while rest and not rest[-1]:
            rest.pop()


def _polynomial(value: Scalar, var: Symbol) -> list[Ratio]:
    return coefficients(value.ratio, var)


def _sum_of(fact: Fact) -> Binder:
    total = fact.premise.claim.lhs.subs(dict(fact.values))
    assert isinstance(total, Binder)
    return total


def _shown(ctx: Context, total: Binder, var: Symbol, known: Binder) -> Binder:
    """A known sum with the reader's index, with k(k − 1) for a falling factorial and without powers of 1."""

    def visit(part: Term) -> Term | None:
        if part.op == "mul":
            return product(replaced(arg, visit) for arg in part.args)
        if part.label is falling and isinstance(part.args[1], Number):
            return product(var - each if each else var for each in range(math.floor(part.args[1].value)))
        return ONE if part.op == "pow" and part.args[0] == ONE else None

    lo, hi = known.domain.args
    return like(total, var, lo, hi, plainly(ctx, replaced(body_at(known, var), visit)))


def _powers_apart(desk: Desk, ctx: Context, var: Symbol, name: Symbol, body: Term) -> tuple[Term, list[Fact]]:
    """Write x^(2k + m) as x^m·x^k·x^k, which algebra does by itself only if x is positive."""
    cited: list[Fact] = []

    def visit(part: Term) -> Term | None:
        if part.op != "pow" or var in part.args[0].free or var not in part.args[1].free:
            return None
        base, exponent = part.args
        with suppress(Unproved):
            constant, slope = line(ctx.scalar(exponent).ratio, var)
            times = whole(slope) or 0
            joined = 0 < times <= STEEPEST and (times > 1 or constant.atoms) and constant.is_whole
            if (
                joined
                and ctx.holds(constant.term >= 0)
                and ctx.scalar(part)
                != ctx.scalar(apart := base ** written(ctx, constant) * (base**var) ** times)
            ):
                cited.append(desk.fact("power.multiple", x=base, n=constant.term, h=times, j=name))
                return desk.within(ctx).tidy(apart)
        return part

    return replaced(body, visit), cited
