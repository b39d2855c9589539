"""Base measures multiplied together, for tables of mixed columns."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import random_generator
from .family import Batch, Domain, Family, Kernels, marginal, provided
from .protocol import BaseMeasure, Floats, Seed, require_members
from .validation import as_rows


class ProductMeasure(Family):
    """Independent base measures over consecutive ranges of columns.

    Within a cluster the ranges are independent, so densities multiply and each factor is updated
    by its own columns. A cluster's θ is a tuple with one entry for each factor.

    Parameters
    ----------
    *factors : BaseMeasure
        In the order of their columns; by convention the Gaussian one is first.

    Attributes
    ----------
    columns : tuple of slice
        The columns of ``X`` that belong to each factor.

    Examples
    --------
    >>> from dpmath.models import Categorical, NormalWishart
    >>> base = ProductMeasure(NormalWishart(mu0=0, beta=1, nu=3, S=1), Categorical.symmetric(levels=2))
    >>> base.posterior([[0.3, 1], [-0.2, 1]]).factors[1]
    Categorical(concentrations=[[1.0, 3.0]])
    """

    parameter_names = ("factors",)
    factors: tuple[BaseMeasure, ...]
    columns: tuple[slice, ...]

    def __init__(self, *factors: BaseMeasure) -> None:
        if not factors:
            raise TypeError("factors must be one or more base measures, as in ProductMeasure(first, second).")
        for factor in factors:
            require_members(factor, name="factors must be given one by one, and each")
        flat = tuple(inner for factor in factors for inner, _ in factors_of(factor))
        edges = accumulate((factor.dim for factor in flat), initial=0)
        self.__setstate__({"factors": flat, "columns": tuple(slice(*ends) for ends in pairwise(edges))})

    def replace(self, **changes: Any) -> Self:
        """Return a copy with ``factors`` changed."""
        return type(self)(*changes.pop("factors", self.factors), **changes)

    def __repr__(self) -> str:
        return f"ProductMeasure({', '.join(map(repr, self.factors))})"

    @property
    def dim(self) -> int:
        return self.columns[-1].stop

    def _parts(self, X: ArrayLike) -> Iterator[tuple[BaseMeasure, Floats]]:
        rows = as_rows(X, self.dim)
        return ((factor, rows[:, own]) for factor, own in factors_of(self))

    def as_rows(self, X: ArrayLike) -> Floats:
        """Return ``X`` as an (n, dim) array of floats, or say what is wrong with it."""
        return np.hstack([factor.as_rows(part) for factor, part in self._parts(X)])

    def posterior(self, X: ArrayLike) -> Self:
        """Return p(θ | X): the product of the factors' posteriors."""
        factors = tuple(factor.posterior(part) for factor, part in self._parts(X))
        return self._trusted(factors=factors, columns=self.columns)

    def log_predictive(self, X: ArrayLike) -> Floats:
        """Return log p(x) for each row x on its own."""
        return np.asarray(sum(factor.log_predictive(part) for factor, part in self._parts(X)))

    def log_marginal(self, X: ArrayLike) -> float:
        """Return log p(X) for one cluster that holds every row."""
        return sum(factor.log_marginal(part) for factor, part in self._parts(X))

    def sample(self, rng: Seed = None) -> tuple[Any, ...]:
        """Draw θ: one draw from each factor."""
        rng = random_generator(rng)
        return tuple(factor.sample(rng) for factor in self.factors)

    def log_likelihood(self, X: ArrayLike, theta: Sequence[Any]) -> Floats:
        """Return log p(x | θ) for each row."""
        pairs = zip(self._parts(X), self._one_for_each_factor(theta), strict=True)
        return np.asarray(sum(factor.log_likelihood(part, own) for (factor, part), own in pairs))

    def simulate(self, theta: Sequence[Any], n: int, rng: Seed = None) -> Floats:
        """Draw n rows from p(x | θ)."""
        rng = random_generator(rng)
        pairs = zip(self.factors, self._one_for_each_factor(theta), strict=True)
        return np.hstack([factor.simulate(own, n, rng) for factor, own in pairs])

    def _one_for_each_factor(self, theta: Sequence[Any]) -> Sequence[Any]:
        if not isinstance(theta, tuple | list) or len(theta) != len(self.factors):
            raise ValueError(f"theta must be a tuple with one entry for each of {len(self.factors)} factors.")
        return theta

    def domains(self) -> list[Domain]:
        return [domain for factor in self.factors for domain in provided(factor, "domains")()]

    def marginal(self, columns: np.ndarray) -> Self:
        own = [(f, columns[(s.start <= columns) & (columns < s.stop)] - s.start) for f, s in factors_of(self)]
        return type(self)(*(marginal(factor, kept) for factor, kept in own if len(kept)))

    def posteriors(self, rows: Floats, sizes: np.ndarray) -> Batch:
        parts = [provided(factor, "posteriors")(rows[:, own], sizes) for factor, own in factors_of(self)]
        return Batch.product(parts, self.columns)

    def kernels(self, X: Floats) -> list[Kernels]:
        return [part for factor, own in factors_of(self) for part in provided(factor, "kernels")(X[:, own])]

    def _stored(self) -> dict[str, Any]:
        return {"n_factors": len(self.factors)} | {str(i): factor for i, factor in enumerate(self.factors)}

    @classmethod
    def _restored(cls, n_factors: int, **factors: BaseMeasure) -> Self:
        return cls(*(factors[str(i)] for i in range(n_factors)))


def factors_of(base: BaseMeasure) -> tuple[tuple[BaseMeasure, slice], ...]:
    """Return each factor with its columns. A base measure that is no product is its own one factor."""
    if isinstance(base, ProductMeasure):
        return tuple(zip(base.factors, base.columns, strict=True))
    return ((base, slice(0, base.dim)),)
