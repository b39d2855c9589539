"""Rough partitions, and the evidence for them, by which structures and priors are chosen."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..models import NormalWishart
from ..models.protocol import Floats as Floats
from .shapes import MANY, evidence_for_flat, evidence_for_groups

Labels = NDArray[np.intp]

#: Pilots have these numbers of clusters, and the best few are tuned. A coarse one has at most so many.
COUNTS, FINALISTS, COARSE = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 22, 32, 64, 128), 3, 6
#: What a pilot with several clusters must gain over a single cluster, since it was fitted to the rows.
SEARCH_PENALTY = 3.0
#: A table with more measurements than this is wide.
FEW_COLUMNS = 10

#: The (strength, width) pairs to choose from. Narrow and weak suits clusters of very unequal spread.
SHAPES = [(s, 1.0) for s in (0.25, 0.5, 1, 2, 4)] + [(0.5, w) for w in (0.6, 1 / 3, 0.1, 1 / 30, 0.01)]
#: Each unit of strength must rest on this many comparisons of one cluster's variance with another's.
SPREADS_A_STRENGTH = 4

#: The prior variance of a cluster's mean is this many times that of the pilot's means, and β is at most this.
MEAN_VARIANCE_FACTOR = 10
LARGEST_BETA = 0.03

_PLAIN_STEPS, _STEPS, _CANDIDATE_SEEDS = 5, 10, 4
# A column that varies less than this within clusters says nothing of their size, and keeps its own spread.
_NO_SPREAD = 1e-10


class Pilot:
    """A rough partition, and the base measures under which its clusters are typical."""

    def __init__(self, Z: Floats, labels: Labels) -> None:
        self.labels, self.clusters = labels, [Z[labels == label] for label in range(labels.max() + 1)]
        self.within = within_covariance(Z, labels)
        means = cluster_means(Z, labels)[labels]
        between_over_within = np.trace(np.linalg.solve(self.within, means.T @ means / len(Z))) / Z.shape[1]
        self.beta = 1 / max(MEAN_VARIANCE_FACTOR * between_over_within, 1 / LARGEST_BETA)
        # How alike clusters are can only be learnt from several clusters, or from several columns.
        strongest = max(0.5, (len(self.clusters) - 1) * Z.shape[1] / SPREADS_A_STRENGTH)
        # In a wide table strength is worth so much that a pilot allowed more of it would win for that alone.
        self.shapes = [shape for shape in SHAPES if shape[0] <= strongest or Z.shape[1] > FEW_COLUMNS]

    def base(self, strength: float, width: float) -> NormalWishart:
        """Clusters are `width` times as wide as the pilot's, on evidence worth `strength` × (d + 1) rows."""
        d = len(self.within)
        rows = strength * (d + 1)
        # β follows the width, so that the clusters' means stay spread over the same region.
        return NormalWishart.from_niw(
            mu0=np.zeros(d), kappa=self.beta * width**2, nu=d + 1 + rows, Psi=rows * width**2 * self.within
        )

    def score(self, strength: float, width: float) -> float:
        """log p(rows, partition) at α = 1, up to a constant, less a penalty for having been searched for."""
        base, penalty = self.base(strength, width), SEARCH_PENALTY if len(self.clusters) > 1 else 0.0
        return sum(math.lgamma(len(rows)) + base.log_marginal(rows) for rows in self.clusters) - penalty


