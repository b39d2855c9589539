"""Inverses and determinants."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix, Word, transposed, word_key
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.algebra.signs import POSITIVE
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal import blocks
from dpmath.proof.terms import ONE, Term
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
    result = _inverse_letter(ctx, rest) if letters is None else Matrix.identity(rest.shape[0])
    for letter in letters or ():
        result = (letter.inverse_of or _inverse_letter(ctx, Matrix.of(letter))) @ result
    return result.scaled(scale**-1)


def _upright(matrix: Matrix) -> Matrix:
    """One of a matrix and its transpose: the same one for both."""
    return min(matrix, matrix.T, key=lambda each: each.key)


def _inverse_letter(ctx: Context, matrix: Matrix) -> Matrix:
    inner = _upright(matrix)
    found = [list(_cancellations(ctx, each)) for each in (inner, inner.T)]
    # What can be cancelled depends on what is known here, so it is a part of the letter.
    known = "".join(f"<{word_key(lead)}:{plain.key}>" for each in found for lead, plain, _ in each)
    atom = Atom(inner.term.inv, "inverse", inner, inner.key + known if len(inner.terms) > 1 else inner.key)
    atom.cancellations = found
    return Matrix.of(Letter(atom, symmetric=matrix == matrix.T, flipped=inner != matrix))


def _cancellations(ctx: Context, matrix: Matrix) -> Iterator[tuple[Word, Matrix, Matrix]]:
    """With W = M⁻¹, each (F·M)·W = F solved for its longest word, where F undoes the start of a word of M."""
    factors = [Matrix.identity(matrix.shape[0])]
    for word in matrix.words if len(matrix.terms) > 1 else ():
        factor = factors[0]
        for letter in takewhile(lambda letter: _is_plainly_invertible(ctx, letter), word):
            factors.append(factor := ctx.matrix(letter.term.inv) @ factor)
    for factor in dict.fromkeys(factors):
        multiple = factor @ matrix
        usable = [word for word in multiple.words if 0 not in ctx.sign(multiple.terms[word])]
        if lead := max(usable, key=_length, default=()):
            scale = multiple.terms[lead] ** -1
            rest = multiple.scaled(scale) - Matrix(matrix.shape, [(lead, SCALAR_ONE)])
            longer = [word for word in rest.terms if _length(word)[1:] > _length(lead)[1:]]
            in_longer = any(letter.atom.holds(lead[-1].atom) for word in longer for letter in word)
            if not longer or (factor is factors[0] and not in_longer):
                yield lead, factor.scaled(scale), rest


def _is_plainly_invertible(ctx: Context, letter: Letter) -> bool:
    plain = letter.atom.term.args[0] if letter.atom.kind == "inverse" else letter.atom.term
    return plain.op in ("symbol", "call") and len(set(letter.shape)) == 1 and ctx.holds(Ne(det(plain), 0))


def _length(word: Word) -> tuple[bool, int, int, Word]:
    """A word of rank one counts as short, since its numbers leave it before it could be cancelled."""
    is_wide = all(letter.shape[1] != ONE for letter in word)
    return is_wide, len(word), sum(each.atom.term.weight for each in word), min(word, transposed(word))


def determinant(ctx: Context, term: Term) -> Scalar:
    if _is_product_of_squares(term):
        return ctx.scalar(det(term.args[0]) * det(term.args[1]))
    return _determinant(ctx, ctx.matrix(term))


def _determinant(ctx: Context, matrix: Matrix) -> Scalar:
    size = matrix.shape[0]
    ctx.require(size >= 1)
    if not matrix.terms:
        return Scalar()
    if (by_blocks := blocks.determinant(ctx, matrix)) is not None:
        return by_blocks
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
