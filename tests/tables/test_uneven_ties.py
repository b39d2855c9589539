"""Columns whose few values lie on no grid: doses and prices."""

import numpy as np
import pytest

from dpmath.tables.rounding import rounding_noise
from tests.tables.test_structures import fit, score

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")

AMOUNTS = np.array([1, 2, 5, 10, 15, 20, 25, 40, 50, 100, 200, 250, 500, 1000])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def popular(logs, amounts=AMOUNTS):
    return amounts[np.abs(logs[..., None] - np.log(amounts)).argmin(axis=-1)]


def test_popular_amounts_of_one_population_are_one_cluster(rng):
    post = fit(popular(rng.normal(3.6, 1.1, (500, 2))))
    assert post.schema.n_copies == 0 and not post.partition().any()


def test_popular_amounts_keep_their_groups(rng):
    truth = np.arange(400) % 2
    assert score(popular(rng.normal(2.2 + 3 * truth[:, None], 0.6, (400, 2))), truth) > 0.9


def test_prices_as_uneven_as_random_values_are_not_taken_for_schools_and_blurred(rng):
    prices = np.r_[1.99, 2.49, 2.99, 4.99, 5.49, 9.99, 12.5, 14.99, 19.99, 24.99, 49, 59, 99, 129, 149, 199]
    dear = np.arange(500) % 2 == 1
    paid = popular(rng.normal(1.6 + 3 * dear, 0.45), prices)
    post = fit(np.column_stack([paid, rng.normal(size=500)]))
    assert post.schema.columns[0].step > 0
    assert np.mean((post.partition() != post.partition()[paid.argmin()]) == dear) > 0.97


def test_a_heap_at_zero_spreads_no_lower_than_the_finer_values(rng):
    x, step = rng.gamma(2, 6, 2000), rng.choice([1, 10], 2000)
    heaped = step * (x / step).round()
    noise = rounding_noise(heaped, rng)
    assert noise[heaped == 0].max() > 5 and (heaped + noise).min() >= -1
