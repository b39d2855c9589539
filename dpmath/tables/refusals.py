"""What a mixture cannot model. Each error names the column, a row and the remedy."""

import datetime
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import Cells

#: A column of numbers with no more distinct values than this may be a rating or a code.
FEW_VALUES = 12

_DIGITS = r"[-+−]?(?:\d[\d,.'’ ]*|[.,]\d+)(?:[eE][-+]?\d+)?"
_DECIMAL = re.compile(r"-?\d*\.\d+(?:[eE][-+]?\d+)?")
_NUMBER = re.compile(rf"['(<>]? ?[-+−]?[$€£¥]? ?{_DIGITS} ?[-%$€£¥)]?")
_NUMBER_WITH_UNIT = re.compile(rf"{_DIGITS} ?[^\d ]{{1,8}}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|(?:19|20)\d\d[-/][01]\d|\d{4}年.*"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}}|{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}"
    r"|\d\d?:\d\d(?::[\d.]+)?)(?:[T ].*)?",
    re.IGNORECASE,
)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_IDENTIFIER_NAME = re.compile(r"(?i:(?:.*[\W_])?id|index|rownames|unnamed: 0)|.*[a-z]I[dD]")
_TIMES = datetime.date | datetime.time | datetime.timedelta | np.datetime64 | np.timedelta64
_LONGEST_NUMBER_OR_DATE = 40


def _override(cells: Cells, treatment: str) -> str:
    return f"columns={{{cells.name!r}: {treatment!r}}}"


def _leave_out(cells: Cells) -> str:
    return f"leave the column out with {_override(cells, 'ignore')}"


def refuse_misread_file(columns: list[Cells]) -> None:
    """Refuse what ``read_csv`` makes of a file with another separator, a title, no header or extra commas."""
    _refuse_unsplit_lines(columns)
    _refuse_shifted_names(columns)
    _refuse_title(columns)
    _refuse_row_as_header(columns)


def _refuse_unsplit_lines(columns: list[Cells]) -> None:
    for cells in columns:
        first = str(cells.values[0])
        # Decimal commas split such a line in the wrong places, and its first pieces become the index.
        pieces = f"{cells.index[0]}{first}" if len(columns) == 1 and cells.index is not None else first
        separators = [mark for mark in ";\t|" if mark in cells.name and mark in pieces]
        words = first.split()
        if len(columns) == 1 < len(words) == len(cells.name.split()) and _DECIMAL.fullmatch(words[0]):
            separators.append(r"\s+")
        if separators:
            raise cells.error(
                f"looks like several columns run together, such as {cells.at(0)}",
                f"Read the file with pandas.read_csv(..., sep={separators[0]!r}), "
                "and decimal=',' if its numbers have decimal commas.",
            )


def _refuse_shifted_names(columns: list[Cells]) -> None:
    """Refuse rows with more fields than the header, whose first fields pandas takes for an unnamed index."""
    last, index = columns[-1], columns[-1].index
    if index is None or any(index.names) or not last.missing.all() or last.name.startswith("Unnamed: "):
        return
    if set(index) != set(range(len(index))):
        raise last.error(
            f"is empty and the index has no name (it starts with {last.row(0)}), so the file's rows seem to "
            "end in a comma that its header lacks, which shifts every name by one column",
            "Read the file with pandas.read_csv(..., index_col=False). "
            f"If the names are right, drop the empty column: frame.drop(columns={last.name!r}).",
        )


