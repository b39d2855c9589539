"""From a user's table to the matrix that a sampler needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .cells import Cells, split_columns
from .columns import Column, category, measurement, treat
from .components import choose_components
from .indicators import merge_indicators
from .measurements import linear_dependences
from .pilot import Floats, Labels
from .refusals import refuse_misread_file, refuse_totals
from .reshaping import reshaped
from .rounding import find_copies
from .schema import Schema

TREATMENTS = ("measurement", "category", "ignore")

#: The measurements share a covariance matrix, whose cost grows as the cube of this.
MAX_MEASUREMENTS = 1000


@dataclass(frozen=True)
class Table:
    """A table ready for a sampler, which is given `data`."""

    schema: Schema
    data: Floats
    rows: Labels | None = None  #: If copies were merged, the row of `data` for each row of the input.
    observed: Floats | None = None  #: If `data` was spread out or projected, the encoded rows before that.


def read_as_given(X: Any) -> Table:
    """A table of numbers, checked and otherwise unchanged."""
    cells, named, index = split_columns(X)
    columns = tuple(Column.as_given(each.name) for each in cells)
    data = np.column_stack([column.encode(each) for column, each in zip(columns, cells, strict=True)])
    return Table(Schema(columns, named, index), data)


def read_table(X: Any, columns: Mapping[Any, str] | None = None) -> Table:
    """Decide how to model each column of a table, and put the table in the model's units.

    `columns` overrides that, as in `sample_posterior`.

    >>> table = read_table({"mass": [3.1, 4.5, 3.8], "sex": ["f", "m", "f"], "year": [2007, 2007, 2007]})
    >>> print(table.schema.describe())
    mass  measurement  numbers
    sex   category     text with 2 values
    year  ignored      constant
    """
    cells, named, index = split_columns(X)
    refuse_misread_file(cells)
    requests, by_name = _requests(columns or {}, cells), {each.name: each for each in cells}
    refuse_totals([each for each in cells if requests.get(each.name) != "ignore"])
    treated, merged = _treat_all(by_name, requests)
    schema = Schema(tuple(treated), named, index, merged=tuple(merged), fuses=True)
    if len(schema.measurements) > MAX_MEASUREMENTS:
        raise ValueError(
            f"The table has {len(schema.measurements)} columns of measurements, and the limit is "
            f"{MAX_MEASUREMENTS}. Check that each row is one item, or reduce the columns first, as PCA does."
        )
    encoded = {name: schema.encode_cells(by_name, name) for name in schema.names}
    schema = _without_repeats(schema, encoded, requests)
    data = np.column_stack([encoded[name] for name in schema.names])

    originals, rows = np.arange(len(data)), None
    if copies := find_copies(data, len(schema.measurements)):
        originals, rows = copies
        schema = replace(schema, n_copies=len(data) - len(originals))
        data = data[originals]
    observed, d = data.copy(), len(schema.measurements)
    measurements, data[:, :d] = reshaped(schema.measurements, data[:, :d])
    for j, column in enumerate(measurements):
        observed[:, j] = column.encode(by_name[column.name])[originals]
    changed = {column.name: column for column in measurements}
    treated = [changed.get(column.name, column) for column in schema.columns]
    schema = replace(schema, columns=tuple(treated), components=choose_components(data[:, :d]))
    data = schema.project(data)
    return Table(schema, data, rows, None if np.array_equal(observed, data, equal_nan=True) else observed)


def _requests(columns: Mapping[Any, str], cells: list[Cells]) -> dict[str, str]:
    """The treatments that the user asked for, by column name."""
    if not isinstance(columns, Mapping):
        raise TypeError(f"columns must map names to treatments, as in {{'year': 'ignore'}}, not {columns!r}.")
    names = [each.name for each in cells]
    requests = {}
    for key, treatment in columns.items():
        if treatment not in TREATMENTS:
            raise ValueError(f"Column {key!r} cannot be treated as {treatment!r}. Choose from {TREATMENTS}.")
        if str(key) in names:
            requests[str(key)] = treatment
        elif isinstance(key, int | np.integer) and -len(names) <= key < len(names):
            requests[names[key]] = treatment
        else:
            raise ValueError(f"The table has no column {key!r}. Its columns are {names}.")
    return requests


def _treat_all(cells: dict[str, Cells], requests: dict[str, str]) -> tuple[list[Column], list[Column]]:
    """How to model each column, and the categories that are spread over one-hot columns."""
    columns = [treat(each, requests.get(name), alone=len(cells) == 1) for name, each in cells.items()]
    two_valued = [c for c in columns if len(c.levels) == 2 and c.name not in requests]
    columns, merged = merge_indicators(columns, {c.name: c.encode(cells[c.name]) for c in two_valued})
    modelled = [column for column in columns + merged if column.kind in ("measurement", "category")]
    # One or two categories alone cannot tell clusters apart, so use the order that numbers have.
    needs_order = len(modelled) < 3 and all(column.kind == "category" for column in modelled)
    for j, column in enumerate(columns):
        each = cells[column.name]
        if column.name in requests or each.missing.all():
            continue
        each = each.present()
        ordered = column.kind == "category" and each.values.dtype.kind in "iuf" and not each.declared_category
        if needs_order and ordered and (len(column.levels) > 2 or len(modelled) == 1):
            columns[j] = measurement(each, "numbers")
        elif not modelled:
            # With one row, or only copies of it, the constant columns are all that there is.
            columns[j] = (measurement if each.numeric else category)(each, "constant, like every column")
    if all(column.kind == "ignored" for column in columns):
        raise ValueError("Every column is empty or ignored, so there is nothing to model.")
    return columns, merged


def _without_repeats(schema: Schema, encoded: dict[str, Floats], requests: dict[str, str]) -> Schema:
    """Ignore columns that only repeat others: the model would take their agreement for clusters."""
    names = [column.name for column in schema.measurements]
    if not names:
        return schema
    reasons = {
        names[j]: "a linear function of " + ", ".join(repr(names[i]) for i in used)
        for j, used in linear_dependences(np.column_stack([encoded[name] for name in names])).items()
    }
    groupings: dict[bytes, str] = {}
    for column in schema.categories:
        _, first_row, codes = np.unique(encoded[column.name], return_index=True, return_inverse=True)
        if (twin := groupings.setdefault(first_row[codes].tobytes(), column.name)) != column.name:
            reasons[column.name] = f"the same groups as {twin!r}"
    reasons = {name: reason for name, reason in reasons.items() if name not in requests}
    reasons |= {name: reasons[c.name] for c in schema.merged if c.name in reasons for name in c.indicators}
    columns = (Column(c.name, "ignored", reasons[c.name]) if c.name in reasons else c for c in schema.columns)
    merged = tuple(column for column in schema.merged if column.name not in reasons)
    return replace(schema, columns=tuple(columns), merged=merged)
