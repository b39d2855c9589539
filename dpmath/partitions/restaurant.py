"""The Chinese restaurant process, seat by seat.

For a single alpha nothing here uses the Ewens formula, so that each can test the other.
"""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from dpmath import arguments

from . import limits
from .arithmetic import Arithmetic, evaluate_probability
from .inputs import sequence

_BATCH = 2**15  # customers seated at once: small enough to stay in the cache


def _company(labels: Iterable[Hashable]) -> list[int]:
    """Count, for each customer, those already at the table that they choose."""
    seated: dict[Hashable, int] = {}
    company = []
    for customer, label in enumerate(sequence("labels", labels, "[0, 1, 1]")):
        try:
            already = seated.get(label, 0)
        except TypeError:
            raise TypeError(
                f"labels must be hashable, but labels[{customer}] is {arguments.shown(label)}"
            ) from None
        # NaN is unequal to itself, and pandas' NA answers neither True nor False.
        if not already and not ((same := label == label) is True or same is np.True_):
            raise ValueError(f"labels must name a table for everyone, but labels[{customer}] is {label}")
        company.append(already)
        seated[label] = already + 1
    return company


def _seating(labels: Iterable[Hashable], alpha: Any, *, log: bool) -> Any:
    company = _company(labels)

    def formula(a: Any, ops: Arithmetic) -> Any:
        # The first customer has no choice.
        return ops.product((others or a) / (a + i) for i, others in enumerate(company) if i)

    return evaluate_probability(formula, alpha, len(company), company.count(0), log=log)


def crp_probability(labels: Iterable[Hashable], alpha: Any) -> Any:
    """The probability of a seating, as the product of each customer's choice.

    With i customers seated, the next joins a table of m with probability m/(α+i), and opens a new one
    with probability α/(α+i).

    Parameters
    ----------
    labels : sequence
        The table of each customer, in order of arrival. Any hashable values will do.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    number of the same kind as `alpha`
        A Fraction for an int.

    Examples
    --------
    >>> crp_probability([1, 2, 2, 1, 1, 3], 1), crp_probability("aababc", 1)
    (Fraction(1, 360), Fraction(1, 360))
    """
    return _seating(labels, alpha, log=False)


def log_crp_probability(labels: Iterable[Hashable], alpha: Any) -> Any:
    """The natural logarithm of `crp_probability`: a float, unless `alpha` is from SymPy or mpmath.

    Examples
    --------
    >>> round(log_crp_probability([0, 1] * 1000, 1.0), 6)
    -1396.083504
    """
    return _seating(labels, alpha, log=True)


def sample_crp(n: int, alpha: Any, rng: int | np.random.Generator | None = None) -> np.ndarray:
    """Seat n customers by the Chinese restaurant process.

    Parameters
    ----------
    n : whole number up to 100,000,000
        The number of customers.
    alpha : positive number
        The concentration.
    rng : int, numpy.random.Generator or None
        A seed or a generator.

    Returns
    -------
    ndarray of n integers
        Each customer's table. Tables are numbered from 0 in order of first appearance.

    Examples
    --------
    >>> labels = sample_crp(1000, 2.0, rng=0)
    >>> labels.shape, int(labels[0]), int(np.bincount(labels).sum())
    ((1000,), 0, 1000)
    """
    n = arguments.count("n", n, limit=limits.SAMPLED_CUSTOMERS)
    alpha = arguments.positive("alpha", alpha)
    generator = arguments.random_generator(rng)
    labels = np.empty(n, dtype=np.int64)
    seated = tables = 0
    while seated < n:
        customers = np.arange(seated, min(n, seated + _BATCH))
        opens = generator.random(customers.size) < alpha / (alpha + customers)
        # Joining a table in proportion to its size is following an earlier customer chosen uniformly.
        follows = np.where(opens, customers, generator.integers(np.maximum(customers, 1)))
        founders = customers[opens]
        labels[founders] = np.arange(tables, tables + founders.size)
        _skip_to_seated(follows, seated)
        labels[customers] = labels[follows]
        seated, tables = seated + customers.size, tables + founders.size
    return labels


def _skip_to_seated(follows: np.ndarray, first: int) -> None:
    """Shorten each chain of followers until it ends at a founder, or before this batch."""
    waiting = np.flatnonzero(follows >= first)
    while waiting.size:
        leaders = follows[waiting]
        follows[waiting] = next_leaders = follows[leaders - first]
        waiting = waiting[(next_leaders >= first) & (next_leaders != leaders)]
