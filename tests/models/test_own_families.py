"""A family written outside the package works everywhere, and one that lacks something is told what."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import gammaln, xlog1py

import dpmath as dp
from dpmath.samplers.compiled.clusters import Clusters
from dpmath.samplers.compiled.gibbs import log_seating_weights
from dpmath.samplers.compiled.model import Model
from tests.models.own import ByProtocol, GammaExponential, SharedRate

BASE = GammaExponential(shape=1.5, rate=2)
TRUTH = np.arange(200) % 2
WAITS = np.random.default_rng(0).exponential(np.array([1, 3000])[TRUTH, None], (200, 2))


@pytest.mark.parametrize(
    "base", [BASE, SharedRate(shape=1.5, rate=2), dp.ProductMeasure(BASE, BASE)], ids=repr
)
def test_it_is_fitted_summarised_and_saved(base, tmp_path):
    post = dp.sample_posterior(WAITS, base, alpha=0.5, rng=0, draws=300)
    assert np.mean((post.partition() == post.partition()[0]) == (TRUTH == 0)) > 0.97
    found = post.density([[1, 1], [2000, 3000]])
    assert found.mean == approx([np.exp(-2) / 2, np.exp(-5 / 3) / 18e6], rel=0.3)
    assert (found.lower < found.mean).all() and (found.mean < found.upper).all()
    post.save(path := tmp_path / "waits")
    with pytest.raises(ValueError, match=r"Cannot open .* families=\[(GammaExponential|SharedRate)\]"):
        dp.load(path)
    again = dp.load(path, families=[GammaExponential, SharedRate])
    assert again.base == post.base and again.acceptance == post.acceptance
    assert np.array_equal(again.density([[1, 1], [2000, 3000]]).upper, found.upper)


def test_columns_are_integrated_out():
    post = dp.sample_posterior(WAITS, BASE, alpha=0.5, rng=0, draws=300)
    assert post.density([0.5], columns=1).mean == approx(stats.expon.pdf(0.5) / 2, rel=0.2)


def test_a_variable_of_two_columns_is_sampled_exactly():
    X, base = [[0.2, 0.5], [1, 0.4], [3, 2], [0.9, 6]], SharedRate(shape=1.5, rate=2)
    dp.testing.assert_matches_posterior(dp.sample_posterior(X, base, 1, rng=0, draws=4000).labels, X, base, 1)
    assert base.simulate(2.0, 4000, rng=0).mean(axis=0) == approx([0.5, 0.5], abs=0.03)


def test_testing_needs_only_a_log_marginal():
    X = [0.2, 1, 3, 9]
    post = dp.sample_posterior(X, BASE, 1, rng=0, draws=4000)
    dp.testing.assert_matches_posterior(post.labels, X, SimpleNamespace(log_marginal=BASE.log_marginal), 1)
    with pytest.raises(AssertionError, match="do not match"):
        wrong = SimpleNamespace(log_marginal=BASE.replace(shape=4).log_marginal)
        dp.testing.assert_matches_posterior(post.labels, X, wrong, 1)


def test_a_family_written_to_the_protocol_alone_runs_in_the_reference_sampler(tmp_path):
    X = [0.2, 1, 3, 9]
    post, same = (dp.reference_gibbs(X, base, 1, draws=50, rng=0) for base in (ByProtocol(1.5, 2), BASE))
    assert np.array_equal(post.labels, same.labels)
    post.save(tmp_path / "old")
    again = dp.load(tmp_path / "old", families=[ByProtocol])
    assert again.density([1, 2], columns=0).mean == approx(same.density([1, 2]).mean)
    with pytest.raises(TypeError, match="statistics and log_marginal_from, but a ByProtocol lacks them"):
        dp.sample_posterior(X, ByProtocol(1.5, 2))


def test_what_is_lacking_is_named():
    with pytest.raises(TypeError, match="lacks dim, as_rows, posterior, log_predictive, sample, log_like"):
        dp.reference_gibbs([1], SimpleNamespace(log_marginal=BASE.log_marginal), 1)
    with pytest.raises(TypeError, match="a str lacks log_marginal"):
        dp.exact_posterior([1], "poisson", 1)
    with pytest.raises(TypeError, match=r"draw_theta.*updated"):
        type("Half", (dp.AdditiveFamily,), {"statistics": GammaExponential.statistics})(rate=1)
    with pytest.raises(TypeError, match=r"\('shape', 'rate'\), not \('shape',\)"):
        GammaExponential(shape=1)


def test_values_and_parameters_are_checked():
    with pytest.raises(ValueError, match=r"numbers from 0 to inf, but X\[1, 0\] is -2"):
        dp.sample_posterior([1, -2], BASE)
    with pytest.raises(ValueError, match="rate must be a finite number > 0"):
        GammaExponential(shape=1, rate=[1, 0])
    with pytest.raises(ValueError, match="shape must be a vector of length 3"):
        GammaExponential(shape=[1, 1], rate=[1, 1, 1])


def test_a_formula_may_use_the_math_module_and_xlog1py():
    class Scalar(GammaExponential):
        def log_marginal_from(self, n, total):
            gammas = math.lgamma(self.shape + n) - math.lgamma(self.shape)
            return gammas - n * math.log(self.rate) - xlog1py(self.shape + n, total / self.rate)

    post, same = (dp.sample_posterior(WAITS[:20], b, rng=0) for b in (Scalar(shape=1.5, rate=2), BASE))
    assert post.log_predictive([[1, 2]]) == approx(same.log_predictive([[1, 2]]))


def _log_normaliser(shape, rate=1):
    found = 0
    found += gammaln(shape)
    return found - shape * np.log(rate)


def test_a_formula_may_call_plain_functions_with_keywords_and_defaults():
    class Helped(GammaExponential):
        def log_marginal_from(self, n, total):
            before = _log_normaliser(self.shape) - self.shape * np.log(self.rate)
            return _log_normaliser(self.shape + n, rate=self.rate + total) - before

    post, same = (dp.sample_posterior(WAITS[:20], b, rng=0) for b in (Helped(shape=1.5, rate=2), BASE))
    assert post.log_score == approx(same.log_score)


def _is_sampled_as_written(base):
    """The sweep's weights, from a block at once or from one item at a time, are the formula's."""
    X, labels = WAITS[:40:2, :1], np.arange(20) % 2
    clusters = Clusters.of(Model.of(X, base), labels, dp.ChineseRestaurant(1), np.random.default_rng(0))
    clusters.call("rebuild")
    others = [X[(labels == 0) & (np.arange(20) != k)] for k in range(20)]
    expected = [
        np.log(len(rest)) + base.log_marginal(np.vstack([rest, x])) - base.log_marginal(rest)
        for x, rest in zip(X, others, strict=True)
    ]
    return log_seating_weights(clusters)[:, 1] == approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        lambda self, n, total: -(total**2) / (n + self.rate) - xlog1py(n, total),
        lambda self, n, total: -(total**3) + gammaln(n - 9.5) - gammaln(-9.5),
        lambda self, n, total: total * (n > 10) - total**2,
    ],
    ids=["by blocks", "outside the quick forms' range", "with a comparison"],
)
def test_any_formula_is_compiled_as_it_is_written(formula):
    family = type("Odd", (GammaExponential,), {"log_marginal_from": formula})
    assert _is_sampled_as_written(family(shape=1.5, rate=2))


def test_two_families_do_not_share_their_parameters_names():
    class Reversed(dp.AdditiveFamily):
        rate: float
        shape: float
        statistics, updated = GammaExponential.statistics, GammaExponential.updated
        log_marginal_from = GammaExponential.log_marginal_from
        draw_theta = draw_x = log_density = None

    assert _is_sampled_as_written(BASE) and _is_sampled_as_written(Reversed(shape=1.5, rate=2))


STRETCH = 1


def _stretched(total):
    return STRETCH * total


def test_a_constant_that_a_later_cell_changes_is_compiled_anew(monkeypatch):
    class Stretched(GammaExponential):
        def log_marginal_from(self, n, total):
            return -n * _stretched(total)

    assert _is_sampled_as_written(base := Stretched(shape=1, rate=1))
    monkeypatch.setitem(globals(), "STRETCH", 2)
    assert _is_sampled_as_written(base)


def test_a_formula_that_cannot_be_compiled_is_named():
    class Slow(GammaExponential):
        def log_marginal_from(self, n, total):
            return super().log_marginal_from(n, total) + 0 * stats.norm.pdf(total)

    with pytest.raises(TypeError, match=r"Slow\.log_marginal_from could not be compiled"):
        dp.sample_posterior([1, 2], Slow(shape=1, rate=1))


def test_a_marginal_without_the_priors_constant_is_refused():
    class Unscaled(GammaExponential):
        def log_marginal_from(self, n, total):
            return gammaln(self.shape + n) - (self.shape + n) * np.log(self.rate + total)

    with pytest.raises(TypeError, match=r"Unscaled.log_marginal_from gives -1.386 for no data"):
        dp.sample_posterior([1, 2], Unscaled(shape=2, rate=2))
