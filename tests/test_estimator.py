import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import dpmath as dp

QUICK = {"draws": 30, "warmup": 30, "chains": 2, "n_jobs": 1, "random_state": 0}
X, TRUTH = dp.datasets.five_gaussians(300, rng=1)

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")


@parametrize_with_checks([dp.DPMixture(**QUICK)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_clusters_are_numbered_by_size_and_each_has_a_column():
    rows = np.concatenate([np.flatnonzero(k == TRUTH)[: 10 * (k + 2)] for k in range(5)])
    model = dp.DPMixture(random_state=0).fit(X[rows])
    np.testing.assert_array_equal(model.labels_, 4 - TRUTH[rows])
    probabilities = model.predict_proba(X)
    assert probabilities.shape == (len(X), model.n_clusters_) == (len(X), 5)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(X[rows]), model.labels_)


def test_scores_are_a_log_density_in_the_users_units():
    model = dp.DPMixture(**QUICK).fit(dp.datasets.galaxies().to_numpy()[:, None] * 1000)
    grid = np.linspace(-100_000, 150_000, 2001)
    assert np.trapezoid(np.exp(model.score_samples(grid[:, None])), grid) == pytest.approx(1, abs=1e-3)


def test_in_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), dp.DPMixture(**QUICK)).fit(X)
    assert adjusted_rand_score(TRUTH, pipeline.predict(X)) > 0.95


def test_a_grid_search_on_a_mixed_frame_rejects_absurd_widths():
    grid = {"cluster_width": [1, 20], "alpha": [1.0, dp.GammaPrior(shape=2, rate=4)]}
    birds = dp.datasets.penguins().sample(frac=1, random_state=0)
    search = GridSearchCV(dp.DPMixture(**QUICK), grid, cv=2, error_score="raise").fit(birds)
    assert search.best_params_["cluster_width"] == 1
    assert list(search.best_estimator_.feature_names_in_) == list(birds.columns)


def test_a_list_of_mixed_rows_and_a_random_state():
    rows = [[x, "left" if x < 0 else "right"] for x in X[:60, 0].tolist()]
    model = dp.DPMixture(**{**QUICK, "random_state": np.random.RandomState(0)}).fit(rows)
    assert [column.kind for column in model.posterior_.schema.columns] == ["measurement", "category"]


def test_errors_still_name_the_cell():
    with pytest.raises(ValueError, match=r"Column 'bill_length_mm' .*infinite.* row 3"):
        dp.DPMixture().fit(dp.datasets.penguins(complete=False).fillna({"bill_length_mm": np.inf}))


def test_samples_come_with_their_clusters():
    model = dp.DPMixture(**QUICK).fit(X)
    rows, labels = model.sample(2000)
    np.testing.assert_array_equal(rows, model.sample(2000)[0])
    np.testing.assert_allclose(np.bincount(labels) / 2000, np.bincount(model.labels_) / len(X), atol=0.04)
    assert np.mean(model.predict(rows) == labels) > 0.95
