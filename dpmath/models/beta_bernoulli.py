"""The base measure for yes-or-no columns."""

from typing import Any

import numpy as np
from scipy.special import betaln

from .additive import AdditiveFamily
from .categorical import Categorical
from .family import Batch, Kernels
from .protocol import Floats


class BetaBernoulli(AdditiveFamily):
    """The prior θ ~ Beta(a, b) for clusters in which x is 1 with probability θ, and otherwise 0.

    Parameters
    ----------
    a, b : positive numbers, or vectors with one for each column
        The prior is worth ``a`` ones and ``b`` zeros. Columns are independent in a cluster.

    Examples
    --------
    >>> BetaBernoulli(a=1, b=1).posterior([[1, 0], [1, 0], [0, 0]])
    BetaBernoulli(a=[3.0, 1.0], b=[2.0, 4.0])
    """

    a: Any
    b: Any
    positive = ("a", "b")
    support = (0, 1)
    discrete = True

    def statistics(self, x: Any) -> tuple[Any, ...]:
        return (x,)

    def log_marginal_from(self, n: Any, ones: Any) -> Any:
        return betaln(self.a + ones, self.b + (n - ones)) - betaln(self.a, self.b)

    def updated(self, n: Any, ones: Any) -> dict[str, Any]:
        return {"a": self.a + ones, "b": self.b + (n - ones)}

    def draw_theta(self, rng: np.random.Generator) -> Any:
        return rng.beta(self.a, self.b)

    def draw_x(self, theta: Any, rng: np.random.Generator) -> Any:
        return rng.binomial(1, theta)

    def log_density(self, x: Any, theta: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(np.where(x, theta, 1 - theta))

    # It is a categorical column of two levels, whose quick forms need no Beta function.

    def kernels(self, X: Floats) -> list[Kernels]:
        return Categorical(np.column_stack([self.b, self.a])).kernels(X)

    def posteriors(self, rows: Floats, sizes: np.ndarray) -> Batch:
        return Categorical(np.column_stack([self.b, self.a])).posteriors(rows, sizes)
