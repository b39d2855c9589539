"""What is computed from a fit with gaps, against ratios of enumerated evidences and against known truths."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

import dpmath as dp
from dpmath.models.components import Components
from dpmath.samplers.compiled import sample_chains
from tests.posterior.examples import from_labels
from tests.samplers.gaps import CASES, KNOWN, WISHART, Seen

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")
PRIOR = dp.PitmanYor(alpha=0.8, discount=0.2)


def log_evidence(X, base):
    return dp.exact_posterior(np.arange(len(X)), Seen(X, base), prior=PRIOR).log_evidence


@cache
def fitted(case):
    return sample_chains(*CASES[case], prior=PRIOR, draws=5000, chains=2, rng=0)


@pytest.mark.parametrize("case", CASES)
def test_left_out_densities_are_ratios_of_evidences(case):
    X, base = CASES[case]
    exact = [log_evidence(X, base) - log_evidence(np.delete(X, i, axis=0), base) for i in range(len(X))]
    assert_allclose(fitted(case).log_predictive_left_out(), exact, atol=0.1)


@pytest.mark.parametrize("case", ["wishart", "known", "categories", "counts"])
def test_new_rows_with_gaps_have_the_density_of_what_was_seen(case):
    X, base = CASES[case]
    exact = [log_evidence(np.vstack([X, row]), base) - log_evidence(X, base) for row in X]
    assert_allclose(fitted(case).log_predictive(X), exact, atol=0.06)


@pytest.mark.parametrize("base", [WISHART, KNOWN])
def test_given_one_partition_the_formulas_are_exact(base):
    X, labels = np.random.default_rng(0).normal(size=(6, 3)), np.array([0, 0, 0, 1, 1, 2])
    post, new = from_labels(labels, X, base), np.array([[0.5, np.nan, -1]])

    def log_weights(rows, own, x):
        clusters = [rows[own == k] for k in np.unique(own)] + [rows[:0]]
        seen = [Seen(np.vstack([c, x]), base) for c in clusters]
        gains = [
            s.log_marginal(np.arange(len(c) + 1)) - s.log_marginal(np.arange(len(c)))
            for s, c in zip(seen, clusters, strict=True)
        ]
        return gains + np.log([len(c) or 1 for c in clusters]) - np.log(len(rows) + 1)

    left_out = [log_weights(np.delete(X, i, axis=0), np.delete(labels, i), X[i]) for i in range(6)]
    assert_allclose(post.log_predictive_left_out(), list(map(np.logaddexp.reduce, left_out)), rtol=1e-9)
    assert_allclose(post.log_predictive(new), np.logaddexp.reduce(log_weights(X, labels, new)), rtol=1e-9)
    assert_allclose(post.cluster_probabilities(new)[0], softmax(log_weights(X, labels, new)[:-1]), rtol=1e-9)


@pytest.mark.parametrize(("case", "cell"), [("wishart", (2, 1)), ("known", (1, 2))])
def test_an_imputed_value_has_its_exact_law(case, cell):
    (X, base), grid = CASES[case], np.linspace(-7, 7, 57)
    place = np.zeros(X.shape, bool)
    place[cell] = True
    masses = softmax([log_evidence(np.where(place, value, X), base) for value in grid])
    found = fitted(case).impute(level=0.8).loc[cell, ["lower", "value", "upper"]].to_numpy(float)
    assert_allclose(np.interp(found, grid, masses.cumsum() - masses / 2), [0.1, 0.5, 0.9], atol=0.025)


def test_a_missing_category_has_its_exact_probability():
    X, base = CASES["categories"]
    place = np.zeros(X.shape, bool)
    place[2, 1] = True
    exact = softmax([log_evidence(np.where(place, level, X), base) for level in range(3)])
    found = fitted("categories").impute().loc[2, 1]
    assert (found["value"], found["probability"]) == (exact.argmax(), pytest.approx(exact.max(), abs=0.03))


@cache
def table_with_gaps(d):
    rng = np.random.default_rng(1)
    groups = rng.integers(3, size=300)
    whole = pd.DataFrame(1000 + 50 * (rng.normal(size=(300, d)) + 6 * groups[:, None])).add_prefix("size ")
    whole = whole.assign(coat=np.array(["red", "grey", "blue"])[groups]).rename(index="r{}".format)
    table = whole.mask(rng.random(whole.shape) < 0.25)
    return groups, whole, table, dp.sample_posterior(table, draws=100, rng=0, progress=False)


@pytest.mark.parametrize("d", [3, 40])
def test_a_table_with_gaps_gives_its_groups_and_calibrated_intervals(d):
    groups, whole, table, post = table_with_gaps(d)
    assert (post.schema.components is not None) == (d == 40)
    assert adjusted_rand_score(groups, post.partition()) > 0.95
    assert np.mean(post.cluster_probabilities(table).argmax(axis=1) == post.partition()) > 0.97
    gaps = post.impute(level=0.8).assign(truth=whole.stack())
    sizes, coats = gaps[gaps["probability"].isna()], gaps.xs("coat", level="column")
    assert sizes["truth"].between(sizes["lower"], sizes["upper"]).mean() == pytest.approx(0.8, abs=0.06)
    assert np.mean(coats["value"] == coats["truth"]) > 0.95
    assert table.fillna(gaps["value"].unstack()).notna().all(axis=None)
    assert f"{len(gaps):,} values missing" in str(post.summary())
    grid = np.linspace(500, 2200, 200)
    assert np.trapezoid(post.density(grid, "size 0", level=None).mean, grid) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("d", [3, 40])
def test_simulated_rows_are_like_the_table(d):
    _, whole, _, post = table_with_gaps(d)
    rows = post.simulate(3000, rng=0)
    assert list(rows) == list(whole) and rows.equals(post.simulate(3000, rng=0))
    found, real = rows.groupby("coat"), whole.groupby("coat")
    assert np.abs(found.median() - real.median()).mean(axis=None) < 10  # a fifth of a cluster's sd
    # A predictive holds the doubt about the clusters too, so it is a little wider than they are.
    spreads = [(each.quantile(0.75) - each.quantile(0.25)).mean(axis=None) for each in (found, real)]
    assert 0.95 < spreads[0] / spreads[1] < 1.15


def test_gaps_are_saved(tmp_path):
    _, _, table, post = table_with_gaps(3)
    post.save(tmp_path / "fit")
    again = dp.load(tmp_path / "fit")
    assert again.impute().equals(post.impute())
    assert_array_equal(again.log_predictive(table), post.log_predictive(table))


def test_a_file_with_gaps_gives_what_it_gave():
    post = dp.load(Path(__file__).with_name("version-4-gaps.dpmath"))
    assert post.fills.shape == (2, 20, 1)
    assert post.schema.columns[1].decode(np.median(post.fills)) == pytest.approx(78.991470)
    assert post.impute().loc[(0, "waiting"), "value"] == 79  # The waits are whole minutes.


def test_without_groups_a_wide_rows_density_is_the_shared_gaussians():
    rng = np.random.default_rng(0)
    covariance = np.cov(rng.normal(size=(5, 9)))
    wide, row = Components(np.eye(5)[:, :2] + 0.01, covariance), np.array([[np.nan, 0.3, -1, np.nan, 0.5]])
    z, seen = wide.project(row)[0], ~np.isnan(row[0])
    assert np.isnan(z).tolist() == [True, False]
    own = multivariate_normal(cov=wide.directions[:, 1] @ covariance @ wide.directions[:, 1]).logpdf(z[1])
    assert_allclose(
        wide.log_shared(row) + own, multivariate_normal(cov=covariance[seen][:, seen]).logpdf(row[0, seen])
    )


def test_a_table_without_gaps_has_nothing_to_impute():
    assert from_labels([0, 0, 1]).impute().empty


def test_gaps_without_their_fills_are_refused():
    with pytest.raises(ValueError, match="1 gaps to impute"):
        from_labels([0, 0], [[1, 2, np.nan], [0, 1, 2]], WISHART)


@pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")
@pytest.mark.parametrize("labels", [[2020, 2021], [("a", 1), ("a", 2)]])
def test_counts_stay_counts_and_results_carry_the_frames_own_labels(labels, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({labels[0]: pd.array(rng.geometric(0.15, 80) - 1), labels[1]: rng.normal(size=80)})
    frame.iloc[:4, 0] = frame.iloc[4:8, 1] = None
    dp.sample_posterior(frame, rng=0, chains=1, draws=20, progress=False).save(tmp_path / "fit")
    post = dp.load(tmp_path / "fit")
    assert frame.fillna(post.impute()["value"].unstack()).notna().all(axis=None)
    new = post.simulate(500, rng=0)
    assert list(new) == labels and set(post.column_relevance().index) == set(labels)
    assert new[labels[0]].min() == 0 and not (new[labels[0]] % 1).any() and (new[labels[1]] % 1).all()
