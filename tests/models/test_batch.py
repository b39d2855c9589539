import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import trapezoid

from dpmath.models import (
    BetaBernoulli,
    Categorical,
    GammaPoisson,
    NormalKnownCovariance,
    NormalWishart,
    ProductMeasure,
)
from dpmath.models.family import marginal
from tests.models.own import GammaExponential

MATRIX = np.array([[2.0, 0.7, -0.3], [0.7, 1.0, 0.2], [-0.3, 0.2, 0.5]])
WISHART = NormalWishart(mu0=[1, -2, 0.5], beta=0.4, nu=4.5, S=MATRIX)
KNOWN = NormalKnownCovariance(mu0=[1, -2, 0.5], prior_cov=MATRIX, cov=MATRIX[::-1, ::-1] / 3)
CODES = Categorical([[0.5, 2], [1, 1, 3]])


class UsersOwn(NormalWishart):
    """Not one of the families that have a batched form."""

    def posterior(self, X):
        return super().posterior(X)


BASES = [
    GammaPoisson(shape=[3, 4], rate=0.5),
    BetaBernoulli(a=[1, 2], b=3),
    WISHART,
    KNOWN,
    CODES,
    ProductMeasure(WISHART, CODES),
    UsersOwn(mu0=0, beta=1, nu=3, S=2),
    GammaExponential(shape=[3, 4], rate=2),
]
every_base = pytest.mark.parametrize("base", BASES, ids=lambda base: type(base).__name__)


def assert_matches_one_by_one(base, rows, sizes, points):
    expected = [base.posterior(own).log_predictive(points) for own in np.split(rows, sizes.cumsum()[:-1])]
    assert_allclose(base.posteriors(rows, sizes).log_predictive(points), expected, rtol=1e-7)


@every_base
@pytest.mark.parametrize("sizes", [[0, 1, 7, 0, 5000, 2, 0], [0], [5000]], ids=str)
def test_predictives_are_the_models_own(base, sizes):
    rows = base.simulate(base.sample(0), sum(sizes) + 4, rng=1)
    assert_matches_one_by_one(base, rows[4:], np.array(sizes), rows[:4])


@pytest.mark.parametrize(("origin", "wild"), [(1e7, 0), (0, 1e3), (0, 1e8)])
def test_a_far_origin_or_a_wild_row_costs_no_accuracy(origin, wild):
    rows = np.random.default_rng(0).standard_normal((8, 3)) + origin
    rows[[0, 1]] += wild
    assert_matches_one_by_one(WISHART.replace(mu0=WISHART.mu0 + origin), rows, np.array([1, 3, 4]), rows[4:])


@every_base
def test_drawn_likelihoods_have_the_law_of_the_models_own(base):
    rng = np.random.default_rng(0)
    rows = base.simulate(base.sample(rng), 5, rng)
    posterior, points = base.posterior(rows[:3]), rows[3:]
    slow = [base.log_likelihood(points, posterior.sample(rng)) for _ in range(1500)]
    quick = base.posteriors(rows[:3], np.array([0, 3])).sample(np.ones(3000, dtype=int), rng)(points)
    assert stats.ks_2samp(slow, quick).pvalue.min() > 1e-3


@pytest.mark.parametrize("base", [WISHART, KNOWN], ids=["Wishart", "known"])
def test_a_marginal_predicts_the_integral_over_the_other_column(base):
    rows, kept, line = base.simulate(base.sample(0), 6, rng=1), np.array([0, 2]), np.linspace(-90, 90, 4001)
    points = np.column_stack([np.full(4001, 0.3), line, np.full(4001, 1.1)])
    for fitted in (base, base.posterior(rows)):
        integral = trapezoid(np.exp(fitted.log_predictive(points)), line)
        assert_allclose(np.exp(marginal(fitted, kept).log_predictive([0.3, 1.1])), integral, rtol=1e-5)


def test_a_products_marginal_keeps_the_right_columns_of_each_factor():
    kept = marginal(ProductMeasure(WISHART, CODES), np.array([1, 4]))
    assert kept == ProductMeasure(marginal(WISHART, np.array([1])), Categorical([[1, 1, 3]]))
