"""A model of many columns, of which clusters differ in a few components and share the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .protocol import Floats

# A component is imputed if a row's seen cells leave more than this share of its variance.
_UNKNOWN_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Components:
    """Clusters are fitted to z = x @ `directions`. Given z, a row x is as under N(0, `covariance`).

    So p(x) = p(z) N(x) / N(z), where N is the density under that one Gaussian. Far out, p(x | z) has
    the tails of a power law instead, of weight about `tails`. Otherwise one wild cell would cost its square.
    """

    directions: Floats
    covariance: Floats
    tails: float = 0.0  #: Files before version 5 had none.

    def __eq__(self, other: object) -> bool:
        mine = vars(self).values()
        return isinstance(other, Components) and all(map(np.array_equal, mine, vars(other).values()))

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
        if self.tails and unseen:
            power_law = unseen + (unseen + 1) * np.log(np.maximum(squares / unseen, 1))
            squares = np.minimum(squares, power_law - 2 * np.log(self.tails))
        log_rest = -(squares + unseen * np.log(2 * np.pi)) / 2 - np.log(root.diagonal()).sum()
        if len(columns) == len(self.directions):
            return self.project(X), np.eye(len(M)), 0 * own, log_rest - np.linalg.slogdet(M)[1]
        return u, M, np.eye(len(M)) - M @ own @ M.T, log_rest
