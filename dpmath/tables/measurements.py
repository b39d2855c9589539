"""What misleads Gaussian clusters in a table of measurements: outliers, gaps and collinearity.

Nothing here depends on a column's units or origin.
"""

import numpy as np
from numpy.typing import NDArray

from .pilot import Floats

#: A residual this small, in units of its column's spread, is arithmetic noise.
_EXACT = 1e-5
#: With fewer rows than this to spare, a linear relation may be a coincidence.
_SPARE_ROWS = 10


def is_inlier(values: Floats) -> NDArray[np.bool_]:
    """Which values lie within three widths of the range of the central 98%. A gap does.

    The short side of a skewed column reaches less far. The test is made again with each different value
    counted once, so even a common fill value is an outlier.
    """
    ordered, inliers = np.sort(values[~np.isnan(values)]), np.ones(len(values), dtype=bool)
    for pool in (ordered, np.unique(ordered)):
        if len(pool) >= 5:
            trimmed = max(1, len(pool) // 100, min(5, len(pool) // 20))
            low, middle, high = pool[[trimmed, len(pool) // 2, -1 - trimmed]]
            # The middle of a handful of values is often narrow by chance.
            reaches = np.minimum(3 * (high - low), 5 * np.diff([low, middle, high]) + (high - low) / 2)
            below, above = reaches * max(1, 10 / len(pool)) ** 4 if high > low else (np.inf, np.inf)
            inliers &= ~((values < low - below) | (values > high + above))
    return inliers


def typical_rows(Z: Floats, most: int) -> Floats:
    """The rows on which structures are compared: a sample, less blanks and outliers, with gaps filled."""
    # The seed is fixed, so that the table alone decides what is fitted.
    Z = Z[np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(Z).all(axis=1)))[:most]]
    inliers = np.column_stack([is_inlier(column) for column in Z.T])
    whole = inliers.all(axis=1)
    return roughly_filled(Z[whole] if whole.mean() > 0.75 else np.where(inliers, Z, np.nan))


def roughly_filled(Z: Floats) -> Floats:
    """Each gap takes its value from the nearest row that has one. Means would line up as a false cluster."""
    filled = np.where(seen := ~np.isnan(Z), Z, 0)
    donors, known, gappy = filled[:500].copy(), seen[:500].astype(float), np.flatnonzero(~seen.all(axis=1))
    for rows in np.array_split(gappy, 1 + len(gappy) // 2000):
        squares = filled[rows] ** 2 @ known.T - 2 * filled[rows] @ donors.T + seen[rows] @ donors.T**2
        # A column that cannot be compared counts as between two rows drawn at random.
        squares += 2 * seen[rows] @ (1 - known.T) + np.random.default_rng(0).random(squares.shape) / 20
        for j in np.flatnonzero(~seen[rows].all(axis=0) & known.any(axis=0)):
            nearest = np.where(known[:, j], squares[~seen[rows, j]], np.inf).argmin(axis=1)
            filled[rows[~seen[rows, j]], j] = donors[nearest, j]
    return filled


def centre_and_scale(values: Floats) -> tuple[float, float]:
    """The mean and the standard deviation, outliers left out.

    >>> centre_and_scale(np.array([1.0, 3.0, 1.0, 3.0, 9999.0]))
    (2.0, 1.0)
    """
    inliers = values[is_inlier(values) & ~np.isnan(values)]
    width = float(np.ptp(inliers)) or 1.0
    # Squares are taken on a unit range, where they can neither overflow nor vanish.
    unit = (inliers - inliers[0]) / width
    return float(inliers[0] + width * unit.mean()), float(width * unit.std()) or 1.0


def looks_like_a_score(values: Floats) -> bool:
    """Whether there are four values or more, and their counts have one peak, but for chance."""
    roots = np.sqrt(np.unique(values[~np.isnan(values)], return_counts=True)[1])
    sides = np.minimum(np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1])
    return len(roots) > 3 and bool(np.all(sides - roots < 1))


def are_correlated(Z: Floats) -> NDArray[np.bool_]:
    """Which columns have a correlation with another that is over 0.2, and beyond chance for so many pairs."""
    n, d = (Z := typical_rows(Z, 2000)).shape
    Z = (Z - Z.mean(axis=0)) / np.maximum(Z.std(axis=0), 1e-9)
    return np.asarray(np.sum((Z.T @ Z / n) ** 2 > max(0.2**2, (10 + 4 * np.log(d)) / n), axis=0) > 1)


def linear_dependences(Z: Floats) -> dict[int, list[int]]:
    """Map each column that earlier ones determine, exactly or up to rounding, to those that it uses."""
    Z = Z[np.all([is_inlier(column) & ~np.isnan(column) for column in Z.T], axis=0)]
    if len(Z) <= _SPARE_ROWS:
        return {}
    # The columns of R have the lengths and angles of those of Z, and its diagonal has their residuals.
    R = np.asarray(np.linalg.qr((Z - Z.mean(axis=0)) / np.sqrt(len(Z)), mode="r"))
    dependences: dict[int, list[int]] = {}
    for j, size in enumerate(np.abs(R.diagonal())[: len(Z) - _SPARE_ROWS + 1]):
        step = np.quantile(gaps, 0.1) if 0 < len(gaps := np.diff(np.unique(Z[:, j]))) < len(Z) - 1 else 0
        if j and size <= np.clip(step / 2, _EXACT, 0.05) and Z[:, j].std() > 10 * size:
            kept = np.setdiff1d(range(j), list(dependences)).astype(np.intp)
            weights = np.abs(np.linalg.lstsq(R[:, kept], R[:, j])[0])
            dependences[j] = kept[weights > weights.max() / 100].tolist()
    return dependences
