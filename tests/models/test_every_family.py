"""One suite for every base measure: each method is tied to the others by a law of probability."""

import copy
import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import dpmath as dp
from dpmath.models import BaseMeasure, factors_of, from_arrays, to_arrays
from dpmath.testing import Event, assert_frequencies, strategies
from tests.samplers.evidence import CASES

every_case = pytest.mark.parametrize(("X", "base"), CASES.values(), ids=CASES)


def log_prior(base, theta):
    """The density of θ, from SciPy alone."""
    match base:
        case dp.NormalWishart():
            mean, precision = theta
            log_mean = stats.multivariate_normal.logpdf(mean, base.mu0, np.linalg.inv(base.beta * precision))
            return log_mean + stats.wishart.logpdf(precision, base.nu, base.S).sum()
        case dp.NormalKnownCovariance():
            return stats.multivariate_normal.logpdf(theta.mean, base.mu0, base.prior_cov)
        case dp.Categorical():
            return sum(map(stats.dirichlet.logpdf, theta, base.concentrations))
        case dp.GammaPoisson():
            return stats.gamma.logpdf(theta, base.shape, scale=1 / base.rate).sum()
        case dp.BetaBernoulli():
            return stats.beta.logpdf(theta, base.a, base.b).sum()
    return sum(map(log_prior, base.factors, theta))


@given(strategies.problems(min_size=4))
def test_likelihood_times_prior_is_marginal_times_posterior(problem):
    X, base, _ = problem
    posterior = base.posterior(X)
    theta = posterior.sample(rng=0)
    if any(np.min(part) < 1e-200 for part in _probability_vectors(base, theta)):
        return  # SciPy's Dirichlet density refuses a probability that has underflowed.
    joint = base.log_likelihood(X, theta).sum() + log_prior(base, theta)
    assert joint == approx(base.log_marginal(X) + log_prior(posterior, theta), rel=1e-7, abs=1e-7)


def _probability_vectors(base, theta):
    if isinstance(base, dp.ProductMeasure):
        return theta[-1]
    if isinstance(base, dp.BetaBernoulli):
        return [theta, 1 - theta]
    return theta if isinstance(base, dp.Categorical) else []


@given(strategies.problems())
def test_the_marginal_is_a_product_of_predictives(problem):
    X, base, _ = problem
    steps = [base.posterior(X[:k]).log_predictive(X[k : k + 1]).item() for k in range(len(X))]
    assert base.log_marginal(X) == approx(sum(steps), rel=1e-9, abs=1e-9)


@given(strategies.problems(), st.integers(0, 6))
def test_updating_in_two_steps_and_any_order_is_updating_once(problem, cut):
    X, base, _ = problem
    once, twice = base.posterior(X), base.posterior(X[cut:]).posterior(X[:cut])
    assert twice.log_predictive(X) == approx(once.log_predictive(X), rel=1e-9, abs=1e-9)


@every_case
def test_methods_are_vectorised_over_rows(X, base):
    theta = base.sample(rng=0)
    assert isinstance(base, BaseMeasure)
    assert base.log_predictive(X) == approx([base.log_marginal(x) for x in X])
    assert base.log_likelihood(X, theta) == approx([base.log_likelihood(x, theta).item() for x in X])
    assert type(base.log_marginal(X)) is float


@every_case
def test_no_rows_change_nothing(X, base):
    assert base.posterior(X[:0]) == base
    assert base.log_marginal([]) == 0
    assert base.log_predictive(X[:0]).shape == (0,)
    assert base.simulate(base.sample(rng=0), 0).shape == (0, base.dim)


@every_case
def test_a_prior_draw_ranks_uniformly_among_posterior_draws(X, base):
    """If θ made the data, it and a posterior draw are exchangeable, as are old and new data given θ."""
    rng, fits, order = np.random.default_rng(0), [], []
    for _ in range(1200):
        theta = base.sample(rng)
        rows = base.simulate(theta, 3, rng)
        other = base.posterior(rows).sample(rng)
        probe = np.vstack([rows, X[:1]])
        fits.append(base.log_likelihood(probe, theta) < base.log_likelihood(probe, other))
        order.append(base.log_likelihood(rows, theta).sum() < base.log_likelihood(rows, other).sum())
    events = [Event(f"row {i}", fit, 0.5) for i, fit in enumerate(np.transpose(fits))]
    assert_frequencies([*events, Event("all rows", np.array(order), 0.5)])


