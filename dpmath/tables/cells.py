"""Split a list, an array or a data frame into columns of cells, without judging what they hold."""

import decimal
import numbers
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_GAPS = ("nan", "NaT", "<NA>")


@dataclass(frozen=True)
class Cells:
    """One column as it was given, with what an error needs in order to point at a cell."""

    name: str
    values: NDArray[Any]
    missing: NDArray[np.bool_]
    index: Any = None
    declared_category: bool = False

    @property
    def numeric(self) -> bool:
        return self.values.dtype.kind in "biuf"

    def present(self) -> "Cells":
        """The column without its gaps."""
        if not self.missing.any():
            return self
        rows = np.flatnonzero(~self.missing)
        index = rows if self.index is None else self.index[rows]
        return _cells(self.name, self.values[rows], self.missing[rows], index, self.declared_category)

    def at(self, position: int) -> str:
        """A cell and its row, as a message shows them."""
        return f"{shorten(repr(self.values[position : position + 1].tolist()[0]))} in {self.row(position)}"

    def row(self, position: int) -> str:
        label = position if self.index is None else self.index[position : position + 1].tolist()[0]
        return f"row {shorten(repr(label))}"

    def error(self, problem: str, remedy: str) -> ValueError:
        return ValueError(f"Column {shorten(repr(self.name))} {problem}. {remedy}")

    def distinct(self) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """The sorted distinct values, and which of them each row holds. Stray spaces make no new value."""
        if self.numeric:
            return np.unique(self.values, return_inverse=True)
        seen: dict[str, int] = {}
        codes = [seen.setdefault(str(cell), len(seen)) for cell in self.values]
        tidied = np.array([unicodedata.normalize("NFKC", " ".join(text.split())) for text in seen], object)
        levels, merged = np.unique(tidied, return_inverse=True)
        return levels, merged[codes]


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def split_columns(X: Any, width: int | None = None) -> tuple[list[Cells], bool]:
    """The columns of `X`, and whether they have names. A flat sequence of `width` values is one row."""
    if isinstance(X, str | bytes) or hasattr(X, "__fspath__"):
        raise TypeError(f"Expected a table, not {shorten(repr(X))}. Read a file first, with pandas.read_csv.")
    if hasattr(X, "toarray"):
        raise TypeError("Sparse matrices are not supported. Pass X.toarray().")
    if not isinstance(X, np.ndarray | list | tuple | Mapping) and not hasattr(X, "iloc"):
        X = _through_narwhals(X)
    records = isinstance(X[0] if isinstance(X, list | tuple) and X else X, Mapping)
    labelled = records or hasattr(X, "iloc") or (isinstance(X, np.ndarray) and X.dtype.names)
    columns, named = _split_frame(X, width) if labelled else (_split_array(X, width), False)
    if not columns or not len(columns[0].values):
        raise ValueError("The table is empty: it needs at least one row and one column.")
    return columns, named


def _through_narwhals(X: Any) -> Any:
    """A table of polars, Arrow or their like as pandas would hold it. Anything else comes back as it is."""
    import narwhals as nw
    import pandas as pd

    table = nw.from_native(X, pass_through=True, allow_series=True)
    if isinstance(table, nw.Series):
        table = table.rename(table.name or "x0").to_frame()
    if not isinstance(table, nw.DataFrame | nw.LazyFrame):
        return X
    # Column by column, since to_pandas would need Arrow to be installed.
    columns = {}
    for column in (table.collect() if isinstance(table, nw.LazyFrame) else table).iter_columns():
        values = column.to_numpy() if column.dtype.is_numeric() else column.to_list()
        declared = column.dtype in (nw.Categorical, nw.Enum)
        columns[column.name] = pd.Series(values, dtype="category" if declared else None)
    return pd.DataFrame(columns)


def _split_frame(X: Any, width: int | None) -> tuple[list[Cells], bool]:
    import pandas as pd

    if isinstance(X, Mapping) and all(np.ndim(value) == 0 for value in X.values()):
        X = [X]
    is_one_row = isinstance(X, pd.Series) and width is not None and len(X) == width > 1
    frame = X.to_frame().T if is_one_row else pd.DataFrame(X)
    named = list(frame.columns) != list(range(frame.shape[1]))
    names = [str(name) if named else f"x{name}" for name in frame.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"More than one column is called {repeated[0]!r}. Rename or drop all but one.")
    columns = []
    for name, (_, series) in zip(names, frame.items(), strict=True):
        declared = isinstance(series.dtype, pd.CategoricalDtype)
        columns.append(_cells(name, series.to_numpy(), series.isna().to_numpy(), frame.index, declared))
    return columns, named


def _split_array(X: Any, width: int | None) -> list[Cells]:
    # As objects, the numbers in a row such as [1.5, "red"] stay numbers.
    array = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    if array.ndim == 1 and array.dtype == object:
        lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in array]
        if odd := next((row for row, length in enumerate(lengths) if length != lengths[0]), None):
            raise ValueError(
                f"Row {odd} has {lengths[odd]} values, but row 0 has {lengths[0]}. "
                "Give every row one value for each column."
            )
    if array.ndim not in (1, 2):
        raise ValueError(
            f"Expected rows and columns, or one column, but got {type(X).__name__} of shape {array.shape}."
        )
    masked = np.ma.getmaskarray(X) if isinstance(X, np.ma.MaskedArray) else np.zeros(array.shape, bool)
    if array.ndim == 1:
        shape = (1, len(array)) if len(array) == width else (len(array), 1)
        array, masked = array.reshape(shape), masked.reshape(shape)
    return [_cells(f"x{j}", array[:, j], masked[:, j]) for j in range(array.shape[1])]


def _cells(
    name: str, values: NDArray[Any], missing: NDArray[np.bool_], index: Any = None, declared: bool = False
) -> Cells:
    if values.dtype.kind in "SUT":
        values = (np.char.decode(values) if values.dtype.kind == "S" else values).astype(object)
    if values.dtype == object:
        if (types := set(map(type, values))) <= {bool, np.bool_}:
            values = values.astype(bool)
        elif all(issubclass(kind, numbers.Real | decimal.Decimal | np.bool_) for kind in types):
            values = values.astype(float)
        else:
            blank = (not c.strip() if isinstance(c, str) else c is None or str(c) in _GAPS for c in values)
            missing = missing | np.fromiter(blank, bool)
    if values.dtype.kind == "f":
        missing = missing | np.isnan(values)
    return Cells(name, values, missing, index, declared)
