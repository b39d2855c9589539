"""Whether agreement was seen away from the degenerate cases, in which slips do not show."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from flint import arb

from dpmath.proof.evaluator.arithmetic import multiply
from dpmath.proof.evaluator.coverage import magnitude
from dpmath.proof.evaluator.opinions import SECOND_OPINION
from dpmath.proof.evaluator.points import Survey
from dpmath.proof.evaluator.precision import working_precision
from dpmath.proof.evaluator.slots import Point
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.ties import is_continuous, is_equation, tied_to
from dpmath.proof.evaluator.trials import Finding
from dpmath.proof.evaluator.unknowns import Unknowns
from dpmath.proof.evaluator.values import Value, entries_of, fingerprint
from dpmath.proof.terms import INTEGER, PARTITION, REAL, Binder, Symbol, Term

ENOUGH_DIGITS = 3


def is_telling(finding: Finding) -> bool:
    return finding.kind == "same" and finding.digits >= ENOUGH_DIGITS


class Need(NamedTuple):
    """Something that one point of agreement must show, and what to say if none does."""

    missing: str
    is_met: Callable[[Point], bool]
    by_counts: bool = True  # whether the conditions on counts alone tell if it can be met


class Evidence:
    def __init__(self, lines: Sequence[Term], moving: Sequence[Symbol], unknowns: Unknowns) -> None:
        self.lines, self.moving, self.unknowns = lines, moving, unknowns
        self.symbols = [each for each in unknowns.symbols if any(each in line.free for line in lines)]
        self.wanting = [*self._sizes(), *self._matrices()]
        self.unmoved, self.telling = list(moving), False
        self.offered: dict[Symbol, set[object]] = {each: set() for each in self.symbols if each.sort == REAL}
        self.agreed: dict[Symbol, set[object]] = {each: set() for each in self.offered}

    def record(self, points: Sequence[Point], finding: Finding) -> None:
        telling, point = is_telling(finding), points[0]
        for symbol, values in self.offered.items():
            values.add(fingerprint(point[symbol]))
            if telling:
                self.agreed[symbol].add(fingerprint(point[symbol]))
        if telling:
            self.telling = True
            self.wanting = [need for need in self.wanting if not need.is_met(point)]
            self.unmoved = [
                each for each in self.unmoved if fingerprint(point[each]) == fingerprint(points[1][each])
            ]

    def lack(self) -> str:
        """What was not seen although the conditions seem to allow it, or nothing."""
        if not self.telling:
            return f"to fewer than {ENOUGH_DIGITS} digits, which could hide a slip"
        for symbol in self.moving:
            tied = tied_to(symbol, self.unknowns.conditions).difference(self.moving)
            if tied and is_continuous(symbol):
                names = ", ".join(sorted(each.name for each in tied))
                return f"a condition ties {symbol.name} to {names}, so it cannot vary alone"
        if self.unmoved:
            return f"the conditions left {self.unmoved[0].name} no room to vary"
        for need in self.wanting:
            if not need.by_counts or any(map(need.is_met, self._possible_counts())):
                return f"never to {ENOUGH_DIGITS} digits with {need.missing}"
        for symbol, values in self.agreed.items():
            if len(values) < 2 < len(self.offered[symbol]):
                return f"at only one value of {symbol.name}"
        return ""

    def _possible_counts(self) -> list[Point]:
        """Points that meet the conditions on counts. Failing to meet the others excuses nothing."""
        counts = [each for each in self.unknowns.symbols if each.sort in (INTEGER, PARTITION)]
        given = [each for each in self.unknowns.conditions if each.free <= set(counts)]
        solver = Solver(Unknowns(counts, given), SECOND_OPINION.accuracy)
        with working_precision():
            return [point for point, _ in Survey(counts, solver).points(60)]

    def _sizes(self) -> Iterator[Need]:
        counts = [each for each in self.symbols if each.sort in (INTEGER, PARTITION)]
        limits = {
            each
            for line in self.lines
            for part in line.walk()
            if isinstance(part, Binder)
            for each in part.domain.free
        }
        sizes = [
            each for each in counts if each in limits | self.unknowns.dimensions or each.sort == PARTITION
        ]

        def name(count: Symbol) -> str:
            return f"items({count.name})" if count.sort == PARTITION else count.name

        def large(*some: Symbol) -> Need:
            missing = " and ".join(f"{name(each)} ≥ 2" for each in some)
            return Need(missing, lambda point: all(abs(magnitude(point[each])) >= 2 for each in some))

        def unequal(one: Symbol, other: Symbol) -> Need:
            def is_met(point: Point) -> bool:
                return 0 != magnitude(point[one]) != magnitude(point[other]) != 0

            return Need(f"{name(one)} ≠ {name(other)}", is_met)

        yield from map(large, counts)
        for pair in combinations(sizes, 2):
            yield from (large(*pair), unequal(*pair))

    def _matrices(self) -> Iterator[Need]:
        """Square matrices must fail to commute somewhere, unless an equation speaks of them."""
        conditions = self.unknowns.conditions
        bound = {each for condition in filter(is_equation, conditions) for each in condition.free}
        squares = [each for each in self.symbols if len(set(each.sort.shape)) == 1 and each not in bound]

        def need(one: Symbol, other: Symbol) -> Need:
            def is_met(point: Point) -> bool:
                gap: Value = multiply(point[one], point[other]) - multiply(point[other], point[one])
                return any(abs(arb(entry)) > 0 for entry in entries_of(gap))

            return Need(f"matrices {one.name} and {other.name} that do not commute", is_met, by_counts=False)

        for one, other in combinations(squares, 2):
            sizes = one.sort.free
            if one.sort == other.sort and not any(_caps(condition, sizes) for condition in conditions):
                yield need(one, other)


def _caps(condition: Term, sizes: frozenset[Symbol]) -> bool:
    """Whether it may hold a dimension to 1."""
    if not (sizes and condition.free == sizes):
        return False
    return condition.op == "==" or (condition.op in ("<", "<=") and bool(condition.args[0].free))
