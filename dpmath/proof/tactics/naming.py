"""Naming the densities to which a formula is proportional, as one does to find a posterior."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations

from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.tactics.densities import Kernel, definition_of, densities_like
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.squares import as_squares
from dpmath.proof.tactics.writing import product
from dpmath.proof.terms import INTEGER, ONE, Binder, Symbol, Term, add
from dpmath.proof.terms.constructors import det, tr
from dpmath.proof.terms.substitution import rebuild


def named_densities(desk: Desk, term: Term, variables: Sequence[Symbol]) -> Term:
    """One density for each variable, each given those that follow it, in the order that reads shortest."""
    refusals: list[Unproved] = []
    found = [
        product(each)
        for order in permutations(variables)
        for each in islice(_factorisations(desk, term, order, refusals), 1)
    ]
    if found:
        return min(found, key=lambda each: each.weight)
    names = " and ".join(map(str, variables))
    raise Unproved(
        f"it was not recognised as a named density of {names}", *(f"({each})" for each in refusals[:1])
    )


def _factorisations(
    desk: Desk, term: Term, order: Sequence[Symbol], refusals: list[Unproved]
) -> Iterator[list[Term]]:
    if not order:
        yield []
        return
    var, *later = order
    with suppress(Unproved):
        for _, density in densities_like(Kernel.of(desk, var, desk.ctx.scalar(term)), *_laws_for(desk, var)):
            try:
                place = desk.noting(density)
                if place.ctx.scalar(term / density).depends_on(var):
                    continue
            except Unproved as refusal:
                refusals.append(refusal)
            else:
                yield from (
                    [density, *rest] for rest in _factorisations(place, term / density, later, refusals)
                )


def _laws_for(desk: Desk, var: Symbol) -> tuple[str, ...]:
    """The laws whose values are those that the conditions allow the variable."""
    if var.sort.gives:
        return ("dirichlet.density",)
    if var.sort == INTEGER:
        return ("poisson.definition",)
    if var.sort.shape and var.sort.shape[0] == var.sort.shape[1]:
        return "wishart.density", "inverse_wishart.density"
    if var.sort.is_scalar and desk.ctx.holds(var > 0):
        return ("beta.density",) if desk.ctx.holds(var < 1) else ("gamma.density", "inverse_gamma.density")
    return "normal.density", "student.density"


def rank_one_determinant(desk: Desk, term: Term, variables: Sequence[Symbol]) -> list[Step] | None:
    """|A + c·wwᵀ|, with the variables in w alone, as a quadratic in them. That shows a Student density."""
    if term.op != "det" or term.free.isdisjoint(variables):
        return None
    written = as_squares(desk.ctx, term.args[0])
    *others, last = written.args if written.op == "add" else [written]
    square = next((part for part in last.walk() if part.op == "mul" and part.args[1] == part.args[0].T), None)
    if square is None or not others or not add(*others).free.isdisjoint(variables):
        return None
    rest, w = add(*others), square.args[0]
    weight = desk.tidy((desk.ctx.scalar(tr(last)) * desk.ctx.scalar(tr(square)) ** -1).term)
    lemma = desk.fact("axiom.determinant", A=rest, u=weight * w, v=w, d=rest.sort.shape[0])
    line = det(rest) * (1 + weight * (w.T * desk.tidy(rest.inv) * w))
    return [step(det(written), "Complete the square."), step(line, "What is added has rank one.", lemma)]


def polished(desk: Desk, term: Term) -> Term:
    """An answer with the squares in its matrices completed, and with a name for the mean of the data."""
    if term.op == "div" and isinstance(total := term.args[0], Binder) and total.op == "sum":
        is_mean = total.domain.args == (ONE, term.args[1]) and total.body.args[1:] == (total.var,)
        if is_mean and total.body.op == "call" and total.body.sort.shape[1:] in ((), (ONE,)):
            return definition_of(desk, "data.mean")(total.body.args[0], term.args[1])
    if isinstance(term, Binder):
        return Binder(term.op, term.var, term.domain, polished(desk, term.body))
    if term.op in ("det", "inverse") and term.args[0].op == "add":
        return rebuild(term, (polished(desk, as_squares(desk.ctx, term.args[0])),))
    if term.op == "add" and term.sort.is_scalar:
        term = min(term, as_squares(desk.ctx, term), key=lambda each: each.weight)
    return rebuild(term, tuple(polished(desk, arg) for arg in term.args))
