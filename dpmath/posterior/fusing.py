"""Report as one cluster the Gaussian pieces from which a mixture builds one skewed or flat bump.

Two clusters are looked at along the line that best tells them apart. They are fused if one bump, a two-piece
exponential-power density, has more evidence there than two Gaussians. docs/defaults.md has the measurements.
"""

import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import gammaln

from dpmath.models import factors_of
from dpmath.models.family import marginal
from dpmath.posterior.density import is_category
from dpmath.posterior.labels import by_size, some_rows

MOST_CLUSTERS = 40  # only the largest are compared
POINTS = 500  # order statistics that stand for the rows of a pair
FAR = 6.0  # standard deviations; the halves of a flat bump lie 3.5 apart
POWERS = np.array([1.25, 1.6, 2, 3, 5, 10, 30])[:, None]
DIP = 2.0
SLACK = 2.0
WIDE_DIP = 3.0


class Look(NamedTuple):
    """Two clusters seen along their line: the log evidence for one bump, and the depth of the dip between."""

    evidence: float
    dip: float


APART = Look(-math.inf, math.inf)


def fused(data: np.ndarray, base: Any, pieces: np.ndarray) -> np.ndarray:
    """The partition that is left when no two clusters make one bump. The clearest pair goes first."""
    if (coded := is_category(base)).all():
        return pieces
    gaussian, *others = (factor for factor, _ in factors_of(base))
    groups = {k: np.flatnonzero(pieces == k) for k in range(min(int(pieces.max()) + 1, MOST_CLUSTERS))}
    Z, codes, labels = data[:, ~coded], data[:, coded], pieces.copy()

    def look(a: int, b: int) -> Look:
        found = _look(Z[groups[a]], Z[groups[b]], gaussian)
        differ = found != APART and others and _differ(codes[groups[a]], codes[groups[b]], others[0])
        return APART if differ else found

    def fuse(members: list[int]) -> None:
        groups[members[0]] = np.concatenate([groups.pop(k) for k in members])
        labels[groups[members[0]]] = members[0]
        for pair in [pair for pair in pairs if set(pair) & set(members)]:
            del pairs[pair]
        pairs.update(
            {(min(k, members[0]), max(k, members[0])): look(members[0], k) for k in groups if k != members[0]}
        )

    pairs = {pair: look(*pair) for pair in combinations(groups, 2)}
    touching = np.zeros((len(groups), len(groups)), dtype=bool)
    for pair, found in pairs.items():
        touching[pair] = found != APART
    _, patches = connected_components(touching, directed=False)
    for patch in np.flatnonzero(np.bincount(patches) > 2):
        members = np.flatnonzero(patches == patch).tolist()
        if _is_one_box([Z[groups[k]] for k in members], gaussian):
            fuse(members)
    while ready := [pair for pair, found in pairs.items() if found.evidence > 0 and found.dip < DIP]:
        fuse(list(max(ready, key=pairs.__getitem__)))
    return by_size(labels)


def _differ(a: np.ndarray, b: np.ndarray, categorical: Any) -> bool:
    """Whether the categories pay for a fair part of the cost of saying which row is in which cluster."""
    gain = categorical.log_marginal(a) + categorical.log_marginal(b) - categorical.log_marginal(np.r_[a, b])
    return bool(gain > (gammaln(len(a) + len(b)) - gammaln(len(a)) - gammaln(len(b))) / 5)


def _look(a: np.ndarray, b: np.ndarray, gaussian: Any) -> Look:
    n, shift = len(a) + len(b), b.mean(axis=0) - a.mean(axis=0)
    residuals = np.r_[a - a.mean(axis=0), b - b.mean(axis=0)]
    within = (residuals.T @ residuals + gaussian.S_inv) / (n + gaussian.nu - gaussian.dim - 1)
    line = np.linalg.lstsq(within, shift)[0]
    if not 0 < (squared := line @ shift) < FAR**2:
        return APART
    u, v = ((rows - a.mean(axis=0)) @ line / math.sqrt(squared) for rows in (a, b))
    x = np.sort(np.r_[u, v])
    if squared < 1 or (dip := _dip(x, np.median(u), np.median(v))) > WIDE_DIP:
        return APART
    x = _thinned(x)
    # A few rows in a tail can be chosen in many ways, and some will fit a Gaussian of their own.
    chance = math.log(n * n / (4 * len(a) * len(b)))
    return Look(n * (_one_bump(x) - _two_gaussians(x, u, v)) + chance, dip)


