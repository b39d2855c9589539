"""Whether the chains agree on the two things that a reader takes away: the partition and the density.

The idea is R-hat's. If the chains have forgotten where they started, two draws from different chains are no
further apart than two draws from the same chain. Nothing here is judged by the cluster count: chains can
differ on a few stray rows and agree on all that matters, or share a count and have different clusters.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from dpmath.posterior import density, partition
from dpmath.posterior.labels import evenly, some_rows
from dpmath.posterior.rows import Rows

# Chains may differ by a floor, below which no reader would care, plus a share of the posterior's own spread.
PARTITION_FLOOR = 0.05  # bits of variation of information
DENSITY_FLOOR = 0.05  # mean absolute difference of log density
SHARE_OF_SPREAD = 0.25

DRAWS = 128  # compared in all, shared among the chains
FEWEST_DRAWS = 4  # in a chain
PARTITION_ROWS = 600
DENSITY_ROWS = 20_000
LABEL_BUDGET = 400_000
PROBES = 100  # rows at which the densities are compared


class ConvergenceWarning(UserWarning):
    """The chains disagree, so the results may depend on where they started."""


@dataclass(frozen=True)
class Disagreement:
    """The two sets of draws that come closest to the limit, or go furthest past it.

    Attributes
    ----------
    between : str
        Which two they are: two chains, or the early and the late draws.
    excess : float
        The mean distance from a draw of one to a draw of the other, less the mean distance within them.
    limit : float
        The largest excess that is accepted.
    """

    between: str
    excess: float
    limit: float

    @property
    def acceptable(self) -> bool:
        return self.excess <= self.limit


@dataclass(frozen=True, repr=False)
class Convergence:
    """A verdict on the chains, which is true when they agree.

    Attributes
    ----------
    partition, density : Disagreement or None
        In bits of variation of information, and in log density. None if there were too few draws to judge.
    chains, draws : int
        The number of chains, and the length of each.
    """

    partition: Disagreement | None
    density: Disagreement | None
    chains: int
    draws: int

    @property
    def converged(self) -> bool:
        """Whether the chains agree on both the partition and the density."""
        return all(found is not None and found.acceptable for found in (self.partition, self.density))

    @property
    def message(self) -> str:
        """The verdict in words, with what to do if it is bad."""
        if self.partition is None or self.density is None:
            return (
                f"Convergence cannot be judged from fewer than {FEWEST_DRAWS} kept draws a chain. "
                "Run again with more draws."
            )
        found = [("partition", self.partition, " bits"), ("density", self.density, " in log density")]
        if self.converged:
            figures = [
                f"the {name} (excess {max(worst.excess, 0):.2f}{unit}, limit {worst.limit:.2f})"
                for name, worst, unit in found
            ]
            agree = f"agree on {' and '.join(figures)}."
            if self.chains == 1:
                return f"Early and late draws {agree} But one chain cannot show that it is stuck."
            return f"The chains {agree}"
        faults = [
            f"{worst.between} disagree on the {name} "
            f"(excess {worst.excess:.2f}{unit}, limit {worst.limit:.2f})"
            for name, worst, unit in found
            if not worst.acceptable
        ]
        longer = max(5 * self.draws, 500)
        return (
            f"The sampler has not converged: {'; '.join(faults)}. The result may depend on the seed. "
            f"Run again for longer, say with draws={longer} and warmup={longer}. If the chains still "
            "disagree, dp.plots.traces(post) shows which are stuck. "
            "Then try fewer columns, or transform skewed ones."
        )

    def __bool__(self) -> bool:
        return self.converged

    def __repr__(self) -> str:
        return self.message


def judge(data: Rows, base: Any, labels: np.ndarray, seatings: density.Seatings, draws: int) -> Convergence:
    """Compare chains, given their ``labels`` (chain, kept draw, n) and the ``seatings`` of those draws."""
    chains, kept, n = labels.shape
    if kept < FEWEST_DRAWS:
        return Convergence(None, None, chains, draws)

    def sample(rows: np.ndarray) -> tuple[Rows, np.ndarray, density.Seatings]:
        wanted = min(DRAWS, LABEL_BUDGET // len(rows))
        chosen = evenly(kept, max(wanted // chains, 8))
        some = labels[np.ix_(np.arange(chains), chosen, rows)].reshape(-1, len(rows))
        return data.only(rows).at(chosen), some, seatings.at(chosen)

    partitions = partition.distances(sample(some_rows(n, PARTITION_ROWS))[1])
    rows, drawn, seated = sample(some_rows(n, DENSITY_ROWS))
    curves = density.Mixtures(rows, base, drawn, seated).log_predictive(
        rows.take(0, some_rows(len(rows.data), PROBES))
    )
    densities = np.array([np.abs(curves - curve).mean(axis=1) for curve in curves])
    return Convergence(
        _worst(partitions, chains, PARTITION_FLOOR), _worst(densities, chains, DENSITY_FLOOR), chains, draws
    )


def _worst(distance: np.ndarray, chains: int, floor: float) -> Disagreement:
    """Compare every two chains, given the distances between all their draws, chain after chain."""
    position = np.arange(len(distance)).reshape(chains, -1)
    pairs = {f"chains {a} and {b}": (position[a], position[b]) for a, b in combinations(range(chains), 2)}
    # Chains that drift together agree with each other, but not with their own past.
    early, late = np.array_split(position, 2, axis=1)
    pairs["the early and late draws"] = (early.ravel(), late.ravel())
    found = []
    for name, (a, b) in pairs.items():
        within = sum(distance[np.ix_(own, own)].sum() / (len(own) * (len(own) - 1)) for own in (a, b)) / 2
        excess = distance[np.ix_(a, b)].mean() - within
        found.append(Disagreement(name, float(excess), float(floor + SHARE_OF_SPREAD * within)))
    return max(found, key=lambda pair: pair.excess / pair.limit)
