"""Test a sampler's draws against the enumerated posterior."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ..models import BaseMeasure, GammaPrior, PartitionPrior
from ..samplers.exact import ExactPosterior, exact_posterior
from .frequencies import Event, assert_frequencies

# Partitions are tested one by one if they are among the most probable and should be seen this often.
MOST_PARTITIONS = 200
MIN_EXPECTED_VISITS = 10
PARTITIONS_SHOWN = 5


def assert_matches_posterior(
    labels: ArrayLike,
    X: ArrayLike,
    base: BaseMeasure,
    alpha: float | GammaPrior | None = None,
    false_alarm_rate: float = 1e-3,
    *,
    prior: PartitionPrior | None = None,
) -> None:
    """Assert that a sampler's draws come from the exact posterior over partitions.

    It compares with `exact_posterior` the frequency of each probable partition, of the others
    together, of each cluster count, and of each pair sharing a cluster. Four to six items that
    could be clustered in several ways make the sharpest test; the limit is 12.

    Parameters
    ----------
    labels : (draw, n) or (chain, draw, n) array
        In the order in which they were drawn, without the warm-up. Clusters may be numbered or
        named in any way, and differently in each draw.
    X, base, alpha, prior
        The problem that the sampler was given. ``base`` needs only ``log_marginal``.
    false_alarm_rate : float
        The most often that a correct sampler should fail, once its chain is long enough to have
        mixed.

    Raises
    ------
    AssertionError
        Saying which partitions are off and by how much, or that the draws are worth fewer than
        500 independent ones.

    Examples
    --------
    >>> from dpmath.models import NormalWishart
    >>> X, base = [3, 3.2], NormalWishart(mu0=0, beta=1 / 3, nu=15, S=0.1)
    >>> apart = np.random.default_rng(0).random(2000) < 0.1397
    >>> labels = np.column_stack([np.ones(2000), 1 + apart])
    >>> assert_matches_posterior(labels, X, base, alpha=1)
    >>> assert_matches_posterior(labels, X, base, alpha=3)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: The draws do not match the target...
    """
    __tracebackhide__ = True
    exact = exact_posterior(X, base, alpha, prior=prior)
    visited = visited_partitions(labels, exact)
    try:
        assert_frequencies(partition_events(visited, exact), false_alarm_rate)
    except AssertionError as failure:
        raise AssertionError(f"{failure}{_largest_differences(visited, exact)}") from None


def visited_partitions(labels: ArrayLike, exact: ExactPosterior) -> np.ndarray:
    """Return each draw's row in ``exact.partitions``, with the chains end to end."""
    n = exact.n
    try:
        draws = np.asarray(labels)
    except ValueError:
        raise ValueError(f"labels must be rectangular, with {n} labels in every draw.") from None
    if draws.ndim not in (2, 3) or draws.shape[-1] != n:
        raise ValueError(
            f"labels must have shape (draw, {n}) or (chain, draw, {n}), with one column for each row of X, "
            f"but its shape is {draws.shape}."
        )
    draws = draws.reshape(-1, n)
    if len(missing := np.argwhere(draws != draws)):
        raise ValueError(f"labels has a missing value for item {missing[0, 1]} in draw {missing[0, 0]}.")
    first_companion = (draws[:, :, None] == draws[:, None, :]).argmax(axis=2)
    clusters_opened = (first_companion == np.arange(n)).cumsum(axis=1)
    renumbered = np.take_along_axis(clusters_opened - 1, first_companion, axis=1)
    # Read as numbers in base n, the partitions are in increasing order.
    place_values = n ** np.arange(n - 1, -1, -1, dtype=np.int64)
    return np.searchsorted(np.einsum("pi,i->p", exact.partitions, place_values), renumbered @ place_values)


def partition_events(visited: np.ndarray, exact: ExactPosterior) -> list[Event]:
    """Return the events on which draws, as rows of ``exact.partitions``, are compared."""
    probable = np.argsort(-exact.probabilities)[:MOST_PARTITIONS]
    probable = probable[len(visited) * exact.probabilities[probable] >= MIN_EXPECTED_VISITS]
    draws, similarity = exact.partitions[visited], exact.similarity()
    counts = draws.max(axis=1) + 1
    return [
        *(
            Event(f"partition {blocks(exact.partitions[i])}", visited == i, exact.probabilities[i])
            for i in probable
        ),
        Event(
            "the rare partitions", ~np.isin(visited, probable), np.delete(exact.probabilities, probable).sum()
        ),
        *(Event(f"c = {c}", counts == c, exact.cluster_count_pmf[c]) for c in range(1, exact.n + 1)),
        *(
            Event(f"items {i} and {j} together", draws[:, i] == draws[:, j], similarity[i, j])
            for i, j in combinations(range(exact.n), 2)
        ),
    ]


def blocks(labels: np.ndarray) -> str:
    """Write a partition as its blocks of items, which are numbered from 0.

    >>> blocks(np.array([0, 1, 0]))
    '{0 2} {1}'
    """
    return " ".join(f"{{{' '.join(map(str, np.flatnonzero(labels == i)))}}}" for i in np.unique(labels))


def _largest_differences(visited: np.ndarray, exact: ExactPosterior) -> str:
    if len(visited) == 0:
        return ""
    seen = np.bincount(visited, minlength=len(exact.partitions)) / len(visited)
    worst = np.argsort(-np.abs(seen - exact.probabilities))[:PARTITIONS_SHOWN]
    return "\nThe partitions with the largest differences, with items numbered from 0:" + "".join(
        f"\n  {blocks(exact.partitions[i])}: seen {seen[i]:.4g}, expected {exact.probabilities[i]:.4g}"
        for i in worst
    )
