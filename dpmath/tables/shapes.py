"""The evidence on one column at a time: whether it holds several groups, and what shape it has."""

from typing import Any

import numpy as np
from scipy.special import digamma

from ..models.protocol import Floats

#: So many evenly spaced order statistics stand for a column, and EM takes so many steps.
_POINTS, _STEPS = 200, 15
#: How far beyond a column's short end its pivot may lie, in standard deviations, and the powers to try.
_REACHES, _POWERS = 2.0 ** np.arange(-10, 3.1, 0.5), np.array([1e-6, 0.15, 0.3, 0.5])
#: The bends to try for heavy tails, as shares of the central 80%.
_BENDS = 2.0 ** np.arange(-3.5, 1, 0.5)
#: A warp must gain so much on a single Gaussian, for each row, but within these bounds in all.
GAIN_A_ROW, GAIN_IN_ALL = 0.1, (7, 25)


def _order_statistics(values: Floats) -> Floats:
    n, count = values.shape[-1], min(values.shape[-1], _POINTS)
    return np.sort(values)[..., ((np.arange(count) + 0.5) * n / count).astype(np.intp)]


def evidence_for_groups(samples: Floats, n: int, groups: tuple[int, ...]) -> Floats:
    """For each sample, which stands for n values, the BIC log evidence for several Gaussians over one."""
    points = _order_statistics(samples)
    centred = points[:, None] - points.mean(axis=1)[:, None, None]
    x = centred / (centred.std(axis=2, keepdims=True) + 1e-300)
    m, best = x.shape[2], np.full(len(x), -np.inf)
    # EM starts from pieces of equal size, and from pieces of equal length.
    by_length = (x - x[..., :1]) / (np.ptp(x, axis=2, keepdims=True) + 1e-9)
    x, place = np.concatenate([x, x]), np.concatenate([np.broadcast_to(np.arange(m) / m, x.shape), by_length])
    for k in groups:
        shares = ((place * k).astype(int) == np.arange(k)[:, None]).astype(float)
        for _ in range(_STEPS):
            sizes = shares.sum(axis=2, keepdims=True) + 1e-9
            squares = (x - (shares * x).sum(axis=2, keepdims=True) / sizes) ** 2
            scatter = (shares * squares).sum(axis=2, keepdims=True)
            # A pinch of the pooled variance keeps a piece from collapsing on a point.
            variances = (scatter + scatter.sum(axis=1, keepdims=True) / m + 1e-9) / (sizes + 1)
            shares = sizes / m / np.sqrt(variances) * np.exp(-np.minimum(squares / variances / 2, 600))
            densities = shares.sum(axis=1, keepdims=True)
            shares /= densities
        gain = n * (np.log(densities).mean(axis=(1, 2)) + 0.5) - 1.5 * (k - 1) * np.log(n)
        best = np.maximum(best, gain.reshape(2, -1).max(axis=0))
    return best


def evidence_for_flat(samples: Floats) -> Floats:
    """The log evidence for a uniform density over a Gaussian. Overlapping groups lack its sharp edges."""
    n, spans = samples.shape[-1], np.ptp(samples, axis=-1) / (samples.std(axis=-1) + 1e-300)
    return np.asarray(n * np.log(np.sqrt(2 * np.pi * np.e) / np.maximum(spans, 2)) - 2 * np.log(n))


