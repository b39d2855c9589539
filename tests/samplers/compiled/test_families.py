"""The kernels compute what the model classes compute."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import dpmath as dp
from dpmath.samplers.compiled import probes, sample_chains
from dpmath.samplers.compiled.clusters import Move, change
from dpmath.samplers.problem import log_score
from tests.models.own import GammaExponential


def _remove(move, clusters):
    for item in range(move.quota):
        change(clusters, 1, item, -1)
    return 0


def tracked_log_marginal(X, base, removed=0):
    """log p(X[removed:]), by adding every row to a cluster and then taking the first ones out."""
    clusters = probes.built(X, np.zeros(len(X), int), base, 1)
    Move(step=_remove, quota=removed).call("step", clusters)
    return clusters.score[1]


def random_base(family, d, rng):
    def matrix():
        root = rng.normal(size=(d, d + 2))
        return root @ root.T

    if family == "wishart":
        return dp.NormalWishart(mu0=rng.normal(size=d), beta=rng.exponential(), nu=d - 0.5, S=matrix())
    if family == "known":
        return dp.NormalKnownCovariance(mu0=rng.normal(size=d), prior_cov=matrix(), cov=matrix())
    if family == "own":
        return GammaExponential(shape=rng.exponential(size=d), rate=2.5)
    return dp.Categorical([rng.exponential(size=rng.integers(1, 6)) for _ in range(d)])


@st.composite
def problems(draw):
    """Up to three blocks of rows, under a product of up to three factors."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    n, columns, factors = draw(st.integers(2, 40)), [], []
    for family in draw(
        st.lists(st.sampled_from(["wishart", "known", "codes", "own"]), min_size=1, max_size=3)
    ):
        base = random_base(family, draw(st.integers(1, 12)), rng)
        factors.append(base)
        values = rng.normal(size=(n, base.dim)) ** (2 if family == "own" else 1)
        columns.append(rng.integers(base.levels, size=values.shape) if family == "codes" else values)
    labels = np.unique(rng.integers(draw(st.integers(1, 6)), size=n), return_inverse=True)[1]
    return np.hstack(columns), labels, dp.ProductMeasure(*factors) if len(factors) > 1 else factors[0]


@given(problems())
def test_the_weights_are_those_of_the_collapsed_sampler(problem):
    X, labels, base = problem
    weights = probes.log_seating_weights(probes.built(X, labels, base, 0.7))
    assert weights[:, 0] == approx(np.log(0.7) + base.log_predictive(X), abs=1e-9)
    for k in (0, len(X) // 2, len(X) - 1):
        for cluster in range(labels.max() + 1):
            others = X[(labels == cluster) & (np.arange(len(X)) != k)]
            predictive = base.posterior(others).log_predictive(X[[k]])[0]
            expected = np.log(len(others)) + predictive if len(others) else -np.inf
            assert weights[k, cluster + 1] == approx(expected, abs=1e-9)


@given(problems())
def test_adding_and_removing_rows_tracks_the_marginal(problem):
    X, _, base = problem
    for removed in (0, len(X) // 2):
        assert tracked_log_marginal(X, base, removed) == approx(base.log_marginal(X[removed:]), abs=1e-8)
    assert probes.leave_one_out(X, base)[0] == approx(base.log_marginal(X) - base.log_marginal(X[1:]))


def test_published_values_survive_a_distant_origin():
    X = np.array([[1, 2], [3, -1], [0, 1]])
    for shift in (0, 1e9):
        base = dp.NormalWishart(mu0=[1 + shift, shift], beta=2, nu=3, S=[[2, 1], [1, 1]])
        assert tracked_log_marginal(X + shift, base) == approx(-12.5790509773, abs=1e-9)


GAUSSIAN_BASES = [
    dp.NormalWishart(mu0=[0, 0], beta=0.1, nu=4, S=np.eye(2)),
    dp.NormalKnownCovariance(mu0=[0, 0], prior_cov=9 * np.eye(2), cov=np.eye(2)),
]


@pytest.mark.parametrize("base", GAUSSIAN_BASES)
def test_a_wild_value_leaves_no_trace_in_the_cluster_that_it_leaves(base):
    X = np.random.default_rng(0).normal(size=(40, 2))
    X[7] = [3e9, -1e9]
    assert np.isnan(tracked_log_marginal(X[7:], base, removed=1))
    post = sample_chains(X, base, 1, draws=3, warmup=0, chains=1, n_jobs=1, rng=0, init=1, moves="gibbs")
    labels, tame = post.labels[0, -1], np.arange(40) != 7
    assert labels[7] not in labels[tame]
    # Opening a cluster of its own has the prior probability α / (α + 39).
    expected = (
        log_score(X[tame], labels[tame], base, dp.ChineseRestaurant(1))
        + base.log_predictive(X[7])[0]
        - np.log(40)
    )
    assert post.log_score[0, -1] == approx(expected, rel=1e-12)


@pytest.mark.parametrize("base", GAUSSIAN_BASES)
def test_cached_factors_do_not_drift(base):
    X = np.random.default_rng(0).normal(size=(30, 2)) * [3, 0.01]
    post = sample_chains(X, base, 2, draws=30_000, chains=1, n_jobs=1, rng=0, moves="gibbs")
    # The last draw is the one just before a rebuild.
    assert post.log_score[0, -1] == approx(
        log_score(X, post.labels[0, -1], base, dp.ChineseRestaurant(2)), abs=1e-10
    )


def test_values_too_large_to_square_are_refused():
    with pytest.raises(ValueError, match=r"Row 1 of X is more than 1e\+100"):
        sample_chains([[0, 0], [1e120, 0]], GAUSSIAN_BASES[0], 1)


def test_a_subclass_with_other_formulas_does_not_inherit_the_kernels():
    class Mine(dp.Categorical):
        def log_predictive(self, X):
            return super().log_predictive(X) / 2

    with pytest.raises(TypeError, match=r"statistics and log_marginal_from, but a Mine lacks them"):
        sample_chains([0, 1], Mine([[1, 1]]), 1)
