"""Reading SymPy's matrices. One of 1 × 1 is a number."""

import operator
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from dpmath.proof.readers.sympy.reader import Reader, Readings, Unread, no_value, of_terms
from dpmath.proof.readers.sympy.scalars import product
from dpmath.proof.terms import INTEGER, Number, Symbol, Term, add
from dpmath.proof.terms import constructors as build


def _size(reader: Reader, expr: Any) -> Term:
    size = reader.read(expr)
    if size.sort != INTEGER or not (
        isinstance(size, Symbol) or (isinstance(size, Number) and size.value > 0)
    ):
        raise Unread(f"the size of a matrix must be an integer symbol or a positive integer, not {expr}")
    return size


def _symbol(reader: Reader, expr: sympy.MatrixSymbol) -> Term:
    if any(size in reader.bound for size in expr.shape):
        raise Unread("its size is the variable of a sum, a product or an integral")
    return reader.symbols.matrix(expr, *(_size(reader, size) for size in expr.shape))


def _explicit(reader: Reader, expr: sympy.MatrixBase) -> Term:
    return build.explicit([reader.read(entry) for entry in row] for row in expr.tolist())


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
    sympy.MatMul: product,
    sympy.MatPow: of_terms(operator.pow),
    sympy.Inverse: _inverse,
    sympy.Transpose: of_terms(lambda matrix: matrix.T),
    sympy.Determinant: of_terms(build.det),
    sympy.Trace: of_terms(build.tr),
    MatrixElement: _entry,
}
