"""The second method for integrals and series: polynomials, panel by panel.

It shares no nodes and no error estimate with the first. On each panel a polynomial goes through
Chebyshev's nodes, and is believed only as far as it meets the profile's samples too.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, pi
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq

from dpmath.proof.evaluator.profiles import Function, Profile
from dpmath.proof.evaluator.quadrature import FARTHEST_FROM_A_NUMBER, Interval
from dpmath.proof.evaluator.values import Imprecise, Unevaluable, Value

MOST_PANELS = 600
PROBES = (0.013, 0.41, 0.77)  # besides the profile's samples


@dataclass(frozen=True)
class Line:
    """An interval, in the coordinate that is logarithmic near each end."""

    interval: Interval

    def scans(self) -> Sequence[Sequence[Value]]:
        near = [fmpq(step, 3) for step in range(1, 13)] + [5, 6, 8, 11, 16, 23]
        scans = []
        for side in (-1, 1):
            end = self.interval.end(side)
            powers = [*range(5, 15), *(range(17, 63, 5) if end is None or end == 0 else ())]
            distances = [*near, *(2**power for power in powers)]
            scans.append([side * distance + fmpq(1, 73) for distance in distances])
        return scans

    def values(self, function: Function, position: Value) -> list[arb]:
        u, far = arb(position), abs(float(position))
        try:
            point, slope = self.interval.at(u)
            value = function(point) * slope
            if far < 30 or value.rel_accuracy_bits() > ctx.prec // 2 or value.abs_upper() < arb(2) ** -10_000:
                return [value]
        except Imprecise:
            if far < 30:
                raise
        end = self.interval.end(float(position))
        if far > (2_000 if end is None or end == 0 else FARTHEST_FROM_A_NUMBER):
            raise Imprecise("the integrand could not be evaluated")
        with ctx.workprec(ctx.prec + int(3 * min(far, 2_000) + 1.5 * far)):
            point, slope = self.interval.at(u.mid())
            return [function(point) * slope]

    def between(self, left: Value, right: Value, bits: int) -> Value:
        return (left + right) / fmpq(2) if (right - left) * 2**bits > 1 else None

    def position(self, left: Value, right: Value, share: float) -> Value:
        return left + (right - left) * fmpq(int(share * 2**40), 2**40)

    def exact(self, function: Function, left: Value, right: Value, count: int) -> arb | None:
        return None

    def total(self, polynomial: arb_poly, width: Value) -> arb:
        """Over a panel, given the polynomial in the share of its width."""
        return polynomial.integral()(arb(1)) * width


@dataclass(frozen=True)
class Pairs:
    """The terms of a series two at a time, so that an alternating one is smooth."""

    low: int

    def scans(self) -> Sequence[Sequence[Value]]:
        powers = [*range(4, 24), *range(24, 240, 12)]
        return [[fmpq(place) for place in (*range(9), 12, *(2**power for power in powers))]]

    def values(self, function: Function, position: Value) -> list[arb]:
        index = self.low + 2 * int(position)
        with ctx.workprec(ctx.prec + 2 * index.bit_length()):
            return [arb(function(index)), arb(function(index + 1))]

    def between(self, left: Value, right: Value, bits: int) -> Value:
        return fmpq(int(left + right) // 2) if right - left > 1 + left / 2**bits else None

    def position(self, left: Value, right: Value, share: float) -> Value:
        return left + int(right - left) * int(share * 2**40) // 2**40

    def exact(self, function: Function, left: Value, right: Value, count: int) -> arb | None:
        if right - left > 3 * count:
            return None
        return sum(
            (each for at in range(int(left), int(right)) for each in self.values(function, at)), arb(0)
        )

    def total(self, polynomial: arb_poly, width: Value) -> arb:
        """By the Euler-Maclaurin formula, which is exact for a polynomial."""
        total, factor, derivative = arb(0), arb(width), polynomial.integral()
        for order in range(polynomial.length() + 1):
            bernoulli = fmpq(-1, 2) if order == 1 else fmpq.bernoulli(order)
            total += factor * bernoulli * (derivative(arb(1)) - derivative(arb(0)))
            factor, derivative = factor / (width * (order + 1)), derivative.derivative()
        return total


class Panel(NamedTuple):
    error: arb
    value: arb
    left: Value
    right: Value
    depth: int  # 0 until it is evaluated


class Panels:
    """The integral or the sum of a function along an axis, given its profile."""

    def __init__(self, function: Function, axis: Line | Pairs, profile: Profile, digits: int) -> None:
        self.function, self.axis, self.profile, self.digits = function, axis, profile, digits
        self.positions = list(profile.samples)

    def total(self) -> arb:
        beyond = sum((self.profile.beyond(edge) for edge in self.profile.edges), arb(0))
        scanned = sorted({at for scan in self.axis.scans() for at in scan if at in self.profile.samples})
        ends = sorted({scanned[0], *scanned[::3], *(at for at in scanned if abs(at) > 30), scanned[-1]})
        panels = [self._unseen(left, right) for left, right in pairwise(ends)]
        for _ in range(MOST_PANELS):
            mass = sum((abs(panel.value.mid()) for panel in panels), arb(0))
            worst = max(panels, key=lambda panel: panel.error)
            if not worst.error > mass / 10 ** (self.digits + 2) + beyond / 1_000:
                break
            panels.remove(worst)
            panels += self._improved(worst)
        error = beyond + sum(panel.error for panel in panels)
        total = sum((panel.value for panel in panels), arb(0))
        if not error <= sum((abs(panel.value) for panel in panels), arb(0)).upper() / 20:
            raise Unevaluable("the integral or series does not settle")
        return total + arb(0, error.upper())

    def _within(self, left: Value, right: Value) -> list[Value]:
        return self.positions[bisect_left(self.positions, left) : bisect_right(self.positions, right)]

    def _unseen(self, left: Value, right: Value) -> Panel:
        """A panel that is only bounded, by the samples in it."""
        largest = max(self.profile.samples[at].value.abs_upper() for at in self._within(left, right))
        return Panel((100 * largest * (right - left)).upper(), arb(0), left, right, 0)

    def _improved(self, panel: Panel) -> list[Panel]:
        _, _, left, right, depth = panel
        if not depth:
            return [self._fitted(left, right, 1)]
        # Samples crowd round a feature, so their median comes to it much sooner than halving does.
        inner = [at for at in self._within(left, right) if left < at < right]
        middle = inner[len(inner) // 2] if inner and depth % 3 else self.axis.position(left, right, 0.5)
        return [self._fitted(left, middle, depth + 1), self._fitted(middle, right, depth + 1)]

    def _fitted(self, left: Value, right: Value, depth: int) -> Panel:
        axis, width, count = self.axis, right - left, self.digits + 6
        if (exact := axis.exact(self.function, left, right, count)) is not None:
            return Panel(arb(0), exact, left, right, depth)

        def value(position: Value) -> arb:
            known = self.profile.samples.get(position)
            return known.value if known else sum(axis.values(self.function, position), arb(0))

        shares = ((1 - cos(pi * (place + 0.5) / count)) / 2 for place in range(count))
        nodes = sorted({axis.position(left, right, share) for share in shares})
        values = [value(node) for node in nodes]
        with ctx.workprec(ctx.prec + 8 * count):
            places = [arb((node - left) / width) for node in nodes]
            polynomial = arb_poly.interpolate(places, [each.mid() for each in values], algorithm="newton")
            total = axis.total(polynomial, width)
        tests = {left, right, *self._within(left, right), *(axis.position(left, right, at) for at in PROBES)}
        misfit = max(abs((value(at) - polynomial(arb((at - left) / width))).mid()) for at in tests)
        rounding = 10 * width * max(each.rad() for each in values)
        error = 10 * width * misfit
        if error < 100 * rounding:  # smaller panels would be no better
            return Panel(arb(0), total + arb(0, (rounding + error).upper()), left, right, depth)
        return Panel(error.upper(), total + arb(0, rounding.upper()), left, right, depth)
