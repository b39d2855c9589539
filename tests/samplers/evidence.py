"""The evidence that a sampler targets the right posterior, as functions that any sampler can be put through.

A *sampler* is ``sampler(X, base, alpha, draws, rng)``. It returns an object whose ``labels`` are
(chain, draw, n) and whose ``alpha`` is (chain, draw), as a Posterior's are.

A *transition* is ``transition(state, X, base, alpha, rng)``. It returns the next State, having
updated the prior's sampled parameters too.

In both, ``alpha`` may also be any prior on partitions.

Each check raises AssertionError. No tolerance is set by hand: all come from the Monte Carlo error.
"""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import integrate, special, stats

import dpmath as dp
from dpmath.models.restaurant import chosen_prior
from dpmath.samplers import State, parameter_step
from dpmath.testing import Event, assert_frequencies, assert_matches_posterior
from tests.models.own import GammaExponential

FALSE_ALARM_RATE = 1e-3
PRIOR = dp.GammaPrior(shape=2, rate=1.5)

_CODES = dp.Categorical([[0.4, 0.8], [0.3, 0.5, 0.9]])
_WISHART_1D = dp.NormalWishart(mu0=0.3, beta=0.4, nu=3, S=0.8)
_LINE = np.array([[-1.3], [-0.6], [0.7], [1.9]])
_PLANE = np.array([[-1.0, 0.4], [-0.5, -0.6], [0.8, 0.9], [1.6, 0.2]])
_ROWS_OF_CODES = np.array([[0.0, 2], [0, 2], [1, 0], [0, 1]])

# Four points that can be clustered in many ways, under priors with nothing equal to 0, 1 or I.
CASES = {
    "wishart-1d": (_LINE, _WISHART_1D),
    "wishart-2d": (_PLANE, dp.NormalWishart(mu0=[0.2, -0.1], beta=0.5, nu=4, S=[[0.7, -0.3], [-0.3, 0.9]])),
    "known-1d": (_LINE, dp.NormalKnownCovariance(mu0=0.3, prior_cov=2, cov=0.7)),
    "known-2d": (
        _PLANE,
        dp.NormalKnownCovariance(
            mu0=[0.2, -0.1], prior_cov=[[2, -0.5], [-0.5, 1.2]], cov=[[0.8, 0.3], [0.3, 0.6]]
        ),
    ),
    "categorical": (_ROWS_OF_CODES, _CODES),
    "product": (np.hstack([_LINE, _ROWS_OF_CODES]), dp.ProductMeasure(_WISHART_1D, _CODES)),
    "counts": (np.array([[0.0], [1], [3], [6]]), dp.GammaPoisson(shape=[1.7], rate=0.6)),
    "yes-no": (np.array([[0.0, 1], [0, 1], [1, 0], [1, 1]]), dp.BetaBernoulli(a=[0.4, 1.3], b=0.7)),
    "own": (np.abs(_PLANE), GammaExponential(shape=[2.5, 1.5], rate=1.7)),
}
DISCOUNT_PRIOR = dp.BetaPrior(a=1.5, b=2.5)
FIXED_PRIORS = {
    "restaurant": dp.ChineseRestaurant(0.8),
    "pitman-yor": dp.PitmanYor(alpha=-0.1, discount=0.4),
    "three-components": dp.FiniteMixture(components=3, gamma=0.7),
    "any-components": dp.FiniteMixture(components=stats.geom(0.3), gamma=1.4),
}
SAMPLED_PRIORS = {
    "restaurant-alpha": dp.ChineseRestaurant(PRIOR),
    "pitman-yor-alpha": dp.PitmanYor(alpha=PRIOR, discount=0.3),
    "pitman-yor-discount": dp.PitmanYor(alpha=0.4, discount=DISCOUNT_PRIOR),
    "pitman-yor-both": dp.PitmanYor(alpha=PRIOR, discount=DISCOUNT_PRIOR),
}
PRIORS = FIXED_PRIORS | SAMPLED_PRIORS

every_case = pytest.mark.parametrize("case", CASES)
every_fixed_prior = pytest.mark.parametrize("prior", FIXED_PRIORS.values(), ids=FIXED_PRIORS)
every_prior = pytest.mark.parametrize("prior", PRIORS.values(), ids=PRIORS)

