"""Find the columns of a one-hot encoding, and put the category that they encode in their place."""

import os
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .columns import Column
from .pilot import Floats

NONE_SET = "none of these"
#: Columns that are never set together are one category if, by chance, they would be in so many rows;
#: or in one, if their names share a stem.
_EXPECTED_OVERLAPS = 8


def merge_indicators(columns: list[Column], codes: Mapping[str, Floats]) -> tuple[list[Column], list[Column]]:
    """The columns, with indicators marked as such, and a category for each set of them.

    `codes` holds the two-valued columns that may be indicators, in the table's order.
    """
    taken, merged = {column.name for column in columns}, []
    free = {name: (values == 1).astype(float) for name, values in codes.items()}
    while free:
        names = _exclusive_with_first(free)
        covered = np.sum([free.pop(name) for name in names], axis=0) + np.isnan(codes[names[0]])
        if len(names) > 1:
            stem = _stem(names)
            name = stem[:-1] if stem[:-1] and stem[:-1] not in taken else f"{names[0]} … {names[-1]}"
            levels = (*(each.removeprefix(stem) for each in names), *([] if covered.all() else [NONE_SET]))
            reason = f"one-hot in {len(names)} columns"
            merged.append(Column(name, "category", reason, levels=levels, indicators=tuple(names)))
            taken.add(name)
    roles = {name: f"a value of {column.name!r}" for column in merged for name in column.indicators}
    marked = [replace(c, kind="indicator", reason=roles[c.name]) if c.name in roles else c for c in columns]
    return marked, merged


def _exclusive_with_first(free: Mapping[str, Floats]) -> list[str]:
    first, *others = free
    names, union, chance, adjacent = [first], free[first].copy(), 0.0, True
    for name in others:
        expected = union.sum() * free[name].mean()
        # A rare value says little on its own, so it must stand next to the others.
        adjacent = not union @ free[name] and (adjacent or expected > _EXPECTED_OVERLAPS)
        if adjacent:
            names.append(name)
            union += free[name]
            chance += expected
    return names if union.all() or chance > (1 if _stem(names) else _EXPECTED_OVERLAPS) else [first]


def _stem(names: list[str]) -> str:
    """What the names share, up to a separator, as "colour_" of "colour_red" and "colour_rose"."""
    shared = os.path.commonprefix(names)  # noqa: RUF071 (these are not paths)
    return shared[: max(shared.rfind(mark) for mark in "_=:. ") + 1]
