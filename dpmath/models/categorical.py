"""The Dirichlet-categorical base measure, for columns that are not measurements."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

from ..arguments import positive, random_generator
from ..jit import Lanes, where
from .family import Batch, Domain, Family, Kernels, LogDensities
from .protocol import Floats, Seed
from .validation import as_rows, as_vector, rows_to_draw


class Categorical(Family):
    """Independent categorical columns, each with a Dirichlet prior on its probabilities.

    Column j of ``X`` holds codes from 0 to ``levels[j] - 1``. A cluster's θ is a tuple with one
    vector of probabilities for each column.

    Parameters
    ----------
    concentrations : sequence of vectors
        One vector for each column, with one positive Dirichlet parameter for each level.

    Examples
    --------
    >>> coin = Categorical(concentrations=[[1, 1]])
    >>> coin.posterior([1, 1, 0])
    Categorical(concentrations=[[2.0, 3.0]])
    >>> np.exp(coin.posterior([1, 1, 0]).log_predictive([0, 1]))
    array([0.4, 0.6])
    """

    parameter_names = ("concentrations",)
    # The levels of all columns lie end to end as cells: column j has `_sizes[j]` from `_starts[j]`.
    _cells: Floats
    _starts: NDArray[np.intp]
    _sizes: NDArray[np.intp]

    def __init__(self, concentrations: Iterable[ArrayLike]) -> None:
        columns = list(concentrations) if np.iterable(concentrations) else []
        if not columns or not all(np.iterable(column) for column in columns):
            raise ValueError(
                "concentrations must hold one vector for each column, "
                "such as [[1, 1, 1]] for one column with three levels."
            )
        vectors = [as_vector(f"concentrations[{j}]", column) for j, column in enumerate(columns)]
        for j, vector in enumerate(vectors):
            positive(f"Every entry of concentrations[{j}]", vector.min())
        sizes = np.array([len(vector) for vector in vectors])
        cells, starts = np.concatenate(vectors), sizes.cumsum() - sizes
        self.__setstate__({"_cells": cells, "_starts": starts, "_sizes": sizes})

    @classmethod
    def symmetric(cls, levels: int | Sequence[int], concentration: float = 1.0) -> Self:
        """Give every level of every column the same Dirichlet parameter.

        >>> Categorical.symmetric(levels=[2, 3], concentration=0.5)
        Categorical(concentrations=[[0.5, 0.5], [0.5, 0.5, 0.5]])
        """
        sizes = as_vector("levels", levels)
        if np.any((sizes < 1) | (sizes % 1 != 0)):
            raise ValueError(f"levels must be whole numbers of at least 1, but they are {levels}.")
        concentration = positive("concentration", concentration)
        return cls([np.full(int(size), concentration) for size in sizes])

    @property
    def dim(self) -> int:
        return len(self._sizes)

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(self._sizes.tolist())

    @property
    def concentrations(self) -> tuple[Floats, ...]:
        return tuple(self._cells[i : i + size] for i, size in zip(self._starts, self._sizes, strict=True))

    def as_rows(self, X: ArrayLike) -> Floats:
        """Return ``X`` as an (n, dim) array of codes held as floats, or say what is wrong with it."""
        rows = as_rows(X, self.dim)
        invalid = np.floor(rows) % self._sizes != rows
        if np.count_nonzero(invalid):
            i, j = np.argwhere(invalid)[0]
            raise ValueError(
                f"X must hold whole-number codes from 0 to {self._sizes[j] - 1} in categorical column {j}, "
                f"but row {i} has {rows[i, j]:g}."
            )
        return rows

    def _cells_of(self, X: ArrayLike) -> NDArray[np.intp]:
        return self.as_rows(X).astype(np.intp) + self._starts

    def posterior(self, X: ArrayLike) -> Self:
        """Return p(θ | X): each level's count is added to its parameter (``dirichlet.conjugate``)."""
        counts = np.bincount(self._cells_of(X).ravel(), minlength=len(self._cells))
        return self._trusted(_cells=self._cells + counts, _starts=self._starts, _sizes=self._sizes)

    def log_predictive(self, X: ArrayLike) -> Floats:
        """Return log p(x) for each row x on its own (``dirichlet.mean``)."""
        return np.log(self._cells[self._cells_of(X)] / np.add.reduceat(self._cells, self._starts)).sum(axis=1)

    def log_marginal(self, X: ArrayLike) -> float:
        """Return log p(X) for one cluster that holds every row: a ratio of Dirichlet integrals."""
        return self.posterior(X)._log_normaliser - self._log_normaliser

    @cached_property
    def _log_normaliser(self) -> float:
        return float(gammaln(self._cells).sum() - gammaln(np.add.reduceat(self._cells, self._starts)).sum())

    def sample(self, rng: Seed = None) -> tuple[Floats, ...]:
        """Draw θ: one vector of probabilities for each column."""
        rng = random_generator(rng)
        return tuple(rng.dirichlet(column) for column in self.concentrations)

    def log_likelihood(self, X: ArrayLike, theta: Sequence[ArrayLike]) -> Floats:
        """Return log p(x | θ) for each row."""
        with np.errstate(divide="ignore"):
            return np.log(self._probabilities(theta)[self._cells_of(X)]).sum(axis=1)

    def simulate(self, theta: Sequence[ArrayLike], n: int, rng: Seed = None) -> Floats:
        """Draw n rows of codes from p(x | θ)."""
        rng = random_generator(rng)
        n = rows_to_draw(n, self.dim)
        columns = np.split(self._probabilities(theta), self._starts[1:])
        return np.column_stack([rng.choice(len(p), size=n, p=p) for p in columns]).astype(np.float64)

    def _probabilities(self, theta: Sequence[ArrayLike]) -> Floats:
        if tuple(np.size(column) for column in theta) == self.levels:
            cells = np.concatenate(theta, axis=None, dtype=np.float64)
            if cells.min() >= 0 and np.abs(np.add.reduceat(cells, self._starts) - 1).max() < 1e-8:
                return cells
        raise ValueError(
            f"theta must hold one vector of probabilities for each column, of lengths {self.levels}, "
            "and each must sum to 1."
        )

    def domains(self) -> list[Domain]:
        return [Domain(0, levels - 1, whole=True, codes=True) for levels in self.levels]

    def marginal(self, columns: np.ndarray) -> Self:
        return type(self)([self._cells[self._starts[j] :][: self._sizes[j]] for j in columns])

    def has_independent_columns(self) -> bool:
        return True

    def posteriors(self, rows: Floats, sizes: np.ndarray) -> Batch:
        cluster, tables = np.repeat(np.arange(len(sizes)), sizes), []
        for codes, prior in zip(rows.T.astype(np.intp), self.concentrations, strict=True):
            counts = np.bincount(cluster * len(prior) + codes, minlength=len(sizes) * len(prior))
            tables.append(prior + counts.reshape(len(sizes), -1))

        def normalised(tables: list[Floats]) -> LogDensities:
            logs = [np.log(table) - np.log(table.sum(axis=1, keepdims=True)) for table in tables]
            return lambda points: sum(log[:, points[:, j].astype(np.intp)] for j, log in enumerate(logs))

        def simulate(k: np.ndarray, rng: np.random.Generator) -> Floats:
            totals = (table.cumsum(axis=1)[k] for table in tables)
            return np.transpose(
                [(t < t[:, -1:] * rng.random((len(k), 1))).sum(axis=1, dtype=float) for t in totals]
            )

        def left_out(k: np.ndarray, rows: Floats, seen: np.ndarray) -> Floats:
            pairs = zip(tables, rows.T.astype(np.intp), strict=True)
            return np.log([(t[k, x] - 1).clip(tiny) / (t.sum(axis=1)[k] - 1) for t, x in pairs]).sum(axis=0)

        tiny = np.finfo(float).tiny
        return Batch(
            normalised(tables),
            lambda k, rng: normalised([rng.gamma(t[k]).clip(tiny) for t in tables]),
            simulate,
            left_out,
        )

    def kernels(self, X: Floats) -> list[Kernels]:
        """For each level, a state holds a newcomer's log weight, a member's, the count and the prior's."""
        empty = np.column_stack([np.log(self._cells), np.zeros((len(self._cells), 2)), self._cells]).ravel()
        log_constant = -sum(np.log(column.sum() + np.arange(len(X) + 1)) for column in self.concentrations)
        return [Kernels(4 * (X + self._starts), empty, log_constant, _log_predictive, _update)]

    def _stored(self) -> dict[str, Any]:
        return {"levels": self.levels, "concentrations": self._cells}

    @classmethod
    def _restored(cls, levels: np.ndarray, concentrations: Floats) -> Self:
        if np.sum(levels) != np.size(concentrations):
            raise ValueError("The stored model's levels do not match its concentrations.")
        return cls(np.split(concentrations, np.cumsum(levels)[:-1]))


def _log_predictive(factor: Any, state: Floats, size: int, block: Lanes, members: int) -> Lanes:
    total, shift = where(0, 0.0, 0.0), where(members, 1.0, 0.0)
    for j in range(factor.dim):
        total += state[block[j] + shift]
    return total


def _update(factor: Any, state: Floats, size: int, x: Floats, sign: int) -> float:
    total, kept = 0.0, int(sign > 0)
    for j in range(factor.dim):
        level = state[int(x[j]) :]
        level[2] += sign
        # A newcomer's weight becomes a member's, or the other way round.
        level[kept] = level[1 - kept]
        level[1 - kept] = math.log(level[2] - (1 - kept) + level[3]) if level[2] else math.log(level[3])
        total += level[kept]
    return total
