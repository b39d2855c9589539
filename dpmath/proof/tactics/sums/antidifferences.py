"""Guessing the G for which a term is G(k + 1) − G(k)."""

from __future__ import annotations

from contextlib import suppress
from itertools import permutations

from dpmath.proof.kernel.algebra.polynomials import UNIT
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.tactics.sums.certificates import gosper
from dpmath.proof.tactics.sums.hypergeometric import (
    at,
    index,
    is_hypergeometric,
    is_rational,
    line,
    linear_factors,
    quotient,
    shifted,
    summands,
)
from dpmath.proof.tactics.sums.lines import written
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import ONE, Symbol, Term
from dpmath.proof.terms.constructors import Gamma, digamma, log

FURTHEST_SHIFT = 3

# A rational function of the index, and what it multiplies. They stay apart, since a pole may cancel.
Part = tuple[Ratio, Term]


def antidifference(ctx: Context, var: Symbol, body: Term) -> list[Part]:
    """The parts that add up to G."""
    parts: list[Part] = []
    rational, pieces = NOUGHT, dict[Scalar, Scalar]()
    for summand in summands(ctx, body, var):
        form = ctx.scalar(summand)
        if is_rational(form.ratio, var) and not any(part.op == "apply" for part in summand.walk()):
            rational += form.ratio
        elif is_hypergeometric(ctx, summand, var):
            parts.append((gosper(quotient(ctx, summand, var), var), summand))
        else:
            for piece, weight in form.split_sum(var).items():
                pieces[piece] = pieces.get(piece, Scalar()) + weight
    parts += _cancelling(ctx, var, pieces)
    for piece, weight in pieces.items():
        if is_rational(piece.ratio, var):
            rational += (piece * weight).ratio
        elif weight:
            (factor, function), rest = _by_parts(ctx, var, piece)
            parts.append((factor * weight.ratio, function))
            rational += rest * weight.ratio
    return [*parts, *_of_a_rational(ctx, var, rational)]


def _cancelling(ctx: Context, var: Symbol, pieces: dict[Scalar, Scalar]) -> list[Part]:
    """Where one piece is another at a later index, move its weight to that one."""
    parts: list[Part] = []
    for gap in range(1, FURTHEST_SHIFT + 1):
        for late, early in [*permutations(pieces, 2)] * 2:
            with suppress(Unproved):
                if pieces[late] and pieces[early] and ctx.scalar(early.term.subs({var: var + gap})) == late:
                    plain = readable(ctx, early.term)
                    parts += [(pieces[late].ratio, plain.subs({var: var + step})) for step in range(gap)]
                    pieces[early], pieces[late] = pieces[early] + pieces[late], Scalar()
    return parts


def _by_parts(ctx: Context, var: Symbol, piece: Scalar) -> tuple[Part, Ratio]:
    """For a logarithm, or ψ times a rational function: a part of G, and what is left to sum."""
    functions = [atom for atom in piece.ratio.atoms if atom.term != var]
    if len(functions) != 1 or functions[0].term.op not in ("log", "digamma"):
        raise Unproved()
    function = functions[0].term
    factor, argument = piece.ratio * Ratio.of(functions[0]) ** -1, ctx.scalar(function.args[0]).ratio
    if not is_rational(factor, var):
        raise Unproved()
    slope = line(argument, var)[1]
    if function.op == "digamma" and slope == UNITY:
        total = factor * gosper(shifted(factor, var) * factor**-1, var)
        return (total, digamma(written(ctx, argument))), -shifted(total, var) * argument**-1
    if function.op != "log" or factor != UNITY:
        raise Unproved()
    sign, inside = _rising_argument(ctx, var, argument * slope**-1)
    return (sign, log(Gamma(inside))), ctx.scalar(log((slope * sign).term)).ratio


def _rising_argument(ctx: Context, var: Symbol, value: Ratio) -> tuple[Ratio, Term]:
    """For k + a of one sign: that sign, and the argument at which Γ and ψ step by it."""
    if ctx.holds(value.term < 0):
        return -UNITY, written(ctx, UNITY - value)
    ctx.require(value.term > 0)
    return UNITY, written(ctx, value)


def _of_a_rational(ctx: Context, var: Symbol, value: Ratio) -> list[Part]:
    """Gosper's answer, after the simple poles that it cannot do have been given to ψ."""
    if not value:
        return []
    with suppress(Unproved):
        return [(value * gosper(shifted(value, var) * value**-1, var), ONE)]
    parts: list[Part] = []
    offsets = linear_factors(Ratio(UNIT, value.bottom), var)[2]
    for offset in offsets:
        if offsets.count(offset) > 1:
            raise Unproved()
        pole = index(var) + offset
        residue = at(value * pole, var, -offset)
        value -= residue * pole**-1
        parts.append((residue, digamma(_rising_argument(ctx, var, pole)[1])))
    if not parts:
        raise Unproved()
    return [*parts, *_of_a_rational(ctx, var, value)]
