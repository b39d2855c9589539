"""The Beta prior on the Pitman–Yor discount."""

from functools import cached_property

import numpy as np
from scipy.linalg import eigh_tridiagonal

from ..arguments import positive
from .immutable import Immutable
from .protocol import Floats

NODES = 64
LARGEST_DISCOUNT = 1 - 2.0**-53


class BetaPrior(Immutable):
    """The prior p(σ) ∝ σ^(a − 1) (1 − σ)^(b − 1).

    Passing one as the ``discount`` of `PitmanYor` makes a sampler draw it instead of holding it fixed.

    Parameters
    ----------
    a, b : float
        Both positive.

    Examples
    --------
    >>> BetaPrior(a=1, b=3).mean
    0.25
    """

    parameter_names = ("a", "b")
    a: float
    b: float

    def __init__(self, a: float, b: float) -> None:
        self.__setstate__({"a": positive("a", a), "b": positive("b", b)})

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    @cached_property
    def _quadrature(self) -> tuple[Floats, Floats]:
        """Gauss's nodes and log weights. SciPy's `roots_jacobi` overflows under a firm prior."""
        k, total = np.arange(1.0, NODES), self.a + self.b
        odd = np.append(self.mean, (k + self.a) * (k - 1 + total) / ((2 * k + total) * (2 * k - 1 + total)))
        even = k * (k - 1 + self.b) / ((2 * k - 1 + total) * (2 * k - 2 + total))
        nodes, vectors = eigh_tridiagonal(odd + np.append(0, even), np.sqrt(odd[:-1] * even))
        return nodes.clip(1e-100, LARGEST_DISCOUNT), np.log(np.maximum(vectors[0] ** 2, 1e-300))
