"""Whether a matrix is positive definite (`POSITIVE`), semidefinite (`NOT_NEGATIVE`) or not known to be."""

import operator
from collections.abc import Iterable, Iterator
from functools import reduce

from dpmath.proof.kernel.algebra import signs
from dpmath.proof.kernel.algebra.matrices import Matrix, Word, transposed
from dpmath.proof.kernel.algebra.signs import NOT_NEGATIVE, POSITIVE, UNKNOWN, Sign
from dpmath.proof.kernel.conditions import stated
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.normal.blocks import corners_and_complements
from dpmath.proof.kernel.normal.linear import without_scale
from dpmath.proof.terms import Apply, Binder, Term
from dpmath.proof.terms.constructors import Eq, Ne, det, is_positive_definite
from dpmath.proof.terms.definitions import Abbreviation, unfolded


def _only_positive(sign: Sign) -> Sign:
    return POSITIVE if sign == POSITIVE else NOT_NEGATIVE if sign <= NOT_NEGATIVE else UNKNOWN


def _of_sum(parts: Iterable[Sign]) -> Sign:
    return _only_positive(signs.of_sum(parts))


def _scaled(scale: Sign, matrix: Sign) -> Sign:
    return _only_positive(signs.of_product([scale, matrix]))


def of_term(ctx: Context, term: Term) -> Sign:
    form, written = ctx.matrix(term), _as_written(ctx, term)
    return written if written == POSITIVE else written & of_form(ctx, form)


def _as_written(ctx: Context, term: Term) -> Sign:
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        return of_term(ctx, unfolded(term.definition, term.args))
    if isinstance(term, Binder) and term.op == "sum":
        _, inner, body = ctx.enter(term)
        sign = of_term(inner, body)
        return sign if ctx.is_inhabited(term.domain) else sign | signs.NIL
    match term.op, term.args:
        case "add", _:
            return _of_sum(of_term(ctx, arg) for arg in term.args)
        case "transpose", [matrix]:
            return of_term(ctx, matrix)
        case "inverse", [matrix]:
            return POSITIVE if of_term(ctx, matrix) != UNKNOWN else UNKNOWN
        case "div", [matrix, scale]:
            return _scaled(ctx.sign_of(scale), of_term(ctx, matrix))
        case "explicit", _ if parts := corners_and_complements(term):
            is_definite = all(ctx.holds(is_positive_definite(part)) for part in parts[:2])
            return POSITIVE if is_definite and ctx.holds(Eq(term, term.T)) else UNKNOWN
        case "mul", _:
            return of_product(ctx, term)
    return UNKNOWN


def _factors(term: Term) -> Iterator[Term]:
    for arg in term.args:
        yield from _factors(arg) if arg.op == "mul" and not arg.sort.is_scalar else [arg]


def of_product(ctx: Context, term: Term) -> Sign:
    """A product that reads B·A·Bᵀ is semidefinite if A is, and as definite as A if B has an inverse."""
    factors = list(_factors(term))
    scale = signs.of_product(ctx.sign_of(each) for each in factors if each.sort.is_scalar)
    chain = [each for each in factors if not each.sort.is_scalar]
    if len(chain) == 1:
        return _scaled(scale, of_term(ctx, chain[0]))
    if ctx.matrix(chain[0]) != ctx.matrix(chain[-1]).T:
        return UNKNOWN
    inside = POSITIVE
    if len(chain) > 2:
        middle = reduce(operator.mul, chain[1:-1])
        inside = _only_positive(ctx.sign_of(middle)) if middle.sort.is_scalar else of_term(ctx, middle)
    rows, columns = chain[0].sort.shape
    invertible = rows == columns and ctx.holds(Ne(det(chain[0]), 0))
    return _scaled(scale, inside if invertible else inside | signs.NIL)


def of_form(ctx: Context, matrix: Matrix) -> Sign:
    sign = _of_sum(_scaled(ctx.sign(value), of_word(ctx, word)) for word, value in matrix.terms.items())
    if sign == POSITIVE:
        return sign
    scale, rest = without_scale(ctx, matrix)
    return POSITIVE if rest in ctx.facts.definite and ctx.sign(scale) == POSITIVE else sign


def of_word(ctx: Context, word: Word) -> Sign:
    if len(word) > 1:
        return _only_positive(of_word(ctx, word[1:-1]) | signs.NIL) if word == transposed(word) else UNKNOWN
    if not word:
        return POSITIVE
    (letter,) = word
    if not letter.symmetric:
        return UNKNOWN
    if letter.inverse_of is not None:
        return POSITIVE if of_form(ctx, letter.inverse_of) == POSITIVE else UNKNOWN
    if stated.is_definite(ctx, letter.term):
        return POSITIVE
    return _as_written(ctx, letter.term)
