import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.integrate import trapezoid

import dpmath as dp
from dpmath.posterior import density
from dpmath.posterior.rows import Rows
from tests.posterior.examples import LINE, PLANE, animals, blurred, from_labels


def restaurants(alphas):
    return density.Seatings(dp.ChineseRestaurant(1), {"alpha": alphas})


def test_the_mean_is_the_average_of_each_draws_predictive_rule(monkeypatch):
    monkeypatch.setattr(density, "BATCH", 60)
    X, truth = dp.datasets.five_gaussians(30)
    draws, alphas = blurred(truth, (8,), 0.05), np.linspace(0.5, 4, 8)
    new = np.array([[0.0, 6], [1, 1], [40, -40]])
    each = []
    for draw, alpha in zip(draws, alphas, strict=True):
        old = [sum(draw == k) * np.exp(PLANE.posterior(X[draw == k]).log_predictive(new)) for k in set(draw)]
        each.append((sum(old) + alpha * np.exp(PLANE.log_predictive(new))) / (30 + alpha))
    post = from_labels(draws, X, PLANE)
    post.alpha[0] = alphas
    assert_allclose(post.density(new).mean, np.mean(each, axis=0), rtol=1e-10)
    assert_allclose(post.log_predictive(new), np.log(np.mean(each, axis=0)), rtol=1e-10)
    assert_allclose(
        density.Mixtures(Rows(X), PLANE, draws, restaurants(alphas)).log_predictive(new),
        np.log(each),
        rtol=1e-10,
    )


def test_the_mean_is_the_exact_ratio_of_evidences():
    X, rng = np.array([-2.0, -1.7, 0.4, 2.2]), np.random.default_rng(0)
    exact = dp.exact_posterior(X, LINE, 1.0)
    draws = rng.choice(exact.partitions, 200, p=exact.probabilities)
    grid = np.array([-2.0, 0, 3])
    ratios = [dp.exact_posterior([*X, x], LINE, 1.0).log_evidence - exact.log_evidence for x in grid]
    each = np.exp(
        density.Mixtures(Rows(X[:, None]), LINE, draws, restaurants(np.ones(200))).log_predictive(
            grid[:, None]
        )
    )
    error = from_labels(draws, X).density(grid).mean - np.exp(ratios)
    assert (np.abs(error) < 4 * each.std(axis=0) / np.sqrt(200)).all()


@pytest.mark.parametrize(("n", "alpha"), [(4, 3.0), (60, 0.5)])
def test_the_band_holds_the_stated_share_of_densities_drawn_one_by_one(n, alpha):
    rng, grid = np.random.default_rng(0), np.array([-1.0, 0.5, 1.5])
    labels = np.arange(n) % 2
    X = 2 * labels - 1 + 0.5 * rng.standard_normal(n)
    found = from_labels(labels, X, alpha=alpha).density(grid, level=0.8)
    curves = []
    for _ in range(400):
        thetas = [LINE.posterior(X[labels == k]).sample(rng) for k in labels[:2]]
        G = dp.DirichletProcess(alpha, LINE).sample(rng, tolerance=0.01)
        *old, new = rng.dirichlet([n / 2, n / 2, alpha])
        heights = [np.exp(LINE.log_likelihood(grid, theta)) for theta in [*thetas, *G.atoms]]
        curves.append(np.append(old, new * G.weights) @ heights)
    error = np.sqrt(0.1 * 0.9 * (1 / 400 + 1 / density.CURVES))
    assert_allclose((curves < found.lower).mean(axis=0), 0.1, atol=3.5 * error)
    assert_allclose((curves > found.upper).mean(axis=0), 0.1, atol=3.5 * error)


def test_a_points_band_does_not_depend_on_the_rest_of_the_grid():
    post = from_labels(blurred(np.arange(20) // 10, (10,), 0.1))
    grid = np.linspace(-2, 2, 9)
    assert_allclose(post.density(grid).upper[3:5], post.density(grid[3:5]).upper)


def test_densities_are_in_the_users_units_and_columns_integrate_out():
    table, post = animals()
    mass, length = np.linspace(-2e4, 3e4, 2001), np.linspace(-12, 18, 601)
    assert trapezoid(post.density(mass, "mass", level=None).mean, mass) == pytest.approx(1, abs=1e-3)
    joint = post.density(np.column_stack([length, np.full(601, 4000)]), ["length", "mass"], level=None)
    assert trapezoid(joint.mean, length) == pytest.approx(post.density([4000], 1).mean[0], rel=1e-3)
    with pytest.warns(UserWarning, match="new category"):
        assert post.density(["fur", "scales", "feathers"], "coat").mean.sum() == pytest.approx(1)
    assert_allclose(np.log(post.density(table).mean), post.log_predictive(table.iloc[:, ::-1]))


def test_new_rows_join_clusters_by_size_times_predictive():
    X, base = np.array([-1.0, -1.2, -0.8, 1.0]), dp.NormalKnownCovariance(mu0=0, prior_cov=1, cov=1)
    post = from_labels([1, 1, 1, 0], X, base)
    weights = np.array([3 * stats.norm(-0.75, 1.25**0.5).pdf(0.3), stats.norm(0.5, 1.5**0.5).pdf(0.3)])
    assert_allclose(post.cluster_probabilities([0.3]), [weights / weights.sum()])
    assert_array_equal(post.cluster_probabilities([1e6]).round(12), [[0, 1]])
    assert np.isfinite(post.log_predictive([1e6])).all()


@pytest.mark.parametrize("alpha", [1e-300, 1e6])
def test_extreme_priors_give_finite_bands(alpha):
    base = dp.NormalWishart(mu0=[0, 0], beta=1e-6, nu=1.001, S=np.eye(2))
    found = from_labels([0, 0, 1], np.eye(3, 2), base, alpha).density([[0.0, 0], [1, 1]])
    assert np.isfinite([found.mean, found.lower, found.upper]).all()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"columns": "weight"}, "no column 'weight'.*'mass'"),
        ({"columns": "site"}, "left out of the model: constant"),
        ({"columns": ["mass", "mass"]}, "each once"),
        ({"columns": "mass", "level": 95}, "level"),
        ({"columns": "mass", "level": 0.99999}, "limit of 0.999"),
    ],
)
def test_bad_requests_name_the_cause(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        animals()[1].density([1.0], **options)
