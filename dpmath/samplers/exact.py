"""The posterior of a small data set, by summing over every partition."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import logsumexp, softmax

from ..arguments import within_limit
from ..models import BaseMeasure, GammaPrior, PartitionPrior
from ..models.immutable import read_only
from ..models.protocol import Floats
from ..models.validation import as_floats
from ..partitions import set_partitions
from .problem import checked_problem
from .state import in_order_of_appearance

MAX_ITEMS = 12


@dataclass(frozen=True, eq=False, repr=False)
class ExactPosterior:
    """The probability of every partition, as `exact_posterior` returns it.

    Attributes
    ----------
    partitions : (B_n, n) array
        Labels from 0 in order of first appearance, in the order of `set_partitions`.
    probabilities : (B_n,) array
    log_evidence : float
        log p(X).
    prior : PartitionPrior
    profiles : dict
        The probability of each tuple of block sizes, with the largest block first.
    """

    partitions: NDArray[np.int8]
    probabilities: Floats
    log_evidence: float
    prior: PartitionPrior
    profiles: dict[tuple[int, ...], float]

    def __repr__(self) -> str:
        return (
            f"<ExactPosterior: {len(self.partitions):,} partitions of {self.n} items, "
            f"{self.expected_clusters:.4g} clusters expected, log evidence {self.log_evidence:.6g}>"
        )

    @property
    def n(self) -> int:
        return self.partitions.shape[1]

    @cached_property
    def cluster_count_pmf(self) -> Floats:
        """P(c = k | X) for k = 0..n."""
        masses = np.bincount(self.partitions.max(axis=1) + 1, weights=self.probabilities)
        return read_only(masses.astype(np.float64))

    @property
    def expected_clusters(self) -> float:
        return float(self.cluster_count_pmf @ np.arange(self.n + 1))

    def similarity(self) -> Floats:
        """Return the (n, n) probabilities that two items share a cluster."""
        items = np.ascontiguousarray(self.partitions.T)
        similarity = np.eye(self.n)
        for i, j in combinations(range(self.n), 2):
            similarity[i, j] = similarity[j, i] = self.probabilities @ (items[i] == items[j])
        return similarity

    def probability(self, labels: Iterable[Hashable]) -> float:
        """Return the probability of one partition, with its clusters named in any way."""
        partition = in_order_of_appearance(labels)
        if len(partition) != self.n:
            raise ValueError(f"labels must have one entry for each of {self.n} items, not {len(partition)}.")
        return float(self.probabilities[(self.partitions == partition).all(axis=1)].item())

    @property
    def alpha(self) -> Any:
        """α or its prior, as it was given."""
        return self.prior.parameter("alpha")

    @property
    def alpha_mean(self) -> float:
        """E[α | X]."""
        if "alpha" not in self.prior.sampled:
            return float(self.alpha)
        return float(sum(masses @ np.exp(nodes) for nodes, masses in self._alpha_laws))

    def alpha_cdf(self, values: ArrayLike) -> Floats:
        """Return P(α ≤ value | X) at each value, to about five decimal places."""
        values = as_floats("values", values)
        if "alpha" not in self.prior.sampled:
            return (values >= float(self.alpha)).astype(np.float64)
        with np.errstate(divide="ignore"):
            logs = np.log(np.maximum(values, 0))
        return np.sum(
            [np.interp(logs, nodes, p.cumsum() - p / 2, left=0) for nodes, p in self._alpha_laws], axis=0
        )

    @cached_property
    def _alpha_laws(self) -> list[tuple[Floats, Floats]]:
        laws = ((*self.prior.alpha_law(sizes), share) for sizes, share in self.profiles.items())
        return [(nodes, share * masses) for nodes, masses, share in laws]

    @property
    def discount_mean(self) -> float:
        """E[σ | X], for a Pitman–Yor prior."""
        self.prior.parameter("discount")
        return sum(share * self.prior.mean_discount(sizes) for sizes, share in self.profiles.items())

    @property
    def components_pmf(self) -> Floats:
        """P(K = k | X) for k = 0, 1, ..., for a finite mixture."""
        return self.prior.components_given(self.cluster_count_pmf, self.n)


def exact_posterior(
    X: ArrayLike,
    base: BaseMeasure,
    alpha: float | GammaPrior | None = None,
    *,
    prior: PartitionPrior | None = None,
) -> ExactPosterior:
    """Compute the posterior over partitions exactly, for up to 12 items.

    P(s | X) is proportional to its prior (``ewens.formula``) times each cluster's marginal likelihood.

    Parameters
    ----------
    X : (n, d) array, or (n,) for one variable
    base : BaseMeasure
        Only its ``log_marginal`` is needed.
    alpha, prior
        One of the two: the Dirichlet process's α, as a number or a `GammaPrior`, or any `PartitionPrior`.
        Parameters that have priors are integrated over, by quadrature.

    Examples
    --------
    >>> from dpmath.models import NormalWishart
    >>> exact = exact_posterior([3, 3.2], NormalWishart(mu0=0, beta=1 / 3, nu=15, S=0.1), alpha=1)
    >>> exact.partitions.tolist(), exact.probabilities.round(4)
    ([[0, 0], [0, 1]], array([0.8603, 0.1397]))
    """
    X, base, prior = checked_problem(X, base, alpha, prior, "log_marginal")
    n = len(X)
    advice = "There are too many partitions to sum over: use sample_posterior, or fewer rows."
    within_limit("The number of rows in X", n, MAX_ITEMS, advice)
    partitions = np.fromiter(chain.from_iterable(set_partitions(n)), dtype=np.int8).reshape(-1, n)

    # A subset of the items is an n-bit number, so each one's score is computed once and looked up.
    bits = 1 << np.arange(n, dtype=np.int16)
    marginals = np.array([0.0, *(base.log_marginal(X[s & bits > 0]) for s in range(1, 2**n))])
    # A profile of block sizes is a number too, whose digit k in base n + 1 counts the blocks of size k.
    digits = (n + 1) ** np.bitwise_count(np.arange(2**n)).astype(np.int64)
    log_scores, codes = np.zeros(len(partitions)), np.zeros(len(partitions), np.int64)
    for cluster in range(n):
        subsets = (partitions == cluster) @ bits
        log_scores += marginals[subsets]
        codes += digits[subsets]
    which = np.searchsorted(distinct := np.unique(codes), codes)
    profiles = [
        tuple(k for k in range(n, 0, -1) for _ in range(code // (n + 1) ** k % (n + 1))) for code in distinct
    ]
    log_scores += np.array([prior.log_probability(sizes) for sizes in profiles])[which]

    probabilities = read_only(softmax(log_scores))
    shares = dict(zip(profiles, np.bincount(which, probabilities).tolist(), strict=True))
    return ExactPosterior(read_only(partitions), probabilities, float(logsumexp(log_scores)), prior, shares)
