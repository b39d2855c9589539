"""The few directions in which clusters differ, and one Gaussian that all share beyond them."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from ..models.components import Components
from .measurements import typical_rows
from .pilot import FEW_COLUMNS, Floats, evidence_for_clusters
from .shapes import directions_with_gaps, evidence_for_flat, evidence_for_groups

#: Clusters differ in no more directions than this: each holds a covariance matrix of that size.
MOST_DIRECTIONS = 32
#: All the columns predict better, so they are kept if they have this share of the best evidence.
_NEARLY = 0.6
#: A log Bayes factor that leaves little doubt of clusters, and the leading components taken without one.
_CLEAR, _UNPICKED = 3, 4
#: A column of noise takes about so much of that factor, so beyond this it hides nothing.
_COST_OF_NOISE = 50
_COUNTS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 26)
_ROWS, _COVARIANCE_ROWS, _FOLDS, _FAR, _TAILS = 1000, 20_000, 4, 30, 1e-8


def choose_components(table: Floats) -> Components | None:
    """The components with the most evidence for clusters, or None for all columns.

    The candidates are the leading principal components, and the columns and components that show groups on
    their own. Every candidate models all the columns, so its evidence over one Gaussian can be compared.
    """
    if table.shape[1] < 3 or len(Z := typical_rows(table, _COVARIANCE_ROWS)) < _FOLDS:
        return None
    # A sweep costs the rows times the square of the directions, so a long table gets fewer.
    d, most = Z.shape[1], min(MOST_DIRECTIONS, max(Z.shape[1] // 3, 11, int(1000 / len(table) ** 0.5)))
    n, leading = len(rows := typical_rows(Z, _ROWS)), min(most, d - 1, len(Z) // 4)
    # A few columns are reduced only if they hide the groups, and there are rows enough to choose by.
    if d <= FEW_COLUMNS and (n < 10 * d or evidence_for_clusters(rows) > _COST_OF_NOISE * d):
        return None
    pool = np.hstack([np.eye(d), _principal_axes(Z)[:, :leading], directions_with_gaps(rows)])
    scores = rows @ (pool := pool / np.maximum((rows @ pool).std(axis=0), 1e-6))
    alone = evidence_for_groups(scores.T[: d + leading], n, (2, 3))
    alone[evidence_for_flat(scores.T[: d + leading]) > alone.clip(0)] = -np.inf
    ranked = [j for j in np.argsort(-alone).tolist() if alone[j] > -3]  # Weak alone may tell beside others.
    rankings = [range(d, d + leading), [j for j in ranked if j < d], [j for j in ranked if j >= d]]

    @cache
    def weigh(chosen: frozenset[int]) -> float:
        z, axes = scores[:, sorted(chosen)], [j - d for j in chosen if j >= d]
        # A column beside components that nearly span it makes a thin slab, which would pass for clusters.
        collinear = np.linalg.svd(z, compute_uv=False)[-1] < (0.1 if axes else 1e-3) * np.sqrt(len(z))
        # Some of many columns look grouped by chance, so a set pays for the others that it was chosen from.
        ways = math.comb(d, len(chosen) - len(axes)) * math.comb(max(axes, default=0) + 1, len(axes))
        return -np.inf if collinear else evidence_for_clusters(z) - math.log(ways)

    def best_prefix(ranking: Sequence[int]) -> frozenset[int]:
        """The best of the ranking's first so many, giving up after two steps that bring nothing."""
        tried: list[frozenset[int]] = []
        for count in sorted({min(count, len(ranking), most) for count in _COUNTS} - {0}):
            if len(tried) > 2 and max(tried, key=weigh) not in tried[-2:]:
                break
            tried.append(frozenset(ranking[:count]))
        return max(tried, key=weigh, default=frozenset())

    first, columns, others = map(best_prefix, rankings)
    candidates = first, columns, others, first | columns, frozenset(range(d + leading, pool.shape[1]))
    best = max((each for each in candidates if 0 < len(each) <= most), key=weigh)
    kept = d <= MOST_DIRECTIONS and weigh(frozenset(range(d))) > _NEARLY * weigh(best) > 0
    if kept or (d <= FEW_COLUMNS and weigh(best) < _CLEAR):
        return None
    if weigh(best) < _CLEAR and weigh(unpicked := frozenset(range(d, d + min(leading, _UNPICKED)))) > -np.inf:
        best = unpicked  # The sampler would find groups in directions picked for seeming to have them.
    # A row with a fill value in a column that the directions ignore must still stand apart.
    hidden = (np.abs(table) > _FAR)[np.abs(np.nan_to_num(table) @ pool[:, list(best)]).max(axis=1) < _FAR]
    best |= set(np.unique(hidden[hidden.any(axis=1)].argmax(axis=1))[:FEW_COLUMNS].tolist())
    directions = pool[:, sorted(best)]
    return Components(directions, _shared_covariance(Z, Z @ directions), _TAILS) if len(best) < d else None


def _principal_axes(Z: Floats) -> Floats:
    tall = len(Z) > Z.shape[1]
    axes = np.linalg.eigh(Z.T @ Z)[1][:, ::-1] if tall else np.linalg.svd(Z, full_matrices=False)[2].T
    # An axis has no sign of its own, and rounding errors must not choose one.
    return np.asarray(axes * np.sign(np.cos(np.arange(len(axes))) @ axes))


def _shared_covariance(Z: Floats, z: Floats) -> Floats:
    """The covariance of the regression on z, and of what it leaves.

    The rows that found a principal axis misstate the variance along it, so that is measured on held-out ones.
    """
    from scipy.optimize import isotonic_regression  # Slow to import, and narrow tables never need it.

    (n, d), fitted = Z.shape, z @ np.linalg.lstsq(z, Z)[0]
    spread = np.maximum((Z - fitted).std(axis=0), 1e-4)
    E, fold = (Z - fitted) / spread, np.random.default_rng(0).permutation(n) % _FOLDS
    count = max(1, min(d, np.count_nonzero(fold) - 1) - z.shape[1])
    held_out = np.vstack([E[fold == k] @ _principal_axes(E[fold != k])[:, :count] for k in range(_FOLDS)])
    along, others = np.square(held_out).mean(axis=0), d - count - z.shape[1]
    across = (np.square(E).sum() / n - along.sum()) / others if others > 0 else along[-1]
    *along, across = np.maximum(isotonic_regression(np.append(along, across), increasing=False).x, 1e-6)
    axes = _principal_axes(E)[:, :count]
    left = ((axes * (np.array(along) - across)) @ axes.T + across * np.eye(d)) * np.outer(spread, spread)
    return np.asarray(fitted.T @ fitted / n + left * (n + z.shape[1] + 2) / max(n - z.shape[1] - 2, 1))
