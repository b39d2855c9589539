"""The treatment of a column, or a one-hot set: how it is chosen, and how it turns cells into numbers."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..language import mark
from . import refusals
from .cells import Cells
from .measurements import centre_and_scale
from .pilot import Floats
from .shapes import log_warp_slope, unwarped, warped

Kind = Literal["measurement", "category", "indicator", "ignored", "as given"]

_ASKED = mark("as you asked")
_RATING_VALUES = 7
#: Columns that are never set together are one category if, by chance, they would be in so many rows;
#: or in one, if their names share a stem.
_EXPECTED_OVERLAPS = 8

#: Squares of larger values, in the model's units, would overflow once summed.
FARTHEST = 1e100


@dataclass(frozen=True)
class Column:
    """How one column is modelled, and why.

    A measurement goes to the Gaussian factor and a category to a Dirichlet-categorical one. An indicator is
    part of a one-hot category. Under a base measure of the user's own, every column is as given.
    """

    name: str  #: "x0", "x1", ... if the input had none.
    kind: Kind = "as given"
    reason: str = mark("the base measure was given")  #: For people to read. No code looks inside it.
    centre: float = 0.0  #: The model sees a measurement as (x - centre) / scale.
    scale: float = 1.0
    levels: tuple[Any, ...] = ()  #: The model sees levels[i] as i, and any other value as len(levels).
    warp: tuple[float, ...] = ()  #: If x is warped, the arguments of `warped`, which it goes through first.
    step: float = 0.0  #: About the most that a tie was moved, or −m if the values repeat in m groups.
    digits: int = 14  #: Fractional levels that agree to so many are one. Files before version 4 used 7.
    indicators: tuple[str, ...] = ()  #: For a one-hot category, the column that marks each level.

    def encode(self, cells: Cells) -> Floats:
        """The cells as the model sees them, with NaN in the gaps."""
        if self.kind in ("category", "indicator"):
            return self._codes(cells)
        return self.standardise(refusals.require_numbers(cells))

    def standardise(self, values: Floats) -> Floats:
        """From the user's units to the model's."""
        if self.kind == "as given":
            return values
        with np.errstate(over="ignore"):
            values = warped(values, *self.warp) if self.warp else values
            return np.clip((values - self.centre) / self.scale, -FARTHEST, FARTHEST)

    def decode(self, values: Floats) -> Floats:
        """From the model's units to the user's."""
        values = values * self.scale + self.centre
        return unwarped(values, *self.warp) if self.warp else values

    def log_slope(self, values: Floats) -> Floats:
        """At values in the model's units, the log of the slope of `standardise`. It is 0 at a gap."""
        bent = np.nan_to_num(values) * self.scale + self.centre
        steepness = log_warp_slope(bent, *self.warp) if self.warp else 0
        return np.where(np.isnan(values), 0, steepness - np.log(self.scale))

    def _codes(self, cells: Cells) -> Floats:
        codes, present = np.full(len(cells.values), np.nan), cells.present()
        if not isinstance(self.levels[0], str):
            refusals.require_numbers(present)
        values, which = present.distinct()
        known = {_key(level, self.digits): code for code, level in enumerate(self.levels)}
        codes[~cells.missing] = np.array([self._code(value, known) for value in values.tolist()])[which]
        if (unseen := codes == len(self.levels)).any():
            warnings.warn(
                f"Column {self.name!r} has {cells.at(int(unseen.argmax()))}, which the fitted table did not. "
                "It counts as a new category.",
                stacklevel=2,
            )
        return codes

    def _code(self, value: Any, known: dict[Any, int]) -> int:
        """A value's level, perhaps in another float type, as 0.1 may be; or else the spare code."""
        if (key := _key(value, self.digits)) in known or isinstance(self.levels[0], str):
            return known.get(key, len(self.levels))
        levels = np.array(self.levels, dtype=float)
        same = (levels == np.float32(value)) | (levels.astype(np.float32) == np.float64(value))
        return int(same.argmax()) if same.any() else len(levels)


def _key(level: Any, digits: int) -> Any:
    return f"{level:.{digits}g}" if isinstance(level, float) and level % 1 else level


def treat(cells: Cells, asked: str | None, alone: bool) -> Column:
    """Decide how to model a column. `alone` says that the table has no other column."""
    if asked == "ignore":
        return Column(cells.name, "ignored", _ASKED)
    if cells.missing.all():
        return Column(cells.name, "ignored", mark("empty"))
    if (cells := cells.present()).numeric:
        refusals.require_numbers(cells)  # This refuses infinities, whatever the treatment.
    if asked is not None:
        return (measurement if asked == "measurement" else category)(cells, _ASKED)
    if not cells.numeric:
        refusals.refuse_other_objects(cells)
    distinct, _ = cells.distinct()
    if len(distinct) == 1:
        return Column(cells.name, "ignored", mark("constant"))
    if cells.declared_category or cells.values.dtype == bool:
        return category(cells, mark("categorical with {count} values", count=len(distinct)))
    if not cells.numeric:
        refusals.refuse_misread_text(cells)
        return category(cells, mark("text with {count} values", count=len(distinct)))
    if not alone:
        refusals.refuse_numbered_rows(cells, distinct)
    # A category forgets the order of its values. With many of them, only a long table can afford that.
    rows_a_value = 3 if len(distinct) <= _RATING_VALUES else 60
    if len(distinct) <= min(refusals.FEW_VALUES, len(cells.values) / rows_a_value):
        return category(cells, mark("numbers with only {count} values", count=len(distinct)))
    return measurement(cells, mark("numbers"))


def measurement(cells: Cells, reason: str) -> Column:
    centre, scale = centre_and_scale(refusals.require_numbers(cells))
    column = Column(cells.name, "measurement", reason, centre, scale)
    if (too_far := np.abs(column.encode(cells)) >= FARTHEST).any():
        raise cells.error(
            f"has {cells.at(int(too_far.argmax()))}, more than {FARTHEST:g} spreads from the others",
            "If it stands for a missing value, make it NaN.",
        )
    return column


def category(cells: Cells, reason: str) -> Column:
    values = cells.present().distinct()[0]
    plain = values.astype(float if values.dtype.kind == "f" else object).tolist()
    levels = {_key(value, Column.digits): value for value in plain}
    return Column(cells.name, "category", reason, levels=tuple(levels.values()))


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
