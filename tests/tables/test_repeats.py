"""Columns that describe a row's school, and so repeat: m schools are m observations."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import dpmath as dp
from dpmath.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def fit(table):
    return dp.sample_posterior(table, rng=0, n_jobs=1, progress=False, chains=2, draws=25, warmup=25)


def pupils(rng, schools, size=12):
    """Two columns for each pupil, which are related to the school's first, and then the school's own."""
    shared = np.repeat(schools, size, axis=0)
    return np.column_stack([rng.normal(size=(len(shared), 2)) + 0.4 * shared[:, :1], shared])


def repeated(table):
    return [column.name for column in read_table(table).schema.columns if column.n_groups]


@pytest.mark.parametrize("width, step", [(1, 1e-6), (3, 1e-6), (4, 0.25)])
def test_schools_of_one_kind_are_one_cluster_and_the_summary_says_what_was_done(width, step, rng):
    X = pupils(rng, (rng.normal(size=(40, width)) / step).round() * step)
    post = fit(X)
    assert not post.partition().any()
    assert "each group counts once: 'x2'" in post.summary().changes
    np.testing.assert_allclose(post.summary().means[0], X.mean(axis=0))


def test_two_kinds_of_school_are_two_clusters(rng):
    kinds = np.arange(40) % 2
    X = pupils(rng, rng.normal(size=(40, 3)) + 5 * kinds[:, None])
    assert adjusted_rand_score(np.repeat(kinds, 12), fit(X).partition()) > 0.95


def test_a_chance_cluster_of_schools_is_not_multiplied_by_their_pupils(rng):
    kinds = np.arange(40) % 2
    tables = (pupils(rng, rng.normal(size=(40, 3)) + 5 * kinds[:, None]) for _ in range(12))
    assert [fit(X).partition().max() + 1 for X in tables] == [2] * 12


def test_whole_percentages_of_schools_of_any_size_make_no_clusters_beside_whole_marks(rng):
    X = pupils(rng, rng.normal(size=(60, 3)), size=rng.integers(5, 25, 60))
    assert not fit((50 + 10 * X).round()).partition().any()


def test_patients_with_only_three_visits_each_count_once(rng):
    X = pupils(rng, rng.normal(size=(40, 3)), size=3)
    assert repeated(X) == ["x2", "x3", "x4"] and not fit(X).partition().any()


def test_two_kinds_of_pupil_are_found_beside_gaps_and_a_fill_value(rng):
    X, truth = pupils(rng, rng.normal(size=(30, 3))), np.arange(360) % 2
    X[:, :2] += 6 * truth[:, None]
    X[rng.random(X.shape) < 0.03], X[0, 3] = np.nan, 1e20
    assert adjusted_rand_score(truth, fit(X).partition()) > 0.95


def test_countries_above_the_schools_make_no_clusters(rng):
    schools = np.column_stack([rng.normal(size=(90, 2)), np.repeat(rng.normal(size=(15, 2)), 6, axis=0)])
    assert not fit(pupils(rng, schools, size=5)).partition().any()


def test_a_new_school_is_predicted_about_as_well_as_by_the_true_gaussian(rng):
    X, new = (pupils(rng, rng.normal(size=(60, 3)), size) for size in (8, 1))
    residuals = np.column_stack([new[:, :2] - 0.4 * new[:, 2:3], new[:, 2:]])
    exact = -(residuals**2 + np.log(2 * np.pi)).sum(axis=1) / 2
    assert fit(X).log_predictive(new).mean() > exact.mean() - 0.25


def test_the_noise_keeps_the_covariance_and_ignores_units(rng):
    X = pupils(rng, rng.normal(size=(50, 2)), size=40)
    table = read_table(X)
    np.testing.assert_allclose(np.cov(table.schema.decode(table.data).T), np.cov(X.T), atol=0.1)
    np.testing.assert_allclose(read_table(X * 1.8 + 273.15).data, table.data, atol=1e-8)


def test_ties_from_rounding_heaping_or_a_formula_are_not_repeats(rng):
    x = rng.normal(50, 8, (600, 1)) + rng.normal(0, 3, (600, 3))
    heaped = np.where(rng.random(600) < 0.5, 5 * (x[:, 2] / 5).round(), x[:, 2].round())
    age = x[:, 0].round()
    assert not repeated(np.column_stack([age, np.log(x[:, 1].round()), heaped]))
    assert not repeated(np.column_stack([age, (age - 50) ** 3, x[:, 1]]))
