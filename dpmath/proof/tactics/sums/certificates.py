"""Gosper's and Zeilberger's algorithms, as in Petkovšek, Wilf and Zeilberger's book "A = B"."""

from __future__ import annotations

import math

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.tactics.sums.hypergeometric import HIGHEST_DEGREE, coefficients, index, shifted, whole
from dpmath.proof.terms import Symbol


def gosper_form(quotient: Ratio, var: Symbol) -> tuple[Ratio, Ratio, Ratio]:
    """Polynomials for which the quotient is a(k)/b(k) × c(k + 1)/c(k), with all that can be in c."""
    above, below = (
        [Ratio(factor) for factor, times in quotient.factors()[1] for _ in range(sign * times)]
        for sign in (1, -1)
    )
    weight = UNITY
    for upper in above:
        gaps = [(gap, place) for place, lower in enumerate(below) if (gap := _gap(upper, lower, var))]
        if gaps:
            gap, place = min(gaps)
            lower = below.pop(place)
            weight *= math.prod((shifted(lower, var, step) for step in range(gap)), start=UNITY)
    rest = quotient * weight * shifted(weight, var) ** -1
    return Ratio(rest.top), Ratio(rest.bottom), weight


def _gap(upper: Ratio, lower: Ratio, var: Symbol) -> int:
    """The h > 0 for which upper(k) is a multiple of lower(k + h), or 0."""
    top, bottom = coefficients(upper, var), coefficients(lower, var)
    if len(top) != len(bottom) or len(top) < 2:
        return 0
    gap = whole((top[-2] * top[-1] ** -1 - bottom[-2] * bottom[-1] ** -1) * Ratio.of(len(top) - 1) ** -1)
    fits = gap and 0 < gap <= HIGHEST_DEGREE and shifted(lower, var, gap) * top[-1] == upper * bottom[-1]
    return gap if gap and fits else 0


def gosper(quotient: Ratio, var: Symbol) -> Ratio:
    """The R for which a term t with this quotient is the difference of R·t between k + 1 and k."""
    return _certificate(quotient, var, UNITY, [])[0]


def zeilberger(quotient: Ratio, growth: Ratio, var: Symbol) -> tuple[Ratio, Ratio]:
    """The R, and the ρ free of k, for which (growth − ρ)·t is the difference of R·t."""
    top, bottom = Ratio(growth.top), Ratio(growth.bottom)
    certificate, (factor,) = _certificate(quotient * bottom * shifted(bottom, var) ** -1, var, top, [bottom])
    return certificate * bottom**-1, factor


def _certificate(quotient: Ratio, var: Symbol, known: Ratio, free: list[Ratio]) -> tuple[Ratio, list[Ratio]]:
    """R, and multiples of the `free` polynomials, such that (known − those)·t is the difference of R·t."""
    a, b, c = gosper_form(quotient, var)
    b, k = shifted(b, var, -1), index(var)
    targets = [coefficients(c * each, var) for each in (*free, known)]
    degree = _degree(coefficients(a, var), coefficients(b, var), max(map(len, targets)) - 1)
    columns = [coefficients(a * (k + UNITY) ** power - b * k**power, var) for power in range(degree + 1)]
    values = _solve([*columns, *targets])
    polynomial = sum((value * k**power for power, value in enumerate(values[: len(columns)])), NOUGHT)
    return b * polynomial * c**-1, values[len(columns) :]


def _degree(a: list[Ratio], b: list[Ratio], target: int) -> int:
    """The highest degree that X may have in a(k)·X(k + 1) − b(k)·X(k) = a polynomial of degree `target`."""
    if len(a) != len(b) or a[-1] != b[-1]:
        return target - max(len(a), len(b)) + 1
    cancelling = whole((b[-2] - a[-2]) * a[-1] ** -1) if len(a) > 1 else None
    return min(max(target - len(a) + 2, cancelling or 0), HIGHEST_DEGREE)


def _solve(columns: list[list[Ratio]]) -> list[Ratio]:
    """Multiples of the other columns that add up to the last. Those that may be anything are 0."""
    height = max(map(len, columns))
    rows = [[column[i] if i < len(column) else NOUGHT for column in columns] for i in reversed(range(height))]
    pivots: dict[int, list[Ratio]] = {}
    for place in reversed(range(len(columns) - 1)):
        if (chosen := next((row for row in rows if row[place]), None)) is not None:
            rows.remove(chosen)
            pivot = [each * chosen[place] ** -1 if each else each for each in chosen]
            for row in (each for each in (*rows, *pivots.values()) if each[place]):
                row[:] = [
                    mine - row[place] * its if its else mine for mine, its in zip(row, pivot, strict=True)
                ]
            pivots[place] = pivot
    if any(row[-1] for row in rows):
        raise Unproved()
    return [pivots[place][-1] if place in pivots else NOUGHT for place in range(len(columns) - 1)]
