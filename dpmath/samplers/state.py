"""What a Gibbs sampler holds between sweeps, and its bookkeeping within one."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..models import BaseMeasure, ChineseRestaurant, PartitionPrior
from ..models.gamma_prior import positive_exp
from ..models.immutable import read_only
from ..models.protocol import Floats
from ..models.restaurant import chosen_prior


def in_order_of_appearance(labels: Iterable[Hashable]) -> NDArray[np.intp]:
    """Renumber clusters from 0, in the order in which their first items come.

    >>> in_order_of_appearance("bbab")
    array([0, 0, 1, 0])
    """
    numbers: dict[Hashable, int] = {}
    try:
        return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)
    except TypeError as error:
        raise ValueError(f"labels must hold one label for each item, such as [0, 0, 1]: {error}") from None


@dataclass(frozen=True, eq=False)
class State:
    """One state of the chain. Make the first with `start`; each step returns a new one.

    Attributes
    ----------
    labels : (n,) array
        Each item's cluster, numbered from 0 in order of first appearance.
    log_alpha : float
        The logarithm, because a vague prior draws values of α that are too small for a float.
    thetas : tuple or None
        Each cluster's θ after an explicit sweep, and None where they are integrated out.
    discount : float
    prior : PartitionPrior
        It says how `log_alpha` and `discount` weigh the clusters.

    Examples
    --------
    >>> state = State.start(["b", "b", "a"], alpha=1)
    >>> state.labels, state.n_clusters, state.alpha
    (array([0, 0, 1]), 2, 1.0)
    """

    labels: NDArray[np.intp]
    log_alpha: float
    thetas: tuple[Any, ...] | None = None
    discount: float = 0.0
    prior: PartitionPrior = ChineseRestaurant(1)  # noqa: RUF009

    def __post_init__(self) -> None:
        self.prior.check_start(self.n_clusters)
        read_only(self.labels)
        if self.thetas is not None and len(self.thetas) != self.n_clusters:
            raise ValueError(
                f"thetas must hold one θ for each of {self.n_clusters} clusters, not {len(self.thetas)}."
            )

    @classmethod
    def start(
        cls,
        labels: Iterable[Hashable],
        alpha: Any = None,
        thetas: Iterable[Any] | None = None,
        *,
        prior: PartitionPrior | None = None,
    ) -> Self:
        """Start from a partition named in any way, and from θs, if given, in order of first appearance."""
        prior = chosen_prior(1 if alpha is None and prior is None else alpha, prior)
        (log_alpha, discount), thetas = prior.start(), None if thetas is None else tuple(thetas)
        return cls(in_order_of_appearance(labels), log_alpha, thetas, discount, prior)

    @property
    def alpha(self) -> float:
        given = self.prior.parameter("alpha")
        return float(given) if math.isnan(self.log_alpha) else positive_exp(self.log_alpha)

    def log_joining(self, size: int) -> float:
        """The prior's log weight for joining a cluster of this many other items: log n_i by default."""
        return math.log(size - self.discount)

    def log_opening(self, clusters: int) -> float:
        """Its log weight for opening a cluster beside this many: log α by default."""
        return (
            self.prior.log_opening(clusters, len(self.labels), self.log_alpha, self.discount)
            if clusters
            else 0.0
        )

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    def rows(self, X: ArrayLike, base: BaseMeasure) -> Floats:
        """Return the data as an array, having checked that there is a row for each label."""
        rows = base.as_rows(X)
        if len(rows) != len(self.labels):
            raise ValueError(f"X has {len(rows)} rows, but there are {len(self.labels)} labels.")
        return rows


class Seating:
    """The labels during a sweep, and the size of every cluster that holds an item."""

    def __init__(self, labels: NDArray[np.intp]) -> None:
        self.labels = labels.copy()
        self.sizes = Counter(labels.tolist())
        self._unused_label = len(labels)

    def remove(self, k: int) -> int:
        """Take item k out of its cluster, which closes if that empties it. Return the cluster."""
        cluster = int(self.labels[k])
        self.labels[k] = -1
        self.sizes[cluster] -= 1
        if self.sizes[cluster] == 0:
            del self.sizes[cluster]
        return cluster

    def place(self, k: int, log_weights: list[float], rng: np.random.Generator) -> int:
        """Draw item k's cluster, given a weight for each of ``sizes`` and then one for a new cluster."""
        clusters = [*self.sizes, self._unused_label]
        self._unused_label += 1
        cluster = self.labels[k] = clusters[rng.multinomial(1, normalise(log_weights)).argmax()]
        self.sizes[cluster] += 1
        return cluster

    def partition(self) -> NDArray[np.intp]:
        return in_order_of_appearance(self.labels.tolist())


def normalise(log_weights: list[float]) -> list[float]:
    """Turn log weights into probabilities. Lists this short are quicker without NumPy."""
    largest = max(log_weights)
    weights = [math.exp(log_weight - largest) for log_weight in log_weights]
    total = sum(weights)
    return [weight / total for weight in weights]
