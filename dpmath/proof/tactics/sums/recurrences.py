"""Sums over a whole row, such as Σ C(n, k)², by Zeilberger's recurrence in the row and induction."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Proof, Step, backwards
from dpmath.proof.tactics.sums.certificates import zeilberger
from dpmath.proof.tactics.sums.hypergeometric import (
    at,
    holds_data,
    is_rational,
    line,
    linear_factors,
    quotient,
    whole,
)
from dpmath.proof.tactics.sums.lines import is_run, like, plainly, replaced, rewritten, written
from dpmath.proof.tactics.sums.telescoping import telescope, total_of
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import product, readable, scaled, signed_sum
from dpmath.proof.terms import INTEGER, Apply, Binder, Number, Symbol, Term
from dpmath.proof.terms.constructors import Eq, Gamma, factorial
from dpmath.proof.terms.functions import AF, binomial, falling

LATEST_START = 3
WHY = "By induction, since the terms of neighbouring rows differ by what telescopes."


@dataclass(frozen=True)
class Recurrence:
    """F(n + 1, k) − factor·F(n, k) is the difference in k of certificate·F(n, k)."""

    row: Symbol
    start: int
    factor: Ratio
    certificate: Ratio


def _recurrence(ctx: Context, total: Term) -> Recurrence:
    if not is_run(total, "sum") or is_infinite(total.domain) or not total.sort.is_scalar:
        raise Unproved()
    lo, hi = total.domain.args
    rows = sorted((hi.free & total.body.free) - lo.free - {total.var}, key=lambda each: each.name)
    if not rows or holds_data(total.body, total.var) or has_integrals(total):
        raise Unproved()
    var, inner, body = ctx.enter(total)
    for row in (each for each in rows if each.sort == INTEGER):
        start = next((each for each in range(LATEST_START, -1, -1) if ctx.holds(row >= each)), None)
        if start is not None and whole(line(ctx.scalar(hi).ratio, row)[1]) in (1, 2):
            certificate, factor = zeilberger(quotient(inner, body, var), quotient(inner, body, row), var)
            return Recurrence(row, start, factor, certificate)
    raise Unproved()


def by_a_recurrence(desk: Desk, total: Term) -> list[Step] | None:
    """The closed form that the recurrence and the first row that is not 0 give."""
    if not is_run(total, "sum") or is_infinite(total.domain):
        return None
    lifted, cited = _as_falling(desk, total)
    recurrence = _recurrence(desk.ctx, lifted)
    answer = _solution(desk, lifted, recurrence)
    steps = [step(lifted, "Write the binomial coefficients as products.", cited)] if cited else []
    steps.append(step(answer, WHY, desk.lemma(lifted, answer, _induction)))
    if cited and (folded := replaced(answer, partial(_as_binomial, desk.ctx))) != answer:
        steps.append(step(desk.tidy(folded), "Write the product as a binomial coefficient again.", cited))
    return steps


def _as_binomial(ctx: Context, part: Term) -> Term | None:
    counts = part.label is falling and part.args[0].sort == INTEGER and ctx.holds(part.args[0] >= 0)
    return binomial(*part.args) * factorial(part.args[1]) if counts else None


def to_a_given_answer(desk: Desk, left: Term, right: Term) -> list[Step] | None:
    """When one side is such a sum, the other need only obey the same recurrence."""
    if is_run(left, "sum"):
        _recurrence(desk.ctx, left)
        return [step(right, WHY, desk.lemma(left, right, _induction))]
    if is_run(right, "sum") and (steps := to_a_given_answer(desk, right, left)):
        return backwards(right, steps)
    return None


def by_falling_factorials(desk: Desk, left: Term, right: Term) -> list[Step] | None:
    """Compare the sides with their binomial coefficients written as products, which have no cases."""
    (first, mine), (second, its) = _as_falling(desk, left), _as_falling(desk, right)
    if (mine or its) and equal(desk.ctx, first, second):
        return [step(right, "Write the binomial coefficients as products.", mine or its)]
    return None


def _as_falling(desk: Desk, term: Term) -> tuple[Term, list[Fact]]:
    """The term with a product for each binomial coefficient that may lie beyond the end of its row."""

    def lifted(ctx: Context, part: Term) -> Term | None:
        if is_run(part, "sum"):
            var, inner, body = ctx.enter(part)
            changed = replaced(body, lambda each: lifted(inner, each))
            return part if changed == body else rebound(part, var, changed)
        if isinstance(part, Apply) and part.definition is binomial:
            top, chosen = part.args
            if ctx.holds(chosen >= 0) and not ctx.holds(chosen <= top):
                return falling(top, chosen) / factorial(chosen)
        return None

    changed = replaced(term, lambda part: lifted(desk.ctx, part))
    return changed, [] if changed == term else [desk.fact("binomial.falling")]


def _solution(desk: Desk, total: Term, recurrence: Recurrence) -> Term:
    ctx, row = desk.ctx, recurrence.row
    if not (recurrence.factor and is_rational(recurrence.factor, row)):
        raise Unproved()
    for first in range(recurrence.start + LATEST_START):
        if value := _first_row(ctx, total, recurrence, first):
            later = ctx.assume(row >= first)
            lead, above, below = linear_factors(recurrence.factor, row)
            top, bottom = ([_rising(later, each, row, first) for each in side] for side in (above, below))
            answer = value.term * lead.term ** (row - first) * product(top) / product(bottom)
            if any(part.label in (AF, falling) for part in answer.walk()):
                return desk.tidy(plainly(ctx, answer))
            return readable(ctx, later.written_form(answer))
    raise Unproved()


def _first_row(ctx: Context, total: Term, recurrence: Recurrence, first: int) -> Scalar | None:
    """The sum in this row. A row before the start gives a plainer formula, if the recurrence reaches it."""
    with suppress(Unproved):
        if all(at(recurrence.factor, recurrence.row, Ratio.of(n)) for n in range(first, recurrence.start)):
            return ctx.scalar(total.subs({recurrence.row: first}))
    return None


def _rising(ctx: Context, offset: Ratio, row: Symbol, first: int) -> Term:
    """The product of n + offset, for n from `first` to the row before this one."""
    if (beyond := whole(offset - Ratio.of(Fraction(1, 2)))) is not None and first + beyond >= 0:
        half = factorial(2 * (row + beyond)) / (4**row * factorial(row + beyond))  # ∝ Γ(row + offset)
        return half / half.subs({row: first})
    if ctx.holds(offset.term + first > 0):
        if offset.is_whole:
            return factorial(row + offset.term - 1) / factorial(first + offset.term - 1)
        return Gamma(row + offset.term) / Gamma(first + offset.term)
    sign = Number(-1) ** (row - first)
    if ctx.holds(row + offset.term < 1):
        return sign * Gamma(1 - first - offset.term) / Gamma(1 - row - offset.term)
    if offset and offset.top.lead < 0:
        return sign * falling(written(ctx, -offset.term - first), written(ctx, row - first))
    return AF(written(ctx, offset.term + first), written(ctx, row - first))


def _induction(desk: Desk, proof: Proof) -> None:
    recurrence = _recurrence(desk.ctx, proof.start)
    base, later = proof.induction(recurrence.row, recurrence.start)
    if not equal(assuming(*base.given), base.start, base.goal):
        raise Unproved()
    base.qed(why="Write out the terms.")
    lo, hi = proof.start.args[1].args
    # The row before may be empty, and in the first rows the recurrence may divide by 0.
    tests = [Eq(recurrence.row, row) for row in range(recurrence.start, recurrence.start + LATEST_START)]
    for test in [hi < lo, *tests] if len((hi - lo).free) > 1 else tests:
        with suppress(Unproved):
            return _next_row(desk.within(assuming(*later.given)), proof, later, recurrence)
        early, later = later.cases(test)
        if not equal(assuming(*early.given), early.start, early.goal):
            break
        early.qed(why="Write out the terms.")
    raise Unproved()


def _next_row(desk: Desk, claim: Proof, proof: Proof, recurrence: Recurrence) -> None:
    ctx, total, larger = desk.ctx, claim.start, proof.start
    assert isinstance(total, Binder) and isinstance(larger, Binder)
    lo, hi = total.domain.args
    var, _, body = ctx.enter(total)
    factor, next_body = written(ctx, recurrence.factor), ctx.enter(larger)[2]
    # The certificate has a pole beyond the row, so the last terms stay apart.
    ends = total_of(ctx, var, lo, hi, [(recurrence.certificate, body)])
    chain, fact = telescope(desk, total, var, written(ctx, hi - 1), ends)
    rest = readable(
        ctx, like(total, var, hi, larger.domain.args[1], next_body) - factor * body.subs({var: hi})
    )
    line = signed_sum([scaled(factor, total), chain, rest])
    left = signed_sum([scaled(factor, total), readable(ctx, rewritten(ctx, chain, [fact]) + rest)])
    if not equal(ctx, left - factor * total + factor * claim.goal, proof.goal):
        raise Unproved()
    proof.step(line, why="Each term is a multiple of that in the row before, plus a difference.")
    proof.step(
        left if left.args[-1:] != (Number(0),) else scaled(factor, total),
        by=fact,
        why="The differences telescope.",
    )
    proof.qed(by=replace(proof.hypothesis, target=total), why="The formula holds for the row before.")
