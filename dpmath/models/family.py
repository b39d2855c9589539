"""What a family gives beyond `BaseMeasure`, so that the compiled sampler and the summaries can use it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .immutable import Immutable
from .protocol import Floats
from .validation import as_rows

# A removal that shrinks a cluster's spread by more than this cancels too many digits to be trusted.
LEAST_SHRINKAGE = 1e-4
# From m points to a (cluster, m) array of log densities.
LogDensities = Callable[[Floats], Any]


class Kernels(NamedTuple):
    """Some columns as the compiled sampler reads them. A cluster's state is one row of floats.

    The two kernels are plain functions for numba, and leave `log_constant` out of what they return.

    - ``log_predictive(factor, state, size, block, members)`` is log p(x | the cluster's other items) for each
      item of a block. ``block[j]`` is column j of ``factor.dim``, and the mask says who is in the cluster.
    - ``update(factor, state, size, x, sign)`` adds an item (sign 1) or removes it (−1). It returns the same
      quantity, or NaN if a removal lost so much precision that the cluster must be built again.
    """

    columns: Floats  # in whichever units suit the functions
    empty_state: Floats
    log_constant: Any  # the part of the log predictive that depends on the size alone, for sizes 0 to n
    log_predictive: Callable[..., Any]
    update: Callable[..., float]
    table: Any = None  # any floats that the kernels read as `factor.table`
    formula: Any = None  # for `factor.formula`, as `dpmath.jit.formulas` takes it
    block_formula: Any = None  # the same, for `factor.block_formula`


class Batch(NamedTuple):
    """p(θ | rows) for each of thousands of clusters, since a summary meets every cluster of every draw."""

    log_predictive: LogDensities
    # Draws one θ for each of the clusters with these numbers, and returns their log likelihoods.
    sample: Callable[[np.ndarray, np.random.Generator], LogDensities]
    # Draws one row from the predictive of each of the clusters with these numbers.
    simulate: Callable[[np.ndarray, np.random.Generator], Floats]
    # From clusters, a row of each, and which of its cells count: log p(those | the cluster's other rows).
    left_out: Callable[[np.ndarray, Floats, np.ndarray], Floats]
    # The log predictive of points that lack some columns, if the family is Gaussian.
    log_partial: LogDensities | None = None

    @staticmethod
    def product(batches: Sequence["Batch"], columns: Sequence[Any]) -> "Batch":
        """Multiply batches, each of which models the columns beside it."""
        pairs = list(zip(batches, columns, strict=True))

        def total(terms: list[LogDensities]) -> LogDensities:
            return lambda x: sum(term(x[:, own]) for term, own in zip(terms, columns, strict=True))

        def simulate(which: np.ndarray, rng: np.random.Generator) -> Floats:
            order = np.argsort(np.r_[tuple(columns)])
            return np.hstack([batch.simulate(which, rng) for batch in batches])[:, order]

        def left_out(which: np.ndarray, rows: Floats, seen: np.ndarray) -> Floats:
            return np.sum([batch.left_out(which, rows[:, own], seen[:, own]) for batch, own in pairs], axis=0)

        return Batch(
            total([batch.log_predictive for batch in batches]),
            lambda which, rng: total([batch.sample(which, rng) for batch in batches]),
            simulate,
            left_out,
        )


class Ellipsoid(NamedTuple):
    """What the sampler needs to impute for a Gaussian family, whose kernels read (X − origin) @ axes.

    ``standardise(factor, state, size, block, points, z)`` writes, for each x of a block, the affine z in
    which a newcomer's predictive is ∝ (1 + |z|²)^−power. It returns the power: infinite for exp(−|z|²/2).
    Outside the mask ``points``, x is a step and z is what that step adds. It may overwrite the block.
    """

    origin: Floats
    axes: Floats
    standardise: Callable[..., float]


class Domain(NamedTuple):
    """The values of one column. Codes are whole numbers that name categories."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    codes: bool = False


class Family(Immutable):
    """A `BaseMeasure` with what follows from its members. A family overrides these to be quicker."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A subclass with formulas of its own must not inherit the quick forms of its parent's.
        if vars(cls).keys() & {"posterior", "log_predictive", "log_marginal"}:
            for name in {"kernels", "posteriors", "marginal", "ellipsoid", "has_independent_columns"} - vars(
                cls
            ).keys():
                setattr(cls, name, getattr(Family, name))

    def as_rows(self: Any, X: ArrayLike) -> Floats:
        """Return ``X`` as an (n, dim) array of floats, or say what is wrong with it."""
        return as_rows(X, getattr(self, "dim", None))

    def widened(self, dim: int) -> Self:
        """Return the measure for rows of this many columns, which `as_rows` has accepted."""
        return self

    def domains(self: Any) -> list[Domain]:
        """Return the values that each column may take."""
        return [Domain()] * self.dim

    def marginal(self, columns: np.ndarray) -> Any:
        """Return the base measure of some columns, in increasing order, with the others integrated out."""
        raise TypeError(
            f"A {type(self).__name__} has no method marginal(columns), so ask for all its columns."
        )

    def has_independent_columns(self) -> bool:
        """Return whether `marginal` gives the factors of a product, so that any column can be left out."""
        return False

    def ellipsoid(self) -> Ellipsoid | None:
        """Return how to impute some of the columns given the others, if the family can."""
        return None

    def posteriors(self: Any, rows: Floats, sizes: np.ndarray) -> Batch:
        """Return the posteriors of clusters whose rows lie end to end. An empty cluster has the prior."""
        clusters = np.split(rows, sizes.cumsum()[:-1])
        each = [self.posterior(cluster) for cluster in clusters]

        def sample(which: np.ndarray, rng: np.random.Generator) -> LogDensities:
            drawn = [(each[k], each[k].sample(rng)) for k in which]
            return lambda points: np.array([one.log_likelihood(points, theta) for one, theta in drawn])

        def without(k: int, row: Floats) -> float:
            others = np.delete(clusters[k], (clusters[k] == row).all(axis=1).argmax(), axis=0)
            return self.posterior(others).log_predictive(row[None])[0]

        return Batch(
            lambda points: np.array([one.log_predictive(points) for one in each]),
            sample,
            lambda which, rng: np.vstack([each[k].simulate(each[k].sample(rng), 1, rng) for k in which]),
            lambda which, rows, seen: np.array(list(map(without, which, rows))),
        )

    def kernels(self, X: Floats) -> list[Kernels]:
        """Return validated rows as the compiled sampler reads them."""
        raise TypeError(
            f"The compiled sampler needs statistics and log_marginal_from, but a {type(self).__name__} "
            "lacks them. Write it as a dpmath.AdditiveFamily, or use reference_gibbs."
        )


def provided(base: Any, member: str) -> Callable[..., Any]:
    """Return a base measure's method, or `Family`'s own in its place if the class was written without one."""
    return getattr(base, member, None) or partial(getattr(Family, member), base)


def marginal(base: Any, columns: np.ndarray) -> Any:
    """Return the base measure of some columns, or of all."""
    return base if len(columns) == base.dim else provided(base, "marginal")(columns)


def cluster_sums(values: Floats, sizes: np.ndarray) -> Floats:
    """Sum each cluster's stretch of the last axis."""
    sums = np.zeros((*values.shape[:-1], len(sizes)))
    sums[..., sizes > 0] = np.add.reduceat(values, (sizes.cumsum() - sizes)[sizes > 0], axis=-1)
    return sums
