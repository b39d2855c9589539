"""The predictives of many Gaussian clusters at once, for points that may have gaps."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from .gaussian import distances
from .protocol import Floats

_ENTRIES_AT_ONCE = 2**20


class Students(NamedTuple):
    """Student's t distributions with scale matrices LLᵀ. With no degrees of freedom given, Gaussians.

    Leaving columns out keeps the degrees of freedom, and the other columns' means and block of the scale.
    """

    means: Floats  # (cluster, column)
    roots: Floats  # (cluster, column, column): each L
    freedom: Floats | None = None

    def log_density(self, points: Floats) -> Floats:
        """Return the log density of each point's seen columns, as (cluster, point)."""
        found, every = np.zeros((len(self.means), len(points))), np.arange(len(self.means))
        for seen, rows in patterns(points):
            maps, log_dets = self._whitening(every, seen)
            shifts = np.einsum("kij,kj->ki", maps, self.means[:, seen] - self.means[0, seen])
            step = max(1, _ENTRIES_AT_ONCE // shifts.size)
            for some in np.split(rows, range(step, len(rows), step)):
                squares = distances(maps, shifts, points[np.ix_(some, seen)] - self.means[0, seen])
                found[:, some] = self.at(every[:, None], squares, log_dets[:, None], len(seen))
        return found

    def measure(self, which: np.ndarray, deviations: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row's seen columns, under its own cluster: δᵀ(LLᵀ)⁻¹δ, −log |L|, and their number."""
        squares, log_dets, counts = np.zeros((3, len(which)))
        for seen, rows in patterns(deviations):
            used, place = np.unique(which[rows], return_inverse=True)
            maps, logs = self._whitening(used, seen)
            log_dets[rows], counts[rows], step = logs[place], len(seen), _ENTRIES_AT_ONCE // maps[0].size + 1
            for start in range(0, len(rows), step):
                some = rows[start : start + step]
                z = np.einsum("kij,kj->ki", maps[place[start : start + step]], deviations[np.ix_(some, seen)])
                squares[some] = np.vecdot(z, z)
        return squares, log_dets, counts

    def at(self, which: np.ndarray, squares: Floats, log_dets: Floats, counts: Floats | int) -> Floats:
        """Return the log densities at what `measure` found."""
        if self.freedom is None:
            return log_dets - (counts * np.log(2 * np.pi) + squares) / 2
        nu = self.freedom[which]
        log_peaks = log_dets + gammaln((nu + counts) / 2) - gammaln(nu / 2) - counts / 2 * np.log(nu * np.pi)
        return log_peaks - (nu + counts) / 2 * np.log1p(squares / nu)

    def simulate(self, which: np.ndarray, rng: np.random.Generator) -> Floats:
        """Draw one row from each of the clusters with these numbers."""
        z = rng.standard_normal((len(which), self.means.shape[1]))
        if self.freedom is not None:
            nu = self.freedom[which, None]
            z *= np.sqrt(nu / np.maximum(rng.chisquare(nu), 1e-100))
        for j in reversed(range(z.shape[1])):  # L is lower triangular, so this can be done in place.
            z[:, j] = np.vecdot(self.roots[which, j], z)
        return self.means[which] + z

    def _whitening(self, which: np.ndarray, seen: np.ndarray) -> tuple[np.ndarray, Floats]:
        lower = lower_roots(self.roots[np.ix_(which, seen)])
        return np.linalg.inv(lower), -np.log(np.abs(lower.diagonal(axis1=1, axis2=2))).sum(axis=1)


def lower_roots(factors: Floats) -> Floats:
    """For each F, a lower triangular L with LLᵀ = FFᵀ. Forming FFᵀ would round narrow directions away."""
    return np.asarray(np.linalg.qr(factors.swapaxes(1, 2), mode="r")).swapaxes(1, 2)


def patterns(rows: Floats) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Group rows by their gaps, as (the seen columns, the rows). Rows with nothing seen are skipped.

    >>> [(seen.tolist(), rows.tolist()) for seen, rows in patterns(np.array([[1, np.nan], [2, 3], [4, 5]]))]
    [([0], [0]), ([0, 1], [1, 2])]
    """
    seen = ~np.isnan(rows)
    keys = np.packbits(seen, axis=1)
    order = np.lexsort(keys.T)
    for group in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        if len(group) and seen[group[0]].any():
            yield np.flatnonzero(seen[group[0]]), group
