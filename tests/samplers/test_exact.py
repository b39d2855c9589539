import mpmath
import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import dpmath as dp
from dpmath.samplers.problem import log_score
from dpmath.testing import strategies
from tests.samplers import evidence

UNINFORMATIVE = dp.Categorical.symmetric(levels=1)


def test_neals_nine_points():
    exact = dp.exact_posterior(evidence.NEAL_POINTS, evidence.NEAL_BASE, alpha=1)
    assert len(exact.partitions) == 21_147
    assert exact.cluster_count_pmf[3:7] == approx([0.0639202, 0.492313, 0.358214, 0.0776194], abs=5e-7)
    assert exact.expected_clusters == approx(4.4714508, abs=5e-8)
    assert exact.log_evidence == approx(-13.1969139, abs=5e-8)


@given(strategies.problems(max_size=4))
def test_it_is_the_restaurant_times_the_marginals(problem):
    X, base, _ = problem
    exact = dp.exact_posterior(X, base, 0.7)
    partitions = np.array(list(dp.set_partitions(len(X))))
    joint = np.array(
        [
            np.log(dp.crp_probability(labels, 0.7))
            + sum(base.log_marginal(X[labels == i]) for i in set(labels))
            for labels in partitions
        ]
    )
    assert np.array_equal(exact.partitions, partitions)
    assert exact.probabilities == approx(np.exp(joint - exact.log_evidence))
    assert [log_score(X, labels, base, dp.ChineseRestaurant(0.7)) for labels in partitions] == approx(joint)
    together = partitions[:, :, None] == partitions[:, None, :]
    assert exact.similarity() == approx(np.tensordot(exact.probabilities, together, 1))


def test_data_that_say_nothing_leave_the_prior():
    exact = dp.exact_posterior(np.zeros(6), UNINFORMATIVE, alpha=1)
    assert exact.probability([1, 2, 2, 1, 1, 3]) == exact.probability("abbaac") == approx(1 / 360)
    assert exact.cluster_count_pmf == approx(dp.cluster_count_pmf(6, 1.0))
    assert exact.alpha_mean == 1 and exact.alpha_cdf([0.9, 1]).tolist() == [0, 1]


@pytest.mark.parametrize("shape", [1e-300, 1e-8, 0.001, 1, 50, 1e6])
@pytest.mark.parametrize("rate", [1e-8, 0.001, 1, 1e6])
def test_integrating_alpha_out_keeps_the_total_and_the_prior_mean(shape, rate):
    prior = dp.GammaPrior(shape=shape, rate=rate)
    exact = dp.exact_posterior(np.zeros(5), UNINFORMATIVE, prior)
    assert exact.log_evidence == approx(0, abs=2e-8)
    assert exact.alpha_mean == approx(prior.mean, rel=1e-7)


@pytest.mark.parametrize(("c", "n"), [(1, 2), (3, 10), (7, 82), (40, 100_000)])
def test_the_average_over_alpha_agrees_with_mpmath(c, n):
    def integrand(alpha):
        return 16 * alpha * mpmath.exp(-4 * alpha) * alpha**c / mpmath.rf(alpha, n) * mpmath.factorial(n - 1)

    with mpmath.workdps(25):
        scale = max(map(integrand, mpmath.linspace(0.1, 5, 50)))
        integral = scale * mpmath.quad(lambda alpha: integrand(alpha) / scale, [0, 0.5, 1, 2, 3, 4, 8, 30])
        expected = float(mpmath.log(integral) - mpmath.loggamma(n))
    assert dp.ChineseRestaurant(dp.GammaPrior(shape=2, rate=4)).log_count_factors(c, n)[0] == approx(
        expected, rel=1e-13, abs=1e-11
    )


def test_the_law_of_alpha_agrees_with_quadrature():
    exact = dp.exact_posterior(*evidence.CASES["wishart-1d"], evidence.PRIOR)
    for cut in (0.1, 1, 4):
        given_c = [
            evidence.alpha_integral(c, 4, evidence.PRIOR, cut) / evidence.alpha_integral(c, 4, evidence.PRIOR)
            for c in range(1, 5)
        ]
        assert exact.alpha_cdf(cut) == approx(exact.cluster_count_pmf[1:] @ given_c, abs=1e-5)
    assert exact.alpha_cdf([-1, 0, 1e9]) == approx([0, 0, 1])


def test_each_subset_is_scored_once():
    sizes = []

    class Counting(dp.Categorical):
        def log_marginal(self, X):
            sizes.append(len(X))
            return super().log_marginal(X)

    dp.exact_posterior(np.zeros(7), Counting([[1, 1]]), 1)
    assert len(sizes) == 2**7 - 1


def test_what_cannot_be_summed_is_refused():
    with pytest.raises(ValueError, match="is 13, above the limit of 12"):
        dp.exact_posterior(np.zeros(13), UNINFORMATIVE, 1)
    with pytest.raises(ValueError, match="at least one row"):
        dp.exact_posterior([], UNINFORMATIVE, 1)
    with pytest.raises(TypeError, match=r"^base must"):
        dp.exact_posterior([0], 1, UNINFORMATIVE)
    with pytest.raises(ValueError, match="each of 2 items"):
        dp.exact_posterior([0, 0], UNINFORMATIVE, 1).probability([0])
