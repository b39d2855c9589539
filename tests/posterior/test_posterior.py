import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import dpmath as dp
from tests.posterior.examples import animals, from_labels


def test_the_best_partition_is_the_one_given_or_else_the_best_kept():
    post = from_labels([[0, 1, 1], [0, 1, 2]])
    thinned = replace(post, labels=post.labels[:, 1:], kept=[1], best_labels=None)
    assert_array_equal(post.best_partition(), [1, 0, 0])
    assert (post.best_log_score, thinned.best_log_score) == (-2, -3)
    assert_array_equal(replace(post, best_labels=[5, 5, 2], best_log_score=0).best_partition(), [0, 0, 1])
    assert_allclose(thinned.cluster_count_pmf(), [0, 0, 0.5, 0.5])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"data": np.zeros(4)}, "labels must have shape"),
        ({"data": np.zeros((3, 2))}, r"shape \(n, 1\)"),
        ({"labels": np.full((1, 2, 3), -1)}, "integers from 0"),
        ({"labels": np.zeros((1, 2, 3))}, "integers from 0"),
        ({"kept": [1, 0]}, "kept"),
        ({"kept": [0, 2]}, "kept"),
        ({"alpha": np.ones(2)}, "one shape"),
    ],
)
def test_draws_that_do_not_fit_together_are_refused(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        replace(from_labels([[0, 1, 1], [0, 1, 2]]), **change)


def test_the_summary_and_the_frame_agree_with_the_users_own_table():
    table, post = animals()
    summary, frame = post.summary(), post.to_frame()
    assert frame.index.equals(table.index)
    groups = table[["mass", "length"]].groupby(frame["cluster"])
    assert summary.names == ("mass", "length")
    assert_array_equal(summary.sizes, [24, 16])
    assert_allclose(summary.means, groups.mean())
    assert_allclose(summary.covariances, [rows.cov(ddof=0) for _, rows in groups])
    assert_allclose(summary.clusters["mass", "sd"], groups["mass"].std(ddof=0))
    assert_allclose(summary.clusters["coat", "fur"], [0, 1])
    for words in ("2 clusters in 40 rows", "scales 100%", "constant", "α is about", "agree"):
        assert words in str(summary)
        assert words in summary._repr_html_()


def test_names_stay_text_in_a_notebook():
    html = animals(mass="<script>$x$")[1].summary()._repr_html_()
    assert "<script>" not in html
    assert html.count("&lt;script&gt;") == 4


def test_codes_under_the_users_own_base_are_summarised_as_categories():
    summary = from_labels([0, 0, 0, 1], [1, 1, 0, 0], dp.Categorical([[1, 1]])).summary()
    assert summary.names == ()
    assert_allclose(summary.shares["x0"][1], [2 / 3, 0])


def test_changing_the_input_afterwards_changes_nothing():
    X = np.array([[1.0], [3.0]])
    post = from_labels([0, 0], X)
    X *= 10
    assert post.summary().means.item() == 2


def test_one_row_and_one_draw():
    post = from_labels([0], [3.0])
    assert "1 cluster in 1 row." in str(post.summary())
    assert post.to_frame().to_numpy().tolist() == [[0, 1]]


def test_it_pickles_for_joblib():
    post = animals()[1]
    assert str(post.summary()) == str(pickle.loads(pickle.dumps(post)).summary())


def test_rhat_ess_and_arviz_see_the_chains():
    rng = np.random.default_rng(0)
    post = from_labels(np.zeros((4, 2000, 2), dtype=int))
    assert set(post.rhat()) == {"n_clusters", "log_score"}
    sticky = lfilter([1], [1, -0.6], rng.standard_normal((4, 2000)))
    apart = rng.random((4, 2000)) + np.arange(4)[:, None]
    post = replace(post, alpha_prior=dp.GammaPrior(shape=1, rate=1), alpha=apart, log_score=sticky)
    rhat = post.rhat()
    assert rhat["n_clusters"] == 1
    assert rhat["log_score"] < 1.01 < 2 < rhat["alpha"]
    assert post.ess()["log_score"] == pytest.approx(8000 * 0.4 / 1.6, rel=0.2)
    exported = post.to_arviz()
    assert exported.posterior["alpha"].dims == ("chain", "draw")
    assert_array_equal(exported.sample_stats["lp"], sticky)
    assert exported.observed_data["X"].sel(column="x0").dims == ("row",)
    assert from_labels([[0, 1]] * 20 + [[0, 0]] * 21).rhat()["n_clusters"] > 2


def test_rounding_in_the_score_is_not_taken_for_disagreement():
    scores = np.where(np.random.default_rng(0).random((4, 500)) < 0.9, -357.3, -360.0)
    post = from_labels(np.zeros((4, 500, 2), int), log_score=scores + 1e-13 * np.arange(4)[:, None])
    assert post.rhat()["log_score"] < 1.01
    assert post.ess()["log_score"] > 1000
