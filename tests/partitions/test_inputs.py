"""Bad arguments and requests that are too large."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy

import dpmath as dp
from dpmath.partitions import cluster_count_variance

OF_N_AND_ALPHA = [
    lambda n, alpha: dp.rising_factorial(alpha, n),
    lambda n, alpha: dp.log_rising_factorial(alpha, n),
    dp.cluster_count_pmf,
    dp.expected_clusters,
    dp.sample_crp,
]
OF_A_PARTITION = [
    dp.crp_probability,
    dp.ewens_probability,
    dp.log_ewens_probability,
    dp.ewens_profile_probability,
]
OF_N = [dp.bell, dp.stirling1_row, dp.stirling2_row, dp.set_partitions]
OF_N_AND_K = [dp.stirling1, dp.stirling2, dp.alpha_mle]
NEGATIVE = sympy.Symbol("x", negative=True)


@pytest.mark.parametrize(
    "alpha",
    [
        0,
        -1,
        -0.0,
        math.nan,
        math.inf,
        Fraction(-1, 2),
        mpmath.nan,
        sympy.oo,
        sympy.I,
        NEGATIVE,
        "1",
        None,
        [1, -1],
    ],
    ids=str,
)
def test_a_bad_alpha_is_named_with_its_domain(alpha):
    calls = [(f, n) for f in OF_N_AND_ALPHA for n in (0, 3)] + [
        (f, s) for f in OF_A_PARTITION for s in ([], [2, 1])
    ]
    for function, first in calls:
        with pytest.raises((ValueError, TypeError), match="alpha must be a finite number > 0"):
            function(first, alpha)


@pytest.mark.parametrize(
    "n",
    [-1, np.int8(-1), 2.5, Fraction(5, 2), sympy.Rational(5, 2), math.nan, math.inf, NEGATIVE, "3", True],
    ids=str,
)
def test_a_bad_n_is_named_with_its_domain(n):
    for function, others in [(f, [2]) for f in OF_N_AND_ALPHA + OF_N_AND_K] + [(f, []) for f in OF_N]:
        with pytest.raises((ValueError, TypeError), match=r"^n must be a whole number >= 0"):
            function(n, *others)
    with pytest.raises((ValueError, TypeError), match=r"^k must be a whole number >= 0"):
        dp.stirling2(5, n)


@pytest.mark.parametrize("size", [0, -1, 1.5, math.nan])
@pytest.mark.parametrize("function", OF_A_PARTITION[1:])
def test_every_block_needs_a_whole_number_of_items(function, size):
    with pytest.raises(ValueError, match="block size in sizes must be a whole number >= 1"):
        function([2, size], 1)


@pytest.mark.parametrize(
    "values", [3, {1, 2}, Counter([1, 1, 2]), np.ones((2, 2)), pd.DataFrame({1: [1, 2]})]
)
@pytest.mark.parametrize("function", OF_A_PARTITION)
def test_containers_that_would_be_misread_are_refused(function, values):
    with pytest.raises(TypeError, match=r"(sizes|labels) must be a flat sequence"):
        function(values, 1)


@pytest.mark.parametrize("label", [math.nan, pd.NA, pd.NaT, [1]], ids=str)
def test_a_missing_or_unhashable_label_is_pointed_out(label):
    with pytest.raises((ValueError, TypeError), match=r"labels\[1\]"):
        dp.crp_probability([0, label], 1)


def test_a_symbol_cannot_set_the_length_of_a_list_or_the_shape_of_a_profile():
    n = sympy.Symbol("n")
    with pytest.raises(TypeError, match="a symbol cannot be used here"):
        dp.cluster_count_pmf(n, 1)
    with pytest.raises(ValueError, match="not symbols"):
        dp.ewens_profile_probability([n, 2], 1)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *((function, [10**9]) for function in OF_N),
        (dp.bell, [10**5000]),
        (dp.bell, [Decimal("1e9999999")]),
        (dp.bell, [mpmath.mpf("1e999999999")]),
        (dp.bell, [sympy.Float(10) ** 10**9]),
        (dp.bell, [np.arange(50_000)]),
        (dp.bell, [np.arange(49_000, 50_000)]),
        (dp.stirling1, [np.c_[:5000], np.arange(1, 5000, 50)]),
        (dp.stirling2, [np.arange(10**6), 3]),
        (dp.rising_factorial, [Decimal("1e-9999999"), 1]),
        (dp.log_rising_factorial, [Decimal("1e9999999"), 1]),
        (dp.crp_probability, [[], Decimal("1e-9999999")]),
        (dp.cluster_count_pmf, [1e0, Decimal("1e-9999999")]),
        (dp.stirling1, [10**9, 5]),
        (dp.stirling2, [10**5, 50_000]),
        (dp.rising_factorial, [2, 10**9]),
        (dp.rising_factorial, [10**100_000, 1000]),
        (dp.rising_factorial, [sympy.Symbol("alpha"), 10**9]),
        (dp.rising_factorial, [1, 10**400]),
        (dp.log_rising_factorial, [1.0, 10**400]),
        (dp.ewens_probability, [[10**9, 1], Fraction(1, 2)]),
        (dp.ewens_probability, [[10**9, sympy.Symbol("m")], 1]),
        (dp.expected_clusters, [10**9, sympy.Integer(1)]),
        (dp.expected_clusters, [5, mpmath.mpf("1e1000000")]),
        (cluster_count_variance, [5, mpmath.mpf("1e-1000000")]),
        (dp.expected_clusters, [5, sympy.Float(0.5, precision=10**6)]),
        (dp.cluster_count_pmf, [10**5, 1]),
        (dp.cluster_count_pmf, [5000, Fraction(1, 10**50)]),
        (dp.cluster_count_pmf, [10**9, 1.0]),
        (dp.cluster_count_pmf, [10**6, np.ones(1000)]),
        (dp.alpha_mle, [10**400, 5]),
        (dp.sample_crp, [10**12, 1]),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_request_too_large_to_finish_is_refused(function, arguments):
    with pytest.raises(ValueError, match=r"above the limit of \d"):
        function(*arguments)


def test_a_decimal_too_small_for_its_own_arithmetic_is_not_taken_for_zero():
    tiny = Decimal("1e-9999999")
    with pytest.raises(ValueError, match="n must be a whole number"):
        dp.bell(tiny)
    with pytest.raises(ValueError, match="alpha must lie within the range of floats"):
        dp.sample_crp(5, tiny)
