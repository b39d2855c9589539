import datetime
import io

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from dpmath.tables import read_as_given, read_table

N = 40
NUMBERS = np.random.default_rng(0).normal(20, 5, N).round(2)
DAYS = pd.date_range("2024-01-01", periods=N)


def with_cell(values, cell):
    return [*values[:7], cell, *values[8:]]


def frame_with(values):
    frame = pd.DataFrame({"fine": NUMBERS[::-1], "odd": values})
    return frame.set_axis([f"r{i}" for i in range(N)])


@pytest.mark.parametrize(
    "values, cause, row, remedy",
    [
        (with_cell(NUMBERS, -np.inf), "infinite", "r7", "drop that row"),
        (with_cell(NUMBERS, 1.7e308), "1.7e.308", "r7", "make it NaN"),
        (DAYS, "dates", "r0", "days since"),
        (DAYS.tz_localize("UTC"), "dates", "r0", "days since"),
        (DAYS - DAYS[0], "dates or times", "r0", "days since"),
        ([datetime.date(2024, 1, 1)] * N, "dates", "r0", "days since"),
        *(
            (DAYS.strftime(form), "dates", "r0", "days since")
            for form in [
                "%Y-%m-%d",
                "%d/%m/%Y",
                "%d.%m.%y",
                "%d %b %Y",
                "%B %d, %Y",
                "%Y-%m-%dT%H:%M",
                "%Y-%m",
            ]
        ),
        ([f"P{i:03}" for i in range(N)], "identifier", "r0", "set_index"),
        (np.arange(N) + 1001, "identifier", "r0", "set_index"),
        (np.delete(np.arange(N + 3.0), [3, 9, 20]), "identifier", "r0", "set_index"),
        (NUMBERS.astype(str), "read as text", "r0", "astype"),
        (with_cell(NUMBERS.astype(str), "?"), "read as text", "r7", r"na_values=\['\?'\]"),
        (with_cell(NUMBERS, "unknown"), "read as text", "r7", "na_values"),
        ([f"{x:.2f}".replace(".", ",") for x in NUMBERS], "read as text", "r0", "decimal=','"),
        ([f"${x}" for x in NUMBERS], "read as text", "r0", "Remove units"),
        ([f"{x} kg" for x in NUMBERS], "read as text", "r0", "Remove units"),
        (with_cell(["male", "female"] * 20, "Male"), "Male", "r7", "differ only in case.*lower"),
        (NUMBERS + 1j, "complex", "r0", "real and imaginary"),
    ],
)
def test_errors_name_the_column_the_row_and_the_remedy(values, cause, row, remedy):
    frame = frame_with(values)
    with pytest.raises(ValueError, match=f"Column 'odd'.*{cause}.*row '{row}'.*{remedy}"):
        read_table(frame)
    assert read_table(frame, {"odd": "ignore"}).schema.names == ("fine",)


@pytest.mark.parametrize(
    "values",
    [
        with_cell(NUMBERS, np.nan),
        with_cell(["a", "b"] * 20, None),
        with_cell(["a", "b"] * 20, " "),
        pd.array(with_cell([1, 2] * 20, None), dtype="Int64"),
    ],
)
def test_a_gap_is_no_reason_to_refuse(values):
    assert np.argwhere(np.isnan(read_table(frame_with(values)).data)).tolist() == [[7, 1]]


def test_an_array_is_pointed_at_by_position():
    X = np.ma.masked_array(np.ones((5, 3)))
    X[3, 2] = np.inf
    for read in (read_table, read_as_given):
        with pytest.raises(ValueError, match=r"Column 'x2' .*infinite.* in row 3"):
            read(X)


def test_sparse_whole_numbers_are_identifiers_only_by_their_name():
    values = np.random.default_rng(0).choice(10**6, N, replace=False)
    assert "humid" in read_table({"fine": NUMBERS, "humid": values}).schema.names
    for name in ["id", "Customer ID", "customer_id", "PassengerId", "Unnamed: 0"]:
        with pytest.raises(ValueError, match="identifier"):
            read_table({"fine": NUMBERS, name: values})


