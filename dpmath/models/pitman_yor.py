"""The Pitman–Yor prior on partitions."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import logsumexp, poch

from ..arguments import count, exact_number, finite, shown
from ..partitions import expected_clusters, log_rising_factorial
from .beta_prior import LARGEST_DISCOUNT, BetaPrior
from .gamma_prior import GammaPrior, log_gamma_variate
from .partition_prior import PartitionPrior, log_rising, rising
from .protocol import Floats

_TINY = float(np.finfo(float).tiny)


class PitmanYor(PartitionPrior):
    """Join a block of n_j items with weight n_j − σ, or open one beside c others with weight α + cσ.

    The number of clusters grows like n^σ, and their sizes follow a power law. With σ = 0 it is the
    Dirichlet process.

    Parameters
    ----------
    alpha : number or GammaPrior
        Above −σ, and not negative if the discount is sampled.
    discount : number or BetaPrior
        σ, from 0 up to but not including 1.

    Examples
    --------
    >>> from fractions import Fraction
    >>> prior = PitmanYor(alpha=1, discount=Fraction(1, 2))
    >>> prior.probability([3, 2, 1]), prior.expected_clusters(6)
    (Fraction(1, 640), Fraction(1979, 512))
    """

    parameter_names = ("alpha", "discount")
    alpha: Any

    def __init__(self, alpha: Any, discount: Any) -> None:
        draws_alpha, draws_discount = isinstance(alpha, GammaPrior), isinstance(discount, BetaPrior)
        if (
            not draws_discount
            and not 0 <= finite("discount", discount := exact_number("discount", discount)) < 1
        ):
            raise ValueError(
                f"discount must be a BetaPrior, or at least 0 and below 1, got {shown(discount)}"
            )
        if not draws_alpha:
            value = finite("alpha", alpha := exact_number("alpha", alpha))
            if value < 0 if draws_discount else value <= -discount:
                bound = "at least 0, since the discount is sampled" if draws_discount else "above −discount"
                raise ValueError(f"alpha must be a GammaPrior, or {bound}, got {shown(alpha)}")
        gamma = (0, alpha.shape, alpha.rate) if draws_alpha else (float(alpha), 0, 0)
        settings = (*gamma, *((discount.a, discount.b) if draws_discount else (0, 0)))
        sampled = ("alpha",) * draws_alpha + ("discount",) * draws_discount
        self.__setstate__({"alpha": alpha, "discount": discount, "sampled": sampled, "settings": settings})

    def start(self) -> tuple[float, float]:
        alpha, discount = (
            getattr(self, name).mean if name in self.sampled else float(getattr(self, name))
            for name in self.parameter_names
        )
        return math.log(alpha) if alpha > 0 else math.nan, min(discount, LARGEST_DISCOUNT)

    def _count_factor(self, clusters: int, n: int) -> Fraction:
        return math.prod(self.alpha + i * self.discount for i in range(1, clusters)) / rising(
            self.alpha + 1, n - 1
        )

    def _opening_weight(self, clusters: int, n: int) -> Any:
        return self.alpha + clusters * self.discount

    def expected_clusters(self, n: int) -> Any:
        """Return the prior mean of the number of clusters: (α/σ)(AF(α + σ, n)/AF(α, n) − 1)."""
        alpha, discount, n = self.alpha, self.discount, count("n", n)
        if self.sampled or n == 0:
            return super().expected_clusters(n)
        if discount == 0:
            return expected_clusters(n, alpha if self._exact else float(alpha))
        # The first factor of each product is taken out, so that α may be 0.
        if self._exact:
            growth: Any = rising(alpha + discount + 1, n - 1) / rising(alpha + 1, n - 1) - 1
        else:
            alpha, discount, summed = float(alpha), float(discount), min(n, 10**5)
            head = np.log1p(discount / (alpha + np.arange(1, summed))).sum()
            growth = math.expm1(head + math.log(poch(alpha + n, discount) / poch(alpha + summed, discount)))
        return 1 + (alpha + discount) * growth / discount

    def _draw_parameters(self, rng: np.random.Generator) -> tuple[float, float]:
        alpha = self.alpha.sample(rng) if "alpha" in self.sampled else self.alpha
        return alpha, rng.beta(
            self.discount.a, self.discount.b
        ) if "discount" in self.sampled else self.discount

    @property
    def discounts(self) -> Floats:
        return self.discount._quadrature[0] if "discount" in self.sampled else super().discounts

    @lru_cache(maxsize=4096)  # noqa: B019
    def log_count_factors(self, clusters: int, n: int) -> Floats:
        if "alpha" in self.sampled:
            return logsumexp(self._quadrature(clusters, n, step=1 / 32)[1], axis=1)
        opened = np.log(float(self.alpha) + np.outer(self.discounts, np.arange(1, clusters))).sum(axis=1)
        return self._log_shares + opened - log_rising_factorial(float(self.alpha) + 1, n - 1)

    @property
    def _log_shares(self) -> Floats:
        return self.discount._quadrature[1] if "discount" in self.sampled else np.zeros(1)

    def _quadrature(self, clusters: int, n: int, step: float) -> tuple[Floats, Floats]:
        """Nodes in log α, and the log of their shares of V(c, n), as (discount, node)."""
        discounts = np.maximum(self.discounts, 1e-100)[:, None]

        def log_factor(alpha: Floats) -> Floats:
            opened = (clusters - 1) * np.log(discounts) + log_rising(alpha / discounts + 1, clusters - 1)
            return self._log_shares[:, None] + opened - log_rising(alpha + 1, n - 1)

        return self.alpha.quadrature(log_factor, 0, n, clusters - 1, step)

    def alpha_law(self, sizes: Iterable[int]) -> tuple[Floats, Floats]:
        nodes, terms = self._quadrature(len(blocks := list(sizes)), sum(blocks), step=1 / 256)
        terms = logsumexp(terms + self._log_blocks(np.array(blocks))[:, None], axis=0)
        return nodes, np.exp(terms - logsumexp(terms))

    def named(self, log_alpha: Any, discount: Any) -> dict[str, Any]:
        drawn = np.maximum(np.exp(log_alpha), _TINY)
        alpha = drawn if "alpha" in self.sampled else np.full(np.shape(drawn), float(self.alpha))
        return {"alpha": alpha, "discount": np.array(discount)}

    @staticmethod
    def log_opening_at(values: Any, clusters: Any) -> Any:
        alpha = np.exp(values[0]) + _TINY if values[3] else values[2]
        return np.log(alpha + clusters * values[1])

    @staticmethod
    def redraw(values: Any, sizes: Any, clusters: int, n: int, rng: Any) -> None:
        """Each factor of the partition's probability is a sum of two terms, so draw which term it was.

        A factor α + iσ is α or iσ, and a factor j − σ is j − 1 or 1 − σ. And 1 / AF(α + 1, n − 1) is an
        integral of η^α against a Beta kernel. Given all those draws, α is Gamma and σ is Beta.
        """
        discount, shape, rate, a, b = values[1], values[3], values[4], values[5], values[6]
        alpha, by_alpha, by_remainder = math.exp(values[0]) if shape else values[2], 0, 0
        for i in range(1, clusters):
            by_alpha += rng.random() * (alpha + i * discount) <= alpha
        if shape:
            rate -= math.log(rng.beta(alpha + 1.0, n - 1.0)) if n > 1 else 0.0
            values[0] = log_gamma_variate(shape + by_alpha, rng) - math.log(rate)
        if a:
            for block in range(clusters):
                for j in range(1, sizes[block]):
                    by_remainder += rng.random() * (j - discount) < 1 - discount
            log_odds = log_gamma_variate(a + (clusters - 1 - by_alpha), rng) - log_gamma_variate(
                b + by_remainder, rng
            )
            values[1] = min(1 / (1 + math.exp(min(-log_odds, 700.0))), LARGEST_DISCOUNT)
