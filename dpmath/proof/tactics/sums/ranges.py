"""Taking a sum or a product apart: at a Kronecker delta, where its terms change form, or term by term."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import UNITY, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import RELATIONS, is_infinite
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.tactics.citations import linearity, rules_of, single_out, split_after
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.sums.hypergeometric import (
    holds_data,
    index,
    is_hypergeometric,
    line,
    linear_factors,
    summands,
)
from dpmath.proof.tactics.sums.lines import is_run, is_short, like, written
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import product, readable, scaled, signed_sum
from dpmath.proof.terms import INTEGER, Binder, Symbol, Term, add
from dpmath.proof.terms.operators import Op
from dpmath.proof.typeset import latex

_FLIPPED: dict[Op, Op] = {">": "<", ">=": "<="}  # a normal form has no other inequalities


def _edges(ctx: Context, var: Symbol, body: Term) -> Iterator[tuple[Op, Term]]:
    """Each comparison of the index with a whole number that its range leaves open."""
    for test in ctx.written_form(body).walk():
        if (
            test.op in RELATIONS
            and var in test.free
            and test.free <= body.free
            and test.args[0].sort.is_scalar
        ):
            with suppress(Unproved):
                constant, slope = line(ctx.scalar(test.args[0] - test.args[1]).ratio, var)
                if slope in (UNITY, -UNITY) and constant.is_whole and ctx.decide(test) is None:
                    yield (
                        test.op if slope == UNITY else _FLIPPED.get(test.op, test.op),
                        (-constant * slope).term,
                    )


def by_cutting(desk: Desk, run: Term) -> list[Step] | None:
    """Single out the term that a delta picks, or cut the range where a case or a binomial row ends."""
    if not is_run(run, "sum", "product") or has_integrals(run.body) or is_short(desk.ctx, run):
        return None
    ctx = desk.ctx
    var, inner, body = ctx.enter(run)
    for op, edge in dict.fromkeys(_edges(inner, var, body)):
        single = op in ("==", "!=") and not is_infinite(run.domain)
        for point in (written(ctx, each) for each in _points(op, edge, single)):
            cut = single_out(point) if single else split_after(point)
            parts = rules_of([cut])[0].rewrite(ctx, run, {}) if point.sort == INTEGER else None
            if parts is not None and not any(_is_all_of(ctx, run, each) for each in parts.args):
                kept = [each for part in parts.args if (each := _settled(desk, part)) is not None]
                rest = product(kept) if run.op == "product" else add(*kept) if kept else parts
                place = f"${latex(run.var)} = {latex(point)}$"
                why = f"Take the term at {place} apart." if single else f"Cut the range after {place}."
                return [step(desk.tidy(rest), why, cut)]
    return None


def _points(op: Op, edge: Term, single: bool) -> list[Term]:
    if single or op in ("<=", ">"):
        return [edge]
    return [edge - 1] if op in ("<", ">=") else [edge - 1, edge]


def _is_all_of(ctx: Context, run: Binder, part: Term) -> bool:
    return is_run(part, run.op) and all(
        mine == its or (mine.sort == its.sort == INTEGER and not ctx.scalar(mine - its))
        for mine, its in zip(part.domain.args, run.domain.args, strict=True)
    )


def _settled(desk: Desk, part: Term) -> Term | None:
    """One part after a cut, with its cases decided. None if it is a sum of zeros."""
    if not (isinstance(part, Binder) and part.domain.op == "range"):
        return part
    var, inner, body = desk.ctx.enter(part)
    if part.op == "sum" and not inner.number_or_matrix(body).terms:
        return None
    if len(part.domain.args) == 3:
        return readable(desk.ctx, part)
    lo, hi = (each if each.sort != INTEGER else written(desk.ctx, each) for each in part.domain.args)
    has_cases = any(each.op in ("cases", "abs") for each in body.walk())
    return like(part, var, lo, hi, readable(inner, body) if has_cases else body)


def term_by_term(desk: Desk, total: Term) -> list[Step] | None:
    """A sum of unlike terms as several sums, if that lets one of them be worked out."""
    if not is_run(total, "sum") or not total.sort.is_scalar or has_integrals(total.body):
        return None
    var, inner, body = desk.ctx.enter(total)
    if is_short(desk.ctx, total) or (holds_data(body, var) and not _has_bare_index(body, var)):
        return None
    terms = summands(inner, body, var)
    if len(terms) == 1 and is_infinite(total.domain):
        terms = _partial_fractions(inner, var, body)
    if len(terms) < 2 or not any(var in each.free and is_hypergeometric(inner, each, var) for each in terms):
        return None
    endless = is_infinite(total.domain)
    line = signed_sum(rebound(total, var, each) for each in terms)
    rest = desk.work_out(line)
    if not rest or (
        endless and has_integrals(rest[-1].term)
    ):  # the parts may diverge where the whole does not
        return None
    return [step(line, "Sum term by term.", linearity if endless else ()), *rest]


def _partial_fractions(ctx: Context, var: Symbol, body: Term) -> list[Term]:
    """A power over distinct linear factors, as one term for each factor."""
    exponent, coefficient = ctx.scalar(body).as_product
    bottom = Ratio(coefficient.bottom)
    lead, offsets, _ = linear_factors(bottom, var)
    if len(set(offsets)) < max(len(offsets), 2):
        return [body]
    top = readable(ctx, (Scalar.exp(exponent) * Scalar.of(Ratio(coefficient.top) * lead**-1)).term)
    sizes = (math.prod((other - each for other in offsets if other != each), start=UNITY) for each in offsets)
    return [
        scaled(written(ctx, size**-1), top / written(ctx, index(var) + each))
        for size, each in zip(sizes, offsets, strict=True)
    ]


def by_plain_sums(desk: Desk, total: Term) -> list[Step] | None:
    """A sum of vectors, or one that skips an index, in terms of plain sums of numbers."""
    if not (isinstance(total, Binder) and total.op == "sum" and total.domain.op == "range"):
        return None
    is_plain = total.sort.is_scalar and len(total.domain.args) == 2
    if is_plain or has_integrals(total) or holds_data(total.body, total.var):
        return None
    line = readable(desk.ctx, total)
    rest = [] if line.op == "sum" else desk.work_out(line)
    return [step(line, "Write it with whole sums of numbers."), *rest] if rest else None


def _has_bare_index(term: Term, var: Symbol) -> bool:
    picks = term.op in ("call", "entry", "size", "label")
    return term == var or (not picks and any(_has_bare_index(arg, var) for arg in term.args))
