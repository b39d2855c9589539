"""Ordinary tables that a plain Gaussian mixture gets wrong, fitted with the defaults."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import simpson
from scipy.stats import binom, gamma, norm, poisson, uniform
from scipy.stats import t as student
from sklearn.metrics import adjusted_rand_score

import dpmath as dp
from benchmarks.clustering_sets import FRESH
from benchmarks.defaults import SEEDS, split
from benchmarks.shapes import ONE_POPULATION
from dpmath.posterior.fusing import fused
from dpmath.tables import read_table
from dpmath.tables.prior import default_base

pytestmark = pytest.mark.filterwarnings("ignore::dpmath.posterior.ConvergenceWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def fit(table, **options):
    return dp.sample_posterior(table, rng=0, n_jobs=1, progress=False, chains=2, draws=50, **options)


def score(table, truth):
    return adjusted_rand_score(truth, fit(table).partition()[: len(truth)])


@pytest.mark.parametrize("kind", ONE_POPULATION)
def test_one_population_is_usually_one_cluster(kind, rng):
    shapes = [(300, 1), (400, 2), (200, 3), (800, 2)]
    whole = (shape for shape in shapes if not fit(ONE_POPULATION[kind](rng, shape)).partition().any())
    assert len(list(islice(whole, 3))) == 3  # The last is fitted only if another was cut up.


@pytest.mark.parametrize("n, gap", [(100, 4.5), (600, 3)])
def test_close_gaussians_stay_apart(n, gap, rng):
    for d in (1, 2):
        X = rng.normal(size=(n, d)) + np.outer(np.arange(n) % 2, np.eye(d)[0] * gap)
        assert np.sum(np.bincount(fit(X).partition()) > n / 4) == 2


def test_a_flat_disc_is_one_cluster(rng):
    X = rng.uniform(-1, 1, (1500, 2))
    post = fit(X[np.hypot(*X.T) < 1] @ [[2, 1], [0, 1]])
    assert post.pieces().max() > post.partition().max() == 0


def test_a_warps_pivot_leaves_room_for_new_values_below_the_least(rng):
    x = rng.exponential(size=(20, 40))
    columns = [read_table(sample).schema.columns[0] for sample in x]
    pivots = [column.warp[0] for column in columns if column.warp]
    # One new value in 41 is below a sample's least.
    assert len(pivots) > 5 and gamma(1).cdf(pivots).mean() < 0.2 / 41


@pytest.mark.parametrize("shape", [(50, 30), (40, 50), (60, 400)])
def test_a_short_wide_table_of_noise_is_usually_one_cluster(shape, rng):
    assert sum(fit(rng.normal(size=shape)).partition().any() for _ in range(6)) <= 1


def test_a_column_that_shows_its_groups_only_beside_another_is_kept(rng):
    truth, found = np.arange(150) % 3, []
    for X in rng.normal(size=(5, 150, 50)):
        X[:, [3, 17]] += np.array([[0, 0], [4.5, 0], [2.2, 4]])[truth]
        found.append(score(X, truth))
    assert np.median(found) > 0.8


def test_skewed_and_flat_groups_are_each_kept_whole(rng):
    truth = np.arange(600) % 2
    assert score(rng.lognormal(3 * truth[:, None], 0.6, (600, 2)), truth) > 0.95
    assert score(rng.random((600, 2)) + 1.5 * truth[:, None], truth) > 0.95


def test_a_small_group_beside_a_large_one_is_not_taken_for_skew(rng):
    truth = np.arange(800) < 80
    post = fit(rng.normal(size=(800, 2)) + 5 * truth[:, None])
    assert not any(column.warp for column in post.schema.columns)
    assert adjusted_rand_score(truth, post.partition()) > 0.95


@pytest.mark.parametrize("law, measured", [(poisson(1), 0), (binom(4, 0.6), 0), (binom(5, 0.5), 2)])
def test_correlated_counts_and_scores_of_one_population_are_one_cluster(law, measured, rng):
    X = rng.normal(size=(400, 4)) + 1.2 * rng.normal(size=(400, 1))
    X[:, measured:] = law.ppf(norm.cdf(X[:, measured:], scale=np.hypot(1, 1.2)))
    post = fit(X)
    assert not post.schema.categories
    assert not post.partition().any()


def test_unrelated_scores_and_codes_with_no_order_stay_categories(rng):
    x = rng.normal(size=600)
    frame = pd.DataFrame({"x": x, "score": rng.binomial(4, 0.5, 600)})
    frame["code"] = np.array([0, 1, 2, 3, 4])[np.digitize(x, [-0.4, -0.2, 0.2, 0.4])]
    frame["declared"] = pd.Categorical(x.round().clip(-2, 2))
    assert [column.name for column in read_table(frame).schema.categories] == ["score", "code", "declared"]


def test_a_column_that_is_skewed_within_the_groups_is_warped(rng):
    truth = np.arange(400) % 4
    X = np.column_stack([rng.normal(8 * truth), rng.lognormal(0, 0.7, 400)])
    assert [bool(column.warp) for column in read_table(X).schema.columns] == [False, True]


@pytest.mark.parametrize("n, d, gap", [(600, 6, 3.2), (100, 8, 4.5), (400, 10, 4)])
def test_close_gaussians_are_found_among_a_few_columns_of_noise(n, d, gap, rng):
    truth = np.arange(n) % 2
    assert score(rng.normal(size=(n, d)) + np.outer(truth, np.eye(d)[2] * gap), truth) > 0.7


def test_fused_pieces_share_their_probabilities_and_the_summary_says_so(rng):
    X = rng.random((600, 2)) + 2 * (np.arange(600) % 2)[:, None]
    post = fit(X)
    assert post.pieces().max() > post.partition().max() == 1
    np.testing.assert_array_equal(post.cluster_probabilities(X).argmax(axis=1), post.partition())
    assert "fused" in repr(post.summary())


def test_a_base_of_ones_own_warps_and_fuses_nothing(rng):
    X = np.column_stack([rng.lognormal(size=400), rng.random(400)])
    post = fit(X, base=dp.NormalWishart(mu0=[1, 0.5], beta=0.05, nu=4, S=np.eye(2) * 5))
    np.testing.assert_array_equal(post.data, X)
    np.testing.assert_array_equal(post.partition(), post.pieces())
    assert post.partition().max() > 1


@pytest.mark.parametrize("share, decimals", [(0.005, 1), (0.02, 8), (0.3, 2)])
def test_whole_numbers_with_a_few_decimals(share, decimals, rng):
    truth = np.arange(800) % 2
    x = rng.normal(20, 1.5, (800, 2)) + 5 * truth[:, None]
    X = np.where(rng.random((800, 1)) < share, x.round(decimals), x.round()) * 1.8 + 32
    assert read_table(X).schema.n_copies == 0
    assert score(X, truth) > 0.85


LONG_TAILED = {
    "counts": lambda rng, n: rng.negative_binomial(1.2, 11 / (11 + n), n),
    "logarithms of counts": lambda rng, n: np.log1p(rng.negative_binomial(1.2, 11 / (11 + n), n)),
    "prices": lambda rng, n: rng.lognormal(np.log(n / 200), 1.2, n).round(1),
    "two digits": lambda rng, n: [float(f"{x:.2g}") for x in rng.lognormal(3, 1.5, n).round()],
}


@pytest.mark.parametrize("kind", LONG_TAILED)
@pytest.mark.parametrize("n", [60, 150, 400])
@pytest.mark.parametrize("categories", ["", "abcd"])
def test_a_long_tailed_column_is_not_split_along_its_ties(kind, n, categories, rng):
    frame = pd.DataFrame({"x": LONG_TAILED[kind](rng, n)} | {c: rng.random(n) < 0.5 for c in categories})
    assert n / frame.x.nunique() < 5
    assert np.bincount(fit(frame).partition()).max() > 0.9 * n


def test_groups_of_long_tailed_counts_stay_apart(rng):
    truth = np.arange(200) % 2
    assert score(rng.lognormal(1.5 + 3.5 * truth, 0.6).round(), truth) > 0.9


def test_a_spike_at_zero_is_not_taken_for_rounding(rng):
    assert not read_table(rng.lognormal(size=300) * (rng.random(300) < 0.7)).schema.columns[0].step


def test_blank_rows_change_neither_the_prior_nor_what_the_model_sees_of_the_others():
    birds = dp.datasets.penguins().reset_index(drop=True)
    plain, padded = read_table(birds), read_table(birds.reindex(range(-20, 400)))
    np.testing.assert_allclose(padded.data[20 : 20 + len(birds)], plain.data)
    ours, theirs = (default_base(table).log_marginal(plain.data) for table in (padded, plain))
    assert ours == pytest.approx(theirs, rel=1e-12)


@pytest.mark.parametrize("rows", [215, 400])
def test_blank_rows_leave_the_groups(rng, rows):
    truth = np.arange(200) % 2
    frame = pd.DataFrame(rng.normal(size=(200, 2)) + 6 * truth[:, None])
    assert score(frame.reindex(range(rows)), truth) > 0.95


def test_evenly_spaced_rounded_clusters_are_not_taken_for_heaps(rng):
    truth = np.arange(1000) % 5
    assert score((rng.normal(size=1000) + 6 * truth).round(), truth) > 0.9


@pytest.mark.parametrize("fills", [[1e20] * 3, [-999] * 40, [9999, 99999, 1e30]])
@pytest.mark.parametrize("where", [[0], [0, 1]])
def test_fill_values_stand_apart_and_leave_the_groups(fills, where):
    X = dp.datasets.old_faithful().to_numpy(float)
    spoiled = X[: len(fills)].copy()
    spoiled[:, where] = np.array(fills)[:, None]
    post = fit(np.r_[X, spoiled])
    found = post.partition()
    assert len(post.schema.names) == 2
    assert adjusted_rand_score(X[:, 0] > 3, found[: len(X)]) > 0.9
    assert not set(found[len(X) :]) & set(found[: len(X)])


@pytest.mark.parametrize("options", [{}, {"drop_first": True, "dtype": float}])
def test_one_hot_columns_are_read_as_their_category(options, rng):
    frame = pd.DataFrame({"x": rng.normal(size=200), "g": rng.choice(list("wxyz"), 200)})
    frame["h"] = rng.choice(list("abc"), 200, p=[0.6, 0.37, 0.03])
    encoded = pd.get_dummies(frame, **options)
    plain, post = fit(frame), fit(encoded)
    assert post.schema.names == ("x", "g", "h")
    np.testing.assert_array_equal(post.partition(), plain.partition())
    for ours, theirs in zip(post.schema.encode(encoded).T, plain.schema.encode(frame).T, strict=True):
        np.testing.assert_array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def test_one_hot_columns_may_stand_in_any_order(rng):
    marks = np.hstack([np.eye(k)[rng.integers(k, size=300)] for k in (14, 3)])
    table = read_table(np.column_stack([rng.normal(size=300), rng.permutation(marks, axis=1)]))
    assert sorted(len(column.levels) for column in table.schema.categories) == [3, 14]


def test_unrelated_flags_are_not_joined(rng):
    assert not read_table(rng.random((200, 30)) < 0.03).schema.merged


def test_few_informative_categories_among_many(rng):
    truth, shares = np.arange(120) % 3, rng.dirichlet(np.ones(3), (3, 500))
    shares[:, 90:] = shares[0, 90:]
    assert score((rng.random((120, 500, 1)) > shares[truth].cumsum(axis=2)).sum(axis=2), truth) > 0.95


@pytest.mark.parametrize("n, levels", [(120, 4), (120, 6), (60, 4)])
def test_noise_with_many_values_does_not_hide_the_informative_categories(n, levels, rng):
    truth, shares = np.arange(n) % 3, rng.dirichlet(np.ones(levels), (3, 300))
    shares[:, 50:] = shares[0, 50:]
    X = np.array(list("ABCDEF"))[(rng.random((n, 300, 1)) > shares[truth].cumsum(axis=2)).sum(axis=2)]
    assert score(X, truth) > 0.9
    assert not fit(X[:, 50:]).partition().any()


def test_a_column_is_not_joined_to_components_that_nearly_span_it(rng):
    """The thin slab that they make would have more evidence than the groups, which lie in the column."""
    for _ in range(20):
        X = rng.normal(size=(150, 3)) @ rng.normal(size=(3, 12)) + 0.3 * rng.normal(size=(150, 12))
        X[:, 0] = rng.normal(size=150) + 4 * (np.arange(150) % 2)
        z = read_table(X).data
        assert np.linalg.svd(z, compute_uv=False)[-1] > 0.05 * np.sqrt(len(z))


def wide(rng, n=300, d=20):
    truth = np.arange(n) % 3
    return rng.normal(size=(n, d)) + truth[:, None] * 5 / d**0.5, truth


@pytest.mark.parametrize("seed", SEEDS)
def test_a_short_table_whose_columns_all_show_its_groups_is_not_reduced(seed):
    X, truth, _ = split(*FRESH["three small"](), seed)
    post = fit(X)
    assert post.schema.components is None
    assert adjusted_rand_score(truth, post.partition()) == 1


def test_groups_along_a_diagonal(rng):
    assert score(*wide(rng)) > 0.85


def test_two_informative_columns_of_fifty_and_a_fill_value_in_another(rng):
    truth, X = np.arange(400) % 4, rng.normal(size=(400, 50))
    X[:, [7, 30]] += 6 * np.column_stack(np.divmod(truth, 2))
    X[-1, 12] = 9999
    post = fit(X)
    assert adjusted_rand_score(truth, post.partition()) > 0.95
    assert np.sum(post.partition() == post.partition()[-1]) == 1
    assert "'x7'" in repr(post.summary())


@pytest.mark.parametrize("law, n, d", [(student(1.5), 300, 36), (uniform(), 300, 36)], ids=["tails", "flat"])
def test_noise_of_another_shape_does_not_hide_two_informative_columns(law, n, d, rng):
    truth, X = np.arange(n) % 2, law.rvs((n, d), rng)
    X[:, [7, 30]] = rng.normal(size=(n, 2)) + 3.5 * truth[:, None]
    assert score(X, truth) > 0.85


@pytest.mark.parametrize("d", [2, 3, 20])
def test_a_row_of_groups_in_one_column_is_not_taken_for_a_flat_population(d, rng):
    truth, X = np.arange(400) % 8, rng.normal(size=(400, d))
    X[:, 0] += 6 * truth
    assert score(X, truth) > 0.95


def test_a_long_row_of_groups_is_found_beside_noise(rng):
    truth, X = np.arange(500) % 25, rng.normal(size=(500, 2))
    X[:, 0] += 7 * truth
    assert score(X, truth) > 0.95


def test_a_ring_of_groups_is_found_among_a_few_columns_of_noise(rng):
    truth, X = np.arange(400) % 8, rng.normal(size=(400, 10))
    X[:, :2] += 8 * np.column_stack([np.cos(truth * np.pi / 4), np.sin(truth * np.pi / 4)])
    assert score(X, truth) > 0.95


@pytest.mark.parametrize("d", [5, 15])
def test_a_slanting_stack_of_flat_groups_is_found(d, rng):
    truth, X = np.arange(400) % 4, rng.normal(0, 10, (400, d))
    X[:, 0] = rng.normal(6 * truth)
    assert score(X @ np.linalg.qr(rng.normal(size=(d, d))).Q, truth) > 0.95


def test_the_order_of_the_rows_changes_nothing_that_the_model_sees(rng):
    X, order = np.exp(wide(rng)[0]).round(1), rng.permutation(300)
    first, second = read_table(X), read_table(X[order])
    np.testing.assert_allclose(first.data[order], second.data, atol=1e-6)
    ours, theirs = (default_base(table).log_marginal(first.data) for table in (first, second))
    assert ours == pytest.approx(theirs)


def test_a_wild_cell_outside_the_components_costs_its_logarithm_and_not_its_square(rng):
    X = wide(rng)[0]
    post, rows = fit(X), np.tile(X[0], (3, 1))
    outside = np.linalg.svd(post.schema.components.directions).U[:, -1]
    rows += np.outer([0, 100, 1000], outside * [column.scale for column in post.schema.columns])
    usual, far, farther = post.log_predictive(rows)
    assert 20 < usual - far < 100
    assert far - farther == pytest.approx((21 - post.data.shape[1]) * np.log(10), rel=0.02)


def test_small_groups_on_both_sides_are_not_taken_for_heavy_tails(rng):
    truth = np.digitize(np.arange(300), [25, 275])
    assert score(rng.normal(size=(300, 2)) + np.outer(truth, [7, 0]), truth) > 0.95


def test_correlated_ranks_are_one_cluster_with_a_proper_density(rng):
    X = norm.cdf(rng.normal(size=(300, 2)) + 1.5 * rng.normal(size=(300, 1)), scale=np.hypot(1, 1.5))
    post, grid = fit(X), np.linspace(-1, 2, 601)
    assert not post.partition().any()
    assert simpson(post.density(grid, 0, level=None).mean, x=grid) == pytest.approx(1, abs=1e-3)
    assert np.isfinite(post.log_predictive([[-1.7e308, 0.5], [1e5, 1e150]])).all()


def test_a_warped_density_integrates_to_one_and_the_summary_is_in_the_users_units(rng):
    x = 50 - rng.gamma(1.5, size=300)
    post, grid = fit(x), np.linspace(20, 51, 20_001)
    assert post.schema.columns[0].warp
    assert simpson(post.density(grid, level=None).mean, x=grid) == pytest.approx(1, abs=2e-3)
    assert post.summary().means[0, 0] == pytest.approx(x[post.partition() == 0].mean())


def test_a_reduced_tables_marginal_is_its_density_integrated(rng):
    X = wide(rng, d=12)[0]
    post, grid = fit(X), np.linspace(-8, 11, 400)
    assert post.schema.components is not None
    rows = np.column_stack([np.tile(X[0, :11], (400, 1)), grid])
    pair, whole = post.density(rows[:, [3, 11]], [3, 11]).mean, np.exp(post.log_predictive(rows))
    for joint, some in [(pair, [3]), (whole, list(range(11)))]:
        assert simpson(joint, x=grid) == pytest.approx(post.density(X[:1, some], some).mean[0], rel=1e-3)
    assert simpson(post.density(grid, 3).mean, x=grid) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("d", [0, 20])
def test_units_and_origin_change_nothing_and_every_finite_row_has_a_density(d, rng):
    skewed = [rng.lognormal(size=300), ONE_POPULATION["heaped"](rng, 300), rng.gamma(1, size=300)]
    X = np.column_stack([*skewed, *(wide(rng)[0].T if d else [])])
    first, second = fit(X), fit(X * 1.8 + 273.15)
    assert first.schema.columns[0].warp
    np.testing.assert_array_equal(first.partition(), second.partition())
    moved = second.log_predictive(X * 1.8 + 273.15) + X.shape[1] * np.log(1.8)
    np.testing.assert_allclose(first.log_predictive(X), moved, rtol=1e-6)
    far = np.outer([-1.7e308, -1e5, -1, 0, 1e150, 1.7e308], np.ones(X.shape[1]))
    assert np.isfinite(first.log_predictive(far)).all()
    assert np.isfinite(first.cluster_probabilities(far)).all()


def test_a_diffuse_cluster_does_not_join_two_that_lie_apart(rng):
    pieces = np.repeat([0, 1, 2], [100, 300, 100])
    Z = rng.normal(size=(500, 12))
    Z[:, 0] = Z[:, 0] * np.array([1, 1.5, 1])[pieces] + 3.2 * pieces
    base = dp.NormalWishart(mu0=np.zeros(12), beta=0.03, nu=20, S=np.eye(12) / 7)
    found = fused(Z, base, pieces)
    assert found[0] != found[-1]


@pytest.mark.parametrize("n, count", [(80, 2), (400, 1)])
def test_halves_of_a_skewed_peak_are_fused_unless_the_rows_are_few(n, count):
    x = gamma(4).ppf((np.arange(n) + 0.5) / n)
    Z = np.column_stack([x, np.random.default_rng(0).normal(size=(n, 19))])
    base = dp.NormalWishart(mu0=Z.mean(axis=0), beta=0.03, nu=42, S=np.eye(20) / 21)
    assert fused(Z, base, (x > 5).astype(int)).max() + 1 == count


def test_whole_numbers_too_sparse_to_be_spread_give_the_same_draws_in_any_units(rng):
    X = (40 * rng.normal(3 * (np.arange(30) % 2)[:, None], 1, (30, 2))).round()
    celsius, fahrenheit = (
        dp.sample_posterior(table, rng=0, chains=8, draws=10, progress=False) for table in (X, 1.8 * X + 32)
    )
    np.testing.assert_array_equal(celsius.labels, fahrenheit.labels)
