"""Rows with missing values, which are NaN.

A base measure falls into parts that are independent within a cluster: each category, each count, all the
measurements together. A part of which nothing was seen integrates to 1, so the row is left out of it. Only a
Gaussian part can be seen in some columns and not in others. The sampler imputes those gaps.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .family import Batch, LogDensities, marginal, provided
from .product import factors_of
from .protocol import BaseMeasure, Floats
from .validation import as_floats_with_gaps


class Part(NamedTuple):
    base: Any
    columns: np.ndarray


def parts(base: BaseMeasure, has_gaps: Any) -> Iterator[Part]:
    """Cut a base measure into independent parts, finely only among the columns that have gaps."""
    for factor, own in factors_of(base):
        columns, gappy = np.arange(own.start, own.stop), has_gaps[own]
        if not provided(factor, "has_independent_columns")():
            yield Part(factor, columns)
            continue
        for chosen in [np.flatnonzero(~gappy), *np.flatnonzero(gappy)[:, None]]:
            if len(chosen):
                yield Part(marginal(factor, chosen), columns[chosen])


def to_impute(X: Floats, base: BaseMeasure) -> np.ndarray:
    """Which cells are gaps in a part that their row cannot be left out of."""
    gaps = np.isnan(X)
    for part in parts(base, gaps.any(axis=0)) if gaps.any() else []:
        gaps[:, part.columns] &= ~gaps[:, part.columns].all(axis=1, keepdims=True)
        if (cut := gaps[:, part.columns].any(axis=1)).any() and not provided(part.base, "ellipsoid")():
            raise ValueError(
                f"Row {cut.argmax()} of X lacks some of the columns {part.columns.tolist()}, which a "
                f"{type(part.base).__name__} models together. It can leave out all of them, or none."
            )
    return gaps


def with_stand_ins(X: Floats, base: BaseMeasure) -> Floats:
    """Fill each gap with another row's value, so that code which knows nothing of gaps can read the rest."""
    gaps = np.isnan(X)
    if not gaps.any():
        return X
    X, rng, domains = X.copy(), np.random.default_rng(0), provided(base, "domains")()
    for j in np.flatnonzero(gaps.any(axis=0)):
        seen, domain = X[~gaps[:, j], j], domains[j % len(domains)]
        allowed = domain.low if domain.codes else np.clip(0.5 + domain.whole / 2, domain.low, domain.high)
        X[gaps[:, j], j] = rng.choice(seen, gaps[:, j].sum()) if len(seen) else allowed
    return X


def as_rows_with_gaps(X: ArrayLike, base: BaseMeasure) -> Floats:
    """Return ``base.as_rows(X)``, but let NaN through."""
    values = as_floats_with_gaps("X", X)
    if not (gaps := np.isnan(values)).any():
        return provided(base, "as_rows")(values)
    values = values.reshape(-1, getattr(base, "dim", 1)) if values.ndim < 2 else values
    rows = provided(base, "as_rows")(with_stand_ins(values, base) if values.ndim == 2 else values)
    return np.where(gaps.reshape(rows.shape), np.nan, rows)


def posteriors(base: BaseMeasure, rows: Floats, sizes: np.ndarray, has_gaps: np.ndarray) -> Batch:
    """Return `Family.posteriors` for rows that lack whole parts, and for points that lack any values.

    ``has_gaps`` says in which columns either may have them.
    """
    if not has_gaps.any():
        return provided(base, "posteriors")(rows, sizes)
    cluster, found = np.repeat(np.arange(len(sizes)), sizes), list(parts(base, has_gaps))
    batches = []
    for part in found:
        present = np.flatnonzero(~np.isnan(rows[:, part.columns[0]]))
        counts = np.bincount(cluster[present], minlength=len(sizes))
        batch = provided(part.base, "posteriors")(rows[np.ix_(present, part.columns)], counts)
        batches.append(_of_what_is_seen(batch, len(sizes)))
    return Batch.product(batches, [part.columns for part in found])


def _of_what_is_seen(batch: Batch, count: int) -> Batch:
    def widened(whole: LogDensities, partial: LogDensities | None, count: int) -> LogDensities:
        def log_densities(points: Floats) -> Floats:
            gaps, found = np.isnan(points), np.zeros((count, len(points)))
            if (complete := ~gaps.any(axis=1)).any():
                found[:, complete] = whole(points[complete])
            if (cut := ~complete & ~gaps.all(axis=1)).any():
                if partial is None:
                    raise ValueError("This family's columns must be given all together, or all be missing.")
                found[:, cut] = partial(points[cut])
            return found

        return log_densities

    def left_out(which: np.ndarray, rows: Floats, seen: np.ndarray) -> Floats:
        found, present = np.zeros(len(rows)), seen.any(axis=1)
        if present.any():
            found[present] = batch.left_out(which[present], rows[present], seen[present])
        return found

    return batch._replace(
        log_predictive=widened(batch.log_predictive, batch.log_partial, count),
        sample=lambda which, rng: widened(batch.sample(which, rng), None, len(which)),
        left_out=left_out,
    )