NEAL_POINTS = np.array([-1.48, -1.40, -1.16, -1.08, -1.02, 0.14, 0.51, 0.53, 0.78])
NEAL_BASE = dp.NormalKnownCovariance(mu0=0, prior_cov=1, cov=0.1**2)


def transition_of(sweep):
    """A sweep followed by the update of the prior's parameters."""

    def transition(state, X, base, alpha, rng):
        return parameter_step(sweep(state, X, base, rng), rng)

    return transition


def sampler_of(transition, warmup=50):
    """A transition, run as one chain."""

    def sampler(X, base, alpha, draws, rng):
        rng = np.random.default_rng(rng)
        states = [State.start([0] * len(X), alpha)]
        for _ in range(warmup + draws):
            states.append(transition(states[-1], X, base, alpha, rng))
        kept = states[-draws:]
        return SimpleNamespace(
            labels=np.array([[s.labels for s in kept]]), alpha=np.array([[s.alpha for s in kept]])
        )

    return sampler


def check_frequencies(sampler, case, alpha, draws, rng=0):
    """Partitions, and α if it is sampled, have their enumerated law. A case is a name or (X, base)."""
    X, base = CASES[case] if isinstance(case, str) else case
    run = sampler(X, base, alpha, draws, rng)
    assert_matches_posterior(run.labels, X, base, alpha, FALSE_ALARM_RATE)
    if "alpha" in chosen_prior(alpha, None).sampled:
        exact = dp.exact_posterior(X, base, alpha)
        assert_frequencies(_alpha_events(run.alpha, exact.alpha_mean, exact.alpha_cdf), FALSE_ALARM_RATE)


def check_neals_points(sampler, draws, rng=0):
    """The nine points of Neal (2000), against all 21,147 partitions."""
    check_frequencies(sampler, (NEAL_POINTS, NEAL_BASE), 1.0, draws, rng)


def check_two_points(sampler, draws, rng=0):
    """Two points far from μ0, where the θ that a new cluster is given matters most."""
    check_frequencies(sampler, ([3, 3.2], dp.NormalWishart(mu0=0, beta=1 / 3, nu=15, S=0.1)), 1.0, draws, rng)


def _alpha_events(alphas, scale, cdf):
    cuts = scale * np.geomspace(1 / 16, 4, 13)
    return [Event(f"α ≤ {cut:.3g}", np.ravel(alphas) <= cut, float(cdf(cut))) for cut in cuts]


def alpha_integral(n_clusters, n, prior, upper=np.inf, moment=0):
    """∫ α^moment p(α) α^c / AF(α, n) dα up to `upper`, by no formula that the update uses."""

    def integrand(alpha):
        return alpha ** (n_clusters + moment) / special.poch(alpha, n) * np.exp(prior.log_density(alpha))

    return integrate.quad(integrand, 0, upper, epsabs=0, epsrel=1e-11)[0]


def check_alpha_law(update, n_clusters, n, prior, draws, rng=0):
    """A function like update_log_alpha has the whole law p(α | c, n), not only its mean."""
    rng, log_alphas = np.random.default_rng(rng), [0.0]
    for _ in range(draws + 20):
        log_alphas.append(update(log_alphas[-1], n_clusters, n, prior.shape, prior.rate, rng))
    total = alpha_integral(n_clusters, n, prior)
    mean = alpha_integral(n_clusters, n, prior, moment=1) / total
    events = _alpha_events(
        np.exp(log_alphas[-draws:]), mean, lambda cut: alpha_integral(n_clusters, n, prior, cut) / total
    )
    assert_frequencies(events, FALSE_ALARM_RATE)