def _refuse_row_as_header(columns: list[Cells]) -> None:
    def could_hold_its_name(cells: Cells) -> bool:
        if not cells.numeric:
            return cells.name in map(str, cells.values)
        # A repeated name gets a suffix from pandas, as in 0.2.1.
        number = re.fullmatch(rf"({_DECIMAL.pattern}|-?\d+)(?:\.\d+)?", cells.name)
        values = cells.values[~cells.missing].astype(float)
        if number is None or not len(values):
            return False
        return bool(abs(float(number[1]) - np.median(values)) <= 2 * np.ptp(values))

    decimals = [cells for cells in columns if _DECIMAL.fullmatch(cells.name)]
    # Names that rise in order are more likely to be wavelengths, times or quantiles.
    rising = len(decimals) == len(columns) > 4 and (np.diff([float(c.name) for c in decimals]) > 0).all()
    if decimals and not rising and all(map(could_hold_its_name, columns)):
        raise decimals[0].error(
            "is named like one of its own values, so the file's first row seems to have become the header",
            "Read the file with pandas.read_csv(..., header=None). "
            "If these are the columns' names, pass frame.add_prefix('x').",
        )


def _refuse_title(columns: list[Cells]) -> None:
    """Refuse a file whose first line was a title, which leaves most columns without names."""
    unnamed = [c for c in columns[1:] if c.name.startswith("Unnamed: ") and not c.missing.all()]
    if len(unnamed) >= len(columns) / 2 and not (first := unnamed[0]).numeric:
        raise first.error(
            f"has no name, and starts with {first.at(int(first.missing.argmin()))}",
            "If a title lies above the file's header, pass skiprows to pandas.read_csv.",
        )


def refuse_totals(columns: list[Cells]) -> None:
    """Refuse a last row whose every number is the sum of those above it, if ten or more were summed."""
    last = max((np.flatnonzero(~c.missing)[-1] for c in columns if not c.missing.all()), default=0)
    filled = (cells.present() for cells in columns if not cells.missing[last])
    numbers = [cells.values.astype(float) for cells in filled if cells.numeric]
    # The cells may have been rounded after they were summed, but one column could come that close by chance.
    slack = 1e-3 if len(numbers) > 1 else 1e-6
    with np.errstate(all="ignore"):
        summed = all(abs(x[:-1].sum() - x[-1]) <= slack * abs(x[-1]) < np.inf for x in numbers)
    if summed and sum(np.count_nonzero(x[:-1]) for x in numbers if x[-1]) >= 10:
        raise ValueError(
            f"The table ends in a row of totals: each number in {columns[0].row(last)} is the sum of those "
            f"above it. Drop it, as table[:{last}] does. If it is data, move it to another place."
        )


def require_numbers(cells: Cells) -> NDArray[np.float64]:
    """The column as floats with NaN in its gaps, or an error that says why it is not numbers."""
    present, numbers = cells.present(), np.full(len(cells.values), np.nan)
    if len(present.values) and not present.numeric:
        refuse_other_objects(present)
        raise _not_numbers(present)
    numbers[~cells.missing] = present.values
    if (infinite := np.isinf(numbers)).any():
        remedy = f"Correct or drop that row, or {_leave_out(cells)}."
        raise cells.error(f"has the infinite value {cells.at(int(infinite.argmax()))}", remedy)
    return numbers


def refuse_other_objects(cells: Cells) -> None:
    """Refuse dates, durations, complex numbers and containers."""
    for position, cell in enumerate(cells.values):
        if isinstance(cell, str):
            continue
        if isinstance(cell, _TIMES) or hasattr(cell, "freqstr"):
            raise _dates(cells, f"{cell} in {cells.row(position)}")
        if isinstance(cell, complex | np.complexfloating):
            raise cells.error(
                f"has the complex number {cells.at(position)}",
                "Give the real and imaginary parts a column each.",
            )
        if isinstance(cell, list | tuple | dict | set | np.ndarray):
            raise TypeError(
                f"Column {cells.name!r} has {cells.at(position)}, but every cell of the argument must be "
                f"a string, a boolean or a number. Give each part a column, or {_leave_out(cells)}."
            )


