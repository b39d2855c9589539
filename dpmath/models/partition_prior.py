"""What the samplers, the enumeration and the summaries ask of a prior on partitions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import gammaln, logsumexp

from ..arguments import count
from .immutable import Immutable
from .protocol import Floats


class PartitionPrior(Immutable, ABC):
    """A prior under which an item joins a block of n_j others with weight n_j − σ, for a discount σ < 1.

    A partition of n items into c blocks then has the probability V(c, n) ∏ AF(1 − σ, n_j − 1), and an item
    opens a block with the weight V(c + 1, n) / V(c, n). A prior gives σ and V.

    A sampler carries two numbers for it, log α and σ. A prior that has no α ignores the first.
    """

    #: The parameters that have priors of their own, and so are drawn by the samplers.
    sampled: tuple[str, ...] = ()
    #: What `redraw` needs to know about those priors.
    settings: tuple[float, ...] = ()

    @abstractmethod
    def start(self) -> tuple[float, float]:
        """Return the log α and σ that a chain starts from."""

    @abstractmethod
    def log_count_factors(self, clusters: int, n: int) -> Floats:
        """Return log V(c, n), averaged over a sampled α, for each of `discounts` and times its share."""

    @abstractmethod
    def cluster_count_pmf(self, n: int) -> Any:
        """Return the prior probabilities of 0, 1, ..., n clusters."""

    @property
    def discounts(self) -> Floats:
        """σ, or the nodes over which it is averaged if it is sampled."""
        return np.array([self.start()[1]])

    def log_probability(self, sizes: Iterable[int]) -> float:
        """Return the log probability of one partition with these block sizes."""
        return float(logsumexp(self._log_terms(sizes)))

    def _log_terms(self, sizes: Iterable[int]) -> Floats:
        blocks = np.array([count("each block size in sizes", size, minimum=1) for size in sizes], dtype=int)
        log_blocks = (gammaln(blocks[:, None] - self.discounts) - gammaln(1 - self.discounts)).sum(axis=0)
        return (
            log_blocks + self.log_count_factors(len(blocks), int(blocks.sum()))
            if len(blocks)
            else np.zeros(1)
        )

    def log_opening(self, clusters: Any, n: int, log_alpha: Any, discount: Any) -> Any:
        """Return the log weight with which one of n items opens a block, when the others form `clusters`."""
        return self.log_opening_at([log_alpha, discount, *self.settings], clusters)

    @staticmethod
    def log_opening_at(values: Any, clusters: Any) -> Any:
        """The same, from log α, σ and `settings`. It is compiled if a parameter is sampled."""
        raise NotImplementedError

    @staticmethod
    def redraw(values: Any, sizes: Any, clusters: int, n: int, rng: Any) -> None:
        """Take a Gibbs step in log α and σ, which `values` holds before the `settings`."""

    def named(self, log_alpha: Any, discount: Any) -> dict[str, Any]:
        """Return the parameters that a user is shown, by name, given a sampler's two numbers."""
        return {}

    def unseen_mass(
        self, clusters: Any, n: int, log_alpha: Any, discount: Any, rng: np.random.Generator
    ) -> Any:
        """Draw the Dirichlet parameter of all that n items have not met, beside n_j − σ for each cluster."""
        return np.exp(self.log_opening(clusters, n + 1, log_alpha, discount))

    def alpha_law(self, sizes: Iterable[int]) -> list[tuple[Floats, Floats]]:
        """Return the law of a sampled α given a partition, in parts: nodes in log α, and their masses."""
        raise NotImplementedError

    def parameter(self, name: str) -> Any:
        """Return a parameter as it was given, or say that this prior has none of that name."""
        if name not in self.parameter_names:
            raise AttributeError(
                f"A {type(self).__name__} has no {name}, only {' and '.join(self.parameter_names)}."
            )
        return getattr(self, name)
