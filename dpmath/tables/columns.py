"""The treatment of a column: how it is chosen, and how it turns cells into numbers."""

import warnings
from dataclasses import dataclass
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
    step: float = 0.0  #: About the most that a tie was moved.
    n_groups: int = 0  #: If groups of rows share their values, as a school's pupils do, how many there are.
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
