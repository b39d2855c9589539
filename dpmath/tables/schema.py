"""How each column of a table is modelled, and the way between the user's units and the model's."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..language import translate
from ..models.components import Components
from .cells import Cells, split_columns
from .columns import Column
from .pilot import Floats


@dataclass(frozen=True)
class Schema:
    """The columns of a fitted table, how each was treated, and the table's index.

    `encode` makes one float matrix: the measurements first, standardised, then the categories as codes.
    Ignored columns are absent from it. `project` then gives the rows that the sampler sees.

    >>> schema = Schema((Column("mass", "measurement", "numbers", centre=4000.0, scale=500.0),))
    >>> schema.encode([3500, 5000]).tolist()
    [[-1.0], [2.0]]
    >>> schema.decode([[-1.0]]).tolist()
    [[3500.0]]
    """

    columns: tuple[Column, ...]  #: Every column of the input, in the input's order.
    named: bool = False  #: Whether the input named its columns.
    index: Any = field(default=None, compare=False, repr=False)  #: The input's pandas index, if any.
    n_copies: int = 0  #: How many rows were taken for copies of others, and not fitted again.
    merged: tuple[Column, ...] = ()  #: The categories that the input held as one-hot columns.
    components: Components | None = None  #: For a wide table, the directions in which clusters differ.
    fuses: bool = False  #: Whether clusters that are pieces of one peak are reported as one.
    header: Any = field(default=None, compare=False, repr=False)  #: Its column labels, if they are not text.

    @property
    def measurements(self) -> tuple[Column, ...]:
        """The columns that the model sees as numbers."""
        return tuple(column for column in self.columns if column.kind in ("measurement", "as given"))

    @property
    def categories(self) -> tuple[Column, ...]:
        """The columns that the model sees as codes."""
        return tuple(column for column in self.columns + self.merged if column.kind == "category")

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the model's columns, in the model's order."""
        return tuple(column.name for column in self.measurements + self.categories)

    def encode(self, X: Any, names: Sequence[str] = ()) -> Floats:
        """New rows as the model sees them. They hold the fitted table's columns, or only those named."""
        wanted, layout = names or self.names, names or [column.name for column in self.columns]
        sources = [[name] if name in layout else self._by_name[name].indicators for name in wanted]
        cells = self._match(X, [name for each in sources for name in each], layout)
        return np.column_stack([self.encode_cells(cells, name) for name in wanted])

    def encode_cells(self, cells: Mapping[str, Cells], name: str) -> Floats:
        """One of the model's columns. A one-hot category is read from its indicators, if they are there."""
        column = self._by_name[name]
        if not column.indicators or column.indicators[0] not in cells:
            return column.encode(cells[name])
        marks = np.column_stack([self._by_name[each].encode(cells[each]) for each in column.indicators])
        marked, unmarked = np.count_nonzero(marks == 1, axis=1), len(column.indicators)
        codes = np.select([marked > 1, marked == 1], [len(column.levels), (marks == 1).argmax(1)], unmarked)
        return np.where((marked == 0) & np.isnan(marks).any(axis=1), np.nan, codes)

    def decode(self, Z: ArrayLike) -> Floats:
        """The measurements of encoded rows, in the user's units."""
        decoded = np.array(Z, dtype=float)[..., : len(self.measurements)]
        for j, column in enumerate(self.measurements):
            decoded[..., j] = column.decode(decoded[..., j])
        return decoded

    def log_jacobian(self, Z: Floats, names: Sequence[str] | None = None) -> Floats:
        """What to add to the log density of each encoded row, or of named columns, for the user's units."""
        columns = [self._by_name[name] for name in names or self.names]
        return sum((c.log_slope(z) for c, z in zip(columns, Z.T, strict=True)), np.zeros(len(Z)))

    def project(self, Z: Floats) -> Floats:
        """Encoded rows as the sampler sees them."""
        d = len(self.measurements)
        return Z if self.components is None else np.hstack([self.components.project(Z[:, :d]), Z[:, d:]])

    def describe(self) -> str:
        """One line for each column: its name, its treatment and the reason."""
        columns = self.columns + self.merged
        width = max(len(column.name) for column in columns)
        return "\n".join(f"{c.name:<{width}}  {c.kind:<11}  {translate(c.reason)}" for c in columns)

    def to_plain(self) -> dict[str, Any]:
        """The schema, but for its components, as lists, strings and numbers, which JSON can hold."""
        from .index import index_to_plain  # It loads pandas, which a fit of an array never needs.

        plain = {"named": self.named, "n_copies": self.n_copies, "fuses": self.fuses}
        columns = {key: list(map(asdict, getattr(self, key))) for key in ("columns", "merged")}
        labels = {"index": self.index, "header": self.header}
        return plain | columns | {key: None if x is None else index_to_plain(x) for key, x in labels.items()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any], components: dict[str, Any] | None = None) -> Self:
        """The schema that `to_plain` wrote, in this version or an earlier one."""
        from .index import index_from_plain

        def column(entry: dict[str, Any]) -> Column:
            fields: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in entry.items()}
            if fields.get("step", 0) < 0:  # Version 4 kept the number of groups there.
                fields |= {"step": 0.0, "n_groups": -fields["step"]}
            return Column(digits=fields.pop("digits", 7), **fields)

        columns, merged = (tuple(map(column, each)) for each in (plain["columns"], plain.get("merged", ())))
        index, header = (plain.get(key) and index_from_plain(plain[key]) for key in ("index", "header"))
        wide, fuses = Components(**components) if components else None, plain.get("fuses", False)
        return cls(columns, plain["named"], index, plain["n_copies"], merged, wide, fuses, header)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns + self.merged}

    def _match(self, X: Any, wanted: Sequence[str], layout: Sequence[str]) -> dict[str, Cells]:
        """Find the columns of `X` by label if it has the fitted table's, and otherwise by position."""
        cells, named = split_columns(X, width=len(layout))
        # An unnamed column is called x and its position, which as a number is its label in a data frame.
        found = {each.name if named else each.name[1:]: each for each in cells if each.index is not None}
        sought = {name: name if self.named else name[1:] for name in wanted}
        if not (lacking := [label for label in sought.values() if label not in found]):
            return {name: replace(found[label], name=name) for name, label in sought.items()}
        if named and (self.named or len(lacking) < len(sought)):
            raise ValueError(f"The new rows lack the columns {lacking}. They have {list(found)}.")
        if len(cells) != len(layout):
            raise ValueError(
                f"The new rows have {len(cells)} columns, but need {len(layout)}: {list(layout)}."
            )
        return {name: replace(each, name=name) for name, each in zip(layout, cells, strict=True)}
