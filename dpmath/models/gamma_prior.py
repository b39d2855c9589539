"""The Gamma prior on the concentration α."""

import math
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from ..arguments import positive, random_generator
from .immutable import Immutable
from .protocol import Floats, Seed
from .validation import as_floats


def log_gamma_variate(shape: float, rng: np.random.Generator) -> float:
    """Return the logarithm of a Gamma(shape, rate 1) draw, even where the draw would underflow.

    Gamma(a) is distributed as Gamma(a + 1) U^(1/a) for a uniform U, and −log U is exponential.
    """
    return math.log(rng.standard_gamma(shape + 1)) - rng.standard_exponential() / shape


def positive_exp(log_value: float) -> float:
    """Return exp, rounded up to the smallest normal float where it would underflow to 0."""
    return max(math.exp(log_value), sys.float_info.min)


class GammaPrior(Immutable):
    """The prior p(α) ∝ α^(shape − 1) exp(−rate α).

    Passing one as ``alpha`` makes a sampler draw α instead of holding it fixed.

    Parameters
    ----------
    shape, rate : float
        Both positive, and given by keyword: NumPy and SciPy take a scale, which is 1 / rate.

    Examples
    --------
    >>> prior = GammaPrior(shape=2, rate=4)
    >>> prior.mean, prior.variance
    (0.5, 0.125)
    """

    parameter_names = ("shape", "rate")
    shape: float
    rate: float

    def __init__(self, *, shape: float, rate: float) -> None:
        self.__setstate__({"shape": positive("shape", shape), "rate": positive("rate", rate)})

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def variance(self) -> float:
        return self.shape / self.rate**2

    def log_density(self, alpha: ArrayLike) -> Floats:
        """Return log p(α) at each value, which is −∞ below 0."""
        alpha = as_floats("alpha", alpha)
        constant = self.shape * math.log(self.rate) - math.lgamma(self.shape)
        inside = constant + xlogy(self.shape - 1, np.abs(alpha)) - self.rate * alpha
        return np.where(alpha < 0, -np.inf, inside)[()]

    def sample_log(self, rng: Seed = None) -> float:
        """Draw log α. At shape 0.001, half of all draws of α itself are too small for a float."""
        return log_gamma_variate(self.shape, random_generator(rng)) - math.log(self.rate)

    def sample(self, rng: Seed = None) -> float:
        """Draw α. The result is never 0."""
        return positive_exp(self.sample_log(rng))

    def quadrature(
        self, log_factor: Callable[[Floats], Floats], power: int, n: int, rise: int = 0, step: float = 1 / 256
    ) -> tuple[Floats, Floats]:
        """Return nodes in log α, and the log of each one's share of ∫ p(α) α^power factor(α) dα.

        The integrand has one peak, which a firm prior makes very narrow, and a left tail, which a vague one
        makes very long. Nodes spaced like sinh about the peak serve both. The factor, which is of n items,
        falls no faster than exp(−nα) and rises no faster than α^rise. Several factors give a row each.
        """
        shape = self.shape + power

        def log_integrand(log_alpha: Floats, shape: float) -> Floats:
            return shape * log_alpha - self.rate * np.exp(log_alpha) + log_factor(np.exp(log_alpha))

        # Below a shape of 1 the peak is flat and far to the left, and the shoulder is what matters.
        steep = max(shape, 1.0)
        lowest, highest = math.log(steep / (self.rate + n)), math.log((steep + rise) / self.rate)
        candidates = np.linspace(lowest, highest, round(8 / step))
        peak = candidates[log_integrand(candidates, steep).argmax() % len(candidates)]
        width = 1 / math.sqrt(steep + rise)
        ends = np.array([lowest - 10 - 50 / shape, highest + math.log(2 + 100 / steep)])
        first, last = np.arcsinh((ends - peak) / width)
        u = np.arange(first, last, step)
        nodes, constant = peak + width * np.sinh(u), self.shape * math.log(self.rate) - gammaln(self.shape)
        return nodes, constant + log_integrand(nodes, shape) + np.log(width * np.cosh(u) * step)
