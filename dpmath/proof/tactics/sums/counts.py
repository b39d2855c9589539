"""Sums over all ways of dealing a total into cells: expectations under the multinomial law."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from dpmath.proof.kernel.algebra.polynomials import Monomial, from_monomial
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import UNITY, Scalar
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.tactics.citations import single_out, swap
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.sums.hypergeometric import index, quotient
from dpmath.proof.tactics.sums.lines import is_run, replaced, rewritten, written
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import product, readable, scaled, signed_sum
from dpmath.proof.terms import INTEGER, ONE, Apply, Binder, Number, Symbol, Term
from dpmath.proof.terms.constructors import Eq, Lambda, Product, Sum, cases, exp, factorial
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.functions import falling
from dpmath.proof.terms.substitution import body_at


def by_the_multinomial_theorem(desk: Desk, total: Term) -> list[Step] | None:
    """Its terms times a polynomial in one count, a product of two counts, or weighted sums of counts."""
    if not (isinstance(total, Binder) and total.op == "sum" and total.domain.op == "counts"):
        return None
    if not total.sort.is_scalar or has_integrals(total):
        return None
    ctx, (cells, draws) = desk.ctx, total.domain.args
    counts, inner, body = ctx.enter(total)
    i = desk.fresh("ilhu", INTEGER, total)
    shares = Lambda(i, _share(desk, total, i))
    terms = factorial(draws) * Product(i, 1, cells, shares[i] ** counts[i] / factorial(counts[i]))
    weight = inner.scalar(body) * inner.scalar(terms) ** -1
    if (tilted := _tilt(desk, total, counts, weight, shares, i)) is not None:
        return tilted
    if weight.ratio.bottom.depends_on(counts):
        return None
    if (lifted := _sums_outside(desk, total, counts, weight.ratio, terms)) is not None:
        return lifted
    parts, facts, values = [], [], {"r": cells, "n": draws}
    for coefficient, factor, id, more in _members(desk.within(inner), counts, weight.ratio, body):
        part = rebound(total, counts, product([factor, terms]))
        parts.append(scaled(written(ctx, coefficient), part))
        named = {"g" if factor == ONE else "p": shares, **values, **more}
        facts.append(replace(desk.fact(id, **named), target=part))
    line = signed_sum(parts)
    answer = rewritten(ctx, line, facts)
    ones: dict[Term, Term] = {
        part: ONE for part in answer.walk() if is_run(part, "sum") and ctx.holds(Eq(part, 1))
    }
    answer = desk.tidy(replaced(answer, ones.get))
    weights = ", with weights" if any(fact.name != "axiom.multinomial" for fact in facts) else ""
    return [
        step(line, "Collect the powers, and sum term by term." if len(parts) > 1 else "Collect the powers."),
        step(answer, f"This is the multinomial theorem{weights}.", facts),
    ]


def _share(desk: Desk, total: Binder, i: Symbol) -> Term:
    """The g for which the factors of cell i are a multiple of g^m/m!, where m is its count."""
    count = desk.fresh("chuv", INTEGER, total, i)
    inner = desk.ctx.assume(i >= 1, i <= total.domain.args[0], count >= 0)
    factor = replaced(product(_cell_factors(total.body, total.var, i)), {total.var[i]: count}.get)
    share = quotient(inner, factor, count) * (index(count) + UNITY)
    if {count, total.var} & share.term.free:
        raise Unproved()
    return written(inner, share)


def _cell_factors(term: Term, counts: Symbol, i: Symbol) -> Iterator[Term]:
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation) and counts in term.free:
        yield from _cell_factors(unfolded(term.definition, term.args), counts, i)
    elif is_run(term, "product") and counts in term.free and counts not in term.domain.free:
        yield from [body_at(term, i)] if counts[i] in body_at(term, i).walk() else []
    elif term.op == "exp" and is_run(term.args[0], "sum"):
        yield exp(body_at(term.args[0], i))
    elif term.op in ("mul", "div", "neg"):
        for place, arg in enumerate(term.args):
            factors = _cell_factors(arg, counts, i)
            yield from (1 / each if (term.op, place) == ("div", 1) else each for each in factors)


def _tilt(
    desk: Desk, total: Binder, counts: Symbol, weight: Scalar, shares: Term, i: Symbol
) -> list[Step] | None:
    """Move a factor z^m[j] into the product over the cells."""
    exponent, factor = weight.as_product
    for piece, rate in exponent.split_sum(counts).items():
        atom = piece.top.atom
        if atom is not None and atom.term.op == "call" and piece == Ratio.of(atom):
            (cells, draws), cell = total.domain.args, atom.term.args[1]
            inner = desk.ctx.enter(total)[1]
            share = shares[i] * cases(Eq(i, cell), written(desk.ctx, exp(rate.term)), 1)
            others = readable(inner, (Scalar.of(factor) * Scalar.exp(exponent - piece * rate)).term)
            terms = factorial(draws) * Product(i, 1, cells, share ** counts[i] / factorial(counts[i]))
            line = rebound(total, counts, product([others, terms]))
            rest = by_the_multinomial_theorem(desk, line)
            return rest and [step(line, "Move the power into its cell's factor.", single_out(cell)), *rest]
    return None


def _sums_outside(desk: Desk, total: Binder, counts: Symbol, weight: Ratio, terms: Term) -> list[Step] | None:
    """Where the weight holds a sum over the cells, sum over the counts first."""
    inner, before, after = desk.ctx.enter(total)[1], [], []
    j = desk.fresh("jlhuv", INTEGER, total, terms)
    for monomial, coefficient in weight.top.collect(lambda atom: counts in atom.term.free).items():
        constant = written(desk.ctx, Ratio(coefficient, weight.bottom))
        run = next((atom for atom, _ in monomial if is_run(atom.term, "sum")), None)
        rest = readable(
            inner, (Ratio(from_monomial(monomial)) * (Ratio.of(run) ** -1 if run else UNITY)).term
        )
        if run is None:
            before.append(scaled(constant, rebound(total, counts, product([rest, terms]))))
            after.append(before[-1])
        else:
            assert isinstance(run.term, Binder)
            ends, body = run.term.domain.args, product([body_at(run.term, j), rest, terms])
            before.append(scaled(constant, rebound(total, counts, Sum(j, ends[0], ends[1], body))))
            after.append(scaled(constant, Sum(j, ends[0], ends[1], rebound(total, counts, body))))
    if before == after:
        return None
    return [
        step(signed_sum(before), "Multiply out."),
        step(signed_sum(after), "Sum over the counts first.", swap),
    ]


def _members(
    desk: Desk, counts: Symbol, weight: Ratio, body: Term
) -> Iterator[tuple[Ratio, Term, str, dict[str, Term]]]:
    """The weight as constants times factors whose sums are known, with the result for each."""
    for part in body.walk():  # a falling factorial whose length is a symbol
        if part.label is falling and part.args[0].args[:1] == (counts,) and part.args[1].free:
            rest = weight * desk.ctx.scalar(part).ratio ** -1
            if counts not in rest.term.free | part.args[1].free:
                yield rest, part, "counts.factorial_moments", {"j": part.args[0].args[1], "h": part.args[1]}
                return
    while weight:
        groups = weight.top.collect(lambda atom: counts in atom.term.free)
        monomial = max(groups, key=lambda each: (sum(times for _, times in each), each))
        factor, id, values = _member(monomial)
        coefficient = Ratio(groups[monomial], weight.bottom)
        yield coefficient, factor, id, values
        weight -= coefficient * desk.ctx.scalar(factor).ratio


def _member(monomial: Monomial) -> tuple[Term, str, dict[str, Term]]:
    match [(atom.term, times) for atom, times in monomial]:
        case []:
            return ONE, "axiom.multinomial", {}
        case [(count, times)] if count.op == "call":
            factor = product(count - each if each else count for each in range(times))
            return factor, "counts.factorial_moments", {"j": count.args[1], "h": Number(times)}
        case [(first, 1), (second, 1)] if first.op == second.op == "call":
            return first * second, "counts.product_moment", {"j": first.args[1], "k": second.args[1]}
    raise Unproved()
