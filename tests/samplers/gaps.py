"""Small tables with gaps, and the marginal likelihood of what was seen, by routes that impute nothing."""

from functools import cache

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

import dpmath as dp
from dpmath.models.product import factors_of

_ = np.nan
COVARIANCE = np.array([[0.5, 0.3, -0.1], [0.3, 0.6, 0.2], [-0.1, 0.2, 0.7]])
WISHART = dp.NormalWishart(mu0=[0.2, -0.1, 0.3], beta=0.4, nu=4.5, S=np.linalg.inv(COVARIANCE) / 3)
PLANE = WISHART.marginal(np.array([0, 1]))
KNOWN = dp.NormalKnownCovariance(mu0=[0.2, -0.1, 0.3], prior_cov=np.diag([1, 2, 0.5]) + 0.2, cov=COVARIANCE)
COINS = dp.Categorical(concentrations=[[0.5, 0.3], [0.4, 1, 0.2], [1, 1]])
COUNTS = dp.GammaPoisson(shape=[2, 1], rate=[1, 0.5])
CASES = {
    name: (np.array(X, dtype=float), base)
    for name, (X, base) in {
        "wishart": ([[0, 0.3, 1], [_, _, 0.6], [1.5, _, -0.5], [1.2, 1.4, -1], [_, _, _]], WISHART),
        "crossed": ([[_, 0.3], [0.4, _], [1.5, 1.1], [-0.7, -0.2]], PLANE),
        "known": ([[_, 0.3, 1], [0.4, _, _], [1.5, _, -0.5], [1.2, 1.4, -1], [_, -1, _]], KNOWN),
        "categories": ([[0, 2, 1], [_, 2, 1], [1, _, 0], [1, 0, 0], [_, _, 1]], COINS),
        "counts": ([[0, 4], [_, 6], [3, _], [5, 0], [1, 1]], COUNTS),
        "product": (
            [
                [0, 0.3, _, 2, 1, 1, _, 0],
                [1, _, 0, 2, 1, _, 0.5, 0.2],
                [_, _, 1, _, 0, -1, 1, _],
                [1.2, 1.4, 1, 0, 0, _, _, _],
            ],
            dp.ProductMeasure(PLANE, COINS, KNOWN),
        ),
    }.items()
}


def log_marginal_of_seen(X, base):
    return sum(_of_factor(X[:, columns], factor) for factor, columns in factors_of(base))


def _of_factor(X, base):
    seen = ~np.isnan(X)
    if not seen.any():
        return 0.0
    if isinstance(base, dp.NormalKnownCovariance):  # All the cells together are one Gaussian.
        joint = np.kron(np.ones((len(X), len(X))), base.prior_cov) + np.kron(np.eye(len(X)), base.cov)
        kept = seen.ravel()
        return multivariate_normal(np.tile(base.mu0, len(X))[kept], joint[kept][:, kept]).logpdf(X[seen])
    if not isinstance(base, dp.NormalWishart):
        return sum(base.marginal(np.array([j])).log_marginal(X[seen[:, j]][:, [j]]) for j in range(base.dim))
    order = np.argsort(-seen.sum(axis=0), kind="stable")
    if (np.diff(seen[:, order].astype(int)) > 0).any():  # Sum over one gap, until the rest are nested.
        angles, weights = np.polynomial.legendre.leggauss(60)
        i, j = np.argwhere(~seen & seen.any(axis=1, keepdims=True))[0]
        cell = np.outer(np.arange(len(X)) == i, np.arange(base.dim) == j)
        terms = [_of_factor(np.where(cell, np.tan(angle), X), base) for angle in angles * np.pi / 2]
        return logsumexp(terms, b=weights * np.pi / 2 / np.cos(angles * np.pi / 2) ** 2)

    # With nested gaps, each column is a regression on the earlier ones, in the rows that have it.
    def leading(count, rows):
        columns = np.sort(order[:count])
        return base.marginal(columns).log_marginal(X[rows][:, columns]) if count else 0.0

    return sum(leading(k + 1, seen[:, j]) - leading(k, seen[:, j]) for k, j in enumerate(order))


class Seen:
    """A base measure for enumeration, whose data are the numbers of the rows of ``X``."""

    dim = 1

    def __init__(self, X, base):
        self._of_rows = cache(lambda rows: log_marginal_of_seen(X[list(rows)], base))

    def log_marginal(self, rows):
        return self._of_rows(tuple(rows.ravel().astype(int)))
