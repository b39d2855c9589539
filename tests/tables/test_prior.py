import numpy as np
import pytest

from benchmarks.clustering_sets import mixture
from dpmath import Categorical
from dpmath.tables import read_table
from dpmath.tables.pilot import within_covariance
from dpmath.tables.prior import default_base


def expected_covariance(X, **options):
    table = read_table(X)
    base = default_base(table, **options)
    scale = [column.scale for column in table.schema.columns]
    return base.S_inv / (base.nu - base.dim - 1) * np.outer(scale, scale)


@pytest.mark.parametrize("gap", [10, 100])
def test_the_prior_expects_a_clusters_covariance_not_the_tables(gap):
    rng = np.random.default_rng(0)
    covariance = np.array([[1, 0.6], [0.6, 2]])
    X = rng.multivariate_normal([0, 0], covariance, 3000) + gap * rng.integers(0, 2, (3000, 2))
    X[0, 0] = 1e9
    np.testing.assert_allclose(expected_covariance(X), covariance, atol=0.2)


def test_cluster_width_multiplies_standard_deviations():
    X, _ = mixture([50, 50], 2, 8, seed=0)
    np.testing.assert_allclose(expected_covariance(X, cluster_width=3), 9 * expected_covariance(X))


@pytest.mark.parametrize("n, d", [(1, 1), (1, 4), (2, 3), (5, 40), (200, 3)])
def test_the_within_covariance_is_positive_definite_even_for_identical_columns(n, d):
    Z = np.repeat(np.random.default_rng(0).normal(size=(n, 1)), d, axis=1)
    assert np.linalg.eigvalsh(within_covariance(Z, np.zeros(n, int))).min() > 1e-6


def clumps(rng, d, size, count):
    """Tight clumps of unlike shapes, such as repeated measurements make, whose centres are one Gaussian."""
    spreads = rng.lognormal(-2, 0.6, (count, 1, d))
    return (rng.normal(size=(count, 1, d)) + spreads * rng.normal(size=(count, size, d))).reshape(-1, d)


def test_small_unlike_clumps_do_not_set_the_width_of_a_cluster():
    X = clumps(np.random.default_rng(0), d=8, size=5, count=60)
    assert np.diag(expected_covariance(X)).min() > 0.3


def test_small_clusters_that_are_alike_do():
    X, _ = mixture([8] * 16, 8, 20, seed=0, stretch=1)
    np.testing.assert_allclose(np.diag(expected_covariance(X)), 1, atol=0.5)


def test_one_of_a_few_categories_is_not_taken_for_noise():
    """It may mark groups that the pilot missed, as a penguin's sex does."""
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    chances = {"a": (truth + 0.1) / 2.2, "b": (2.1 - truth) / 2.2, "c": 0.5, "d": 0.5, "e": 0.5}
    table = {"x": rng.normal(size=300) + 8 * truth} | {k: rng.random(300) < p for k, p in chances.items()}
    weights = [np.mean(each[:-1]) for each in default_base(read_table(table)).factors[1].concentrations]
    assert weights == pytest.approx([weights[0]] * 5)


def test_the_categories_weight_has_the_most_evidence():
    rng = np.random.default_rng(0)
    truth, shares = np.arange(90) % 3, rng.dirichlet(np.ones(3) * 4, (3, 100))
    table = read_table((rng.random((90, 100, 1)) > shares[truth].cumsum(axis=2)).sum(axis=2))
    chosen = default_base(table).concentrations

    def evidence(factor):
        base = Categorical([[*factor * each[:-1], each[-1]] for each in chosen])
        return sum(base.log_marginal(table.data[truth == k]) for k in range(3))

    assert evidence(1) > max(evidence(0.5), evidence(2))
