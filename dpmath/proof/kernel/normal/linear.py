"""Inverses and determinants."""

import math
from contextlib import suppress

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix, Word
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.algebra.signs import POSITIVE
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import Ne, det, is_positive_definite


def without_scale(ctx: Context, matrix: Matrix) -> tuple[Scalar, Matrix]:
    """A factor and the rest, such that cA and A leave the same rest."""
    for word in matrix.words:
        scale = matrix.terms[word]
        if len(matrix.terms) == 1:
            return scale, Matrix(matrix.shape, [(word, SCALAR_ONE)])
        if ctx.sign(scale) == POSITIVE:
            return scale, matrix.scaled(scale**-1)
    return SCALAR_ONE, matrix


def _square_letters(matrix: Matrix) -> Word | None:
    """The letters of a single word, if each is square."""
    if len(matrix.terms) == 1 and all(letter.shape == matrix.shape for letter in matrix.words[0]):
        return matrix.words[0]
    return None


def _is_product_of_squares(term: Term) -> bool:
    return term.op == "mul" and all(factor.sort == term.sort for factor in term.args)


def inverse(ctx: Context, term: Term) -> Matrix:
    if _is_product_of_squares(term):
        with suppress(Unproved):
            return ctx.matrix(term.args[1].inv * term.args[0].inv)
    if not ctx.holds(is_positive_definite(term)):
        ctx.require(Ne(det(term), 0))
    scale, rest = without_scale(ctx, ctx.matrix(term))
    letters = _square_letters(rest)
    result = _inverse_letter(rest) if letters is None else Matrix.identity(rest.shape[0])
    for letter in letters or ():
        result = (letter.inverse_of or _inverse_letter(Matrix.of(letter))) @ result
    return result.scaled(scale**-1)


def _upright(matrix: Matrix) -> Matrix:
    """One of a matrix and its transpose: the same one for both."""
    return min(matrix, matrix.T, key=lambda each: each.key)


def _inverse_letter(matrix: Matrix) -> Matrix:
    inner = _upright(matrix)
    atom = Atom(inner.term.inv, "inverse", inner, inner.key)
    return Matrix.of(Letter(atom, symmetric=matrix == matrix.T, flipped=inner != matrix))


def determinant(ctx: Context, term: Term) -> Scalar:
    if _is_product_of_squares(term):
        return ctx.scalar(det(term.args[0]) * det(term.args[1]))
    return _determinant(ctx, ctx.matrix(term))


def _determinant(ctx: Context, matrix: Matrix) -> Scalar:
    size = matrix.shape[0]
    ctx.require(size >= 1)
    if not matrix.terms:
        return Scalar()
    scale, rest = without_scale(ctx, matrix)
    letters = _square_letters(rest)
    factors = [_det_atom(ctx, rest)] if letters is None else [_of_letter(ctx, letter) for letter in letters]
    return math.prod(factors, start=ctx.scalar(scale.term**size))


def _of_letter(ctx: Context, letter: Letter) -> Scalar:
    inverted = letter.inverse_of
    return _det_atom(ctx, Matrix.of(letter)) if inverted is None else _determinant(ctx, inverted) ** -1


def _det_atom(ctx: Context, matrix: Matrix) -> Scalar:
    inner = _upright(matrix)
    return ctx.value_of(Atom(det(inner.term), "det", inner, inner.key))
