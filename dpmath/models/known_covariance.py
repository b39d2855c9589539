"""The base measure for Gaussian clusters that share one known covariance."""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import random_generator
from ..jit import Lanes, where
from . import triangular
from .family import LEAST_SHRINKAGE, Batch, Ellipsoid, Family, Kernels, LogDensities, cluster_sums
from .gaussian import Gaussian, gaussians
from .immutable import read_only
from .protocol import Floats, Seed
from .students import Students, lower_roots
from .validation import as_positive_definite, as_vector


class NormalKnownCovariance(Family):
    """The prior μ ~ N(μ0, prior_cov) for clusters x ~ N(μ, cov).

    Parameters
    ----------
    mu0 : (d,) array, or a number when d = 1
        The prior mean of μ.
    prior_cov, cov : (d, d) arrays, or numbers when d = 1
        The covariance of μ about μ0, and of x about μ. When d = 1 they are variances, not
        standard deviations.

    Examples
    --------
    >>> posterior = NormalKnownCovariance(mu0=0, prior_cov=1, cov=1).posterior([1, 2, 5])
    >>> posterior.mu0, posterior.prior_cov
    (array([2.]), array([[0.25]]))
    """

    parameter_names = ("mu0", "prior_cov", "cov")
    mu0: Floats
    cov: Floats
    _precision_factor: Floats  # Upper triangular, with FFᵀ = cov⁻¹.
    # In the coordinates _axes (x − μ0), cov is I, and the entries of μ are independent.
    _axes: Floats
    _precisions: Floats

    def __init__(self, *, mu0: ArrayLike, prior_cov: ArrayLike, cov: ArrayLike) -> None:
        mu0 = as_vector("mu0", mu0)
        prior_cov = as_positive_definite("prior_cov", prior_cov, len(mu0))
        cov = as_positive_definite("cov", cov, len(mu0))
        factor = triangular.invert(triangular.root(cov))
        rotation, spreads, _ = np.linalg.svd(factor.T @ np.linalg.cholesky(prior_cov))
        self.__setstate__({"mu0": mu0, "prior_cov": prior_cov, "cov": cov, "_precision_factor": factor})
        self.__setstate__({"_axes": rotation.T @ factor.T, "_precisions": spreads**-2})

    @property
    def dim(self) -> int:
        return len(self.mu0)

    @cached_property
    def prior_cov(self) -> Floats:
        factor = self.cov @ self._axes.T / np.sqrt(self._precisions)  # cov _axesᵀ is the inverse of _axes.
        return read_only(factor @ factor.T)

    def _standardised(self, X: ArrayLike) -> Floats:
        return (self.as_rows(X) - self.mu0).dot(self._axes.T)

    def _log_peaks(self, sizes: Any) -> Any:
        """The log predictive density at its mean, for clusters of these sizes."""
        log_variances = sum(np.log(2 * np.pi * (1 + 1 / (p + sizes))) for p in self._precisions.tolist())
        return triangular.log_determinant(self._precision_factor) - log_variances / 2

    def posterior(self, X: ArrayLike) -> Self:
        """Return p(μ | X), which is again Gaussian, since precisions add (``normal.posterior``)."""
        if len(z := self._standardised(X)) == 0:
            return self
        precisions = self._precisions + len(z)
        mu0 = self.mu0 + (z.sum(axis=0) / precisions).dot(self._axes).dot(self.cov)
        shared = {name: getattr(self, name) for name in ("cov", "_precision_factor", "_axes")}
        return self._trusted(mu0=mu0, _precisions=precisions, **shared)

    def log_predictive(self, X: ArrayLike) -> Floats:
        """Return log N(x; μ0, prior_cov + cov) for each row x (``normal.predictive``)."""
        return self._log_peaks(0) - (self._standardised(X) ** 2).dot(0.5 / (1 + 1 / self._precisions))

    def log_marginal(self, X: ArrayLike) -> float:
        """Return log p(X) for one cluster that holds every row (``normal.marginal``)."""
        z = self._standardised(X)
        mean = z.sum(axis=0) / (self._precisions + len(z))  # About the posterior mean nothing large cancels.
        squares = np.sum((z - mean) ** 2) + self._precisions.dot(mean**2)
        return float(self._log_peaks(np.arange(len(z))).sum() - squares / 2)

    def sample(self, rng: Seed = None) -> Gaussian:
        """Draw θ: a Gaussian whose mean is random and whose covariance is ``cov``."""
        z = random_generator(rng).standard_normal(self.dim) / np.sqrt(self._precisions)
        return Gaussian.from_factor(self.mu0 + z.dot(self._axes).dot(self.cov), self._precision_factor)

    def log_likelihood(self, X: ArrayLike, theta: Gaussian | ArrayLike) -> Floats:
        """Return log N(x; μ, cov) for each row. θ is a draw from `sample`, or the vector μ."""
        return self._component(theta).log_density(X)

    def simulate(self, theta: Gaussian | ArrayLike, n: int, rng: Seed = None) -> Floats:
        """Draw n rows from N(μ, cov)."""
        return self._component(theta).sample(n, rng)

    def _component(self, theta: Gaussian | ArrayLike) -> Gaussian:
        if isinstance(theta, Gaussian):
            return theta
        return Gaussian.from_factor(as_vector("theta", theta, self.dim), self._precision_factor)

    def marginal(self, columns: np.ndarray) -> Self:
        block = np.ix_(columns, columns)
        return self.replace(mu0=self.mu0[columns], prior_cov=self.prior_cov[block], cov=self.cov[block])

    def posteriors(self, rows: Floats, sizes: np.ndarray) -> Batch:
        axes, log_det = self._axes, triangular.log_determinant(self._precision_factor)
        variances = 1 / (self._precisions + sizes[:, None])
        means = variances * cluster_sums(self._standardised(rows).T, sizes).T

        def normals(means: Floats, sds: Floats) -> LogDensities:
            return gaussians(self.mu0, axes / sds[:, :, None], means / sds, log_det - np.log(sds).sum(axis=1))

        def students(variances: Floats) -> Students:
            back = self._axes @ self.cov
            roots = lower_roots(back.T * np.sqrt(1 + variances)[:, None])
            return Students(self.mu0 + means @ back, roots)

        def left_out(k: np.ndarray, rows: Floats, seen: np.ndarray) -> Floats:
            others = students(wider := 1 / (self._precisions + (sizes[:, None] - 1).clip(0)))
            deviations = (self._standardised(rows) - means[k]) * (1 + wider[k]) @ self._axes @ self.cov
            return others.at(k, *others.measure(k, np.where(seen, deviations, np.nan)))

        return Batch(
            normals(means, np.sqrt(1 + variances)),
            lambda k, rng: normals(rng.normal(means[k], np.sqrt(variances[k])), np.ones_like(means[k])),
            lambda k, rng: students(variances).simulate(k, rng),
            left_out,
            lambda points: students(variances).log_density(points),
        )

    def ellipsoid(self) -> Ellipsoid:
        return Ellipsoid(self.mu0, self._axes.T, _standardise)

    def kernels(self, X: Floats) -> list[Kernels]:
        """A state is the sum of squared residuals, the posterior mean of μ, and the prior's precisions."""
        empty, log_peaks = np.pad(self._precisions, (1 + self.dim, 0)), self._log_peaks(np.arange(len(X) + 1))
        return [Kernels(self._standardised(X), empty, log_peaks, _log_predictive, _update)]