@pytest.mark.parametrize(
    "text, remedy",
    [
        ("a;b\n1.5;2\n3.5;4\n", "sep=';'"),
        ("Report,,\n,,\na,b,c\n1,2,3\n4,5,6\n", "title.*skiprows"),
        ("a,b\nmm,kg\n1,2\n4,5\n", "header.*skiprows"),
        ("a,b\n1,2\n#DIV/0!,5\n3,4\n", "na_values"),
        ("a,b\nyes,2\nyes.,5\nno,4\n", "full stop.*Spell them alike"),
    ],
)
def test_files_that_read_csv_misreads(text, remedy):
    with pytest.raises(ValueError, match=remedy):
        read_table(pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize(
    "X, error, message",
    [
        ([], ValueError, "empty"),
        (np.zeros((3, 0)), ValueError, "empty"),
        (np.zeros((2, 2, 2)), ValueError, r"shape \(2, 2, 2\)"),
        (3.0, ValueError, "rows and columns"),
        ([[1, 2], [3, 4], [5]], ValueError, "Row 2 has 1 values"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), ValueError, "More than one column is called 'a'"),
        ("table.csv", TypeError, "read_csv"),
        (scipy.sparse.eye(3), TypeError, "toarray"),
        ({"a": [[1], [2]]}, TypeError, "Column 'a'.*row 0"),
    ],
)
def test_what_is_not_a_table(X, error, message):
    with pytest.raises(error, match=message):
        read_table(X)


TWO_COLUMNS = pd.DataFrame({"mass": NUMBERS, "length": NUMBERS[::-1]})


@pytest.mark.parametrize(
    "options, remedy",
    [
        ({"sep": ";", "decimal": ","}, "sep=';'.*decimal=','"),
        ({"sep": " "}, r"sep='\\\\s\+'"),
        ({"header": False}, "header=None"),
    ],
)
def test_a_file_read_with_the_wrong_options_is_refused(options, remedy):
    with pytest.raises(ValueError, match=remedy):
        read_table(pd.read_csv(io.StringIO(TWO_COLUMNS.to_csv(index=False, **options))))


@pytest.mark.parametrize("names", [["2019", "2020"], ["400.5", "401.5"], ["20.5", "mass"], ["a;b", "c"]])
def test_odd_names_alone_are_no_sign_of_a_misread_file(names):
    assert read_table(TWO_COLUMNS.set_axis(names, axis=1)).schema.names == tuple(names)


def test_dates_written_as_whole_numbers_are_refused():
    with pytest.raises(ValueError, match=r"'odd' holds dates.*20240101 in row 'r0'"):
        read_table(frame_with(DAYS.strftime("%Y%m%d").astype(int)))


@pytest.mark.parametrize("commas", [",", ",,"])
@pytest.mark.parametrize("first", [NUMBERS, np.arange(N) + 1, ["a", "b"] * 20], ids=["real", "id", "text"])
def test_commas_after_each_row_are_refused(first, commas):
    header, *rows = TWO_COLUMNS.assign(first=first).iloc[:, ::-1].to_csv(index=False).splitlines()
    with pytest.raises(ValueError, match=r"end in a comma.*index_col=False"):
        read_table(pd.read_csv(io.StringIO("\n".join([header, *(row + commas for row in rows)]))))


@pytest.mark.parametrize("ending", ["", ",,,\n,,,\n"])
@pytest.mark.parametrize("label", ["Total", ""])
def test_a_last_row_of_totals_is_refused(label, ending):
    sales = pd.DataFrame(
        {"shop": ["a", "b"] * 20, "year": 2020, "units": NUMBERS.round(), "net": 1 / NUMBERS}
    )
    totals = f"{label},,{sales.units.sum()},{sales.net.sum():.3f}\n"
    frame = pd.read_csv(io.StringIO(sales.to_csv(index=False, float_format="%.3f") + totals + ending))
    with pytest.raises(ValueError, match=r"row of totals.*row 40.*table\[:40\]"):
        read_table(frame)
    assert len(read_table(frame[:40]).data) == N


def test_totals_are_found_in_one_column_and_beside_an_ignored_one_but_not_under_a_base():
    totalled = np.append(NUMBERS, NUMBERS.sum())
    for table, columns in [(totalled, None), ({"id": range(N + 1), "x": totalled}, {"id": "ignore"})]:
        with pytest.raises(ValueError, match="row of totals"):
            read_table(table, columns)
    assert len(read_as_given(totalled).data) == N + 1


@pytest.mark.parametrize(
    "table",
    [
        [1, 2, 3],
        [0] * 30 + [1, 1],
        [1, -1] * 10 + [0],
        2.0 ** np.arange(15),
        {"a": [*NUMBERS, NUMBERS.sum()], "b": [*NUMBERS[::-1], 20]},
    ],
)
def test_a_sum_by_chance_is_not_a_row_of_totals(table):
    assert len(read_table(table).data) == len(pd.DataFrame(table))
