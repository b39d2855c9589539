"""Wide tables: the few directions in which clusters differ, and one Gaussian that all share beyond them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .measurements import typical_rows
from .pilot import FEW_COLUMNS, Floats, evidence_for_clusters
from .shapes import evidence_for_groups

#: Clusters differ in no more directions than this: each holds a covariance matrix of that size.
MOST_DIRECTIONS = 32
_COUNTS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 26)
# A component is imputed if a row's seen cells leave more than this share of its variance.
_UNKNOWN_SHARE = 0.25
_ROWS, _COVARIANCE_ROWS, _FOLDS = 1000, 20_000, 4


@dataclass(frozen=True, eq=False)
class Components:
    """Clusters are fitted to z = x @ `directions`. Given z, a row x is as under N(0, `covariance`).

    So p(x) = p(z) N(x) / N(z), where N is the density under that one Gaussian.
    """

    directions: Floats
    covariance: Floats

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Components) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )

    def project(self, X: Floats) -> Floats:
        """The z of each row. With gaps it is the mean given the seen cells, or NaN where they say little."""
        z, variances = X @ self.directions, np.vecdot(self.directions.T, self.directions.T @ self.covariance)
        for i, gaps, mean, root in self.given_the_seen(X):
            left = np.square(root.T @ self.directions[gaps]).sum(axis=0)
            z[i] = np.where(left > _UNKNOWN_SHARE * variances, np.nan, mean @ self.directions)
        return z

    def given_the_seen(self, X: Floats) -> Iterator[tuple[int, np.ndarray, Floats, Floats]]:
        """For each row with gaps: its number, its gaps, its mean, and a root of the gaps' covariance."""
        rows = np.flatnonzero(np.isnan(X).any(axis=1))
        precision = np.linalg.inv(self.covariance) if len(rows) else self.covariance
        for i in rows.tolist():
            gaps, mean = np.flatnonzero(np.isnan(X[i])), np.nan_to_num(X[i])
            root = np.linalg.inv(np.linalg.cholesky(precision[gaps][:, gaps])).T
            mean[gaps] = -root @ (root.T @ (precision[gaps] @ mean))
            yield i, gaps, mean, root

    def log_shared(self, X: Floats) -> Floats:
        """log p(x | z) for each row: of its seen cells, given the part of z that `project` knows."""
        own, X, z = self.directions.T @ self.covariance @ self.directions, X.copy(), self.project(X)
        correction, inverse = np.zeros(len(X)), np.linalg.inv(own)
        for i, _, mean, root in self.given_the_seen(X):
            X[i] = mean
            # The gaps' density, at its peak, leaves; that of the unknown z, given the rest of z, returns.
            block = inverse[np.isnan(z[i])][:, np.isnan(z[i])] / (2 * np.pi)
            pull = (inverse @ (X[i] @ self.directions))[np.isnan(z[i])]
            squares = pull @ np.linalg.solve(2 * np.pi * block, pull)
            correction[i] = np.log(root.diagonal() * np.sqrt(2 * np.pi)).sum()
            correction[i] += (np.linalg.slogdet(block)[1] - squares) / 2
        return self.seen_through(np.arange(X.shape[1]), X)[3] + correction

    def seen_through(self, columns: np.ndarray, X: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """What some columns show of z: rows u, with u | z ~ N(Mz, noise); M; the noise; and log p(x | u).

        For all the columns, u is z.
        """
        own = self.directions.T @ self.covariance @ self.directions
        root = np.linalg.cholesky(self.covariance[np.ix_(columns, columns)])
        slopes = np.linalg.solve(root, self.covariance[columns] @ self.directions @ np.linalg.inv(own))
        basis, M = np.linalg.qr(slopes)
        white = np.linalg.solve(root, X.T).T
        u, unseen = white @ basis, len(columns) - len(M)
        squares = np.square(white - u @ basis.T).sum(axis=1) if unseen else np.zeros(len(X))
        log_rest = -(squares + unseen * np.log(2 * np.pi)) / 2 - np.log(root.diagonal()).sum()
        if len(columns) == len(self.directions):
            return self.project(X), np.eye(len(M)), 0 * own, log_rest - np.linalg.slogdet(M)[1]
        return u, M, np.eye(len(M)) - M @ own @ M.T, log_rest


def choose_components(Z: Floats) -> Components | None:
    """The components with the most evidence for clusters, or None for all columns.

    The candidates are the leading principal components, and the columns and components that show groups on
    their own. Every candidate models all the columns, so its evidence over one Gaussian can be compared.
    """
    if Z.shape[1] <= FEW_COLUMNS or len(Z := typical_rows(Z, _COVARIANCE_ROWS)) < 2 * _FOLDS:
        return None
    d, (axes, variances) = Z.shape[1], _principal_axes(Z)
    rows, leading = typical_rows(Z, _ROWS), min(MOST_DIRECTIONS, d - 1, len(Z) // 4)
    pool = np.hstack([np.eye(d), axes[:, :leading]])
    scores = rows @ pool
    pool, scores = (each / np.maximum(scores.std(axis=0), 1e-6) for each in (pool, scores))
    alone = evidence_for_groups(scores)
    ranked = [j for j in np.argsort(-alone).tolist() if alone[j] > 0]
    ladders = [list(range(d, d + leading)), [j for j in ranked if j < d], [j for j in ranked if j >= d]]
    evidence: dict[tuple[int, ...], float] = {}

    def weigh(chosen: list[int]) -> float:
        if (key := tuple(sorted(chosen))) not in evidence:
            apart = np.linalg.svd(scores[:, key], compute_uv=False)[-1] > 1e-3 * np.sqrt(len(rows))
            evidence[key] = evidence_for_clusters(scores[:, key]) if apart else -np.inf
        return evidence[key]

    def climb(ladder: list[int]) -> list[int]:
        """The best of the ladder's first so many, giving up after two steps that bring nothing."""
        tried: list[list[int]] = []
        for count in sorted({min(count, len(ladder)) for count in _COUNTS} - {0}):
            if len(tried) > 2 and max(tried, key=weigh) not in tried[-2:]:
                break
            tried.append(ladder[:count])
        return max(tried, key=weigh, default=[])

    first, columns, others = map(climb, ladders)
    candidates = [first, columns, others, first + columns, list(range(d))]
    best = max((each for each in candidates if 0 < len(each) <= MOST_DIRECTIONS), key=weigh)
    if len(best) >= d:
        return None
    covariance = (axes * (variances[:-1] - variances[-1])) @ axes.T + variances[-1] * np.eye(d)
    return Components(pool[:, sorted(best)], covariance)


def _principal_axes(Z: Floats) -> tuple[Floats, Floats]:
    """The principal axes, and the variance of new rows along each, and lastly across them all.

    The rows that found an axis overstate its variance or understate it, so it is measured on held-out ones.
    """

    def axes_of(rows: Floats) -> Floats:
        if len(rows) > rows.shape[1]:
            return np.linalg.eigh(rows.T @ rows)[1][:, ::-1]
        return np.linalg.svd(rows, full_matrices=False)[2].T

    from scipy.optimize import isotonic_regression

    (n, d), fold = Z.shape, np.random.default_rng(0).permutation(len(Z)) % _FOLDS
    count = min(d, n - -(-n // _FOLDS) - 1)
    squares = sum(
        np.square(Z[fold == k] @ axes_of(Z[fold != k])[:, :count]).sum(axis=0) for k in range(_FOLDS)
    )
    across = (np.square(Z).sum() - np.sum(squares)) / (d - count) if count < d else np.min(squares)
    variances = isotonic_regression(np.append(squares, across) / n, increasing=False).x
    axes = axes_of(Z)[:, :count]
    # An axis has no sign of its own, and rounding errors must not choose one.
    return axes * np.sign(np.cos(np.arange(d)) @ axes), np.maximum(variances, 1e-9)
