"""The density of a new row: its posterior mean, and a band for the density itself.

Given a partition and α, a Dirichlet process's mixing measure G puts Dirichlet(n_1, ..., n_c, α) weights on
one θ from each cluster's posterior and on a fresh draw from DP(α, G0). Other priors take their discount from
each n_j, and have their own mass for the rest. The mean density integrates G out by formula. The band draws
G. A band from the partitions alone would leave out the doubt about every cluster's weight, mean and
covariance, and would have no width at all where the partition is certain.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dpmath import arguments
from dpmath.models import BaseMeasure, PartitionPrior, gaps
from dpmath.models.family import Batch, provided
from dpmath.posterior.labels import blocks
from dpmath.posterior.marginals import Marginal
from dpmath.posterior.rows import Rows

CURVES = 400  # random densities behind a band
TAIL_CURVES = 5  # and at least this many beyond each of its edges
WIDEST_LEVEL = 0.999
UNBROKEN = 1e-3  # expected mass of G that is left unbroken, and spread as the prior predictive
MOST_STICKS = 64
BATCH = 2**21  # numbers held for one batch of clusters
TINY = np.finfo(float).tiny
CACHED = 2**17  # numbers in one evaluation, few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Density:
    """A density on a grid, with a pointwise credible band.

    Attributes
    ----------
    grid : array or table
        The points, as they were given.
    mean : ndarray, shape (m,)
        The posterior predictive density, which is the posterior mean of the unknown density.
    lower, upper : ndarray, shape (m,)
        At each point on its own, the unknown density lies between them with probability ``level``. The whole
        curve lies inside with less. Far out in a tail the mean can lie above the band, because it is held up
        by the rare draws that put a new cluster there.
    level : float
    """

    grid: Any
    mean: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    level: float | None


def is_category(base: BaseMeasure) -> np.ndarray:
    """For each column of the base measure, whether it holds codes and not measurements."""
    return np.array([domain.codes for domain in provided(base, "domains")()])


class Seatings(NamedTuple):
    """A prior on partitions, and its parameters in some draws."""

    prior: PartitionPrior
    parameters: dict[str, np.ndarray]

    def at(self, chosen: np.ndarray) -> "Seatings":
        """Some draws of each chain, end to end."""
        return Seatings(
            self.prior, {name: trace[:, chosen].ravel() for name, trace in self.parameters.items()}
        )

    def values(self, draws: int) -> tuple[np.ndarray, np.ndarray]:
        """log α and the discount of each draw."""
        alpha, discount = (
            self.parameters.get("alpha", 1),
            self.parameters.get("discount", self.prior.start()[1]),
        )
        return np.full(draws, np.log(np.maximum(alpha, TINY))), np.full(draws, discount)


class Mixtures:
    """The mixture that each of some ``draws`` (draw, n) predicts, given its seating rule.

    Each draw has a component for each cluster and then an empty one, for a new cluster. Components with the
    same rows, in whichever draws, share one posterior.
    """

    def __init__(self, rows: Rows, base: BaseMeasure, draws: np.ndarray, seatings: Seatings) -> None:
        self.rows, self.base, self.prior = rows, base, seatings.prior
        self.has_gaps, varying = np.isnan(rows.data).any(axis=0), rows.vary()
        count, n = draws.shape
        self.log_alpha, self.discount = seatings.values(count)
        self.members = np.empty((count, n), dtype=np.int32)
        words = np.random.default_rng(0).integers(2**64, size=n, dtype="u8")
        owners, starts, signatures = [], [], []
        for block in blocks(count, n):
            order = self.members[block] = np.argsort(draws[block], axis=1, kind="stable")
            ordered = np.sort(draws[block], axis=1, kind="stable")
            opens = np.flatnonzero(np.diff(ordered, axis=1, prepend=ordered[:, :1] - 1))
            own = words.take(order)
            if varying.any():  # An imputed row is another row in each draw.
                own *= 1 + 2 * np.arange(count, dtype="u8")[block, None] * varying.take(order)
            signatures.append(np.add.reduceat(own.ravel(), opens))
            starts.append(opens + block.start * n)
            owners.append(opens // n + block.start)
        start = np.concatenate([*starts, np.full(count, count * n)])
        size = np.diff(start, append=count * n)
        signature = np.concatenate([*signatures, np.zeros(count, dtype="u8")])
        self.owner = np.concatenate([*owners, np.arange(count)])
        self.clusters = np.bincount(self.owner) - 1
        opening = np.exp(self.prior.log_opening(self.clusters, n + 1, self.log_alpha, self.discount))
        self.counts = np.where(size > 0, size - self.discount[self.owner], opening[self.owner])
        self.weights = self.counts / np.bincount(self.owner, self.counts)[self.owner]
        # The empty cluster has the signature 0, so it is the first of the distinct ones.
        _, first, self.distinct = np.unique(signature, return_index=True, return_inverse=True)
        self.starts, self.sizes = start[first], size[first]

    def components(self) -> np.ndarray:
        """Each row's component in each draw, as (draw, n)."""
        own, sizes = np.empty_like(self.members), self.sizes[self.distinct]
        np.put_along_axis(own, self.members, np.arange(len(sizes)).repeat(sizes).reshape(own.shape), axis=1)
        return own

    def batches(self, points: np.ndarray | None = None) -> Iterator[tuple[range, Batch]]:
        """The posteriors of the distinct clusters, as many at a time as fit in a few megabytes.

        They can deal with the gaps in ``points``.
        """
        n, d = self.rows.data.shape
        has_gaps = self.has_gaps
        if isinstance(self.base, Marginal):  # Its points have other columns than its rows.
            has_gaps = np.zeros(d, bool)
        elif points is not None:
            has_gaps = has_gaps | np.isnan(points).any(axis=0)
        # A cluster of many categories has no matrix of their size, and small batches of it would be slow.
        coded = 0 if isinstance(self.base, Marginal) else np.count_nonzero(is_category(self.base))
        costs = self.sizes * d + 4 * d * (d - max(coded - 32, 0))
        edges = np.flatnonzero(np.diff(np.cumsum(costs) // BATCH, prepend=-1, append=-1))
        for low, high in pairwise(edges):
            sizes = self.sizes[low:high]
            places = np.repeat(self.starts[low:high] - (sizes.cumsum() - sizes), sizes) + np.arange(
                sizes.sum()
            )
            rows = self.rows.take(0 if self.rows.fills is None else places // n, self.members.take(places))
            yield range(low, high), gaps.posteriors(self.base, rows, sizes, has_gaps)

    def log_predictive(self, points: np.ndarray) -> np.ndarray:
        """Each draw's own log predictive density, as (draw, point). For a few points only."""
        values = np.concatenate([batch.log_predictive(points) for _, batch in self.batches(points)])
        order = np.argsort(self.owner, kind="stable")
        starts = np.searchsorted(self.owner[order], np.arange(len(self.members)))
        with np.errstate(divide="ignore"):
            values = values[self.distinct[order]] + np.log(self.weights[order, None])
        peaks = np.maximum.reduceat(values, starts)
        return peaks + np.log(np.add.reduceat(np.exp(values - peaks[self.owner[order]]), starts))

    def mean_log_predictive(self, points: np.ndarray) -> np.ndarray:
        """The log of the predictive density, averaged over the draws."""
        total = np.full(len(points), -np.inf)
        for span, batch in self.batches(points):
            self._add_predictive(total, span, batch, points)
        return total

    def density(self, grid: Any, points: np.ndarray, log_jacobian: Any, level: float | None) -> Density:
        """The mean density at ``points`` and its band, both multiplied by each point's Jacobian."""
        band = np.full((2, len(points)), np.nan)
        if level is None:
            mean = self.mean_log_predictive(points)
        else:
            if arguments.probability("level", level) > WIDEST_LEVEL:
                raise ValueError(f"level is {level}, above the limit of {WIDEST_LEVEL}.")
            count, tails = (
                max(CURVES, round(2 * TAIL_CURVES / (1 - level))),
                [0.5 - level / 2, 0.5 + level / 2],
            )
            if np.isnan(points).any():
                raise ValueError(
                    "A band needs a grid with no gaps. Name the columns that it holds, or pass level=None."
                )
            mean = np.empty(len(points))
            for part in blocks(len(points), count // 16):
                mean[part], curves = self._mean_and_curves(points[part], count)
                # This rule's quantiles have the stated tail probabilities on average, however few the curves.
                band[:, part] = np.quantile(np.sort(curves.T), tails, axis=1, method="weibull")
        lower, upper = band * np.exp(log_jacobian)
        return Density(grid, np.exp(mean + log_jacobian), lower, upper, level)

    def _mean_and_curves(self, points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The log of the mean density, and ``count`` random densities: the same ones in every call."""
        rng, d = np.random.default_rng(0), points.shape[1]
        curve, cluster, weight, unbroken = self._random_weights(count, rng)
        mean, curves = (
            np.full(len(points), -np.inf),
            np.outer(unbroken, np.exp(self.base.log_predictive(points))),
        )
        for span, batch in self.batches():
            self._add_predictive(mean, span, batch, points)
            inside = np.flatnonzero((span.start <= cluster) & (cluster < span.stop))
            for atoms in (inside[some] for some in blocks(len(inside), d * d)):
                log_likelihoods = batch.sample(cluster[atoms] - span.start, rng)
                touched, starts = np.unique(curve[atoms], return_index=True)
                for near in blocks(len(points), len(atoms) * d, CACHED):
                    terms = _exp(log_likelihoods(points[near]))
                    terms *= weight[atoms, None]
                    curves[touched, near] += np.add.reduceat(terms, starts)
        return mean, curves

    def _add_predictive(self, total: np.ndarray, span: range, batch: Batch, points: np.ndarray) -> None:
        weights = np.bincount(self.distinct, self.weights)[span.start : span.stop] / len(self.members)
        for near in pieces(points, len(span)):
            values = batch.log_predictive(points[near])
            values[weights == 0] = np.finfo(float).min  # A full finite mixture opens no cluster.
            peaks = values.max(axis=0)
            values -= peaks
            with np.errstate(divide="ignore"):
                total[near] = np.logaddexp(total[near], peaks + np.log(weights @ _exp(values)))

    def _random_weights(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """For ``count`` draws of G: each atom's draw, cluster and weight; and each draw's unbroken mass."""
        draws, n = self.members.shape
        draw = np.arange(count) % draws
        occupied = len(self.owner) - draws
        curve = np.repeat(np.arange(count), self.clusters[draw])
        component = np.arange(len(curve)) % occupied
        weight = rng.gamma(self.counts[component])

        discount = self.discount[draw]
        mass = self.prior.unseen_mass(self.clusters[draw], n, self.log_alpha[draw], discount, rng)
        mass, discount = np.maximum(mass, TINY)[:, None], discount[:, None]
        typical = mass.mean()
        needed = np.log(typical / (typical + n) / UNBROKEN) / np.log1p(1 / typical)
        sticks = int(np.clip(np.ceil(needed), 1, MOST_STICKS)) if discount.max() <= 0 else MOST_STICKS
        # Each break keeps a Beta(mass + iσ, 1 − σ) share. Under a negative discount the stick runs out.
        keeps = np.maximum(mass + np.arange(1, sticks + 1) * discount, TINY)
        left = np.cumprod(np.hstack([rng.gamma(mass), rng.beta(keeps, 1 - discount)]), axis=1)
        totals = np.bincount(curve, weight) + left[:, 0]

        curve = np.append(curve, np.repeat(np.arange(count), sticks))
        cluster = np.append(self.distinct[component], np.zeros(count * sticks, dtype=int))
        weight = np.append(weight, -np.diff(left)) / totals[curve]
        order = np.argsort(curve, kind="stable")
        return curve[order], cluster[order], weight[order], left[:, -1] / totals


def pieces(points: np.ndarray, clusters: int) -> Iterator[Any]:
    """The points, a few at a time. Those with the same gaps come together, since they share most work."""
    if not (missing := np.isnan(points)).any():
        return blocks(len(points), clusters * points.shape[1], CACHED)
    order = np.lexsort(missing.T)
    return (order[near] for near in blocks(len(points), clusters, BATCH))


def _exp(values: np.ndarray) -> np.ndarray:
    """The exponential, in place. NumPy's is many times slower when it underflows, so stop just short."""
    return np.exp(np.maximum(values, -600, out=values), out=values)


def joining(
    rows: Rows, base: BaseMeasure, partition: np.ndarray, discount: float, points: np.ndarray
) -> np.ndarray:
    """For each point, the probabilities of the clusters of ``partition`` (``mixture.collapsed``).

    The predictives are averaged over the draws of the gaps that ``rows`` has.
    """
    sizes, order = np.bincount(partition), np.argsort(partition, kind="stable")
    draws = np.arange(1 if rows.fills is None else len(rows.fills))
    members = rows.take(draws.repeat(len(order)), np.tile(order, len(draws)))
    has_gaps = np.isnan(rows.data).any(axis=0) | np.isnan(points).any(axis=0)
    batch = gaps.posteriors(base, members, np.tile(sizes, len(draws)), has_gaps)
    probabilities = np.empty((len(points), len(sizes)))
    for near in pieces(points, len(sizes) * len(draws)):
        values = batch.log_predictive(points[near]).reshape(len(draws), len(sizes), -1)
        values += np.log(sizes - discount)[:, None]
        values = _exp(values - values.max(axis=(0, 1))).sum(axis=0)
        probabilities[near] = (values / values.sum(axis=0)).T
    return probabilities