@every_case
def test_the_same_seed_gives_the_same_draws(X, base):
    first, again, other = (base.simulate(base.sample(rng=seed), 20, rng=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("case", ["wishart-1d", "wishart-2d", "known-1d", "known-2d"])
def test_a_distant_origin_changes_nothing(case):
    X, base = CASES[case]
    # Multiples of 1/1024 are still exact after the shift.
    X, base = np.round(X * 1024) / 1024, base.replace(mu0=np.round(base.mu0 * 1024) / 1024)
    far = base.replace(mu0=base.mu0 + 1e9)
    assert far.log_marginal(X + 1e9) == approx(base.log_marginal(X), abs=1e-11)
    assert far.log_predictive(X + 1e9) == approx(base.log_predictive(X), abs=1e-13)
    # A posterior mean near 1e9 is itself rounded, by 1e-7.
    assert far.posterior(X + 1e9).log_predictive(X + 1e9) == approx(
        base.posterior(X).log_predictive(X), abs=1e-6
    )


@every_case
def test_models_are_immutable_values(X, base):
    for model in (base, base.posterior(X), pickle.loads(pickle.dumps(base)), copy.deepcopy(base)):
        with pytest.raises(AttributeError, match="immutable"):
            model.dim = 3
        for factor, _ in factors_of(model):
            array = getattr(factor, factor.parameter_names[0])
            array = array[0] if isinstance(factor, dp.Categorical) else array
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 1
    assert len({base, copy.deepcopy(base), base.replace(), base.posterior(X)}) == 2
    assert eval(repr(base), vars(dp.models) | {type(base).__name__: type(base)}) == base


def test_a_model_does_not_share_the_arrays_that_it_was_given():
    mean, scale = np.zeros(2), np.eye(2)
    base = dp.NormalWishart(mu0=mean, beta=1, nu=3, S=scale)
    mean += 1
    scale *= 2
    assert base == dp.NormalWishart(mu0=[0, 0], beta=1, nu=3, S=np.eye(2))


@given(
    strategies.base_measures()
    | strategies.gamma_priors()
    | strategies.partition_priors(exact=True)
    | strategies.partition_priors(sampled=True)
)
def test_a_stored_model_comes_back_equal(model):
    file = io.BytesIO()
    np.savez(file, **to_arrays(model))
    file.seek(0)
    assert from_arrays(np.load(file, allow_pickle=False)) == model


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"family": "os.system"}, "unknown family"),
        ({"n_factors": 3}, "incomplete.*'2'"),
        ({"0.beta": -1.0}, "beta"),
        ({"1.levels": [2, 2]}, "levels do not match"),
    ],
)
def test_a_damaged_model_is_refused(change, message):
    arrays = to_arrays(CASES["product"][1]) | {name: np.array(value) for name, value in change.items()}
    with pytest.raises(ValueError, match=message):
        from_arrays(arrays)


@every_case
def test_bad_data_is_refused_by_every_method(X, base):
    theta, gap = base.sample(rng=0), X.copy()
    gap[2, 0] = np.nan
    bad = [
        (gap, r"X\[2, 0\] is nan"),
        (np.ma.masked_array(X, mask=np.isnan(gap)), r"X\[2, 0\] is nan"),
        (np.hstack([X, X]), r"X must have shape \(n, \d\)"),
        (X.astype(str), "X must be .* real numbers"),
        (X + 1j, "X must be .* real numbers"),
        ([[1], [1, 2]], "X must be a rectangular"),
    ]
    for method in (
        base.posterior,
        base.log_predictive,
        base.log_marginal,
        lambda X: base.log_likelihood(X, theta),
    ):
        for data, message in bad:
            with pytest.raises(ValueError, match=message):
                method(data)
