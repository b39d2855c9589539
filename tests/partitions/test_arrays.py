"""Long arrays take routes of their own. Each must give what single calls give."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sympy

from dpmath import partitions
from dpmath.partitions import arithmetic, counting

pytestmark = pytest.mark.filterwarnings("error")

rng = np.random.default_rng(0)
ALPHAS = np.concatenate(
    [
        [5e-324, 1e-310, 1e-300, 1, 2, 15.999, 16, (5**0.5 - 1) / 2, 1e300, 1.7e308],
        10 ** rng.uniform(-300, 300, 30),
        10 ** rng.uniform(-3, 12, 60),
    ]
)
OF_N_AND_ALPHA = {
    "rising": lambda n, alpha: partitions.rising_factorial(alpha, n),
    "log rising": lambda n, alpha: partitions.log_rising_factorial(alpha, n),
    "mean": partitions.expected_clusters,
    "variance": partitions.cluster_count_variance,
}
OF_SIZES = [
    partitions.ewens_probability,
    partitions.log_ewens_probability,
    partitions.ewens_profile_probability,
    partitions.log_ewens_profile_probability,
]


def assert_close(found, true):
    np.testing.assert_allclose(found, true, rtol=1e-12, atol=5e-324, equal_nan=False, strict=True)


@pytest.mark.parametrize("function", OF_N_AND_ALPHA.values(), ids=OF_N_AND_ALPHA)
def test_closed_forms_over_the_whole_range(function):
    ns = [0, 1, 2, 3, 16, 17, 18, 171, 305, 400, 10**5, 10**9, 10**18]
    assert_close(function(np.c_[ns], ALPHAS), [[function(n, alpha) for alpha in ALPHAS] for n in ns])


def test_small_whole_products_stay_exact():
    assert partitions.rising_factorial(1, np.arange(100))[:23].tolist() == list(
        map(math.factorial, range(23))
    )


@pytest.mark.parametrize("sizes", [[], [1], [2], [1, 1], [3, 2, 1], [1] * 200, [900, 90, 9, 1]], ids=len)
def test_probabilities_over_the_whole_range(sizes):
    labels = np.repeat(range(len(sizes)), sizes)
    seatings = [partial(f, labels) for f in (partitions.crp_probability, partitions.log_crp_probability)]
    for function in [*seatings, *(partial(f, sizes) for f in OF_SIZES)]:
        assert_close(function(ALPHAS), [function(alpha) for alpha in ALPHAS])


@pytest.mark.parametrize("n", [0, 1, 2, 3, 49, 900])
def test_every_entry_of_many_laws(n):
    alphas = ALPHAS[2:]  # a single law is promised its digits only from 1e-300 on
    laws = partitions.cluster_count_pmf(n, alphas.reshape(2, -1))
    assert_close(laws.reshape(-1, n + 1), [partitions.cluster_count_pmf(n, alpha) for alpha in alphas])


@pytest.mark.parametrize("n", [40, 10**4, 10**9, 10**18])
def test_many_estimates_of_alpha(n):
    steps = np.geomspace(1, n // 2, 20).astype(np.int64)
    seen = [*steps.tolist(), *(n + 1 - steps).tolist()]
    assert_close(partitions.alpha_mle(n, seen), [partitions.alpha_mle(n, c) for c in seen])


def test_ordinary_entries_are_not_computed_one_by_one(monkeypatch):
    calls, evaluate = [], arithmetic.Rounded.evaluate
    monkeypatch.setattr(arithmetic.Rounded, "evaluate", lambda *given: calls.append(1) or evaluate(*given))
    alphas = np.geomspace(0.01, 1000, 10_000)
    for function in OF_N_AND_ALPHA.values():
        function(100, alphas)
    for function in OF_SIZES:
        function([30, 20, 1], alphas)
    partitions.alpha_mle(10_000, np.arange(2, 9000))
    assert len(calls) < 100


def test_bell_numbers_dense_and_sparse():
    ns = [[6000, 0, *range(150, 0, -1)], [7] * 152]
    found = partitions.bell(ns)
    assert found.tolist() == [[partitions.bell(n) for n in row] for row in ns]
    assert {type(number) for number in found.flat} == {int}


SHAPES = {
    "triangle": (np.c_[:60], np.arange(62)),
    "column": (np.arange(700), 20),
    "diagonal": (np.arange(9, 700), np.arange(691)),
    "row": (300, np.arange(305)),
    "scattered": ([*range(80), 2000, 2000, 50_000], [*range(40)] * 2 + [1000, 3, 2]),
    "empty": (np.arange(0), 3),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "function", [partitions.stirling1, partial(partitions.stirling1, signed=True), partitions.stirling2]
)
def test_stirling_numbers_in_every_shape(function, shape):
    found = function(*SHAPES[shape])
    assert found.ravel().tolist() == [function(n, k) for n, k in np.broadcast(*SHAPES[shape])]
    assert all(type(number) is int for number in found.flat)


def test_a_whole_triangle_needs_only_the_recurrence(monkeypatch):
    monkeypatch.setattr(counting, "fmpz", None)
    assert partitions.stirling2(np.c_[:200], np.arange(200)).sum(axis=1)[10] == 115_975


def test_symbols_may_stand_among_the_counts():
    n = sympy.Symbol("n")
    assert partitions.bell([3, n]).tolist() == [5, sympy.bell(n)]
    assert partitions.stirling1([4, n], 1, signed=True)[1].subs(n, 4) == -6


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, True, None], ids=str)
@pytest.mark.parametrize("container", [list, pd.Series])
def test_one_bad_entry_among_many_is_named(container, bad):
    values = container([2] * 50 + [bad])
    with pytest.raises((ValueError, TypeError), match="alpha must be a finite number > 0"):
        partitions.expected_clusters(5, values)
    for function in partitions.bell, partial(partitions.expected_clusters, alpha=1.0):
        with pytest.raises((ValueError, TypeError), match="n must be a whole number >= 0"):
            function(values)


def test_counts_of_any_dtype_are_checked():
    assert partitions.bell(np.arange(5, dtype=np.float16)).tolist() == [1, 1, 2, 5, 15]
    with pytest.raises(ValueError, match=r"n must be a whole number >= 0, got 2\.5"):
        partitions.bell(np.array([2, 2.5]))
    with pytest.raises(ValueError, match="n_clusters must be a whole number from 1 to n = 50, got 51"):
        partitions.alpha_mle(50, np.arange(1, 60))
    with pytest.raises(ValueError, match="fewer items give no estimate"):
        partitions.alpha_mle(np.arange(60), 1)