def _log_predictive(factor: Any, state: Floats, size: int, block: Lanes, members: int) -> Lanes:
    """With posterior precision p, a newcomer's precision is p / (p + 1), and a member's p / (p − 1)."""
    mean, prior, distance = state[1:], state[1 + factor.dim :], where(0, 0.0, 0.0)
    for i in range(factor.dim):
        delta, precision = block[i] - mean[i], prior[i] + size
        c = where(members, precision / (prior[i] + (size - 1)), precision / (precision + 1))
        distance += c * delta * delta
    return -0.5 * distance


def _standardise(factor: Any, state: Floats, size: int, block: Lanes, points: int, z: Lanes) -> float:
    mean, prior = state[1:], state[1 + factor.dim :]
    for i in range(factor.dim):
        z[i] = (block[i] - where(points, mean[i], 0.0)) * (1 + 1 / (prior[i] + size)) ** -0.5
    return math.inf


def _update(factor: Any, state: Floats, size: int, x: Floats, sign: int) -> float:
    mean, prior, distance = state[1:], state[1 + factor.dim :], 0.0
    for i in range(factor.dim):
        delta = x[i] - mean[i]
        step = delta / (prior[i] + (size + sign))
        mean[i] += sign * step
        distance += (prior[i] + size) * step * delta
    state[0] += sign * distance
    return math.nan if sign < 0 and state[0] + 1 < LEAST_SHRINKAGE * distance else -distance / 2
