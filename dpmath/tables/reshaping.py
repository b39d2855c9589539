"""Make measurements fit for Gaussian clusters: spread out their ties, and warp other shapes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..language import mark
from .columns import Column
from .components import MOST_DIRECTIONS
from .measurements import are_correlated, centre_and_scale, is_inlier, typical_rows
from .pilot import FEW_COLUMNS, Floats, best_pilot
from .rounding import find_repeats, rounding_noise, scattered
from .shapes import choose_warp

#: The log likelihood a row that one warp, or all together, must gain within the clusters.
_GAIN_ALONE, _GAIN_TOGETHER = 0.3, 0.5


def reshaped(columns: Sequence[Column], Z: Floats) -> tuple[list[Column], Floats]:
    """The columns, saying what was done to them, and their standardised values after it.

    Left tied, values would lie on lines, and a cluster of no width along each line would fit best of all.
    """
    rng = np.random.default_rng(0)  # Fixed, so that the table alone decides what is fitted.
    plain, bent, Z, Y = list(columns), {}, Z.copy(), Z.copy()
    bounded = ~np.any(np.abs(Z) > 2, axis=0)  # As a flat column is. Related ones may be ranks.
    ranks = are_correlated(Z * bounded) if bounded.sum() > 1 else np.zeros_like(bounded)
    while found := find_repeats(np.where([column.n_groups for column in plain], np.nan, Z)):
        block, tuples, groups = found
        shared, tuples = reshaped([plain[j] for j in block], tuples)  # The groups are a table of their own.
        Z[:, block] = Y[:, block] = scattered(Z, block, tuples, groups, rng)
        for j, column in zip(block, shared, strict=True):
            reason = mark("{reason}, repeated in {count} groups", reason=column.reason, count=len(tuples))
            plain[j] = replace(column, reason=reason, step=0.0, n_groups=len(tuples))
    for j, column in [(j, column) for j, column in enumerate(plain) if not column.n_groups]:
        z = Z[inliers := is_inlier(Z[:, j]) & ~np.isnan(Z[:, j]), j]
        if (noise := rounding_noise(z, rng)).any():
            z, step = z + noise, float(f"{np.abs(noise).max() * column.scale:.2g}")
            reason = mark("{reason}, ties spread by up to {step}", reason=column.reason, step=f"{step:g}")
            plain[j], Z[inliers, j] = replace(column, reason=reason, step=step), z
        if warp := choose_warp(z, ranks[j]):
            bent[j] = _warped(plain[j], z, warp)
        Y[:, j] = bent[j].standardise(column.decode(Z[:, j])) if warp else Z[:, j]
    for j in _taken(plain, bent, Z, Y) if bent else []:
        plain[j], Z[:, j] = bent[j], Y[:, j]
    return plain, Z


def _taken(plain: list[Column], bent: dict[int, Column], Z: Floats, Y: Floats) -> list[int]:
    """The columns that have their shape within clusters too. One that the groups give helps to find them."""
    judged = list(bent)[:FEW_COLUMNS] if len(plain) > MOST_DIRECTIONS else slice(None)
    Z, Y = np.hsplit(typical_rows(np.hstack([Z, Y]), 1000), 2)
    gains, (before, shape) = np.zeros(len(plain)), best_pilot(Z[:, judged], most=13)
    gains[list(bent)] = [bent[j].log_slope(Y[:, j]).mean() + np.log(plain[j].scale) for j in bent]
    after, new_shape = best_pilot(Y[:, judged], most=13)
    better = after.score(*new_shape) + len(Y) * gains[judged].sum() > before.score(*shape)
    simpler = len(after.clusters) <= max(0.6 * len(before.clusters), 1)
    for rows in after.labels == np.flatnonzero(np.bincount(after.labels) > 4)[:, None]:
        gains += rows.mean() * np.log((Z[rows].var(axis=0) + 1e-9) / (Y[rows].var(axis=0) + 1e-9)) / 2
    # A column that is unrelated to the rest hides no groups that `choose_warp` did not see.
    alone = (gains > _GAIN_ALONE) | ~are_correlated(Y)
    return [j for j in bent if alone[j] or (better and (simpler or gains.sum() > _GAIN_TOGETHER))]


def _warped(column: Column, z: Floats, warp: tuple[float, ...]) -> Column:
    pivot, bend, power = column.centre + warp[0] * column.scale, warp[1] * column.scale, warp[2]
    distance = f"|x {'−+'[pivot < 0]} {abs(pivot):.4g}|"
    formula = f"{distance}^{power}" if power > 0.01 else f"log {distance}"
    reason = mark("{reason}, skewed: fitted as about {formula}", reason=column.reason, formula=formula)
    if power > 1:
        reason = mark("{reason}, flat: fitted with its ends stretched", reason=column.reason)
    elif z.min() < warp[0] < z.max():
        reason = mark("{reason}, heavy-tailed: fitted with its tails drawn in", reason=column.reason)
    bent = replace(column, reason=reason, centre=0.0, scale=1.0, warp=(pivot, bend, power))
    centre, scale = centre_and_scale(bent.standardise(column.decode(z)))
    return replace(bent, centre=centre, scale=scale)