def check_geweke(transition, base, alpha, draws, n=4, rng=0):
    """Geweke's (2004) joint-distribution test.

    Alternately moving the state given the data and redrawing the data given the state must leave
    the model's joint law unchanged. So the states follow the prior, each row follows the prior
    predictive, and the data before and after a redraw are exchangeable given the state between
    them. That last fact is what a transition that ignored the data would break.
    """
    rng = np.random.default_rng(rng)
    prior = chosen_prior(alpha, None)
    state = State.start(prior.sample(n, rng), prior=prior)
    for _ in range(50):  # The parameters, given the partition.
        state = parameter_step(state, rng)
    X = _simulate(state, base, rng)
    states, tighter, likelier = [], [], []
    for _ in range(draws):
        state = transition(state, X, base, alpha, rng)
        before, X = X, _simulate(state, base, rng)
        states.append(state)
        tighter.append(_less(_spread(before, state.labels), _spread(X, state.labels), rng))
        fresh = base.simulate(base.sample(rng), 1, rng)
        likelier.append(_less(*base.log_predictive(np.concatenate([fresh, X[:1]])), rng))

    # A column with one level says nothing, so its posterior is the prior.
    nothing = np.zeros(n), dp.Categorical.symmetric(levels=1)
    assert_matches_posterior([state.labels for state in states], *nothing, alpha, FALSE_ALARM_RATE)
    events = [
        Event("clusters tighter before a redraw than after", np.array(tighter), 0.5),
        Event("a row likelier than a fresh one", np.array(likelier), 0.5),
    ]
    if "alpha" in prior.sampled:
        law = stats.gamma(prior.alpha.shape, scale=1 / prior.alpha.rate)
        events += _alpha_events([state.alpha for state in states], law.mean(), law.cdf)
    if "discount" in prior.sampled:
        law, drawn = stats.beta(prior.discount.a, prior.discount.b), np.array([s.discount for s in states])
        events += [Event(f"σ ≤ {cut}", drawn <= cut, law.cdf(cut)) for cut in (0.1, 0.3, 0.5, 0.7)]
    assert_frequencies(events, FALSE_ALARM_RATE)


def _simulate(state, base, rng):
    X = np.empty((len(state.labels), base.dim))
    for i in np.unique(state.labels):
        members = state.labels == i
        theta = state.thetas[i] if state.thetas else base.sample(rng)
        X[members] = base.simulate(theta, np.count_nonzero(members), rng)
    return X


def _spread(X, labels):
    return np.abs(X[:, None] - X)[labels[:, None] == labels].sum()


def _less(a, b, rng):
    return rng.random() < 0.5 if a == b else a < b


class ScriptedGenerator(np.random.Generator):
    """Makes the choices that it is told to, then the first on offer, and notes their probabilities."""

    def __init__(self, script):
        super().__init__(np.random.PCG64(0))
        self.choices, self.offers = list(script), []

    def multinomial(self, n, pvals):
        if len(self.offers) == len(self.choices):
            self.choices.append(0)
        self.offers.append(pvals)
        return np.arange(len(pvals)) == self.choices[len(self.offers) - 1]


def sweep_outcomes(sweep, state, X, base):
    """Run a collapsed sweep down every path, and yield the labels at its end and its probability."""
    scripts = [[]]
    while scripts:
        script = scripts.pop()
        rng = ScriptedGenerator(script)
        labels = sweep(state, X, base, rng).labels
        yield labels, np.prod([offer[choice] for offer, choice in zip(rng.offers, rng.choices, strict=True)])
        for step in range(len(script), len(rng.offers)):
            scripts += [[*rng.choices[:step], other] for other in np.flatnonzero(rng.offers[step])[1:]]


def check_stationary(sweep, case, alpha):
    """The sweep's exact transition matrix leaves the enumerated posterior unchanged."""
    X, base = CASES[case] if isinstance(case, str) else case
    exact = dp.exact_posterior(X, base, alpha)
    law = exact.probabilities[exact.probabilities > 0]
    row = {tuple(labels): i for i, labels in enumerate(exact.partitions[exact.probabilities > 0])}
    matrix = np.zeros((len(row), len(row)))
    for start, i in row.items():
        for labels, probability in sweep_outcomes(sweep, State.start(start, alpha), X, base):
            matrix[i, row[tuple(labels)]] += probability
    assert matrix.min() > 0, "One sweep should be able to reach any partition from any other."
    np.testing.assert_allclose(matrix.sum(axis=1), 1, rtol=0, atol=1e-12)
    np.testing.assert_allclose(law @ matrix, law, rtol=0, atol=1e-12)
