"""One suite for every prior on partitions, and then what is particular to each."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats

import dpmath as dp
from dpmath.samplers.compiled import sample_chains
from dpmath.testing import Event, assert_frequencies, strategies
from tests.samplers import evidence

exact_priors = strategies.partition_priors(exact=True)
rounded_priors = strategies.partition_priors() | strategies.partition_priors(sampled=True)


def sizes(labels):
    return list(Counter(labels).values())


def by_seating(prior, labels):
    """The probability that items who come in this order sit like this."""
    blocks, probability = Counter(), 1
    for label in labels:
        probability *= prior.seating_probabilities(blocks.values())[[*blocks, label].index(label)]
        if not probability:
            return 0
        blocks[label] += 1
    return probability


@given(exact_priors, strategies.seatings(), st.data())
def test_the_order_of_arrival_does_not_matter(prior, labels, data):
    shuffled = data.draw(st.permutations(labels))
    assert by_seating(prior, labels) == by_seating(prior, shuffled) == prior.probability(sizes(labels))


@given(strategies.partition_priors(), strategies.seatings())
def test_nor_does_it_in_floats(prior, labels):
    assert by_seating(prior, labels[::-1]) == approx(prior.probability(sizes(labels)), rel=1e-9, abs=0)


@given(exact_priors, st.integers(0, 6))
def test_the_probabilities_sum_to_one_and_give_the_law_of_the_count(prior, n):
    law = [0] * (n + 1)
    for labels in dp.set_partitions(n):
        law[len(set(labels))] += prior.probability(sizes(labels))
    assert sum(law) == 1 and prior.cluster_count_pmf(n) == law
    assert prior.expected_clusters(n) == sum(c * p for c, p in enumerate(law))


@settings(max_examples=40)
@given(rounded_priors, st.integers(1, 5))
def test_so_they_do_in_floats_and_with_sampled_parameters(prior, n):
    law = np.zeros(n + 1)
    for labels in dp.set_partitions(n):
        law[len(set(labels))] += prior.probability(sizes(labels))
    assert law.sum() == approx(1, abs=1e-9) and prior.cluster_count_pmf(n) == approx(law, abs=1e-9)
    assert prior.expected_clusters(n) == approx(law @ np.arange(n + 1))


@given(exact_priors, strategies.seatings())
def test_the_samplers_logarithms_are_those_of_the_exact_numbers(prior, labels):
    assert math.exp(prior.log_probability(sizes(labels))) == approx(
        prior.probability(sizes(labels)), rel=1e-9, abs=0
    )
    if (c := len(set(labels))) <= prior.most_clusters:
        opening = math.exp(prior.log_opening(c, len(labels) + 1, *prior.start()))
        assert opening == approx(prior.opening_weight(c, len(labels) + 1), rel=1e-9)


@evidence.every_prior
def test_draws_have_the_priors_law(prior):
    rng = np.random.default_rng(0)
    draws = [prior.sample(4, rng) for _ in range(3000)]
    dp.testing.assert_matches_posterior(draws, np.zeros(4), dp.Categorical([[1]]), prior=prior)


@pytest.mark.parametrize("name", ["restaurant", "pitman-yor", "any-components"])
def test_the_count_of_thousands_of_items(name):
    law = (prior := evidence.PRIORS[name]).cluster_count_pmf(3000)
    assert law.sum() == approx(1) and law @ np.arange(3001) == approx(prior.expected_clusters(3000))


@evidence.every_prior
def test_a_fit_is_summarised_and_saved(prior, tmp_path):
    counts = np.random.default_rng(0).poisson(np.repeat([2, 40], 60))
    post = (
        dp.DPMixture(dp.GammaPoisson(shape=1, rate=0.05), prior=prior, random_state=0)
        .fit(counts[:, None])
        .posterior_
    )
    assert post.summary().sizes.tolist() == [60, 60] and set(prior.sampled) < set(post.traces())
    found = post.density(np.arange(400))
    assert (
        found.mean.sum() == approx(1, abs=1e-6)
        and found.lower[2] < stats.poisson.pmf(2, 2) / 2 < found.upper[2]
    )
    post.save(tmp_path / "fit")
    again = dp.load(tmp_path / "fit")
    assert again.prior == prior and repr(again.summary()) == repr(post.summary())


@pytest.mark.parametrize("name", ["pitman-yor", "three-components", "any-components"])
def test_the_density_is_a_ratio_of_evidences_and_the_mean_of_the_random_curves(name):
    (X, base), prior = evidence.CASES["counts"], evidence.PRIORS[name]
    post, points = dp.sample_posterior(X, base, prior=prior, draws=400, rng=0), np.array([[0.0], [4], [9]])
    evidences = [dp.exact_posterior([*X, x], base, prior=prior).log_evidence for x in points]
    ratios = np.exp(np.array(evidences) - dp.exact_posterior(X, base, prior=prior).log_evidence)
    assert post.density(points).mean == approx(ratios, rel=0.05)
    mean, curves = post._mixtures()._mean_and_curves(points, 20_000)
    assert (np.abs(curves.mean(axis=0) - np.exp(mean)) < 4 * curves.std(axis=0) / 20_000**0.5).all()


def test_sampled_parameters_are_averaged_over():
    prior = evidence.PRIORS["pitman-yor-both"]

    def integrand(discount, alpha):
        joint = (alpha + discount) * (1 - discount) ** 2 * (2 - discount) / np.prod(alpha + np.arange(1, 5))
        return (
            joint
            * 1.5**2
            * alpha
            * math.exp(-1.5 * alpha)
            * discount**0.5
            * (1 - discount) ** 1.5
            * 16
            / math.pi
        )

    assert prior.probability([3, 2]) == approx(integrate.dblquad(integrand, 0, 40, 0, 1)[0], rel=1e-7)


def test_a_firm_prior_on_the_discount_is_like_a_fixed_one():
    firm = dp.PitmanYor(1, dp.BetaPrior(a=1e6, b=1e6))
    assert firm.probability([3, 2, 1]) == approx(1 / 640, rel=1e-5)


def test_without_a_discount_it_is_the_dirichlet_process():
    assert dp.PitmanYor(Fraction(2, 3), 0).probability([4, 1]) == dp.ewens_probability([4, 1], Fraction(2, 3))
    assert dp.PitmanYor(2, 1e-12).expected_clusters(1000) == approx(dp.expected_clusters(1000, 2.0))
    first, second = dp.PitmanYor(evidence.PRIOR, 0), dp.ChineseRestaurant(evidence.PRIOR)
    assert first.probability([4, 2, 1]) == approx(second.probability([4, 2, 1]))


@pytest.mark.parametrize("rows", [[1], [1, 1], [0] * 30 + [500]])
def test_vague_priors_are_sampled(rows):
    prior = dp.PitmanYor(dp.GammaPrior(shape=0.001, rate=0.001), dp.BetaPrior(0.001, 0.001))
    for sample in (dp.reference_gibbs, sample_chains):
        post = sample(rows, dp.GammaPoisson(shape=1, rate=1), prior=prior, draws=50, rng=0)
        assert np.isfinite(post.log_score).all() and np.isfinite(post.density([1]).upper).all()


def test_the_number_of_components_follows_bayes_rule():
    (X, base), law = evidence.CASES["counts"], {1: 0.2, 2: 0.3, 6: 0.5}
    joint = np.zeros(7)
    for K, p in law.items():
        joint[K] = p * math.exp(dp.exact_posterior(X, base, prior=dp.FiniteMixture(K, 0.5)).log_evidence)
    prior = dp.FiniteMixture(law, 0.5)
    assert dp.exact_posterior(X, base, prior=prior).components_pmf == approx(joint / joint.sum())
    post = dp.sample_posterior(X, base, prior=prior, draws=5000, rng=0)
    coin = np.random.default_rng(0).random(20_000) < [
        prior.components_pmf(c, 4)[6] for c in post.n_clusters.ravel()
    ]
    assert_frequencies([Event("K = 6", coin, joint[6] / joint.sum())])
    assert post.components_pmf() == approx(joint / joint.sum(), abs=0.02)


def test_a_finite_mixture_counts_the_populations():
    X = dp.datasets.five_gaussians(2000)[0]
    post = dp.sample_posterior(X, prior=dp.FiniteMixture(stats.geom(0.1)), rng=0)
    assert post.components_pmf()[5] > 0.8 and "components is 5" in repr(post.summary())
    with pytest.raises(AttributeError, match="The prior has no alpha: it is FiniteMixture"):
        _ = post.alpha
    assert dp.sample_posterior(X, prior=dp.FiniteMixture(1), rng=0, draws=10).n_clusters.max() == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dp.PitmanYor(1, 1), "discount must be"),
        (lambda: dp.PitmanYor(-0.5, 0.5), "above −discount"),
        (lambda: dp.PitmanYor(-0.1, evidence.DISCOUNT_PRIOR), "at least 0, since"),
        (lambda: dp.PitmanYor(1, evidence.PRIOR), "discount must be"),
        (lambda: dp.FiniteMixture(0), "components must be"),
        (lambda: dp.FiniteMixture(2, gamma=0), "gamma must be"),
        (lambda: dp.FiniteMixture({1: 0.5, 2: 0.6}), "sum to 1"),
        (lambda: dp.FiniteMixture([0.5, 0.5]), "a dict"),
        (lambda: dp.FiniteMixture(stats.poisson(3)), "loc=1"),
        (lambda: dp.PitmanYor(evidence.PRIOR, 0.1).opening_weight(1, 3), "depend on alpha"),
        (lambda: dp.PitmanYor(1, 0.9).cluster_count_pmf(10**6), "above the limit"),
        (lambda: dp.sample_posterior([1, 2], alpha=1, prior=dp.PitmanYor(1, 0.5)), "Give one of"),
        (lambda: dp.sample_posterior([1, 2], prior=evidence.PRIOR), "as alpha"),
        (
            lambda: dp.sample_posterior([1.1, 2, 3], prior=dp.FiniteMixture(2), init=[0, 1, 2]),
            "has 3 clusters",
        ),
        (lambda: dp.sample_posterior([1.1, 2, 3], rng=0).components_pmf(), "Use a FiniteMixture"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
