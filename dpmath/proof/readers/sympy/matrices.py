"""Reading SymPy's matrices. One of 1 × 1 is a number."""

import operator
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from dpmath.proof.readers.sympy.reader import Reader, Readings, Unread, no_value, of_terms
from dpmath.proof.readers.sympy.scalars import product
from dpmath.proof.terms import INTEGER, Number, Symbol, Term, add, shape
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.tree import total_size

MOST_BLOCKS = 16


def _size(reader: Reader, expr: Any) -> Term:
    if expr.is_Add or expr.is_Mul:  # the size of a matrix of blocks, such as p + q or 2d
        counts = expr.as_coefficients_dict().items()
        if all(n.is_Integer and 0 < n <= MOST_BLOCKS and (each.is_Symbol or each == 1) for each, n in counts):
            return total_size(*(_size(reader, each) for each, n in counts for _ in range(n)))
    size = reader.read(expr)
    if size.sort != INTEGER or not (
        isinstance(size, Symbol) or (isinstance(size, Number) and size.value > 0)
    ):
        raise Unread(
            f"the size of a matrix must be a sum of integer symbols and positive integers, not {expr}"
        )
    return size


def _symbol(reader: Reader, expr: sympy.MatrixSymbol) -> Term:
    if any(size in reader.bound for size in expr.shape):
        raise Unread("its size is the variable of a sum, a product or an integral")
    return reader.symbols.matrix(expr, *(_size(reader, size) for size in expr.shape))


def _blocks(reader: Reader, table: sympy.MatrixBase) -> Term:
    return build.block([reader.read(entry) for entry in row] for row in table.tolist())


def _explicit(reader: Reader, expr: sympy.MatrixBase) -> Term:
    term = _blocks(reader, expr)
    if shape(term) != tuple(map(Number, expr.shape)):
        raise Unread("the entries of a Matrix must be numbers. For blocks, use BlockMatrix")
    return term


def _diagonal(reader: Reader, *parts: Any) -> Term:
    blocks = list(enumerate(map(reader.read, parts)))
    return build.block(
        [row if i == j else build.zeros(shape(row)[0], shape(column)[1]) for j, column in blocks]
        for i, row in blocks
    )


def _slice(reader: Reader, matrix: Any, *cuts: Any) -> Term:
    if any(stride != 1 for _, _, stride in cuts):
        raise Unread("a slice of a matrix must take adjacent rows and columns")
    whole = reader.read(matrix)
    down, across = (
        build.columns(size, reader.whole(start), _size(reader, stop - start))
        for size, (start, stop, _) in zip(shape(whole), cuts, strict=True)
    )
    return down.T * whole * across


def _inverse(reader: Reader, matrix: Any, exponent: Any) -> Term:
    if exponent != -1:
        raise Unread(f"an Inverse with the exponent {exponent} is ambiguous. Write a power")
    return reader.read(matrix).inv


def _place(reader: Reader, index: Any, size: Any) -> Term:
    """A row or a column, counted from 1. SymPy counts from 0, and from the end below that."""
    at, forward = reader.whole(index), reader.whole(index + 1)
    if reader.knows(at >= 0):
        return forward
    backward = reader.whole(index + 1 + size)
    return backward if reader.knows(at < 0) else build.cases(at >= 0, forward, backward)


def _entry(reader: Reader, matrix: Any, row: Any, column: Any) -> Term:
    if not matrix.is_Matrix:
        raise Unread(f"{matrix} is not a matrix")
    term = reader.read(matrix)
    down, across = _place(reader, row, matrix.rows), _place(reader, column, matrix.cols)
    entry = build.entry(term, down, across)
    if term.sort.is_scalar and not reader.knows(first := build.Eq(down, 1) & build.Eq(across, 1)):
        return build.cases(first, entry, no_value(entry))
    return entry


LEAVES: Readings = {
    sympy.MatrixSymbol: _symbol,
    sympy.ImmutableDenseMatrix: _explicit,
    sympy.ImmutableSparseMatrix: _explicit,
}
BRANCHES: Readings = {
    sympy.Identity: lambda reader, size: build.identity(_size(reader, size)),
    sympy.ZeroMatrix: lambda reader, rows, columns: build.zeros(_size(reader, rows), _size(reader, columns)),
    sympy.MatAdd: of_terms(lambda *terms: add(*sorted(terms, key=lambda term: term.op == "neg"))),
    sympy.BlockMatrix: _blocks,
    sympy.BlockDiagMatrix: _diagonal,
    sympy.MatMul: product,
    sympy.MatPow: of_terms(operator.pow),
    sympy.Inverse: _inverse,
    sympy.Transpose: of_terms(lambda matrix: matrix.T),
    sympy.Determinant: of_terms(build.det),
    sympy.Trace: of_terms(build.tr),
    MatrixElement: _entry,
    sympy.MatrixSlice: _slice,
}
