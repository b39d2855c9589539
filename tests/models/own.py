"""Families as a user would write them, outside the package."""

import numpy as np
from scipy.special import gammaln

import dpmath as dp


class GammaExponential(dp.AdditiveFamily):
    """Waiting times x ~ Exponential(θ), with θ ~ Gamma(shape, rate)."""

    shape: float
    rate: float
    positive = ("shape", "rate")
    support = (0, np.inf)

    def statistics(self, x):
        return (x,)

    def log_marginal_from(self, n, total):
        shape, rate = self.shape + n, self.rate + total
        return gammaln(shape) - gammaln(self.shape) + self.shape * np.log(self.rate) - shape * np.log(rate)

    def updated(self, n, total):
        return {"shape": self.shape + n, "rate": self.rate + total}

    def draw_theta(self, rng):
        return rng.gamma(self.shape, 1 / self.rate)

    def draw_x(self, theta, rng):
        return rng.exponential(1 / theta)

    def log_density(self, x, theta):
        return np.log(theta) - theta * x


class SharedRate(GammaExponential):
    """Two waiting times a row with one θ: a variable of two columns."""

    width = 2

    def statistics(self, x):
        return (x[0] + x[1],)

    def log_marginal_from(self, n, total):
        return _log_normaliser(self.shape + 2 * n, self.rate + total) - _log_normaliser(self.shape, self.rate)

    def updated(self, n, total):
        return super().updated(2 * n, total)

    def draw_x(self, theta, rng):
        return rng.exponential(1 / theta), rng.exponential(1 / theta)

    def log_density(self, x, theta):
        return 2 * np.log(theta) - theta * (x[0] + x[1])


def _log_normaliser(shape, rate):
    return gammaln(shape) - shape * np.log(rate)


class ByProtocol:
    """A base measure with the members of `BaseMeasure` and no others."""

    parameter_names = ("shape", "rate")

    def __init__(self, shape, rate):
        self.shape, self.rate = shape, rate
        inner = GammaExponential(shape=shape, rate=rate)
        for name in (
            "dim",
            "as_rows",
            "log_predictive",
            "log_marginal",
            "sample",
            "log_likelihood",
            "simulate",
        ):
            setattr(self, name, getattr(inner, name))

    def posterior(self, X):
        return ByProtocol(self.shape + len(X), self.rate + np.sum(X))
