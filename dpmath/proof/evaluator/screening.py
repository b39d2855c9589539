"""Sifting many variants of one wrong claim, at a few points at which it fails. Passing shows nothing."""

from collections.abc import Sequence
from dataclasses import replace

from dpmath.proof.evaluator.opinions import SECOND_OPINION
from dpmath.proof.evaluator.points import Survey
from dpmath.proof.evaluator.precision import working_precision
from dpmath.proof.evaluator.slots import Point
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.ties import symmetric_matrices
from dpmath.proof.evaluator.trials import Bench
from dpmath.proof.evaluator.unknowns import Unknowns
from dpmath.proof.terms import Symbol, Term

POINTS_TRIED, POINTS_KEPT = 16, 3


class Screen:
    """The variants share most of their parts, and each part is evaluated once at each point."""

    def __init__(self, lhs: Term, rhs: Term, given: Sequence[Term], in_: tuple[Symbol, ...] = ()) -> None:
        unknowns = Unknowns([lhs, rhs, *in_], given)
        accuracy = replace(SECOND_OPINION.accuracy, symmetric=symmetric_matrices(unknowns.conditions))
        solver = Solver(unknowns, accuracy, allowance=SECOND_OPINION.limit_work)
        self._trials: list[tuple[Bench, list[Point]]] = []
        self.only_undefined = True  # whether the sides agreed wherever both had values
        with working_precision():
            for point, far in Survey([lhs, rhs], solver).points(POINTS_TRIED):
                neighbour = solver.neighbour(point, in_) if in_ else point
                if far or neighbour is None or len(self._trials) == POINTS_KEPT:
                    continue
                trial = Bench.suited_to([lhs, rhs], accuracy), [point, neighbour][: 1 + bool(in_)]
                finding = trial[0].trial([lhs, rhs], trial[1], SECOND_OPINION.limit_work)
                if finding.kind == "different":
                    self.only_undefined &= finding.lacks_a_side
                    self._trials.append(trial)

    @property
    def work(self) -> int:
        return sum(bench.interpreter.work for bench, _ in self._trials)

    def passes(self, lhs: Term, rhs: Term) -> bool:
        trials = (
            bench.trial([lhs, rhs], points, SECOND_OPINION.limit_work) for bench, points in self._trials
        )
        return bool(self._trials) and all(finding.kind == "same" for finding in trials)
