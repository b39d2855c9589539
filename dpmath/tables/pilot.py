"""Rough partitions, and the evidence for them, by which structures and priors are chosen."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..models import NormalWishart
from ..models.protocol import Floats as Floats
from .shapes import directions_with_gaps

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
    """The pilot and the shape of prior with the most evidence."""
    counts = [k for k in COUNTS if k == 1 or k <= min(most, len(Z) / 4)]
    pilots = [Pilot(Z, labels) for labels in (*k_means(Z, counts), *_cut_at_gaps(Z))]
    finalists = sorted(pilots, key=lambda pilot: pilot.score(1, 1))[-FINALISTS:]
    best, shape = max(((p, s) for p in finalists for s in p.shapes), key=lambda each: each[0].score(*each[1]))
    # Unlike clusters with no more rows than columns are clumps and strays, whose spread is no group's.
    clumps = most > COARSE and shape[0] < 1 and np.median(np.bincount(best.labels)) <= Z.shape[1]
    return best_pilot(Z, COARSE) if clumps else (best, shape)


def evidence_for_clusters(Z: Floats) -> float:
    """Estimate the log Bayes factor of the best pilot with several clusters over one Gaussian."""
    one, pilots = Pilot(Z, np.zeros(len(Z), dtype=np.intp)), [Pilot(Z, each) for each in _cut_at_gaps(Z)]
    fit = cache(lambda pilot: max((pilot.score(strength, 1), strength) for strength in (1, 4)))
    for labels in k_means(Z, [k for k in (2, 3, 4, 6, 9, 14, 21, 32) if k <= max(2, len(Z) / 4)]):
        pilots.append(Pilot(Z, labels))
        if labels.max() >= 2 * len((chosen := max(pilots, key=fit)).clusters):
            break
    # Where clusters overlap, many partitions are about as good as the pilot's, and they all count.
    base = chosen.base(fit(chosen)[1], 1)
    logs = np.array([base.posterior(c).log_predictive(Z) + math.log(len(c)) for c in chosen.clusters])
    entropy = np.sum(np.logaddexp.reduce(logs) - logs.max(axis=0))
    return float(fit(chosen)[0] + entropy - fit(one)[0])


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


def k_means(Z: Floats, counts: Sequence[int]) -> Iterator[Labels]:
    """A partition for each count, from the seeds of greedy k-means++.

    This is not scikit-learn's because importing that takes longer than a whole fit of a small table.
    """
    rng, labels = np.random.default_rng(0), np.zeros(len(Z), dtype=np.intp)  # The rows alone decide.
    norms, nearest = (Z**2).sum(axis=1), ((Z - Z[rng.integers(len(Z))]) ** 2).sum(axis=1)
    for k in range(1, counts[-1] + 1):
        if k in counts:
            yield _refined(Z, labels, _PLAIN_STEPS)
        if nearest.sum() > _NO_SPREAD:  # Of a few rows that are far from the seeds, add the most useful.
            seeds = rng.choice(len(Z), _CANDIDATE_SEEDS, p=nearest / nearest.sum())
            distances = np.maximum(norms - 2 * Z[seeds] @ Z.T + norms[seeds, None], 0)
            best = distances[np.minimum(distances, nearest).sum(axis=1).argmin()]
            labels, nearest = np.where(best < nearest, k, labels), np.minimum(nearest, best)


def _cut_at_gaps(Z: Floats) -> Iterator[Labels]:
    """Partitions of a row, a grid or a stack of groups, which k-means would cut across."""
    lines = (Z @ directions_with_gaps(Z)).T
    for run in {max(3, len(Z) // count) for count in (12, 30, 75, 200)}:
        labels = np.zeros(len(Z), dtype=np.intp)
        for x in lines:
            spacings = np.diff(edges := np.sort(x)[::run])
            widest = spacings[1:-1] > np.maximum(spacings[:-2], spacings[2:]).clip(spacings.mean())
            pieces = np.searchsorted((edges[:-1] + spacings / 2)[1:-1][widest], x)
            if len(np.unique(cells := labels * (pieces.max() + 1) + pieces)) <= min(COUNTS[-1], len(Z) / 4):
                yield (labels := _refined(Z, cells, 0))


def _refined(Z: Floats, labels: Labels, plain_steps: int) -> Labels:
    """Lloyd's steps: so many as the columns stand, and then in the metric of the clusters' own covariance."""
    for step in range(-plain_steps, _STEPS):
        labels = np.cumsum(np.bincount(labels) > 0)[labels] - 1
        Y = Z if step < 0 else Z @ np.linalg.inv(np.linalg.cholesky(within_covariance(Z, labels))).T
        means = cluster_means(Y, labels)
        previous, labels = labels, (Y @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1)
        if step >= 0 and np.array_equal(labels, previous):
            break
    return np.unique(labels, return_inverse=True)[1]
