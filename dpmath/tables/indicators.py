"""Find the columns that encode one category between them, as one-hot columns do."""

import os
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..language import mark
from .columns import Column
from .pilot import Floats

#: Columns that are never set together are one category if, by chance, they would be in so many rows;
#: or in one, if their names share a stem.
_EXPECTED_OVERLAPS = 8


def merge_indicators(columns: list[Column], codes: Mapping[str, Floats]) -> tuple[list[Column], list[Column]]:
    """The columns, with indicators marked as such, and a category for each set of them.

    `codes` holds the two-valued columns that may be indicators, in the table's order.
    """
    taken, merged = {column.name for column in columns}, []
    free = {name: int.from_bytes(np.packbits(values == 1).tobytes()) for name, values in codes.items()}
    while free:
        n_seen = np.count_nonzero(~np.isnan(codes[next(iter(free))]))
        names = _exclusive_with_first(free, int(n_seen))
        covered = sum(free.pop(name).bit_count() for name in names) >= n_seen
        if len(names) > 1:
            stem = _stem(names)
            name = stem[:-1] if stem[:-1] and stem[:-1] not in taken else f"{names[0]} … {names[-1]}"
            levels = (*(each.removeprefix(stem) for each in names), *([] if covered else ["none of these"]))
            reason = mark("one-hot in {count} columns", count=len(names))
            merged.append(Column(name, "category", reason, levels=levels, indicators=tuple(names)))
            taken.add(name)
    roles = {name: mark("a value of {name}", name=repr(c.name)) for c in merged for name in c.indicators}
    marked = [replace(c, kind="indicator", reason=roles[c.name]) if c.name in roles else c for c in columns]
    return marked, merged


def _exclusive_with_first(free: Mapping[str, int], n: int) -> list[str]:
    """The columns that encode one category with the first. Each is given as one bit for each of n rows."""
    first, *others = free
    # Columns that cover every row may stand anywhere. Otherwise a rare value must stand next to the others.
    for anywhere in (True, False):
        names, union, chance, adjacent = [first], free[first], 0.0, True
        for name in others:
            expected = union.bit_count() * free[name].bit_count() / n
            if adjacent := not union & free[name] and (anywhere or adjacent or expected > _EXPECTED_OVERLAPS):
                names, union, chance = [*names, name], union | free[name], chance + expected
        if union.bit_count() >= n:
            return names
    return names if chance > (1 if _stem(names) else _EXPECTED_OVERLAPS) else [first]


def _stem(names: list[str]) -> str:
    """What the names share, up to a separator, as "colour_" of "colour_red" and "colour_rose"."""
    shared = os.path.commonprefix(names)  # noqa: RUF071 (these are not paths)
    return shared[: max(shared.rfind(sign) for sign in "_=:. ") + 1]
