"""Reading a matrix as A + UDV, so that Woodbury's identity and the determinant lemma apply to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from dpmath.proof.kernel.algebra.matrices import Matrix, Word
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE
from dpmath.proof.kernel.context import Context
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import ONE, Term, shape
from dpmath.proof.terms.constructors import Ne, block, det, identity


@dataclass(frozen=True)
class Update:
    """A + UDV, where A and D have inverses. The `core` is D⁻¹ + VA⁻¹U."""

    A: Term
    U: Term
    D: Term
    V: Term
    core: Term

    @property
    def values(self) -> dict[str, Term]:
        p, q = shape(self.U)
        return {"p": p, "q": q, "A": self.A, "U": self.U, "D": self.D, "V": self.V}


def updates(ctx: Context, term: Term, others: Sequence[Term]) -> Iterator[Update]:
    """The readings of a matrix whose core is a number, a plain product, or one of the others."""
    whole = ctx.matrix(term)
    alike = [other for other in others if other.sort == term.sort and is_invertible(ctx, other)]
    for A in [*_invertible_summands(ctx, whole), *alike]:
        for X, Y in _factorings(ctx, whole - ctx.matrix(A)):
            middle = identity(shape(X)[1])
            core = middle + Y * A.inv * X
            if core.sort.is_scalar or len(ctx.matrix(core).terms) == 1:
                yield Update(A, readable(ctx, X), middle, readable(ctx, Y), readable(ctx, core))
                continue
            for other in (each for one in others if one.sort == core.sort for each in (one, one.T)):
                for unit in _invertible_summands(ctx, wanted := ctx.matrix(other)):
                    for product, U, V in ((core * unit, X * unit, Y), (unit * core, X, unit * Y)):
                        if ctx.matrix(product) == wanted:
                            yield Update(
                                A, readable(ctx, U), readable(ctx, unit.inv), readable(ctx, V), other
                            )


def is_invertible(ctx: Context, term: Term) -> bool:
    return ctx.holds(Ne(det(term), 0))


def _invertible_summands(ctx: Context, matrix: Matrix) -> Iterator[Term]:
    for word in matrix.words:
        summand = Matrix(matrix.shape, [(word, matrix.terms[word])]).term
        if all(letter.shape == matrix.shape for letter in word) and is_invertible(ctx, summand):
            yield readable(ctx, summand)


def _factorings(ctx: Context, matrix: Matrix) -> Iterator[tuple[Term, Term]]:
    """Ways to write a matrix as XY, by cutting each of its words at a like place. The narrowest first."""
    if not matrix.terms:
        return
    size, longest = matrix.shape[0], max(map(len, matrix.terms))

    def at_width(width: Term) -> Callable[[Word], int]:
        return lambda word: next((k + 1 for k, letter in enumerate(word) if letter.shape[1] == width), 0)

    widths = dict.fromkeys([ONE, *(letter.shape[1] for word in matrix.words for letter in word)])
    cuts = [tuple(map(at_width(width), matrix.words)) for width in widths if width != size]
    cuts = [places for places in cuts if all(places)]
    cuts += [tuple(min(k, len(word)) for word in matrix.words) for k in range(longest + 1)]
    cuts += [tuple(max(len(word) - k, 0) for word in matrix.words) for k in range(longest + 1)]
    for places in dict.fromkeys(cuts):
        table = {(w[:k], w[k:]): matrix.terms[w] for w, k in zip(matrix.words, places, strict=True)}
        inner = {left[-1].shape[1] if left else size for left, _ in table}
        sure = next((pair for pair, value in table.items() if 0 not in ctx.sign(value)), None)
        (top, first), width = sure or next(iter(table)), next(iter(inner))
        if len(inner) == 1 and (sure or len(table) == 1):
            pivot = table[top, first]
            X = Matrix((size, width), [(left, c) for (left, right), c in table.items() if right == first])
            row = [(right, c) for (left, right), c in table.items() if left == top]
            Y = Matrix((width, size), [(w, SCALAR_ONE if w == first else c * pivot**-1) for w, c in row])
            if matrix == X @ Y:
                yield X.term, Y.term


def as_complement(ctx: Context, term: Term) -> Term | None:
    """For A − X K⁻¹ Xᵀ, as a Kalman filter's covariance is, the four blocks whose Schur complement it is."""
    form = ctx.matrix(term)
    for word in form.words:
        half, weight = word[: len(word) // 2], form.terms[word]
        inverted = word[len(half)].inverse_of if half and len(word) % 2 else None
        if inverted is not None and len(inverted.terms) > 1 and ctx.holds(weight.term < 0):
            A, X = (form - Matrix(form.shape, [(word, weight)])).term, Matrix.of(*half).term
            return block([[A, X], [X.T, inverted.scaled(-(weight**-1)).term]])
    return None
