"""Find the columns of a one-hot encoding, and put the category that they encode in their place."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .columns import Column
from .pilot import Floats

NONE_SET = "none of these"
#: Columns that are never set together are one category if, by chance, they would be in so many rows.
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
            stem = os.path.commonprefix(names)  # noqa: RUF071 (these are not paths)
            stem = stem[: max(stem.rfind(mark) for mark in "_=:. ") + 1]
            name = stem[:-1] if stem[:-1] and stem[:-1] not in taken else f"{names[0]} … {names[-1]}"
            levels = (*(each.removeprefix(stem) for each in names), *([] if covered.all() else [NONE_SET]))
            reason = f"one-hot in {len(names)} columns"
            merged.append(Column(name, "category", reason, levels=levels, indicators=tuple(names)))
            taken.add(name)
    owners = {name: column.name for column in merged for name in column.indicators}
    return [
        replace(c, kind="indicator", reason=f"a value of {owners[c.name]!r}") if c.name in owners else c
        for c in columns
    ], merged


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
    return names if union.all() or chance > _EXPECTED_OVERLAPS else [first]
