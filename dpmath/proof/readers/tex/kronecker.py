"""A ⊗ B and vec(X), as sums of blocks, so that the evaluator needs nothing new for them."""

from dpmath.proof.readers.tex.sizes import times
from dpmath.proof.terms import INTEGER, ONE, Symbol, Term, shape
from dpmath.proof.terms.constructors import Sum, columns

_ROW, _COLUMN = Symbol("ι", INTEGER, r"\iota"), Symbol("ι′", INTEGER, r"\iota'")


def kronecker(left: Term, right: Term) -> Term:
    if not (left.sort.shape and right.sort.shape):
        return left * right
    (rows, across), (height, width) = shape(left), shape(right)
    entry = _band(_ROW, rows, ONE).T * left * _band(_COLUMN, across, ONE)
    block = _band(_ROW, rows, height) * right * _band(_COLUMN, across, width).T
    return Sum(_ROW, 1, rows, Sum(_COLUMN, 1, across, entry * block))


def vec(matrix: Term) -> Term:
    """Its columns, one below another."""
    height, across = shape(matrix)
    if across == ONE:
        return matrix
    return Sum(_COLUMN, 1, across, _band(_COLUMN, across, height) * (matrix * _band(_COLUMN, across, ONE)))


def _band(place: Symbol, count: Term, width: Term) -> Term:
    """One of `count` equal bands of an identity matrix's columns."""
    return columns(times(count, width), (place - 1) * width, width)
