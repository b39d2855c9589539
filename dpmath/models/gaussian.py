"""One Gaussian component: the θ of both Gaussian base measures."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import random_generator
from . import triangular
from .family import LogDensities
from .immutable import Immutable
from .protocol import Floats, Seed
from .validation import as_positive_definite, as_rows, as_vector, rows_to_draw


class Gaussian(Immutable):
    """The distribution N(μ, Λ⁻¹). It unpacks as ``mean, precision``.

    It is kept as the map x ↦ Fᵀ(x − origin) − offset, with Λ = FFᵀ, that makes x standard
    normal. A vague prior can draw a nearly singular Λ and a μ of size 1e50, where x − μ has lost
    every digit of x. In this form the density stays accurate.

    Examples
    --------
    >>> theta = Gaussian(mean=[1, 2], precision=[[4, 0], [0, 1]])
    >>> theta.covariance.diagonal()
    array([0.25, 1.  ])
    >>> np.exp(theta.log_density([1, 2])) * np.pi
    array([1.])
    """

    parameter_names = ("mean", "precision")
    _origin: Floats
    _factor: Floats
    _offset: Floats | float
    _log_det_factor: float

    def __init__(self, mean: ArrayLike, precision: ArrayLike) -> None:
        mean = as_vector("mean", mean)
        root = triangular.inverse_root(as_positive_definite("precision", precision, len(mean)))
        self.__setstate__(vars(self.from_factor(mean, triangular.invert(root))))

    @classmethod
    def from_factor(
        cls, origin: Floats, factor: Floats, offset: Floats | float = 0.0, log_det_factor: float | None = None
    ) -> Self:
        """Build from an upper triangular F, without validation. The mean is origin + F⁻ᵀ offset."""
        if log_det_factor is None:
            log_det_factor = triangular.log_determinant(factor)
        return cls._trusted(_origin=origin, _factor=factor, _offset=offset, _log_det_factor=log_det_factor)

    @property
    def dim(self) -> int:
        return len(self._origin)

    @property
    def mean(self) -> Floats:
        return self._from_standard(np.zeros(self.dim))

    @property
    def precision(self) -> Floats:
        return self._factor @ self._factor.T

    @property
    def covariance(self) -> Floats:
        root = triangular.invert(self._factor)
        return root.T @ root

    def __iter__(self) -> Iterator[Floats]:
        return iter((self.mean, self.precision))

    def log_density(self, X: ArrayLike) -> Floats:
        """Return the log density at each row."""
        standard = (as_rows(X, self.dim) - self._origin).dot(self._factor) - self._offset
        constant = self._log_det_factor - self.dim / 2 * math.log(2 * math.pi)
        return constant - 0.5 * triangular.squared_norms(standard)

    def sample(self, n: int, rng: Seed = None) -> Floats:
        """Draw n rows."""
        return self._from_standard(
            random_generator(rng).standard_normal((rows_to_draw(n, self.dim), self.dim))
        )

    def _from_standard(self, standard: Floats) -> Floats:
        return self._origin + (standard + self._offset).dot(triangular.invert(self._factor))


def distances(maps: Floats, shifts: Floats, points: Floats) -> Floats:
    """Return |maps[k] x − shifts[k]|² for each k and each point x."""
    standard = np.dot(maps.reshape(-1, points.shape[1]), points.T).reshape(*shifts.shape, len(points))
    standard -= shifts[:, :, None]
    return np.einsum("kdm,kdm->km", standard, standard)


def gaussians(origin: Floats, maps: Floats, shifts: Floats, log_dets: Floats) -> LogDensities:
    """Return the log densities of many Gaussians, each kept as a `Gaussian` is."""
    log_peaks = log_dets[:, None] - len(origin) / 2 * np.log(2 * np.pi)
    return lambda points: distances(maps, shifts, points - origin) * -0.5 + log_peaks
