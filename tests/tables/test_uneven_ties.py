"""Columns whose few values lie on no grid: doses, prices, or a school's mean in each pupil's row."""

import numpy as np
import pytest

from dpmath.tables.rounding import rounding_noise
from tests.tables.test_structures import fit, score

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")

AMOUNTS = np.array([1, 2, 5, 10, 15, 20, 25, 40, 50, 100, 200, 250, 500, 1000])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def popular(logs):
    return AMOUNTS[np.abs(logs[..., None] - np.log(AMOUNTS)).argmin(axis=-1)]


def pupils(rng, schools, size=12):
    """Two columns for each pupil, which are related to the school's first, and then the school's own."""
    shared = np.repeat(schools, size, axis=0)
    return np.column_stack([rng.normal(size=(len(shared), 2)) + 0.4 * shared[:, :1], shared])


def test_popular_amounts_of_one_population_are_one_cluster(rng):
    post = fit(popular(rng.normal(3.6, 1.1, (500, 2))))
    assert post.schema.n_copies == 0 and not post.partition().any()


def test_popular_amounts_keep_their_groups(rng):
    truth = np.arange(400) % 2
    assert score(popular(rng.normal(2.2 + 3 * truth[:, None], 0.6, (400, 2))), truth) > 0.9


def test_schools_of_one_kind_are_one_cluster(rng):
    assert not fit(pupils(rng, rng.normal(size=(40, 1)))).partition().any()


def test_two_kinds_of_school_are_two_clusters(rng):
    kinds = np.arange(40) % 2
    assert score(pupils(rng, rng.normal(size=(40, 3)) + 5 * kinds[:, None]), np.repeat(kinds, 12)) > 0.95


def test_a_heap_at_zero_spreads_no_lower_than_the_finer_values(rng):
    x, step = rng.gamma(2, 6, 2000), rng.choice([1, 10], 2000)
    heaped = step * (x / step).round()
    noise = rounding_noise(heaped, rng)
    assert noise[heaped == 0].max() > 5 and (heaped + noise).min() >= -1
