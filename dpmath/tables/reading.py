"""From a user's table to the matrix that a sampler needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..language import mark
from .cells import Cells, split_columns
from .columns import Column, category, measurement, treat
from .components import choose_components
from .indicators import merge_indicators
from .measurements import are_correlated, linear_dependences, looks_like_a_score
from .pilot import Floats, Labels
from .refusals import refuse_misread_file, refuse_totals, require_numbers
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
    observed: Floats | None = None  #: If `data` was spread out or projected, every encoded row before that.


def read_as_given(X: Any) -> Table:
    """A table of numbers, checked and otherwise unchanged."""
    cells, named = split_columns(X)
    schema = Schema(tuple(Column(each.name) for each in cells), named, cells[0].index)
    return Table(schema, np.column_stack([require_numbers(each) for each in cells]))


def read_table(X: Any, columns: Mapping[Any, str] | None = None) -> Table:
    """Decide how to model each column of a table, and put the table in the model's units.

    `columns` overrides that, as in `sample_posterior`.

    >>> table = read_table({"mass": [3.1, 4.5, 3.8], "sex": ["f", "m", "f"], "year": [2007, 2007, 2007]})
    >>> print(table.schema.describe())
    mass  measurement  numbers
    sex   category     text with 2 values
    year  ignored      constant
    """
    cells, named = split_columns(X)
    refuse_misread_file(cells)
    requests, by_name = _requests(columns or {}, cells), {each.name: each for each in cells}
    refuse_totals([each for each in cells if requests.get(each.name) != "ignore"])
    treated, merged = _treat_all(by_name, requests)
    schema = Schema(tuple(treated), named, cells[0].index, merged=tuple(merged), fuses=True)
    if len(schema.measurements) > MAX_MEASUREMENTS:
        raise ValueError(
            f"The table has {len(schema.measurements)} columns of measurements, and the limit is "
            f"{MAX_MEASUREMENTS}. Check that each row is one item, or reduce the columns first, as PCA does."
        )
    encoded = {name: schema.encode_cells(by_name, name) for name in schema.names}
    schema = _without_repeats(schema, encoded, requests)
    data = np.column_stack([encoded[name] for name in schema.names])

    d = len(schema.measurements)
    originals, rows = find_copies(data, d) or (np.arange(len(data)), None)
    order = np.lexsort(data[originals].T)  # Samples and noise are drawn in this order, and not the user's.
    measurements, Z = reshaped(schema.measurements, data[originals[order], :d])
    changed = {column.name: column for column in measurements}
    schema = replace(schema, columns=tuple(changed.get(column.name, column) for column in schema.columns))
    schema = replace(schema, components=choose_components(Z), n_copies=len(data) - len(Z))
    fitted = schema.project(np.hstack([Z[np.argsort(order)], data[originals, d:]]))
    for j, column in enumerate(measurements):
        data[:, j] = column.encode(by_name[column.name])
    unchanged = np.array_equal(data[originals], fitted, equal_nan=True)
    return Table(schema, fitted, rows, None if unchanged else data)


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
    ordered = _needing_order(modelled, cells)
    for j, column in enumerate(columns):
        if column.name in requests or (each := cells[column.name]).missing.all():
            continue
        if column.name in ordered:
            columns[j] = measurement(each.present(), mark("counts or scores"))
        elif not modelled:
            # With one row, or only copies of it, the constant columns are all that there is.
            treatment = measurement if each.present().numeric else category
            columns[j] = treatment(each.present(), mark("constant, like every column"))
    if all(column.kind == "ignored" for column in columns):
        raise ValueError("Every column is empty or ignored, so there is nothing to model.")
    return columns, merged


def _needing_order(modelled: list[Column], cells: dict[str, Cells]) -> list[str]:
    """The columns of a few different numbers that would mislead as categories, which have no order."""
    undeclared = [c for c in modelled if not c.indicators and not cells[c.name].declared_category]
    numbers = [c for c in undeclared if cells[c.name].present().values.dtype.kind in "iuf"]
    # One or two categories alone cannot tell clusters apart.
    if len(modelled) < 3 and all(column.levels for column in modelled):
        return [c.name for c in numbers if len(c.levels) > 2 or len(modelled) == 1]
    # Categories are independent within a cluster, so correlated scores would cut one population into slices.
    numbers = [c for c in numbers if not c.levels or looks_like_a_score(c.encode(cells[c.name]))]
    if not any(c.levels for c in numbers) or len(numbers) > MAX_MEASUREMENTS:
        return []
    related = are_correlated(np.column_stack([c.encode(cells[c.name]) for c in numbers]))
    return [c.name for c, is_related in zip(numbers, related, strict=True) if is_related and c.levels]


def _without_repeats(schema: Schema, encoded: dict[str, Floats], requests: dict[str, str]) -> Schema:
    """Ignore columns that only repeat others: the model would take their agreement for clusters."""
    names = [column.name for column in schema.measurements]
    if not names:
        return schema
    reasons = {
        names[j]: mark("a linear function of {names}", names=", ".join(repr(names[i]) for i in used))
        for j, used in linear_dependences(np.column_stack([encoded[name] for name in names])).items()
    }
    groupings: dict[bytes, str] = {}
    for column in schema.categories:
        _, first_row, codes = np.unique(encoded[column.name], return_index=True, return_inverse=True)
        if (twin := groupings.setdefault(first_row[codes].tobytes(), column.name)) != column.name:
            reasons[column.name] = mark("the same groups as {name}", name=repr(twin))
    reasons = {name: reason for name, reason in reasons.items() if name not in requests}
    reasons |= {name: reasons[c.name] for c in schema.merged if c.name in reasons for name in c.indicators}
    columns = (Column(c.name, "ignored", reasons[c.name]) if c.name in reasons else c for c in schema.columns)
    merged = tuple(column for column in schema.merged if column.name not in reasons)
    return replace(schema, columns=tuple(columns), merged=merged)
