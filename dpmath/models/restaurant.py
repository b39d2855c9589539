"""The Dirichlet process's prior on partitions."""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import betaln, gammaincinv, gammaln, logsumexp, softmax

from .. import partitions
from ..arguments import exact_number, positive, shown
from .gamma_prior import GammaPrior
from .partition_prior import PartitionPrior, rising
from .protocol import Floats


def update_log_alpha(
    log_alpha: float, n_clusters: int, n: int, shape: float, rate: float, rng: np.random.Generator
) -> float:
    """Return a new log α, leaving p(α | c, n) under a Gamma(shape, rate) prior unchanged.

    The compiled sampler compiles this very function, so it uses only scalars and the generator.
    """
    eta = rng.beta(math.exp(log_alpha) + 1.0, float(n))  # alpha.eta
    new_rate = rate - math.log(eta)  # alpha.mixture, from here on
    new_shape = shape + (n_clusters - 1)
    if rng.random() < new_shape / (new_shape + n * new_rate):
        new_shape += 1.0
    # Gamma(a) is Gamma(a + 1) U^(1/a), whose logarithm does not underflow however small a is.
    log_gamma = math.log(rng.standard_gamma(new_shape + 1.0)) - rng.standard_exponential() / new_shape
    return log_gamma - math.log(new_rate)


class ChineseRestaurant(PartitionPrior):
    """The partitions of a Dirichlet process: join a block with weight n_j, or open one with weight α.

    It is what ``alpha=`` stands for, wherever ``prior=`` is accepted.

    Parameters
    ----------
    alpha : positive number or GammaPrior
        A value to hold fixed, or a prior.

    Examples
    --------
    >>> ChineseRestaurant(alpha=1).probability([3, 2, 1])
    Fraction(1, 360)
    """

    parameter_names = ("alpha",)
    alpha: Any

    def __init__(self, alpha: Any) -> None:
        if isinstance(alpha, GammaPrior):
            self.__setstate__({"alpha": alpha, "sampled": ("alpha",), "settings": (alpha.shape, alpha.rate)})
        else:
            positive("alpha", alpha)
            self.__setstate__({"alpha": exact_number("alpha", alpha)})

    def start(self) -> tuple[float, float]:
        return math.log(self.alpha.mean if self.sampled else self.alpha), 0.0

    @lru_cache(maxsize=4096)  # noqa: B019
    def log_count_factors(self, clusters: int, n: int) -> Floats:
        if self.sampled:
            return logsumexp(self._quadrature(clusters, n)[1], keepdims=True)
        return np.array(
            [clusters * math.log(self.alpha) - partitions.log_rising_factorial(float(self.alpha), n)]
        )

    def _count_factor(self, clusters: int, n: int) -> Fraction:
        return self.alpha**clusters / rising(self.alpha, n)

    def _opening_weight(self, clusters: int, n: int) -> Any:
        return self.alpha

    def _draw_parameters(self, rng: np.random.Generator) -> tuple[float, float]:
        return self.alpha.sample(rng) if self.sampled else self.alpha, 0

    def expected_clusters(self, n: int) -> Any:
        return super().expected_clusters(n) if self.sampled else partitions.expected_clusters(n, self.alpha)

    def cluster_count_pmf(self, n: int) -> Any:
        """Return the law of the count: in floats past 500 items, and by 40 quantiles of α past 2,000."""
        if n <= (500 if self._exact else 2000):
            return super().cluster_count_pmf(n)
        if not self.sampled:
            return partitions.cluster_count_pmf(n, float(self.alpha))
        alphas = gammaincinv(self.alpha.shape, (np.arange(40) + 0.5) / 40) / self.alpha.rate
        return sum(partitions.cluster_count_pmf(n, max(alpha, 1e-12)) for alpha in alphas.tolist()) / 40

    @staticmethod
    def log_opening_at(values: Any, clusters: Any) -> Any:
        return values[0] + 0 * clusters

    @staticmethod
    def redraw(values: Any, sizes: Any, clusters: int, n: int, rng: Any) -> None:
        values[0] = update_log_alpha(values[0], clusters, n, values[2], values[3], rng)

    def named(self, log_alpha: Any, discount: Any) -> dict[str, Any]:
        drawn = np.maximum(np.exp(log_alpha), sys.float_info.min)
        return {"alpha": drawn if self.sampled else np.full(np.shape(drawn), float(self.alpha))}

    def alpha_law(self, sizes: Iterable[int]) -> tuple[Floats, Floats]:
        nodes, log_masses = self._quadrature(len(blocks := list(sizes)), sum(blocks))
        return nodes, softmax(log_masses)

    def _quadrature(self, clusters: int, n: int) -> tuple[Floats, Floats]:
        def log_factor(alpha: Floats) -> Floats:  # alpha.beta_identity, which stays finite as α underflows.
            return np.log(alpha + n) + betaln(alpha + 1, n) - gammaln(n)

        return self.alpha.quadrature(log_factor, clusters - 1, n)


def chosen_prior(alpha: Any, prior: Any) -> PartitionPrior:
    """Return the prior that one of the arguments ``alpha`` and ``prior`` stands for."""
    if (alpha is None) == (prior is None):
        raise TypeError(
            "Give one of alpha, for the Dirichlet process, and prior, such as PitmanYor(1, 0.25)."
        )
    if prior is not None and not isinstance(prior, PartitionPrior):
        raise TypeError(
            f"prior must be a prior on partitions, such as PitmanYor(1, 0.25), not {shown(prior)}. "
            "For the Dirichlet process, give a number or a GammaPrior as alpha."
        )
    return prior or (alpha if isinstance(alpha, PartitionPrior) else ChineseRestaurant(alpha))
