"""Functions that build terms, and the meaning of each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product

from dpmath.proof.terms.operators import Op
from dpmath.proof.terms.tree import (
    DOMAIN,
    INFINITY,
    INTEGER,
    ONE,
    PARTITION,
    POINT,
    REAL,
    TRUTH,
    ZERO,
    Binder,
    Sort,
    Symbol,
    Term,
    TermLike,
    as_term,
    common_sort,
    condition,
    matrix_sort,
    relation,
    scalar,
    shape,
    square,
    total_size,
)

Standing = Callable[[Symbol], Term | Iterable[Term]]

EVERYWHERE = Term("everywhere", (), DOMAIN)
POSITIVE_DEFINITE = Term("cone", (), DOMAIN)
SYMMETRIC = "symmetric"  # marks a derivative by a matrix that stays symmetric
empty = Term("empty", (), PARTITION)


def symbol(name: str, sort: Sort, tex: str | None = None, where: Standing | None = None) -> Symbol:
    """A symbol of any sort. `where` gives the conditions that come with it."""
    stated = where(Symbol(name, sort, tex)) if where else ()
    return Symbol(name, sort, tex, tuple(map(condition, [stated] if isinstance(stated, Term) else stated)))


def real(name: str, tex: str | None = None, where: Standing | None = None) -> Symbol:
    """A real number."""
    return symbol(name, REAL, tex, where)


def positive(name: str, tex: str | None = None) -> Symbol:
    """A real number above zero."""
    return real(name, tex, lambda value: value > 0)


def integer(name: str, tex: str | None = None, at_least: int | None = None) -> Symbol:
    """A whole number, of either sign unless `at_least` is given."""
    return symbol(name, INTEGER, tex, None if at_least is None else lambda value: value >= at_least)


def function_sort(takes: Iterable[Sort], gives: Sort) -> Sort:
    """The sort of an unknown function. An indexed family is a function of one integer."""
    return Sort("function", takes=tuple(takes), gives=gives)


def _whole(value: TermLike, role: str) -> Term:
    term = as_term(value)
    if term.sort != INTEGER:
        raise TypeError(f"{role} must be an integer, and {term} is a {term.sort}")
    return term


def _variable(value: object, sort: Sort | None = None) -> Symbol:
    term = as_term(value)
    if not isinstance(term, Symbol) or (sort and term.sort != sort):
        raise TypeError(f"The variable must be a symbol{f' of sort {sort}' if sort else ''}, not {term}")
    return term


def index_range(lo: TermLike, hi: TermLike, skip: TermLike | None = None) -> Term:
    """The integers lo..hi, without `skip`. Defined when hi ≥ lo − 1 and `skip` is among them."""
    top = INFINITY if as_term(hi) == INFINITY else _whole(hi, "An upper limit")
    skipped = () if skip is None else (_whole(skip, "An index"),)
    return Term("range", (_whole(lo, "A lower limit"), top, *skipped), DOMAIN)


def Sum(index: Symbol, lo: TermLike, hi: TermLike, body: TermLike, skip: TermLike | None = None) -> Term:
    """The sum of `body` for `index` from `lo` to `hi`, which may be ``oo``, leaving out `skip`."""
    return Binder("sum", _variable(index, INTEGER), index_range(lo, hi, skip), as_term(body))


def Product(index: Symbol, lo: TermLike, hi: TermLike, body: TermLike, skip: TermLike | None = None) -> Term:
    """The product of `body` for `index` from `lo` to `hi`, leaving out `skip`."""
    return Binder("product", _variable(index, INTEGER), index_range(lo, hi, skip), as_term(body))


def SumOverPartitions(partition: Symbol, count: TermLike, body: TermLike) -> Term:
    """The sum of `body` over every partition of `count` items."""
    domain = Term("partitions", (_whole(count, "The number of items"),), DOMAIN)
    return Binder("sum", _variable(partition, PARTITION), domain, as_term(body))


def SumOverCounts(counts: Symbol, cells: TermLike, total: TermLike, body: TermLike) -> Term:
    """The sum of `body` over every way of dealing `total` into `cells` counts. Any further count is 0."""
    domain = Term("counts", (_whole(cells, "The number of cells"), _whole(total, "The total")), DOMAIN)
    return Binder("sum", _variable(counts, function_sort([INTEGER], INTEGER)), domain, as_term(body))


def Integral(variable: Symbol, lo: TermLike, hi: TermLike, body: TermLike) -> Term:
    """The integral of `body` over the open interval from `lo` to `hi`. Undefined if it diverges."""
    domain = Term("interval", (scalar(lo, "a limit"), scalar(hi, "a limit")), DOMAIN)
    return Binder("integral", _variable(variable, REAL), domain, as_term(body))


def IntegralOverSpace(variable: Symbol, body: TermLike) -> Term:
    """The integral over all vectors, or over all points of an abstract space."""
    if variable.sort == REAL:
        return Integral(variable, -INFINITY, INFINITY, body)
    if variable.sort != POINT and variable.sort.shape[1:] != (ONE,):
        raise TypeError(f"{variable} is a {variable.sort}, but a vector is needed")
    return Binder("integral", variable, EVERYWHERE, as_term(body))


def IntegralOverPositiveDefinite(variable: Symbol, body: TermLike) -> Term:
    """The integral over positive definite matrices, by their entries on and below the diagonal."""
    if variable.sort == REAL:
        return Integral(variable, 0, INFINITY, body)
    return Binder("integral", _variable(square(variable)), POSITIVE_DEFINITE, as_term(body))


def IntegralOverSimplex(weights: Symbol, count: TermLike, body: TermLike) -> Term:
    """The integral over `count` positive weights that sum to 1, by all but the last of them."""
    domain = Term("simplex", (_whole(count, "The number of weights"),), DOMAIN)
    return Binder("integral", _variable(weights, function_sort([INTEGER], REAL)), domain, as_term(body))


def Derivative(variable: Term, body: TermLike) -> Term:
    """The derivative of `body` by `variable`: entry by entry, if that is a vector or a matrix."""
    variable = _variable(variable)
    symmetric = any(each.op == "positive_definite" and each.args == (variable,) for each in variable.standing)
    point = Term("at", (variable,), DOMAIN, SYMMETRIC if symmetric else None)
    return Binder("derivative", variable, point, as_term(body))


def Lambda(variable: Symbol, body: TermLike) -> Term:
    """The family or function whose value at `variable` is `body`."""
    return Binder("lambda", _variable(variable), EVERYWHERE, as_term(body))


def ForAll(index: Symbol, lo: TermLike, hi: TermLike, body: Term) -> Term:
    """The condition that `body` holds for each `index` from `lo` to `hi`, or each real strictly between."""
    if index.sort == REAL:
        return Binder("forall", _variable(index), Integral(index, lo, hi, 0).args[1], body)
    return Binder("forall", _variable(index, INTEGER), index_range(lo, hi), body)


def Always(variable: Symbol, body: Term) -> Term:
    """The condition that `body` holds for every value of `variable`."""
    return Binder("forall", _variable(variable), EVERYWHERE, body)


def Eq(left: TermLike, right: TermLike) -> Term:
    """The condition that two terms are equal."""
    return relation("==", left, right)


def Ne(left: TermLike, right: TermLike) -> Term:
    """The condition that two terms differ."""
    return relation("!=", left, right)


def is_positive_definite(matrix: Term) -> Term:
    """The condition that a matrix is symmetric and positive definite."""
    return matrix > 0 if matrix.sort.is_scalar else Term("positive_definite", (square(matrix),), TRUTH)


def converges(term: Term) -> Term:
    """The condition that each integral and series in `term` converges, and each derivative of one exists."""
    return Term("converges", (term,), TRUTH)


def cases(test: Term, then: TermLike, otherwise: TermLike) -> Term:
    """`then` where `test` holds and `otherwise` elsewhere. Only the chosen one need be defined."""
    branches = as_term(then), as_term(otherwise)
    return Term("cases", (condition(test), *branches), common_sort(*branches))


def indicator(test: Term) -> Term:
    """1 where `test` holds and 0 elsewhere."""
    return cases(test, ONE, ZERO)


def _elementary(op: Op, value: TermLike) -> Term:
    return Term(op, (scalar(value, f"the argument of {op}"),), REAL)


def exp(value: TermLike) -> Term:
    """The exponential function."""
    return _elementary("exp", value)


def log(value: TermLike) -> Term:
    """The natural logarithm of a positive number."""
    return _elementary("log", value)


def sqrt(value: TermLike) -> Term:
    """The square root of a number that is not negative."""
    return as_term(value) ** Fraction(1, 2)


def Gamma(value: TermLike) -> Term:
    """The Gamma function. Undefined at 0, −1, −2 and so on."""
    return _elementary("gamma", value)


def digamma(value: TermLike) -> Term:
    """ψ, the derivative of log Γ."""
    return _elementary("digamma", value)


def factorial(value: TermLike) -> Term:
    """The factorial, which is Γ(value + 1)."""
    term = scalar(value, "the argument of factorial")
    return Term("factorial", (term,), term.sort)


def special(name: str, *args: TermLike) -> Term:
    """A function that the evaluator knows by this name, such as "sin". No rule knows it."""
    sort = INTEGER if name in ("floor", "ceil") else REAL
    return Term("special", tuple(scalar(arg, f"an argument of {name}") for arg in args), sort, name)


def det(matrix: Term) -> Term:
    """The determinant."""
    matrix = square(as_term(matrix))
    return matrix if matrix.sort.is_scalar else Term("det", (matrix,), REAL)


def tr(matrix: Term) -> Term:
    """The trace."""
    matrix = square(as_term(matrix))
    return matrix if matrix.sort.is_scalar else Term("trace", (matrix,), REAL)


def identity(size: TermLike) -> Term:
    """The identity matrix."""
    size = _whole(size, "A dimension")
    return ONE if size == ONE else Term("identity", (size,), matrix_sort(size, size))


def zeros(rows: TermLike, columns: TermLike = 1) -> Term:
    """The matrix or vector of zeros."""
    sizes = _whole(rows, "A dimension"), _whole(columns, "A dimension")
    return ZERO if sizes == (ONE, ONE) else Term("zeros", sizes, matrix_sort(*sizes))


def entry(matrix: Term, row: TermLike, column: TermLike = 1) -> Term:
    """One entry of a matrix or vector, counted from 1."""
    place = _whole(row, "A row"), _whole(column, "A column")
    return matrix if matrix.sort.is_scalar and place == (ONE, ONE) else Term("entry", (matrix, *place), REAL)


def block(rows: Iterable[Iterable[TermLike]]) -> Term:
    """A matrix written out row by row, from numbers or from smaller matrices."""
    table = [[as_term(value) for value in row] for row in rows]
    if not table or not table[0] or len({len(row) for row in table}) != 1:
        raise ValueError("The rows of a matrix must have one length, of at least 1")
    heights, widths = [shape(row[0])[0] for row in table], [shape(part)[1] for part in table[0]]
    parts = tuple(part for row in table for part in row)
    for part, wanted in zip(parts, product(heights, widths), strict=True):
        if shape(part) != wanted:
            raise TypeError(f"{part} is a {part.sort}, but its place needs a {matrix_sort(*wanted)}")
    sort = matrix_sort(total_size(*heights), total_size(*widths))
    return parts[0] if len(parts) == 1 else Term("explicit", parts, sort, len(table))


def block_rows(term: Term, parts: tuple[Term, ...] = ()) -> list[tuple[Term, ...]]:
    """The rows of a `block`, or other parts in its layout."""
    width = len(term.args) // term.label
    return [(parts or term.args)[start : start + width] for start in range(0, len(term.args), width)]


def columns(size: TermLike, skipped: TermLike, count: TermLike) -> Term:
    """`count` adjacent columns of the identity, after the `skipped` ones."""
    size, skipped, count = (_whole(each, "A number of columns") for each in (size, skipped, count))
    return Term("columns", (size, skipped, count), matrix_sort(size, count))


def _of_partition(op: Op, sort: Sort, partition: Term, *indices: TermLike) -> Term:
    if partition.sort != PARTITION:
        raise TypeError(f"{partition} is a {partition.sort}, but a partition is needed")
    return Term(op, (partition, *(_whole(index, "An index") for index in indices)), sort)


def join(partition: Term, block: TermLike) -> Term:
    """The partition with one more item, put into an existing block."""
    return _of_partition("join", PARTITION, partition, block)


def open_block(partition: Term) -> Term:
    """The partition with one more item, alone in a new last block."""
    return _of_partition("open", PARTITION, partition)


def items(partition: Term) -> Term:
    """The number of items."""
    return _of_partition("items", INTEGER, partition)


def blocks(partition: Term) -> Term:
    """The number of blocks. They are numbered from 1, in order of first appearance."""
    return _of_partition("blocks", INTEGER, partition)


def size(partition: Term, block: TermLike) -> Term:
    """The number of items in an existing block."""
    return _of_partition("size", INTEGER, partition, block)


def label(partition: Term, item: TermLike) -> Term:
    """The block of an item. Items are numbered from 1."""
    return _of_partition("label", INTEGER, partition, item)
