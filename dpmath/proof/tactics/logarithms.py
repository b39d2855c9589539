"""Logarithms of sums of exponentials. To algebra, log(1 + eˣ) and log(1 + e⁻ˣ) are unrelated."""

from __future__ import annotations

from dataclasses import replace

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.tactics.desk import Desk, by_algebra, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import exp, log, positive, real

_c, _w = real("c"), positive("w")
_FACTOR_OUT = by_algebra("the logarithm of a product", log(exp(_c) * _w), _c + log(_w))


def between(desk: Desk, left: Term, right: Term) -> list[Step] | None:
    """Join two formulas by taking an exponential out of each such sum, so that like sums look alike."""
    forms = (desk.ctx.written_form(side) for side in (left, right))
    logs = (part for form in forms for part in form.walk() if part.op == "log")
    if not any(part.op == "exp" for each in logs for part in each.walk()):
        return None
    return desk.using(_with_a_factor_out).join(left, right)


def _with_a_factor_out(desk: Desk, term: Term) -> list[Step] | None:
    ctx = desk.ctx
    if not (term.op == "log" or (term.op == "pow" and term.args[1].sort != INTEGER)):
        return None
    form = ctx.scalar(log(term.args[0]))
    sums = [atom for atom in form.ratio.atoms if atom.kind == "log" and _factor(ctx, atom.inner.term)]
    if not sums:
        return None
    if term.op == "pow":
        return [step(exp(term.args[1] * log(term.args[0])), "Write the power with a logarithm.")]
    if form != Scalar.of(sums[0]):
        return [step(readable(ctx, term), "The logarithm of a product is a sum.")]
    c = readable(ctx, _factor(ctx, sums[0].inner.term).term)
    w = readable(ctx, sums[0].inner.term * exp(-c))
    fact = replace(_FACTOR_OUT.at(c=c, w=w), target=term)
    return [step(c + log(w), "Take an exponential out of the sum.", fact)]


def _factor(ctx: Context, total: Term) -> Ratio:
    """The exponent to take out of a sum. Sums that differ by an exponential factor are left the same."""
    exponents = list(ctx.scalar(total).terms)
    return min(exponents, key=lambda one: sorted((each - one).key for each in exponents), default=NOUGHT)
