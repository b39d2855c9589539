"""Changes of variable that bring an integral to a known one, and integrals over a finite interval."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import UNITY, Scalar
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import RELATIONS
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import change_of_variable, rules_of, split_after
from dpmath.proof.tactics.densities import Kernel
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import readable, scaled
from dpmath.proof.terms import INFINITY, ONE, REAL, ZERO, Binder, Symbol, Term, TermLike
from dpmath.proof.terms.constructors import Integral, Lambda, exp, log
from dpmath.proof.typeset import latex

MOST_SUBSTITUTIONS = 3

# The old variable from the new, the new from the old, and the new limits.
Change = tuple[Term, Term, TermLike, TermLike]


def _is_over_an_interval(term: Term) -> bool:
    return term.op == "integral" and term.args[1].op == "interval" and term.sort.is_scalar


def over_a_finite_interval(desk: Desk, integral: Term) -> list[Step] | None:
    """The integrals of 1, of exp(ct) and of t·exp(ct)."""
    if (
        not (isinstance(integral, Binder) and _is_over_an_interval(integral))
        or INFINITY in integral.domain.walk()
    ):
        return None
    var, inner, body = desk.ctx.enter(integral)
    exponent, factor = inner.scalar(body).split_product(var)[1].as_product
    (rate,) = Kernel(desk.within(inner), var, exponent.split_sum(var)).coefficients(var)
    ids = (
        {UNITY: "exponential", inner.scalar(var).ratio: "linear_exponential"}
        if exponent
        else {UNITY: "length"}
    )
    if factor not in ids:
        return None
    lo, hi = integral.domain.args
    fact = desk.fact(f"interval.{ids[factor]}", l=lo, h=hi, **({"c": desk.tidy(rate)} if exponent else {}))
    failures: list[Unproved] = []
    known = rewritings(desk.ctx, integral, [fact.rule], failures)[0]
    if known == integral:
        raise failures[0] if failures else Unproved()
    return [step(desk.tidy(known), "Take the difference of an antiderivative at the two ends.", fact)]


def by_cutting(desk: Desk, integral: Term) -> list[Step] | None:
    """Cut the interval where an absolute value or a case changes."""
    if not (isinstance(integral, Binder) and _is_over_an_interval(integral)):
        return None
    var, inner, body = desk.ctx.enter(integral)
    for test in (
        part for part in inner.written_form(body).walk() if part.op in RELATIONS and var in part.free
    ):
        with suppress(Unproved):
            pieces = inner.scalar(test.args[0] - test.args[1]).ratio.split_sum(var)
            constant = pieces.pop(UNITY, Ratio.of(0))
            (slope,) = Kernel(desk.within(inner), var, pieces).coefficients(var)
            cut = split_after(point := desk.tidy(-constant.term / slope))
            if (halves := rewritings(desk.ctx, integral, rules_of([cut]), [])[0]) != integral:
                return [step(halves, f"Cut the interval at ${latex(point)}$.", cut)]
    return None


def by_substitution(desk: Desk, integral: Term, left: int = MOST_SUBSTITUTIONS) -> list[Step] | None:
    """The first change of variable after which the integral can be worked out."""
    if not (isinstance(integral, Binder) and _is_over_an_interval(integral) and left):
        return None
    var, inner, body = desk.ctx.enter(integral)
    inside = desk.within(inner).noting(body)
    if has_integrals(body) or not (form := inside.ctx.scalar(body)):
        return None
    new = desk.fresh("uvwz", REAL, integral)
    deeper = partial(by_substitution, left=left - 1)
    tactics = [deeper if getattr(each, "func", each) is by_substitution else each for each in desk.tactics]
    kernel = Kernel.of(inside, var, Scalar([next(iter(form.terms.items()))]))
    for old, inverse, lo, hi in _changes(kernel, new, *integral.domain.args):
        with suppress(Unproved):
            change = change_of_variable(Lambda(new, old), Lambda(var, inverse), lo, hi)
            changed = rules_of([change])[0].rewrite(desk.ctx, integral, {})
            assert isinstance(changed, Binder)
            opened, within, integrand = desk.ctx.enter(changed)
            weight, moving = desk.within(within).noting(integrand).ctx.scalar(integrand).split_product(opened)
            named = rebound(Integral(new, lo, hi, 0), opened, readable(within, moving.term))  # type: ignore[arg-type]
            line = scaled(desk.tidy(weight.term), named)
            rest = replace(desk, tactics=tactics, solved={}).work_out(line)
            if rest and not has_integrals(rest[-1].term):
                return [step(line, f"Substitute ${latex(integral.var)} = {latex(old)}$.", change), *rest]
    return None


def _changes(f: Kernel, u: Symbol, lo: Term, hi: Term) -> Iterator[Change]:
    """The changes of variable that the limits, and the functions in the integrand's logarithm, suggest."""
    x, ctx, tidy = f.var, f.desk.ctx, f.desk.tidy
    if lo == -INFINITY:
        yield (log(u), exp(x), 0, INFINITY) if hi == INFINITY else (tidy(hi - u), hi - x, 0, INFINITY)
        if hi == INFINITY:
            yield -u, -x, -INFINITY, INFINITY
        return
    if ctx.holds(lo > 0) and f.pieces.keys() <= {ctx.scalar(log(x)).ratio}:
        yield exp(u), log(x), tidy(log(lo)), hi if hi == INFINITY else tidy(log(hi))
    if hi != INFINITY and (lo, hi) != (ZERO, ONE):
        yield tidy(lo + (hi - lo) * u), (x - lo) / (hi - lo), 0, 1
    elif lo != ZERO:
        yield lo + u, x - lo, 0, INFINITY
    else:
        for power in dict.fromkeys(_powers(f)):
            yield u ** tidy(1 / power), x**power, 0, hi
        if hi == ONE:
            yield exp(-u), -log(x), 0, INFINITY
        elif any(ctx.scalar(log(x) ** 2).ratio == piece for piece in f.pieces):
            yield exp(u), log(x), -INFINITY, INFINITY
        else:
            for shift in _shifts(f):
                yield tidy(shift * u / (1 - u)), x / (shift + x), 0, 1
            if f.without(x)[0] != ZERO:
                yield -log(u), exp(-x), 0, 1


def _powers(f: Kernel) -> Iterator[Term]:
    """Each p other than 1 for which x^p is in the exponent, or in a sum under a power."""
    for piece in f.pieces:
        atom = piece.top.atom
        for each in atom.inner.split_sum(f.var) if atom is not None and atom.kind == "log" else [piece]:
            with suppress(Unproved):
                (power,) = Kernel.of(f.desk, f.var, f.desk.ctx.scalar(each.term)).coefficients(log(f.var))
                if power not in (ZERO, ONE):
                    yield f.desk.tidy(power)


def _shifts(f: Kernel) -> Iterator[Term]:
    """Each c for which a power of c + x is a factor."""
    for atom in (piece.top.atom for piece in f.pieces):
        if atom is not None and atom.kind == "log":
            pieces = atom.inner.split_sum(f.var)
            if (constant := pieces.pop(UNITY, None)) is not None:
                with suppress(Unproved):
                    yield f.desk.tidy(constant.term / Kernel(f.desk, f.var, pieces).coefficients(f.var)[0])
