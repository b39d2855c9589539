"""Infinite sums and products."""

from fractions import Fraction

import pytest

from dpmath.proof.evaluator import Unevaluable, evaluate
from dpmath.proof.terms import INFINITY, PI
from dpmath.proof.terms.constructors import Gamma, Product, Sum, cases, exp, factorial, log, special
from tests.proof.evaluator.kit import HALF, A, a, assert_true, bell, counterexample, g, k, n, rising, table, x

CHANCE = x > 0, x < 1


@table(
    dobinski=(Sum(k, 0, INFINITY, k**n / factorial(k)) / exp(1), bell(n)),
    bell_egf=(Sum(k, 0, INFINITY, bell(k) * x**k / factorial(k)), exp(exp(x) - 1)),
    sticks=(Sum(k, 1, INFINITY, a ** (k - 1) / (1 + a) ** k), 1),
    negative_binomial=(Sum(k, 0, INFINITY, rising(k, a) * x**k / factorial(k)), (1 - x) ** -a, *CHANCE),
    slow=(Sum(k, 1, INFINITY, a * Gamma(k) * Gamma(a + 1) / Gamma(k + a + 1)), 1),
    alternating=(Sum(k, 0, INFINITY, (-1) ** k / (2 * k + 1)), PI / 4),
    with_gaps=(Sum(k, 1, INFINITY, (1 + (-1) ** k) / k**2), PI**2 / 12),
    late_start=(Sum(k, 0, INFINITY, cases(k >= n * n, HALF**k, 0)), 2 * HALF ** (n * n)),
    of_matrices=(Sum(k, 0, INFINITY, HALF**k * A), 2 * A),
    wallis=(Product(k, 1, INFINITY, 4 * k**2 / (4 * k**2 - 1)), PI / 2),
)
def test_true_series_agree(case):
    assert_true(*case)


def test_a_slow_series_is_known_to_more_than_thirty_digits():
    counterexample(Sum(k, 1, INFINITY, 1 / k**2), PI**2 / 6 + Fraction(1, 10**30))


@table(
    harmonic=(Sum(k, 1, INFINITY, 1 / k), 1),
    grandi=(Sum(k, 0, INFINITY, (-1) ** k), HALF),
    geometric=(Sum(k, 0, INFINITY, x**k), 1 / (1 - x)),
    continued_zeta=(Sum(k, 1, INFINITY, k**-HALF), special("zeta", HALF)),
    by_recursion=(Sum(k, 0, INFINITY, rising(k, HALF) * 2**k / factorial(k)), 1),
)
def test_divergent_series_are_undefined(case):
    found = counterexample(*case)
    assert found.lhs is None
    assert "diverges" in found.note


@table(
    barely_divergent=Sum(k, 2, INFINITY, 1 / (k * log(k))),
    barely_convergent=Sum(k, 1, INFINITY, log(k) ** 2 / k ** Fraction(1001, 1000)),
    slow_waves=Sum(k, 1, INFINITY, special("cos", k / 100) / k**2),
    late_peak=Sum(k, 0, INFINITY, bell(k) * 5**k / factorial(k)),
    unknown_terms=Sum(k, 0, INFINITY, g[k] / 2**k),
)
def test_series_out_of_reach_get_no_value(case):
    with pytest.raises(Unevaluable):
        evaluate(case, {g: lambda index: 1})