def best_pilot(Z: Floats, most: int = COUNTS[-1]) -> tuple[Pilot, tuple[float, float]]:
    """The pilot and the shape of prior with the most evidence. The seed is fixed: the rows alone decide."""
    rng = np.random.default_rng(0)
    counts = [k for k in COUNTS if k == 1 or k <= min(most, len(Z) / 4)]
    pilots = [Pilot(Z, k_means(Z, k, rng)) for k in counts]
    # Standardising shrinks a row of groups in one column until k-means cuts across them. So it also starts
    # from the column whose spacings show the least entropy, if that holds many groups.
    j = np.log(np.diff(np.sort(Z, axis=0)[:: max(5, len(Z) // 100)], axis=0) + 1e-9).sum(axis=0).argmin()
    if Z.shape[1] > 1 and evidence_for_groups(Z.T[[j]], len(Z), MANY) > evidence_for_flat(Z[:, j]).clip(0):
        pilots += [Pilot(Z, k_means(Z, k, rng, j)) for k in counts if MANY[0] <= k <= MANY[-1]]
    finalists = sorted(pilots, key=lambda pilot: pilot.score(1, 1))[-FINALISTS:]
    best, shape = max(((p, s) for p in finalists for s in p.shapes), key=lambda each: each[0].score(*each[1]))
    # Unlike clusters with no more rows than columns are clumps and strays, whose spread is no group's.
    clumps = most > COARSE and shape[0] < 1 and np.median(np.bincount(best.labels)) <= Z.shape[1]
    return best_pilot(Z, COARSE) if clumps else (best, shape)


def evidence_for_clusters(Z: Floats) -> float:
    """Estimate the log Bayes factor of the best pilot with several clusters over one Gaussian."""
    rng, best, best_k = np.random.default_rng(0), (-math.inf, 1.0), 2
    one = chosen = Pilot(Z, np.zeros(len(Z), dtype=np.intp))
    for k in (2, 3, 4, 6, 9, 14, 21, 32):
        if k > max(2, len(Z) / 4) or k > 3 * best_k:
            break
        pilot = Pilot(Z, k_means(Z, k, rng))
        if (found := max((pilot.score(strength, 1), strength) for strength in (1, 4))) > best:
            best, best_k, chosen = found, k, pilot
    # Where clusters overlap, many partitions are about as good as the pilot's, and they all count.
    base, rows = chosen.base(best[1], 1), np.vstack(chosen.clusters)
    logs = np.array([base.posterior(c).log_predictive(rows) + math.log(len(c)) for c in chosen.clusters])
    entropy = np.sum(np.logaddexp.reduce(logs) - logs.max(axis=0))
    return float(best[0] + entropy - max(one.score(strength, 1) for strength in (1, 4)))


def cluster_means(Z: Floats, labels: Labels) -> Floats:
    return (labels == np.arange(labels.max() + 1)[:, None]) @ Z / np.bincount(labels)[:, None]


def within_covariance(Z: Floats, labels: Labels) -> Floats:
    """The covariance of standardised columns about the clusters' means. It is always positive definite.

    Correlations shrink towards 0 by the share of their square that chance explains, and wholly once
    there are more columns than degrees of freedom.
    """
    residuals = Z - cluster_means(Z, labels)[labels]
    freedom = max(len(Z) - labels.max() - 1, 1)
    spread = np.sqrt((residuals**2).sum(axis=0) / freedom)
    spread[spread < _NO_SPREAD] = 1.0
    correlation = (residuals / spread).T @ (residuals / spread) / freedom
    squares = correlation[np.triu_indices(len(spread), 1)] ** 2
    by_chance = np.sum((1 - squares) ** 2) / freedom
    shrinkage = max(by_chance / (squares.sum() + 1e-12), (len(spread) / freedom) ** 2)
    correlation *= max(0.0, 1 - shrinkage)
    np.fill_diagonal(correlation, 1.0)
    return np.asarray(correlation * np.outer(spread, spread))


def k_means(Z: Floats, k: int, rng: np.random.Generator, column: Any = None) -> Labels:
    """At most k clusters: k-means, on all columns or one, continued in the metric of their own covariance.

    This is not scikit-learn's because importing that takes longer than a whole fit of a small table.
    """
    labels = _seed(start := Z if column is None else Z[:, [column]], k, rng)
    for _ in range(_PLAIN_STEPS):
        labels = _nearest_mean(start, labels)
    for _ in range(_STEPS):
        whitening = np.linalg.inv(np.linalg.cholesky(within_covariance(Z, labels))).T
        previous, labels = labels, _nearest_mean(Z @ whitening, labels)
        if np.array_equal(labels, previous):
            break
    return labels


def _nearest_mean(Z: Floats, labels: Labels) -> Labels:
    means = cluster_means(Z, labels)
    return _without_gaps((Z @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1))


def _seed(Z: Floats, k: int, rng: np.random.Generator) -> Labels:
    """Greedy k-means++: draw a few rows that are far from the seeds so far, and keep the most useful."""
    labels = np.zeros(len(Z), dtype=np.intp)
    norms = (Z**2).sum(axis=1)
    nearest = ((Z - Z[rng.integers(len(Z))]) ** 2).sum(axis=1)
    for label in range(1, k):
        if not nearest.any():
            break
        candidates = rng.choice(len(Z), _CANDIDATE_SEEDS, p=nearest / nearest.sum())
        distances = np.maximum(norms - 2 * Z[candidates] @ Z.T + norms[candidates, None], 0)
        best = distances[np.minimum(distances, nearest).sum(axis=1).argmin()]
        labels[best < nearest] = label
        nearest = np.minimum(nearest, best)
    return _without_gaps(labels)


def _without_gaps(labels: Labels) -> Labels:
    return np.cumsum(np.bincount(labels) > 0)[labels] - 1
