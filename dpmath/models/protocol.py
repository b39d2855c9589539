"""What a sampler may ask of a base measure."""

from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator | np.random.SeedSequence | None


@runtime_checkable
class BaseMeasure(Protocol):
    """A prior G0 on a cluster's parameter θ, conjugate to a likelihood p(x | θ).

    The reference samplers and the enumeration use these members and no others, so they accept
    any class that has them. ``X`` has one row for each item.
    """

    @property
    def dim(self) -> int:
        """The number of columns of ``X``."""

    def as_rows(self, X: ArrayLike) -> Floats:
        """Return ``X`` as an (n, dim) array of floats, or say what is wrong with it."""

    def posterior(self, X: ArrayLike) -> Self:
        """Return p(θ | X) for one cluster that holds every row."""

    def log_predictive(self, X: ArrayLike) -> Floats:
        """Return log ∫ p(x | θ) G0(θ) dθ for each row x on its own."""

    def log_marginal(self, X: ArrayLike) -> float:
        """Return log p(X) for one cluster that holds every row."""

    def sample(self, rng: Seed = None) -> Any:
        """Draw one θ."""

    def log_likelihood(self, X: ArrayLike, theta: Any) -> Floats:
        """Return log p(x | θ) for each row x."""

    def simulate(self, theta: Any, n: int, rng: Seed = None) -> Floats:
        """Draw n rows from p(x | θ)."""


def require_members(base: Any, *members: str, name: str = "base") -> None:
    """Refuse a base measure that lacks one of these members, or by default any of `BaseMeasure`'s."""
    wanted = members or [member for member in vars(BaseMeasure) if not member.startswith("_")]
    if isinstance(base, type):
        raise TypeError(f"{name} must be a base measure, not the class {base.__name__}: give its parameters.")
    if missing := ", ".join(member for member in wanted if not hasattr(base, member)):
        raise TypeError(f"{name} must be a base measure, but a {type(base).__name__} lacks {missing}.")
