"""Which columns tell the clusters apart. Only ranks are used, so units and skew change nothing."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from dpmath.posterior.labels import some_rows

MOST_BINS, SHUFFLES = 32, 8
# A trait is named if its strength is this great, and so many standard errors from none.
WEAKEST, STANDARD_ERRORS = 0.3, 3.0
# A few rows are never beyond chance. They have a trait if it sets them apart from nearly all the others.
DECISIVE = 0.95
# A column repeats others if they leave less than this share of its variance, in so many rows.
LEAST_NEWS, LIKENESS_ROWS = 0.2, 2000


class Trait(NamedTuple):
    """One way in which a cluster differs from the other rows.

    ``kind`` is "high", "low", "middling" or "extreme" for a measurement, and a level's code for a category.
    ``strength`` is the chance that a member has more of it than another row, less the chance of the reverse.
    """

    column: int
    kind: str | int
    strength: float


def relevance(values: np.ndarray, coded: bool, labels: np.ndarray) -> float:
    """The share of the clusters' entropy that a column removes, beyond what a shuffled column would.

    >>> labels = np.repeat([0, 1], 50)
    >>> relevance(np.arange(100.0), False, labels), relevance(np.arange(100.0) % 2, True, labels)
    (1.0, 0.0)
    """
    labels, values = labels[~np.isnan(values)], values[~np.isnan(values)]
    if len(values) < 2:
        return 0.0
    if not coded:
        bins = min(round(np.sqrt(len(values))), MOST_BINS)
        values = np.searchsorted(np.sort(values)[np.arange(1, bins) * len(values) // bins], values, "right")
    codes, width, rng = values.astype(np.intp), labels.max() + 1, np.random.default_rng(0)

    def doubt(codes: np.ndarray, labels: np.ndarray) -> float:
        return float(entr(np.bincount(codes * width + labels)).sum() - entr(np.bincount(codes)).sum())

    in_order = np.sort(codes), np.sort(labels)
    by_chance = np.mean([doubt(in_order[0], rng.permutation(in_order[1])) for _ in range(SHUFFLES)])
    return float(np.clip(1 - doubt(codes, labels) / by_chance, 0, 1)) if by_chance > 1e-9 else 0.0


def find_traits(rows: np.ndarray, coded: np.ndarray, labels: np.ndarray, clusters: int) -> list[list[Trait]]:
    """For each of the first so many clusters, the columns in which it stands out, strongest first."""
    found: list[list[Trait]] = [[] for _ in range(clusters)]
    for j, column in enumerate(rows.T):
        seen = ~np.isnan(column)
        values, groups = column[seen], np.minimum(labels[seen], clusters)
        inside = np.bincount(groups, minlength=clusters + 1)
        outside = len(values) - inside
        if coded[j]:
            codes = values.astype(np.intp)
            kinds: list[str | int] = list(range(codes.max(initial=0) + 1))
            counts = np.bincount(codes * len(inside) + groups, minlength=len(kinds) * len(inside))
            counts = counts.reshape(len(kinds), -1)
            strengths = counts / inside.clip(1) - (counts.sum(axis=1, keepdims=True) - counts) / outside.clip(
                1
            )
        else:
            ranks = _centred_ranks(values)
            high, far = (
                2 * np.bincount(groups, each, len(inside)) / (inside * outside).clip(1)
                for each in (ranks, _centred_ranks(np.abs(ranks)))
            )
            # A cluster at one end is far from the middle too, but "high" says more.
            far = np.where(np.abs(high) < np.abs(far) / 2, far, 0)
            kinds, strengths = ["high", "low", "extreme", "middling"], np.array([high, -high, far, -far])
        error = np.sqrt((1 / inside.clip(1) + 1 / outside.clip(1)) / 3)
        needed = np.clip(STANDARD_ERRORS * error, WEAKEST, DECISIVE)
        for k in np.flatnonzero(((strengths.max(axis=0) >= needed) & (outside > 0))[:clusters]):
            found[k].append(Trait(j, kinds[strengths[:, k].argmax()], float(strengths[:, k].max())))
    return [sorted(own, key=lambda trait: -trait.strength) for own in found]


def unlike_each_other(rows: np.ndarray, candidates: list[int], most: int) -> list[int]:
    """The first few candidate columns, without any whose ranks the earlier ones nearly determine."""
    rows = rows[some_rows(len(rows), LIKENESS_ROWS)]
    chosen: list[int] = []
    basis = np.zeros((len(rows), 0))
    for j in candidates:
        ranks, seen = np.zeros(len(rows)), ~np.isnan(rows[:, j])
        ranks[seen] = _centred_ranks(rows[seen, j])
        news = ranks - basis @ (ranks @ basis)
        if not chosen or news @ news > LEAST_NEWS * (ranks @ ranks):
            basis = np.column_stack([basis, news / (np.linalg.norm(news) or 1)])
            chosen.append(j)
        if len(chosen) == most:
            break
    return chosen


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks less their mean, with ties sharing one. SciPy's would cost a second to import."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts + len(values)) / 2)[which]