def _thinned(x: np.ndarray) -> np.ndarray:
    count = min(len(x), POINTS)
    return np.sort(x)[((np.arange(count) + 0.5) * len(x) / count).astype(np.intp)]


def _is_one_box(clusters: list[np.ndarray], gaussian: Any) -> bool:
    """Whether independent columns of one bump each fit the rows better than the clusters' Gaussians do.

    Two tiles of a flat box may make an L, which no line shows as one bump. So the whole is tried too.
    """
    rows = np.vstack(clusters)
    n, rows = len(rows), rows[some_rows(len(rows), 4 * POINTS)]
    log_weights = np.log([[len(cluster) / n] for cluster in clusters])

    def mixture(columns: np.ndarray) -> float:
        own = marginal(gaussian, columns)
        logs = [own.posterior(cluster[:, columns]).log_predictive(rows[:, columns]) for cluster in clusters]
        return float(np.logaddexp.reduce(logs + log_weights).mean())

    every, bumps = np.arange(rows.shape[1]), [_one_bump(_thinned(column)) for column in rows.T]
    # What flat columns gain must not pay for hiding two groups in another.
    return sum(bumps) > mixture(every) and all(bumps[j] > mixture(every[[j]]) - SLACK / n for j in every)


def _dip(x: np.ndarray, low: float, high: float) -> float:
    """By how many standard errors the emptiest stretch between two centres falls short of both sides."""
    step = (high - low) / 12
    centres = low + step * np.arange(-2, 15)
    roots = 2 * np.sqrt(
        np.searchsorted(x, centres + 2.5 * step) - np.searchsorted(x, centres - 2.5 * step) + 0.375
    )
    sides = np.minimum(np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1])
    return float((sides - roots).max() / math.sqrt(2))


def _one_bump(x: np.ndarray) -> float:
    """The greatest mean log density ∝ exp(−|(x − mode) / scale|^power), with a scale for each side."""
    offsets = x - np.linspace(x[0], x[-1], 41)[:, None]
    terms = np.abs(offsets) ** POWERS[:, :, None]
    sides = sum((terms * side).mean(axis=2) ** (1 / (POWERS + 1)) for side in (offsets < 0, offsets > 0))
    log_widths = (np.log(POWERS) + (POWERS + 1) * np.log(sides)) / POWERS
    return float(np.max(-log_widths - 1 / POWERS - gammaln(1 + 1 / POWERS)))


def _two_gaussians(x: np.ndarray, u: np.ndarray, v: np.ndarray) -> float:
    """The mean log density of a mixture of two Gaussians, fitted by EM from the two clusters."""
    weights = np.array([[len(u)], [len(v)]]) / (len(u) + len(v))
    squares, variances = (x - np.array([[u.mean()], [v.mean()]])) ** 2, np.ones((2, 1))
    for _ in range(20):
        shares = weights / np.sqrt(2 * np.pi * variances) * np.exp(-np.minimum(squares / variances / 2, 600))
        densities = shares.sum(axis=0)
        shares /= densities
        sizes = shares.sum(axis=1, keepdims=True)
        squares = (x - (shares @ x)[:, None] / sizes) ** 2
        # Two rows' worth of the pooled variance, which is 1, keeps a piece from collapsing on a point.
        weights, variances = sizes / len(x), ((shares * squares).sum(axis=1, keepdims=True) + 2) / (sizes + 2)
    return float(np.log(densities).mean())
