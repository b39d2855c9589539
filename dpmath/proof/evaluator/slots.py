"""A point gives each symbol a value. It is changed one slot at a time, and never in place."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from dpmath.proof.evaluator.values import Family, Index, Value, entry_sort
from dpmath.proof.terms import Sort, Symbol

Point: TypeAlias = dict[Symbol, Value]


class Slot(NamedTuple):
    """One value of a point: a symbol's, or an entry of a family."""

    symbol: Symbol
    place: Index = ()

    @property
    def sort(self) -> Sort:
        return entry_sort(self.symbol.sort)

    def read(self, point: Point) -> Value:
        value = point[self.symbol]
        return value.at(self.place) if isinstance(value, Family) else value

    def write(self, point: Point, value: Value) -> Point:
        old = point[self.symbol]
        new = Family(old.make, {**old.entries, self.place: value}) if isinstance(old, Family) else value
        return {**point, self.symbol: new}


def forget_uses(*points: Point) -> None:
    for point in points:
        for value in point.values():
            if isinstance(value, Family):
                value.used.clear()


def used_slots(point: Point, symbols: Collection[Symbol]) -> list[Slot]:
    """The slots of these symbols, with only those entries of families read since `forget_uses`."""
    return [
        Slot(symbol, place)
        for symbol, value in point.items()
        if symbol in symbols
        for place in (sorted(value.used) if isinstance(value, Family) else [()])
    ]
