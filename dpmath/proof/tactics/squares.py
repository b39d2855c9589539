"""Completing the squares in a number or a matrix that was multiplied out, so that its sign is plain."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Matrix, Word, rotations, transposed, word_term
from dpmath.proof.kernel.algebra.polynomials import from_monomial
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.algebra.signs import NOT_NEGATIVE, POSITIVE
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.tactics.tidying import rebound, tidy
from dpmath.proof.tactics.writing import plain_variable, product, readable, scaled, signed_sum
from dpmath.proof.terms import ONE, Binder, Term, add

# The coefficient of u·vᵀ, for vectors or numbers u and v.
Gram = dict[tuple[Term, Term], Scalar]
HALF = Scalar.of(Fraction(1, 2))


def as_squares(ctx: Context, term: Term) -> Term:
    """The term as squares with positive weights and a rest, if it is that, and otherwise just tidied."""
    with suppress(Unproved, TypeError):
        gram, parts = _split(ctx, ctx.number_or_matrix(term))
        forms, rest = _quadratic_forms(parts)
        spreads = [_about_a_centre(ctx, gram, *each) for each in rest if _is_sum_of_squares(each[1])]
        others = [
            scaled(tidy(ctx, w.term), readable(ctx, part)) for w, part in rest if not _is_sum_of_squares(part)
        ]
        squares = [scaled(weight, _square(root)) for weight, root in _completed(ctx, gram)]
        for middle, products in forms.items():
            inside = [readable(ctx, word_term(middle))] if middle else []
            squares += [
                scaled(weight, product([root.T, *inside, root])) for weight, root in _completed(ctx, products)
            ]
        if gram or forms:
            return signed_sum([*others, *spreads, *squares])
    return tidy(ctx, term)


def _quadratic_forms(
    parts: list[tuple[Scalar, Term | Atom]],
) -> tuple[dict[Word, Gram], list[tuple[Scalar, Term]]]:
    """The parts uᵀMv, by their symmetric M, and the other parts."""
    forms: dict[Word, Gram] = defaultdict(lambda: defaultdict(Scalar))
    rest = []
    for weight, part in parts:
        word = (
            next((each for each in rotations(part.inner) if each[0].shape[0] == ONE), ())
            if isinstance(part, Atom) and part.kind == "trace"
            else ()
        )
        if word and word[1:-1] == transposed(word[1:-1]):
            for pair in permutations([word[0].T.term, word[-1].term]):
                forms[word[1:-1]][pair[0], pair[1]] += weight * HALF
        else:
            rest.append((weight, part.term if isinstance(part, Atom) else part))
    return forms, rest


def _square(term: Term) -> Term:
    return term**2 if term.sort.is_scalar else term * term.T


def _split(ctx: Context, form: Scalar | Matrix) -> tuple[Gram, list[tuple[Scalar, Term | Atom]]]:
    """The products of two things of unknown sign, and the other parts with their weights."""
    gram: Gram = defaultdict(Scalar)
    rest: list[tuple[Scalar, Term | Atom]] = []
    if isinstance(form, Matrix):
        for word, weight in form.terms.items():
            cut = next((at for at in range(1, len(word)) if word[at].shape[0] == ONE), None)
            if cut is None:
                rest.append((weight, Matrix(form.shape, [(word, SCALAR_ONE)]).term))
            else:
                gram[word_term(word[:cut]), word_term(transposed(word[cut:]))] += weight
        return gram, rest
    value = form.ratio
    unknown = {
        atom
        for atom in value.top.atoms
        if not ctx.sign(Scalar.of(atom)) <= NOT_NEGATIVE
        or _is_sum_of_squares(atom.term)
        or atom.kind == "trace"
    }
    for monomial, top in value.top.collect(unknown.__contains__).items():
        factors, weight = (
            [atom.term for atom, times in monomial for _ in range(times)],
            Scalar.of(Ratio(top, value.bottom)),
        )
        if len(factors) == 2:
            for pair in (factors, factors[::-1]):
                gram[pair[0], pair[1]] += weight * HALF
        else:
            rest.append((weight, from_monomial(monomial).atom or from_monomial(monomial).term))
    return gram, rest


def _root(body: Term) -> Term | None:
    if body.op == "pow" and body.args[1].label == 2:
        return body.args[0]
    return body.args[0] if body.op == "mul" and body.args[1] == body.args[0].T else None


def _is_sum_of_squares(term: Term) -> bool:
    return (
        isinstance(term, Binder)
        and term.op == "sum"
        and len(term.domain.args) == 2
        and _root(term.body) is not None
    )


def _about_a_centre(ctx: Context, gram: Gram, weight: Scalar, squares: Term) -> Term:
    """Σ x_k x_kᵀ as Σ (x_k − m)(x_k − m)ᵀ, with the difference added to the products."""
    assert isinstance(squares, Binder)
    total = ctx.written_form(Binder("sum", squares.var, squares.domain, squares.body.args[0]))
    count = ctx.scalar(squares.domain.args[1])
    if ctx.sign(count) == POSITIVE:
        centre = {total: count**-1}
    else:  # there is no mean of no points, so take the centre that the products suggest
        centre = {v: -value * weight**-1 for (u, v), value in gram.items() if u == total and value}
    for u, share in centre.items():
        gram[total, u] += weight * share
        gram[u, total] += weight * share
        for v, other in centre.items():
            gram[u, v] -= weight * count * share * other
    var, _, body = ctx.enter(squares)
    point = _combination(ctx, centre) if centre else None
    named = Binder("sum", plain_variable(var.sort, squares.free), squares.domain, squares.body)
    spread = rebound(named, var, body if point is None else _square(body.args[0] - point))
    return scaled(tidy(ctx, weight.term), spread)


def _combination(ctx: Context, weights: dict[Term, Scalar]) -> Term:
    return readable(ctx, add(*(weight.term * vector for vector, weight in weights.items())))


def _completed(ctx: Context, gram: Gram) -> list[tuple[Term, Term]]:
    """The products as weights and roots of squares. `Unproved` if a weight may be negative."""
    vectors = sorted({u for pair in gram for u in pair}, key=lambda each: (each.weight, str(each)))
    squares = []
    for u in sorted(vectors, key=lambda each: ctx.sign(gram[each, each]) != POSITIVE):
        pivot, row = gram[u, u], {v: gram[u, v] for v in vectors if gram[u, v]}
        if not row:
            continue
        if not pivot or not ctx.sign(pivot) <= NOT_NEGATIVE:
            raise Unproved()
        shares = {v: value * pivot**-1 for v, value in row.items()}
        for v, w in ((v, w) for v in row for w in row):
            gram[v, w] -= row[v] * shares[w]
        either = (
            _combination(ctx, {v: sign * share for v, share in shares.items()})
            for sign in (-SCALAR_ONE, SCALAR_ONE)
        )
        squares.append((tidy(ctx, pivot.term), min(either, key=lambda each: each.weight)))
    return squares
