"""Solving equations together, for the real entries of a point."""

from collections.abc import Callable, Collection, Sequence
from random import Random

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from dpmath.proof.evaluator.arithmetic import SHORT_BITS, bits
from dpmath.proof.evaluator.slots import Point, Slot
from dpmath.proof.evaluator.values import Formula, Undefined, Value, entries_of, same_shape, shape_of
from dpmath.proof.terms import Term

Gaps = Callable[[Point], list[Value]]
Unknown = tuple[Slot, frozenset[int]]  # an entry, with its mirror image if the matrix is symmetric
MOST_UNKNOWNS, MOST_NONLINEAR, MOST_STEPS = 64, 16, 25


def solve_equations(
    gaps: Gaps, point: Point, slots: Sequence[Slot], symmetric: Collection[Term], random: Random
) -> Point | None:
    """A point nearby at which the gaps vanish: exactly, if they are linear in all the symbols or in one."""
    unknowns = [
        (slot, places)
        for slot in slots
        if not isinstance(slot.read(point), Formula)
        for places in _entries(slot.read(point), slot.symbol in symmetric)
    ]
    if not 0 < len(unknowns) <= MOST_UNKNOWNS:
        return None
    symbols = list(dict.fromkeys(slot.symbol for slot, _ in unknowns))
    random.shuffle(symbols)
    groups = [unknowns, *([each for each in unknowns if each[0].symbol == symbol] for symbol in symbols)]
    for group in groups[len(symbols) == 1 :]:
        if solution := _linear(gaps, point, group):
            return solution
    return _by_newton(gaps, point, unknowns) if len(unknowns) <= MOST_NONLINEAR else None


def _entries(value: Value, symmetric: bool) -> list[frozenset[int]]:
    rows, columns = shape_of(value)
    pairs = ((row, column) for row in range(rows) for column in range(row + 1 if symmetric else columns))
    return [frozenset([i * columns + j, j * columns + i if symmetric else i * columns + j]) for i, j in pairs]


def _read(point: Point, unknown: Unknown) -> Value:
    return entries_of(unknown[0].read(point))[min(unknown[1])]


def _written(point: Point, unknowns: Sequence[Unknown], values: Sequence[Value]) -> Point:
    for (slot, places), value in zip(unknowns, values, strict=True):
        old = slot.read(point)
        entries = [value if place in places else entry for place, entry in enumerate(entries_of(old))]
        point = slot.write(point, same_shape(old, entries))
    return point


def _slopes(gaps: Gaps, point: Point, unknowns: Sequence[Unknown], step: Value) -> list[Value]:
    """Of every gap in the first unknown, then in the second, and so on."""
    here = gaps(point)
    moved = (gaps(_written(point, [each], [_read(point, each) + step])) for each in unknowns)
    return [(new - old) / step for there in moved for new, old in zip(there, here, strict=True)]


def _linear(gaps: Gaps, point: Point, unknowns: Sequence[Unknown]) -> Point | None:
    """By the least change, with entries near zero changed least, so that weights tend to stay positive."""
    try:
        values, here = [_read(point, each) for each in unknowns], gaps(point)
        slopes = _slopes(gaps, point, unknowns, fmpq(1))
        if any(isinstance(each, arb) for each in (*values, *here, *slopes)):
            return None
        weights = [abs(values[place // len(here)]) + fmpq(1, 16) for place in range(len(slopes))]
        weighted = fmpq_mat(len(values), len(here), [a * b for a, b in zip(weights, slopes, strict=True)])
        rows = (fmpq_mat(len(values), len(here), slopes).transpose() * weighted).tolist()
        reduced, rank = fmpq_mat([[*row, -gap] for row, gap in zip(rows, here, strict=True)]).rref()
        multipliers: list[Value] = [0] * (len(here) + 1)
        for row in reduced.tolist()[:rank]:
            multipliers[next(place for place, entry in enumerate(row) if entry)] = row[-1]
        moves = (weighted * fmpq_mat(len(here), 1, multipliers[:-1])).entries()
        if max(map(bits, moves)) > SHORT_BITS:  # every later evaluation would be slow
            return None
        solution = _written(point, unknowns, [a + b for a, b in zip(values, moves, strict=True)])
        return solution if all(gap == 0 for gap in gaps(solution)) else None
    except Undefined:
        return None


def _by_newton(gaps: Gaps, point: Point, unknowns: Sequence[Unknown]) -> Point | None:
    """Balls round where the steps come to rest, far wider than the last step."""
    values, tiny = [arb(_read(point, each)).mid() for each in unknowns], arb(2) ** -(ctx.prec // 3)
    for _ in range(MOST_STEPS):
        point = _written(point, unknowns, values)
        here = arb_mat([[gap] for gap in gaps(point)]).mid()
        slopes = arb_mat(len(values), here.nrows(), _slopes(gaps, point, unknowns, tiny)).mid()
        normal = slopes.transpose() * slopes
        for place in range(here.nrows()):
            normal[place, place] += tiny  # some equations may repeat others
        moves = (slopes * normal.mid().solve(here, algorithm="approx")).mid().entries()
        values = [(value - move).mid() for value, move in zip(values, moves, strict=True)]
        if not all(abs(value) < 10**6 for value in values):
            return None
        if all(abs(each) < tiny**2.5 for each in (*moves, *here.entries())):
            return _written(point, unknowns, [value + arb(0, tiny**2.25) for value in values])
    return None
