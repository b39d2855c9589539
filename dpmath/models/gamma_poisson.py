"""The base measure for counts."""

import math
from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from .additive import AdditiveFamily


class GammaPoisson(AdditiveFamily):
    """The prior θ ~ Gamma(shape, rate) for clusters of counts x ~ Poisson(θ).

    Parameters
    ----------
    shape, rate : positive numbers, or vectors with one for each column
        The prior is worth ``rate`` counts that add up to ``shape``. Columns are independent in a cluster.

    Examples
    --------
    >>> base = GammaPoisson(shape=2.5, rate=0.5)
    >>> base.posterior([0, 3, 7])
    GammaPoisson(shape=12.5, rate=3.5)
    >>> round(base.log_marginal([0, 3, 7]), 6)
    -9.259661
    """

    shape: Any
    rate: Any
    positive = ("shape", "rate")
    support = (0, math.inf)
    discrete = True

    def statistics(self, x: Any) -> tuple[Any, ...]:
        return x, gammaln(x + 1)

    def log_marginal_from(self, n: Any, total: Any, log_factorials: Any) -> Any:
        shape = self.shape + total
        powers = self.shape * np.log(self.rate) - shape * np.log(self.rate + n)
        return gammaln(shape) - gammaln(self.shape) + powers - log_factorials

    def updated(self, n: Any, total: Any, log_factorials: Any) -> dict[str, Any]:
        return {"shape": self.shape + total, "rate": self.rate + n}

    def draw_theta(self, rng: np.random.Generator) -> Any:
        return rng.gamma(self.shape, 1 / self.rate)

    def draw_x(self, theta: Any, rng: np.random.Generator) -> Any:
        return rng.poisson(theta)

    def log_density(self, x: Any, theta: Any) -> Any:
        return xlogy(x, theta) - theta - gammaln(x + 1)
