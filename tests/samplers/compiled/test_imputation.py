"""With gaps, the sampler against enumeration under the marginal likelihood of what was seen."""

import joblib
import numpy as np
import pytest

import dpmath as dp
from dpmath.samplers.compiled import sample_chains
from dpmath.testing import assert_matches_posterior
from tests.samplers.gaps import CASES, Seen

ALPHA = dp.GammaPrior(shape=2, rate=2)


@pytest.mark.parametrize("moves", ["both", "gibbs", "split-merge"])
@pytest.mark.parametrize("case", CASES)
def test_partitions_match_enumeration(case, moves):
    X, base = CASES[case]
    post = sample_chains(X, base, ALPHA, draws=30_000, chains=1, rng=0, moves=moves)
    assert_matches_posterior(post.labels, np.arange(len(X)), Seen(X, base), ALPHA)


@pytest.mark.parametrize(
    "prior", [dp.PitmanYor(alpha=0.5, discount=0.4), dp.FiniteMixture(components=2, gamma=1)], ids=repr
)
def test_other_priors(prior):
    X, base = CASES["wishart"]
    post = sample_chains(X, base, prior=prior, draws=30_000, chains=1, rng=0)
    assert_matches_posterior(post.labels, np.arange(len(X)), Seen(X, base), prior=prior)


def test_filling_the_gaps_once_would_be_noticed():
    X, base = CASES["wishart"]
    post = sample_chains(np.where(np.isnan(X), np.nanmean(X, axis=0), X), base, ALPHA, draws=5000, rng=0)
    with pytest.raises(AssertionError):
        assert_matches_posterior(post.labels, np.arange(len(X)), Seen(X, base), ALPHA)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_draws_do_not_depend_on_the_workers(backend):
    X, base = CASES["product"]
    alone = sample_chains(X, base, 1, draws=50, chains=2, n_jobs=1, rng=0)
    with joblib.parallel_config(backend, n_jobs=2):
        together = sample_chains(X, base, 1, draws=50, chains=2, rng=0)
    np.testing.assert_array_equal(alone.fills, together.fills)
    assert not np.array_equal(*alone.fills)


def test_a_long_table_finds_its_groups_and_its_gaps():
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=6000)
    whole = 8.0 * np.eye(3)[groups] + rng.normal(size=(6000, 3))
    X = np.where(rng.random(whole.shape) < 0.2, np.nan, whole)
    base = dp.NormalWishart(mu0=np.zeros(3), beta=0.02, nu=8, S=np.eye(3) / 5)
    post = sample_chains(X, base, 1, draws=20, warmup=40, chains=2, rng=0)
    telling = np.isnan(X).sum(axis=1) < 2
    found = post.partition()[telling]
    assert sum(np.bincount(found[groups[telling] == k]).max() for k in range(3)) > 0.99 * telling.sum()
    assert len(set(found)) <= 4


def test_a_wild_row_with_a_gap_leaves_no_trace():
    X = np.random.default_rng(0).normal(size=(40, 2))
    X[0] = 1e9, np.nan
    base = dp.NormalWishart(mu0=[0, 0], beta=0.1, nu=4, S=np.eye(2))
    post = sample_chains(X, base, 1, draws=50, chains=1, init=1, rng=0)
    assert np.isfinite(post.log_score).all()
    assert (post.labels[0, -1] == post.labels[0, -1, 0]).sum() == 1
