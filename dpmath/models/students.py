"""The predictives of many Gaussian clusters at once, for points that may have gaps."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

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
        (count, d), (maps, log_dets) = self.means.shape, self._whitening()
        found, every = np.zeros((count, len(points))), np.arange(count)[:, None]
        shifts = np.einsum("kij,kj->ki", maps, self.means - self.means[0])
        deviations = np.nan_to_num(points - self.means[0])
        for gaps, rows in patterns(points):
            steps, log_volumes = _orthonormal(maps, gaps)
            for some in np.array_split(rows, min(len(rows), 1 + len(rows) * count * d // _ENTRIES_AT_ONCE)):
                z = (deviations[some] @ maps.reshape(-1, d).T).reshape(-1, count, d) - shifts
                logs = (log_dets - log_volumes)[:, None]
                found[:, some] = self.at(every, _least_squares(z, steps).T, logs, d - len(gaps))
        return found

    def measure(self, which: np.ndarray, deviations: Floats) -> tuple[Floats, Floats, Floats]:
        """For each row's seen columns, under its own cluster: δᵀ(LLᵀ)⁻¹δ, −log |L|, and their number."""
        (squares, logs, counts), d = np.zeros((3, len(which))), deviations.shape[1]
        maps, log_dets = self._whitening()
        for gaps, rows in patterns(deviations):
            for some in np.array_split(rows, min(len(rows), 1 + len(rows) * d * d // _ENTRIES_AT_ONCE)):
                steps, log_volumes = _orthonormal(own := maps[which[some]], gaps)
                z = np.einsum("kij,kj->ki", own, np.nan_to_num(deviations[some]))
                squares[some], logs[some] = _least_squares(z, steps), log_dets[which[some]] - log_volumes
            counts[rows] = d - len(gaps)
        return squares, logs, counts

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

    def _whitening(self) -> tuple[np.ndarray, Floats]:
        return np.linalg.inv(self.roots), -np.log(np.abs(self.roots.diagonal(axis1=1, axis2=2))).sum(axis=1)


def _orthonormal(maps: Floats, gaps: np.ndarray) -> tuple[Floats, Floats]:
    """For each cluster, a basis of the directions in which the gaps move z, and the log of their volume."""
    steps, log_volumes = np.moveaxis(maps, 2, 0)[gaps], np.zeros(len(maps))
    for i, step in enumerate(steps):
        norms = np.sqrt(_least_squares(step, steps[:i]))
        step /= norms[:, None]
        log_volumes += np.log(norms)
    return steps, log_volumes


def _least_squares(z: Floats, steps: Floats) -> Floats:
    """Take from z, in place, its parts along orthonormal steps. Return |z|², the ρ of ``gaps.square``."""
    for step in steps:
        z -= np.einsum("...kd,kd->...k", z, step)[..., None] * step
    return np.einsum("...d,...d->...", z, z)


def lower_roots(factors: Floats) -> Floats:
    """For each F, a lower triangular L with LLᵀ = FFᵀ. Forming FFᵀ would round narrow directions away."""
    return np.asarray(np.linalg.qr(factors.swapaxes(1, 2), mode="r")).swapaxes(1, 2)


def patterns(rows: Floats) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Group rows by their gaps, as (the missing columns, the rows). Rows with nothing seen are skipped.

    >>> [(gaps.tolist(), rows.tolist()) for gaps, rows in patterns(np.array([[1, np.nan], [2, 3], [4, 5]]))]
    [([1], [0]), ([], [1, 2])]
    """
    seen = ~np.isnan(rows)
    keys = np.packbits(seen, axis=1)
    order = np.lexsort(keys.T)
    for group in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        if len(group) and seen[group[0]].any():
            yield np.flatnonzero(~seen[group[0]]), group