def refuse_misread_text(cells: Cells) -> None:
    """Refuse text that is not a set of categories: dates, numbers or identifiers."""
    levels, codes = cells.distinct()

    def rows_where(test: Callable[[str], Any]) -> NDArray[np.bool_]:
        return np.array([len(text) <= _LONGEST_NUMBER_OR_DATE and bool(test(text)) for text in levels])[codes]

    if (dates := rows_where(_DATE.fullmatch)).mean() > 0.5:
        raise _dates(cells, cells.at(int(dates.argmax())))
    patterns = [_NUMBER, _NUMBER_WITH_UNIT] if len(levels) > FEW_VALUES else [_NUMBER]
    if any(rows_where(pattern.fullmatch).mean() > 0.5 for pattern in patterns):
        raise _not_numbers(cells)
    if len(levels) == len(codes) > 5 or len(levels) > max(20, len(codes) / 2):
        raise _identifier(cells, f"{len(levels)} different values in {len(codes)} rows", "category")
    spellings: dict[str, int] = {}
    for code, text in enumerate(levels):
        if (other := spellings.setdefault(text.casefold().rstrip("."), code)) != code:
            first, second = (cells.at(int(np.argmax(codes == each))) for each in (other, code))
            raise cells.error(
                f"has {first} and {second}, which differ only in case or a full stop",
                f"Spell them alike (.str.lower()), or keep them apart with {_override(cells, 'category')}.",
            )


def refuse_numbered_rows(cells: Cells, distinct: NDArray[Any]) -> None:
    """Refuse whole numbers that name or date the rows rather than measure them."""
    n = len(cells.values)
    if len(distinct) <= FEW_VALUES or (distinct % 1).any():
        return
    if all(_COMPACT_DATE.fullmatch(f"{value:.0f}") for value in distinct):
        raise _dates(cells, cells.at(0))
    if _IDENTIFIER_NAME.fullmatch(cells.name):
        raise _identifier(cells, "whole numbers under such a name", "measurement")
    span = float(distinct[-1]) - float(distinct[0]) + 1
    # Measurements that filled their range so densely would have had this many ties.
    expected_ties = n * (n - 1) / (2 * span)
    if len(distinct) == n and (span == n or expected_ties > 12):
        raise _identifier(cells, "a run of whole numbers, each used once", "measurement")


def _identifier(cells: Cells, evidence: str, otherwise: str) -> ValueError:
    return cells.error(
        f"looks like an identifier: {evidence}, such as {cells.at(0)}",
        f"Make it the index (frame.set_index({cells.name!r})) or {_leave_out(cells)}. "
        f"If it is data, pass {_override(cells, otherwise)}.",
    )


def _dates(cells: Cells, example: str) -> ValueError:
    return cells.error(
        f"holds dates or times, such as {example}",
        f"Turn them into numbers, such as days since a start, or {_leave_out(cells)}.",
    )


def _not_numbers(cells: Cells) -> ValueError:
    """The error for a column that should be numbers, pointing at the first cell that is not one."""
    for position, cell in enumerate(cells.values):
        try:
            float(cell)
        except (TypeError, ValueError):
            remedy = _text_remedy(str(cell))
            if position == 0 and not re.search(r"\d", str(cell)):
                remedy += " If that row belongs to the header, pass skiprows to pandas.read_csv."
            return cells.error(
                f"should be numbers but was read as text, because of {cells.at(position)}",
                f"{remedy} If these are categories, pass {_override(cells, 'category')}.",
            )
    return cells.error(
        f"holds numbers that were read as text, such as {cells.at(0)}",
        f"Convert them with .astype(float). If they are codes, pass {_override(cells, 'category')}.",
    )


def _text_remedy(text: str) -> str:
    if re.fullmatch(r"[-+]?[\d.]*,[\d,.]+", text.strip()):
        return "Say what the comma means: pandas.read_csv(..., decimal=',') or (..., thousands=',')."
    if re.search(r"\d", text) and not text.startswith("#"):
        return "Remove units and other marks, then convert the column with pandas.to_numeric."
    return f"Correct or drop that row. If it marks a gap, read the file with na_values=[{text[:40]!r}]."
