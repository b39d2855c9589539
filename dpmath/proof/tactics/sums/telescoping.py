"""Finite sums and products in closed form, by making them telescope."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import UNITY, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.normal.powers import split_off_positive
from dpmath.proof.tactics.citations import Fact, split_after
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.sums.antidifferences import Part, antidifference
from dpmath.proof.tactics.sums.lines import is_run, is_short, like, moved, plainly, rewritten, written
from dpmath.proof.tactics.tidying import rebound, tidy
from dpmath.proof.tactics.writing import readable, scaled, signed_sum
from dpmath.proof.terms import INTEGER, Apply, Binder, Number, Symbol, Term, add
from dpmath.proof.terms.constructors import Lambda, exp, index_range
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.functions import AF, falling


def _may_telescope(ctx: Context, term: Term, op: str) -> bool:
    if not is_run(term, op) or is_infinite(term.domain) or not term.sort.is_scalar or has_integrals(term):
        return False
    data = [part for part in term.body.walk() if part.op in ("call", "size") and term.var in part.free]
    neighbours = not data or any(arg.op == "add" for part in data for arg in part.args)
    return term.var in term.body.free and neighbours and not is_short(ctx, term)


def telescope(desk: Desk, run: Binder, var: Symbol, last: Term, ends: Term) -> tuple[Binder, Fact]:
    """The differences, or the quotients, of `ends` from the run's first index to `last`, and their rule."""
    lo = run.domain.args[0]
    later = moved(desk.ctx, ends, var, var + 1)
    chain = like(run, var, lo, last, _difference(later, ends) if run.op == "sum" else later / ends)
    family = Lambda(chain.var, ends.subs({var: chain.var}))
    fact = desk.fact(f"{run.op}.telescoping", f=family, l=lo, n=written(desk.ctx, last - lo + 1))
    return chain, replace(fact, target=chain)


def _difference(later: Term, earlier: Term) -> Term:
    return add(earlier.args[0], later) if earlier.op == "neg" else add(later, -earlier)


def _the_ends(desk: Desk, chain: Binder, fact: Fact, *apart: Term) -> Step:
    ends = rewritten(desk.ctx, chain, [fact])
    return step(desk.tidy(plainly(desk.ctx, add(ends, *apart))), "All cancels but the two ends.", fact)


def total_of(ctx: Context, var: Symbol, lo: Term, hi: Term, parts: list[Part]) -> Term:
    """The parts added up, each written so that it has a value from `lo` to `hi`."""
    wide, narrow = (ctx.inside(INTEGER, index_range(lo, end))[1] for end in (hi, hi - 1))
    return tidy(wide, signed_sum(_with_a_value(wide, narrow, *part) for part in parts))


def _with_a_value(wide: Context, narrow: Context, factor: Ratio, rest: Term) -> Term:
    """The product as it stands, or with a pole cancelled, or with y·y^(n − k) written as one power."""
    with suppress(Unproved):
        wide.normal(term := tidy(wide, rest if factor == UNITY else scaled(written(wide, factor), rest)))
        return term
    cancelled = (Scalar.of(factor) * narrow.scalar(rest)).term
    with suppress(Unproved):
        return readable(wide, cancelled)
    wide.normal(term := readable(narrow, cancelled))
    return term


def sum_by_telescoping(desk: Desk, total: Term) -> list[Step] | None:
    """Polynomial, geometric, rational, harmonic and Gosper's sums, and plain differences."""
    if not (isinstance(total, Binder) and _may_telescope(desk.ctx, total, "sum")):
        return None
    ctx, (lo, hi) = desk.ctx, total.domain.args
    var, inner, body = ctx.enter(total)
    parts, refusal = antidifference(inner, var, body), Unproved()
    for last, apart in ((hi, []), (written(ctx, hi - 1), [moved(ctx, body, var, hi)])):
        try:
            chain, fact = telescope(desk, total, var, last, total_of(ctx, var, lo, last + 1, parts))
            cuts = [split_after(last)] * len(apart)
            if equal(ctx, rewritten(ctx, total, cuts), line := add(chain, *apart)):
                return [
                    step(line, f"Write each term{' but the last' * len(apart)} as a difference.", cuts),
                    _the_ends(desk, chain, fact, *apart),
                ]
        except Unproved as reason:
            refusal = refusal if refusal.args else reason
    raise refusal


def with_its_factor(desk: Desk, term: Term) -> list[Step] | None:
    """(1 − x)·Σ x^k telescopes even at x = 1, where the sum alone does not."""
    for factor, total in permutations(term.args) if term.op == "mul" and term.sort.is_scalar else ():
        if factor.op == "add" and isinstance(total, Binder) and _may_telescope(desk.ctx, total, "sum"):
            var, _, body = desk.ctx.enter(total)
            line = rebound(total, var, factor * body)
            if rest := sum_by_telescoping(desk, line):
                return [step(line, "Take the factor into the sum."), *rest]
    return None


def product_by_telescoping(desk: Desk, run: Term) -> list[Step] | None:
    """A product whose factors keep one sign, from the antidifference of their logarithm."""
    if not (isinstance(run, Binder) and _may_telescope(desk.ctx, run, "product")):
        return None
    ctx, (lo, hi) = desk.ctx, run.domain.args
    var, inner, body = ctx.enter(run)
    if not (form := inner.scalar(body)):
        return None
    size, sign = split_off_positive(inner, form)
    if sign not in (UNITY, -UNITY):
        return None
    logarithm = add(
        *(factor.term * rest for factor, rest in antidifference(inner, var, size.term)), Number(0)
    )
    wide = ctx.inside(INTEGER, index_range(lo, hi + 1))[1]
    ends = readable(wide, exp(logarithm) * sign.term**var)
    chain, fact = telescope(desk, run, var, hi, ends)
    if not equal(ctx, run, chain):
        return None
    return [
        step(chain, "Write each factor as a quotient."),
        _the_ends(desk, chain, fact),
    ]


def by_its_definition(desk: Desk, call: Term) -> list[Step] | None:
    """A rising or falling factorial, or a harmonic number, in terms of Γ and ψ."""
    if not (isinstance(call, Apply) and isinstance(call.definition, Abbreviation) and call.sort.is_scalar):
        return None
    inside = unfolded(call.definition, call.args)
    if call.definition in (AF, falling):
        if not isinstance(inside, Binder) or is_short(desk.ctx, inside):
            return None
        rises, (start, length) = call.definition is AF, call.args
        values = {"alpha": start, "n": length} if rises else {"x": start, "j": length}
        fact = replace(desk.fact("rising.gamma" if rises else "falling.gamma", **values), target=call)
        with suppress(Unproved):
            return [
                step(desk.tidy(rewritten(desk.ctx, call, [fact])), r"Write the product with $\Gamma$.", fact)
            ]
        return None
    if inside.op == "cases" and desk.ctx.holds(inside.args[0]):
        inside = inside.args[1]
    if not (is_run(inside, "sum") or any(part.label in (AF, falling) for part in (inside, *inside.args))):
        return None
    rest = desk.work_out(inside)
    return [step(inside, "Write out the definition."), *rest] if rest else None
