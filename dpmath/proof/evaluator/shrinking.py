"""Making a counterexample as small as it will go."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from random import Random

from flint import fmpq, fmpq_mat

from dpmath.proof.evaluator.arithmetic import identity
from dpmath.proof.evaluator.drawing import Style
from dpmath.proof.evaluator.partitions import Partition, every_partition, from_labels
from dpmath.proof.evaluator.slots import Point, Slot, used_slots
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.values import Value, entry_sort, matrix
from dpmath.proof.terms import INTEGER, PARTITION, REAL, Symbol

SIMPLE_REALS = (1, 2, 0, -1, 3, fmpq(1, 2), -2, fmpq(1, 3), fmpq(3, 2), fmpq(-1, 2), 4, fmpq(1, 4), 5)
MOST_ENTRIES = 24
STYLE = Style(2, 2)


def simpler(value: Value, integral: bool) -> Iterator[Value]:
    """Values that a reader would rather see, the simplest first."""
    if isinstance(value, Partition):
        for items in range(min(value.items, 5)):
            yield from every_partition(items)
        for items in range(5, min(value.items, 40)):
            yield from (from_labels([1] * items), from_labels(range(items)))
        if value.items > 5:
            yield value.before_last()[0]
    elif integral:
        size = abs(int(value))
        steps = (size - (size >> halvings) for halvings in range(1, size.bit_length()))
        for smaller in dict.fromkeys([*range(min(size, 13)), *steps]):
            yield from (smaller, -smaller) if value < 0 < smaller else (smaller,)
    elif isinstance(value, int | fmpq | fmpq_mat):
        simple = _simple_matrices(value) if isinstance(value, fmpq_mat) else [*SIMPLE_REALS, _rounded(value)]
        yield from takewhile(lambda candidate: candidate != value, simple)


def _rounded(number: Value) -> int:
    return int((number + fmpq(1, 2)).floor())


def _simple_matrices(value: fmpq_mat) -> Iterator[Value]:
    rows, columns = value.nrows(), value.ncols()
    places = range(rows * columns)
    yield matrix(rows, columns, [0] * len(places))
    if rows == columns:
        yield from (identity(rows), 2 * identity(rows))
    yield from (matrix(rows, columns, [int(at == one) for at in places]) for one in places[:4])
    if rows == columns:
        yield identity(rows) + matrix(rows, rows, [1] * len(places))
    yield matrix(rows, columns, [_rounded(entry) for entry in value.entries()])


def shrink(
    points: list[Point], moving: Collection[Symbol], solver: Solver, fails: Callable[[list[Point]], bool]
) -> None:
    """Offer ever simpler points to `fails`, which must leave the families' records of use up to date.

    A second point stays equal to the first except in the `moving` symbols.
    """
    random = Random(0)

    def settle(which: int, candidates: Iterator[Point | None]) -> None:
        nonlocal points
        for point in candidates:
            suspects = (
                [point] if len(points) == 1 else _with_partner(point, points[1 - which], moving, solver)
            )
            ordered = [each for each in suspects[:: -1 if which else 1] if each is not None]
            if len(ordered) == len(points) and fails(ordered):
                points = ordered
                return

    for symbol in 2 * solver.unknowns.symbols:
        for which in range(len(points) if symbol in moving else 1):
            if symbol.sort.gives and not fails(points):
                return
            slots = used_slots(points[which], [symbol])[:MOST_ENTRIES]
            if entry_sort(symbol.sort) == REAL and len(slots) > 1:
                settle(which, _shares(points[which], slots, solver))
            for slot in slots:
                settle(which, _variations(points[which], slot, solver, random))


def _variations(point: Point, slot: Slot, solver: Solver, random: Random) -> Iterator[Point | None]:
    symbol = slot.symbol
    for value in simpler(slot.read(point), slot.sort == INTEGER):
        if symbol.sort not in (INTEGER, PARTITION):
            changed = slot.write(point, value)
            yield changed if solver.admits(changed) else None
        elif symbol.sort == PARTITION or solver.unknowns.bounds(symbol, (), point).allows(value):
            # Other values may have to give way to a smaller count, and some may hide the slip by luck.
            fixed = {size: point[size] for size in solver.unknowns.dimensions} | {symbol: value}
            counts = {each: point[each] for each in point if each.sort in (INTEGER, PARTITION)}
            yield from (solver.solve(STYLE, random, fixed, start) for start in (point, counts))


def _shares(point: Point, slots: list[Slot], solver: Solver) -> Iterator[Point | None]:
    """Simple values for weights that must sum to 1, and so cannot be changed one at a time."""
    if not all(isinstance(slot.read(point), fmpq) for slot in slots):
        return
    if sum(slot.read(point) for slot in slots) == 1:
        for first in (1, 2):
            for slot in slots:
                point = slot.write(point, fmpq(first if slot is slots[0] else 1, len(slots) + first - 1))
            yield point if solver.admits(point) else None


def _with_partner(
    point: Point | None, old: Point, moving: Collection[Symbol], solver: Solver
) -> list[Point | None]:
    if point is None:
        return []
    if any(point[size] != old[size] for size in solver.unknowns.dimensions):
        return [point, solver.neighbour(point, moving)]
    partner = {**point, **{symbol: old[symbol] for symbol in moving}}
    return [point, partner if solver.admits(partner) else solver.neighbour(point, moving)]
