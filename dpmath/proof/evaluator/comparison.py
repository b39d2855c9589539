"""Comparing each line of a chain with the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from dpmath.proof.evaluator.integrals import FLOAT_DIGITS
from dpmath.proof.evaluator.opinions import SECOND_OPINION, THOROUGH, Effort, Opinion
from dpmath.proof.evaluator.pairs import Benches, Pair
from dpmath.proof.evaluator.points import Survey
from dpmath.proof.evaluator.precision import working_precision
from dpmath.proof.evaluator.slots import Point
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.ties import symmetric_matrices
from dpmath.proof.evaluator.trials import Bench
from dpmath.proof.evaluator.unknowns import Unknowns
from dpmath.proof.terms import Symbol, Term


def compare(
    lines: Sequence[Term],
    given: Sequence[Term],
    in_: Sequence[tuple[Symbol, ...]] | None = None,
    effort: Effort = THOROUGH,
) -> list[Opinion]:
    """An opinion on each pair of neighbouring lines, from points at which the conditions hold.

    Parameters
    ----------
    lines : sequence of Term
    given : sequence of Term
        The conditions, besides those that come with the symbols.
    in_ : sequence of tuple of Symbol, optional
        For each pair, the variables in which it is only proportional. Empty means equal.
    effort : Effort

    Examples
    --------
    >>> from dpmath.proof.terms.constructors import Sum, integer
    >>> n, k = integer("n", at_least=0), integer("k")
    >>> right, wrong = compare([Sum(k, 1, n, k), n * (n + 1) / 2, n * n], given=[])
    >>> right.outcome
    'agree'
    >>> print(wrong.counterexample)
    At n = 2, the left side is 3 and the right side is 4.
    """
    moving = in_ or [()] * (len(lines) - 1)
    unknowns = Unknowns([*lines, *(symbol for symbols in moving for symbol in symbols)], given)
    accuracy = replace(effort.accuracy, symmetric=symmetric_matrices(unknowns.conditions))
    solver = Solver(unknowns, accuracy, allowance=effort.limit_work)
    fine = Bench.suited_to(lines, accuracy)
    benches = Benches(fine, Bench(replace(accuracy, digits=FLOAT_DIGITS), fine.precision))
    if accuracy.digits <= FLOAT_DIGITS:
        benches = Benches(fine, fine)
    pairs = [Pair(*each, solver, benches, effort) for each in zip(pairwise(lines), moving, strict=True)]
    points = Survey(lines, solver).points(effort.points)
    while any(pair.is_open() for pair in pairs):
        with working_precision(fine.precision):  # point by point, so that other threads get their turns
            if (found := next(points, None)) is None:
                break
            _attempt(pairs, solver, *found)
    return [pair.opinion() for pair in pairs]


def _attempt(pairs: Sequence[Pair], solver: Solver, point: Point, far: bool) -> None:
    neighbours: dict[tuple[Symbol, ...], Point | None] = {}
    for pair in (pair for pair in pairs if pair.wants(far)):
        if pair.moving and pair.moving not in neighbours:
            neighbours[pair.moving] = solver.neighbour(point, pair.moving)
        if not pair.moving:
            pair.attempt([point], far)
        elif neighbour := neighbours[pair.moving]:
            pair.attempt([point, neighbour], far)


def has_witness(given: Sequence[Term]) -> bool:
    """Whether a point was found at which all of the conditions hold.

    Examples
    --------
    >>> from dpmath.proof.terms.constructors import real
    >>> x = real("x")
    >>> has_witness([x > 7, 3 * x < 22]), has_witness([x > 7, 3 * x < 21])
    (True, False)
    """
    solver = Solver(Unknowns([], given), SECOND_OPINION.accuracy)
    with working_precision():
        return next(Survey([], solver).points(20), None) is not None
