import io
import subprocess
import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import dpmath as dp
from benchmarks.clustering_sets import mixture
from dpmath.posterior import ConvergenceWarning, UnsettledWarning

# Every default fit here must also converge and say nothing.
pytestmark = pytest.mark.filterwarnings("error")

X, TRUTH = dp.datasets.five_gaussians(1000, rng=1)


def fit(table, **options):
    return dp.sample_posterior(table, **{"rng": 0, "n_jobs": 1, "progress": False, **options})


def with_column(values):
    return np.column_stack([X, values])


def with_wild(value):
    changed = X.copy()
    changed[5, 0] = value
    return changed


def noise():
    return np.random.default_rng(0)


SPOILED = {
    "a wild value": with_wild(9999),
    "a fill value": with_wild(-1e38),
    "rounding": X.round(),
    "rounding to a few values": (X / 2).round() * 2,
    "a constant column": with_column(np.full(len(X), 3.0)),
    "a collinear column": with_column(X[:, 0] - 2 * X[:, 1]),
    "a rounded collinear column": with_column((1.8 * X[:, 0] + 32).round(1)),
    "a nearly collinear column": with_column(X[:, 0] + noise().normal(0, 0.01, len(X))),
    "a 0/1 column": with_column(noise().integers(0, 2, len(X))),
    "a 1-5 column": with_column(noise().integers(1, 6, len(X))),
    "a 0-10 column": with_column(noise().integers(0, 11, len(X))),
    "a text column": pd.DataFrame(X).assign(colour=noise().choice(["red", "green", "blue"], len(X))),
}


@pytest.mark.parametrize("name", SPOILED)
def test_ordinary_faults_leave_the_clusters(name):
    assert adjusted_rand_score(TRUTH, fit(SPOILED[name]).partition()) > 0.9


@pytest.mark.parametrize(
    "rows",
    [np.tile(np.arange(200), 10), np.r_[np.arange(500), np.zeros(300, int)], noise().integers(0, 1000, 1000)],
    ids=["every row", "one row", "a resample"],
)
def test_duplicate_rows_leave_the_clusters(rows):
    post = fit(X[rows], init=np.zeros(len(rows), int))
    assert adjusted_rand_score(TRUTH[rows], post.partition()) > 0.9
    np.testing.assert_allclose(post.schema.decode(post.data), X[rows])
    assert f"{len(rows) - len(set(rows))} rows are copies" in repr(post.summary())


@pytest.mark.parametrize("n, d", [(50, 1), (300, 2), (1000, 5), (100, 30)])
def test_one_gaussian_is_one_cluster(n, d):
    assert not fit(mixture([n], d, 1, seed=0, stretch=5)[0]).partition().any()


@pytest.mark.parametrize("each, d", [(30, 1), (60, 2), (20, 10)])
def test_a_dozen_gaussians_are_a_dozen_clusters(each, d):
    points, truth = mixture([each] * 12, d, 10, seed=0)
    found = fit(points).partition()
    assert found.max() + 1 == 12
    assert adjusted_rand_score(truth, found) == 1


def test_a_regular_grid_of_clusters_is_not_taken_for_one():
    truth = np.arange(1000) % 25
    points = 10 * np.column_stack(np.divmod(truth, 5)) + noise().normal(size=(1000, 2))
    assert adjusted_rand_score(truth, fit(points).partition()) > 0.99


@pytest.mark.parametrize("means, spreads", [([0, 1e4, 1e4 + 10], [1, 1, 1]), ([0, 0.1, 30], [0.01, 0.01, 5])])
def test_close_clusters_are_told_apart_beside_a_far_or_wide_one(means, spreads):
    truth = np.arange(450) % 3
    points = noise().normal(np.take(means, truth), np.take(spreads, truth))
    assert adjusted_rand_score(truth, fit(points).partition()) > 0.95


def test_more_columns_than_rows():
    points, truth = mixture([10, 10], 50, 15, seed=0)
    assert adjusted_rand_score(truth, fit(points, draws=100).partition()) == 1


@pytest.mark.parametrize("table", [[3.0], [[1.0, 2.0, 3.0]], [[1.5, "a"]], [[1.0, 2.0]] * 30])
def test_one_row_or_only_copies_of_it(table):
    post = fit(table)
    assert post.partition().tolist() == [0] * len(table)
    assert np.isfinite(post.log_predictive(table)).all()


def test_categories_alone_can_make_clusters():
    truth = np.arange(200) % 2
    answers = noise().random((200, 12)) < np.where(truth, 0.9, 0.1)[:, None]
    post = fit(answers, draws=200)
    assert isinstance(post.base, dp.Categorical)
    assert adjusted_rand_score(truth, post.partition()) > 0.9


def assert_units_do_not_matter():
    metres, factors = X[:300], np.array([1e-3, 39.37])
    converted = metres * factors + [0, 1e6]
    first, second = fit(metres, draws=100), fit(converted, draws=100)
    np.testing.assert_array_equal(first.partition(), second.partition())
    np.testing.assert_allclose(
        first.log_predictive(metres), second.log_predictive(converted) + np.log(factors).sum(), rtol=1e-6
    )


def test_units_and_origin_do_not_matter():
    assert_units_do_not_matter()


@pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")
def test_a_default_prior_in_fixed_units_is_caught(monkeypatch):
    fixed = dp.NormalWishart(mu0=[0, 0], beta=0.1, nu=4, S=np.eye(2) / 4)
    monkeypatch.setattr("dpmath.tables.columns.centre_and_scale", lambda values: (values.mean(), 1.0))
    monkeypatch.setattr("dpmath.inference.default_base", lambda table, cluster_width: fixed)
    with pytest.raises(AssertionError, match="Arrays are not equal"):
        assert_units_do_not_matter()


def test_a_given_base_models_the_data_as_given():
    points = np.array([[0, 7], [0, 7], [1, 7], [0, 7], [1, 7], [1, 7]])
    base = dp.NormalWishart(mu0=[0, 6], beta=0.5, nu=3, S=np.eye(2))
    post = fit(points, base=base, alpha=1.0, draws=5000)
    np.testing.assert_array_equal(post.data, points)
    dp.testing.assert_matches_posterior(post.labels, points, base, 1.0)


def test_the_default_model_of_a_mixed_table_is_sampled_exactly():
    post = fit({"length": [1.0, 1.2, 3.1, 3.5, 2.2, 0.4], "sex": list("ffmmfm")}, draws=5000)
    assert post.alpha_is_sampled
    dp.testing.assert_matches_posterior(post.labels, post.data, post.base, post.alpha_prior)


def test_a_large_table_converges_and_keeps_a_tiny_cluster():
    points, truth = dp.datasets.five_gaussians(30_000, rng=2)
    points[:8], truth[:8] = noise().normal(25, 0.5, (8, 2)), 5
    found = fit(points).partition()
    assert adjusted_rand_score(truth, found) > 0.99
    np.testing.assert_array_equal(np.flatnonzero(found == found[0]), np.arange(8))


def test_chains_that_disagree_are_reported():
    starts = np.array([TRUTH, np.zeros_like(TRUTH)])
    with pytest.warns(ConvergenceWarning, match="disagree on the partition.*Run again for longer") as caught:
        fit(X, init=starts, chains=2, moves="gibbs", draws=8, warmup=0)
    assert caught[0].filename == __file__


def test_narrower_clusters_are_more_numerous():
    with warnings.catch_warnings(action="ignore", category=UnsettledWarning):
        fits = [fit(dp.datasets.galaxies(), cluster_width=width) for width in (0.5, 1, 3)]
    counts = [post.n_clusters.mean() for post in fits]
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.parametrize("option", [{"columns": {0: "ignore"}}, {"cluster_width": 2}])
def test_a_given_base_cannot_be_adjusted(option):
    with pytest.raises(ValueError, match="exactly as given"):
        fit(X, base=dp.NormalWishart(mu0=[0, 0], beta=1, nu=3, S=np.eye(2)), **option)


def test_a_given_base_names_the_cell_that_it_cannot_model():
    with pytest.raises(ValueError, match=r"Column 'x1'.* in row 1"):
        fit([[0, 1], [1, "a"]], base=dp.NormalWishart(mu0=[0, 0], beta=1, nu=3, S=np.eye(2)))


def test_from_read_csv_to_a_reloaded_plot(tmp_path):
    text = dp.datasets.penguins().to_csv(index_label="bird")
    frame = pd.read_csv(io.StringIO(text), index_col="bird")
    post = fit(frame)
    post.save(tmp_path / "birds.dpmath")
    again = dp.load(tmp_path / "birds.dpmath")
    pd.testing.assert_frame_equal(again.to_frame(), post.to_frame())
    pd.testing.assert_index_equal(again.to_frame().index, frame.index)
    assert all(name in repr(again.summary()) for name in frame.columns)
    figure = dp.plots.clusters(again, ["bill_length_mm", "body_mass_g"])
    assert figure.axes[0].get_xlabel() == "bill_length_mm"
    plt.close(figure)


def test_an_array_does_not_load_pandas():
    code = (
        "import sys, dpmath as dp; dp.sample_posterior([1.0, 2.0, 9.0], rng=0).partition();"
        "print(*{'pandas', 'sklearn', 'arviz', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


@pytest.mark.parametrize("copies", [1, 3])
def test_a_summary_describes_the_values_given_though_rounded_ones_are_spread_for_the_fit(copies):
    X = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [12]], 100, axis=0)
    X[:, 0] = X[:, 0].round()
    X = np.tile(X, (copies, 1))
    post = dp.sample_posterior(X, columns={0: "measurement"}, draws=100, rng=0)
    assert len(np.unique(post.data[:, 0])) == 200
    largest = X[post.partition() == 0]
    np.testing.assert_allclose(post.summary().means[0], largest.mean(axis=0))
    np.testing.assert_allclose(post.summary().covariances[0], np.cov(largest.T, bias=True))


@pytest.mark.parametrize("n, d, k", [(60, 20, 3), (150, 30, 6)])
def test_distant_clusters_are_not_merged_when_there_are_few_rows_for_the_columns(n, d, k):
    rng = np.random.default_rng(0)
    truth = rng.integers(k, size=n)
    X = 2 * rng.normal(size=(k, d))[truth] + rng.normal(size=(n, d))
    assert adjusted_rand_score(truth, dp.sample_posterior(X, draws=50, rng=0).partition()) == 1


def test_one_gaussian_with_many_correlated_columns_is_not_cut_in_two():
    X = np.random.default_rng(0).normal(size=(240, 20)) @ (np.eye(20) + 0.5)
    assert not dp.sample_posterior(X, draws=50, rng=0).partition().any()