def directions_with_gaps(Z: Floats) -> Floats:
    """Up to three columns, or one slanting line, that look flat but are spaced as a row of groups is."""
    (n, d), run = Z.shape, max(4, len(Z) // 250)
    if n < 20:
        return np.zeros((d, 0))
    lines = np.hstack([np.eye(d), _least_kurtosis(Z - Z.mean(axis=0))]) if n > 10 * d > 10 else np.eye(d)
    spacings = np.diff(np.sort(along := lines.T @ Z.T)[:, ::run]) + 1e-9
    unevenness = np.log(spacings.mean(axis=1)) - np.log(spacings).mean(axis=1) + digamma(run) - np.log(run)
    evidence = np.where(evidence_for_flat(along) > 0, n * unevenness - 4 * np.sqrt(n / 2 / run), 0)
    evidence[d:] -= 2 * d  # These were fitted to the rows.
    best = np.argsort(-evidence[:d])[:3] if evidence.argmax() < d else evidence.argmax(0, keepdims=True)
    return lines[:, best[evidence[best] > 0]]


def _least_kurtosis(Z: Floats) -> Floats:
    """Where a fixed-point iteration leads from the first and the last principal axes."""
    covariance = Z.T @ Z / len(Z) + 1e-9 * np.eye(Z.shape[1])
    lines, regression = np.linalg.eigh(covariance)[1][:, [0, 1, -1]], np.linalg.solve(covariance, Z.T)
    for _ in range(2 * _STEPS):
        along = Z @ lines / np.sqrt(np.vecdot(lines.T, lines.T @ covariance) + 1e-300)
        lines = regression @ np.clip(along * (6 - along * along), -6, 6) / len(Z)
    return lines


def warped(x: Floats, pivot: Any, bend: Any, power: Any) -> Floats:
    """Nearly |x − pivot| to the power, or its logarithm, many bends from the pivot; but smooth through it."""
    return np.asarray(np.sinh(power * np.arcsinh(np.clip((x - pivot) / bend, -1e300, 1e300))) / power)


def unwarped(y: Floats, pivot: Any, bend: Any, power: Any) -> Floats:
    return np.asarray(pivot + bend * np.sinh(np.arcsinh(power * y) / power))


def log_warp_slope(y: Floats, pivot: Any, bend: Any, power: Any) -> Floats:
    """The log of the slope of `warped`, where its value is y."""
    t = np.arcsinh(power * y) / power
    return np.asarray(np.logaddexp(power * t, -power * t) - np.logaddexp(t, -t) - np.log(bend))


def choose_warp(values: Floats, ranked: bool) -> tuple[float, ...]:
    """The pivot, bend and power of the warp with the most evidence, or () if none is best.

    The pivot is fitted, so the origin does not matter. Each scale may hold several groups, since a small
    group beside a large one looks skewed too. A flat column is warped only if it may be a rank.
    """
    if (n := len(values)) < 20 or not (spread := values.std()):
        return ()
    x, z, width = _order_statistics(values), (values - values.mean()) / spread, np.ptp(values).item()
    skew, needed = z @ z**2 / n, np.clip(GAIN_A_ROW * n, *GAIN_IN_ALL)
    if ranked and evidence_for_flat(values) > needed and not directions_with_gaps(values[:, None]).size:
        return float(values.min() + width / 2), 0.8 * width, 4.0  # This comes nearest to a Gaussian.
    tried, (low, middle, high) = [], x[[len(x) // 10, len(x) // 2, -1 - len(x) // 10]]
    # Tails count if both are long. A small group lies on only one side.
    if z**2 @ z**2 > 4 * n and abs(low + high - 2 * middle) < (high - low) / 4:
        tried += [(middle, bend, _POWERS[0], GAIN_IN_ALL[0]) for bend in (high - low) * _BENDS]
    if n * skew**2 / 4 >= needed:  # A warp gains about skew² / 12 for each row.
        ends = np.sort(values)[[0, 4] if skew > 0 else [-1, -5]]
        reaches = np.maximum(spread * _REACHES, np.ptp(ends))  # Or new values would often pass the pivot.
        tried += [(ends[0] - np.sign(skew) * r, r / 2, power, needed) for power in _POWERS for r in reaches]
    *warps, least = np.reshape(tried, (-1, 4)).T[..., None]
    y = warped(x, *warps)
    gains = n * (log_warp_slope(y, *warps).mean(axis=1) - np.log(y.std(axis=1) / x.std()))
    if not tried or gains[best := gains.argmax()] < least[best]:
        return ()
    plain, bent = np.maximum(evidence_for_groups(np.array([x, y[best]]), n, (2, 3, 5)), 0)
    return tuple(map(float, tried[best][:3])) if gains[best] + bent - np.log(n) / 2 > plain else ()
