"""Which points to try, and in what order.

Any run of them may be cut short by the allowance of work, so the kinds take turns.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, count, islice, product, zip_longest
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from dpmath.proof.evaluator.arithmetic import as_integer, bits
from dpmath.proof.evaluator.drawing import Style, draw_partition
from dpmath.proof.evaluator.interpreter import Interpreter, Scope
from dpmath.proof.evaluator.partitions import every_partition
from dpmath.proof.evaluator.roots import zeros_through
from dpmath.proof.evaluator.slots import Point
from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.evaluator.structure import constants, uses
from dpmath.proof.evaluator.unknowns import MIRRORED
from dpmath.proof.evaluator.values import Undefined, Unevaluable, Value, fingerprint, matrix, shape_of
from dpmath.proof.terms import INTEGER, PARTITION, Apply, Binder, Symbol, Term
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.definitions import Abbreviation, unfolded

LADDER, DIMENSIONS = 12, 5
MOST_PARTS = 20_000
PERSEVERANCE = 150_000  # the work that may go into finding the first few points
OPENING = (
    Style(2, 1),
    Style(3, 2),
    Style(0, 1),
    Style(2, 3),
    Style(1, 2, True),
    Style(5, 1),
    Style(4, 4),
    Style(4, 3, positive=True),
)


class Wish(NamedTuple):
    style: Style
    fixed: Point | None = None
    start: Point | None = None
    far: bool = False


class Survey:
    """A reproducible stream of points that satisfy the solver's conditions, at which to try `terms`."""

    def __init__(self, terms: Sequence[Term], solver: Solver, seed: int = 0) -> None:
        self.terms, self.solver, self.random = terms, solver, Random(seed)
        self.unknowns = unknowns = solver.unknowns
        self.counts = [symbol for symbol in unknowns.symbols if symbol.sort in (INTEGER, PARTITION)]
        self.scalars = [symbol for symbol in unknowns.symbols if symbol.sort.is_scalar]
        self.constants = [
            number for number in constants([*terms, *unknowns.conditions]) if bits(number) <= 64
        ]

    def points(self, most: int) -> Iterator[tuple[Point, bool]]:
        """Points, each with whether it is far out, where evaluation may be dear."""
        far = (wish._replace(far=True) for wish in self._far())
        kinds = zip_longest(self._ladder(), self._corners(), self._edges(), far, self._scatter())
        wishes = chain(map(Wish, OPENING), filter(None, chain.from_iterable(kinds)))
        return islice(self._granted(islice(wishes, 60 + 4 * most)), most)

    def _granted(self, wishes: Iterator[Wish]) -> Iterator[tuple[Point, bool]]:
        seen: set[Hashable] = set()
        for style, fixed, start, far in wishes:
            tick()
            if self.solver.work > (self.solver.allowance if len(seen) > 2 else PERSEVERANCE):
                return
            point = self.solver.solve(style, self.random, fixed, start)
            if point is not None and (key := tuple(map(fingerprint, point.values()))) not in seen:
                seen.add(key)
                yield point, far or any(point[count] > LADDER for count in point if count.sort == INTEGER)
                if not point:
                    return

    def _style(self, size: int, degenerate: bool = False) -> Style:
        return Style(size, self.random.choice((1, 2, 2, 3)), degenerate)

    def _at(self, symbol: Symbol, size: int) -> Point:
        return {symbol: draw_partition(self.random, size) if symbol.sort == PARTITION else size}

    def _ladder(self) -> Iterator[Wish]:
        """Every count at every small value, the cheapest first."""
        for size in range(LADDER + 1):
            for symbol in self.counts:
                if symbol not in self.unknowns.dimensions or 1 <= size <= DIMENSIONS:
                    yield Wish(self._style(size), self._at(symbol, size))

    def _corners(self) -> Iterator[Wish]:
        """Every combination of very small counts."""
        small = [partition for items in range(5) for partition in every_partition(items)]
        ranges = [
            small if symbol.sort == PARTITION else (1, 2) if symbol in self.unknowns.dimensions else range(6)
            for symbol in self.counts[:3]
        ]
        places = sorted(product(*(range(len(values)) for values in ranges)), key=sum)
        for place in places if self.counts else ():
            values = (values[at] for values, at in zip(ranges, place, strict=False))
            yield Wish(self._style(2), dict(zip(self.counts, values, strict=False)))

    def _edges(self) -> Iterator[Wish]:
        """One symbol at a time at a value where something may give way, the others being ordinary."""
        for size in (3, 1, 6):
            style = self._style(size)
            start = self.solver.solve(style, self.random)
            if start is None:
                continue
            columns = [
                [{symbol: value} for value in self._delicate(symbol, start)] for symbol in self.scalars
            ]
            columns += [list(self._singular(symbol, start)) for symbol in start if symbol.sort.shape]
            for fixed in filter(None, chain.from_iterable(zip_longest(*columns))):
                yield Wish(style, fixed, start)

    def _singular(self, symbol: Symbol, point: Point) -> Iterator[Point]:
        """The zero matrix, one of rank one, and the values of other matrices of its shape."""
        if self.unknowns.bounds(symbol, (), point).positive_definite:
            return
        sizes, (rows, columns) = (
            {size: point[size] for size in self.unknowns.dimensions},
            shape_of(point[symbol]),
        )
        values = [matrix(rows, columns, [entry] * rows * columns) for entry in (0, 1)]
        values += [point[other] for other in point if other != symbol and other.sort == symbol.sort]
        yield from ({**sizes, symbol: value} for value in values)

    def _delicate(self, symbol: Symbol, point: Point) -> list[Value]:
        """Bounds, zeros of sums, the values of other symbols, and the numbers in the formula."""
        values = [*self.unknowns.bounds(symbol, (), point).closed, *self._zeros(symbol, point), 0, 1, -1]
        values += [point[other] for other in self.scalars if other != symbol and other.sort == symbol.sort]
        values += [
            2,
            fmpq(1, 2),
            -2,
            3,
            -3,
            *self.constants[-6:],
            *(-number for number in self.constants[-3:]),
        ]
        exact = {fingerprint(value): value for value in values if isinstance(value, int | fmpq)}
        corners = any(uses(term, "derivative") and uses(term, "abs", "cases") for term in self.terms)
        irrational = [value for value in values if corners and isinstance(value, arb)]
        bounds = self.unknowns.bounds(symbol, (), point)
        # A bound set by another symbol can move out of the way, so only fixed ones rule a value out.
        movable = any(law.bound is not None and law.bound.free for law in self.unknowns.laws[symbol])
        values = [value for value in exact.values() if movable or bounds.allows(value)]
        if symbol.sort == INTEGER:
            return [value for value in map(as_integer, values) if value is not None]
        return values + irrational

    @cached_property
    def _parts(self) -> list[Term]:
        """Those of the terms, and of the abbreviations in them that may have a corner."""
        parts: dict[Term, None] = {}
        waiting = list(self.terms)
        while waiting and len(parts) < MOST_PARTS:
            for part in (part for part in waiting.pop().walk() if part not in parts):
                parts[part] = None
                if (
                    isinstance(part, Apply)
                    and isinstance(part.definition, Abbreviation)
                    and uses(part, "cases", "abs")
                ):
                    waiting.append(unfolded(part.definition, part.args))
        return list(parts)

    def _zeros(self, symbol: Symbol, point: Point) -> Iterator[Value]:
        """Where each small sum or comparison would change sign, were it linear or quadratic in the symbol."""
        if symbol in self.unknowns.dimensions:
            return
        parts = dict.fromkeys(part for part in self._parts if symbol in part.free)
        for part in parts:
            compares = part.op in (*MIRRORED, "==", "!=") and part.args[0].sort.is_scalar
            if not (compares or (part.op == "add" and part.sort.is_scalar)):
                continue
            if any(isinstance(inner, Binder) for inner in part.walk()):
                continue
            gap = part.args[0] - part.args[1] if compares else part
            loose = dict.fromkeys(part.free - point.keys(), 1)  # bound variables, at a likely value
            if all(var.sort == INTEGER for var in loose):
                with suppress(Undefined, Unevaluable):
                    places = ({**point, **loose, symbol: point[symbol] + step} for step in range(3))
                    zeros, _ = zeros_through(
                        *(Interpreter(allowance=200).value(gap, Scope(at)) for at in places)
                    )
                    yield from (point[symbol] + zero for zero in zeros)

    def _far(self) -> Iterator[Wish]:
        """One symbol at a time well past every constant, and reals close to their bounds."""
        marks = [int(fmpq(number).ceil()) for number in self.constants if number > 4][-3:]
        for size in (*(mark + 1 for mark in marks), 17, *(2 * mark + 3 for mark in marks), 26, 41, 64, 101):
            for symbol in self.unknowns.symbols:
                if symbol in self.unknowns.dimensions:
                    if size <= 32 and (marks or size == 17):
                        yield Wish(self._style(2), {symbol: size if marks else DIMENSIONS + 2})
                elif symbol.sort == INTEGER or (symbol.sort == PARTITION and size <= 200):
                    yield Wish(self._style(min(size, 8)), self._at(symbol, size))
        for scale in (fmpq(1, 100), fmpq(61, 2), *(mark + fmpq(1, 3) for mark in marks), fmpq(2001, 2)):
            for symbol, side in product(self.scalars, (1, -1)):
                value = side * scale if symbol.sort != INTEGER else -int(scale.ceil()) - (side > 0)
                yield Wish(self._style(3), {symbol: value})

    def _scatter(self) -> Iterator[Wish]:
        for turn in count():
            yield Wish(
                Style(1 + turn % 7, 1 + turn % DIMENSIONS, degenerate=turn % 3 == 1, positive=turn % 3 == 2)
            )
