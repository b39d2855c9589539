"""Make measurements fit for Gaussian clusters: spread out their ties, and warp those that are skewed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .columns import Column
from .components import MOST_DIRECTIONS
from .measurements import centre_and_scale, is_tame, typical_rows
from .pilot import FEW_COLUMNS, Floats, best_pilot
from .rounding import rounding_widths
from .shapes import choose_warp


def reshaped(columns: Sequence[Column], Z: Floats) -> tuple[list[Column], Floats]:
    """The columns, saying what was done to them, and their standardised values after it.

    Left tied, values would lie on lines, and a cluster of no width along each line would fit best of all.
    The noise is triangular because uniform noise leaves a staircase, whose steps would become clusters.
    """
    rng = np.random.default_rng(0)  # Fixed, so that the table alone decides what is fitted.
    plain, bent, Z, Y = [], [], Z.copy(), Z.copy()
    for column, z, y in zip(columns, Z.T, Y.T, strict=True):
        tame = is_tame(z) & ~np.isnan(z)
        if (widths := rounding_widths(z[tame], rng)).any():
            z[tame] += widths * rng.triangular(-1, 0, 1, len(widths))
            step = float(f"{np.median(widths[widths > 0]) * column.scale:.2g}")
            column = replace(column, reason=f"{column.reason}, rounded to about {step:g}", step=step)
        plain.append(column)
        bent.append(_warped(column, z[tame]))
        y[:] = bent[-1].standardise(column.decode(z)) if bent[-1].warp else z
    if not (skewed := [j for j, column in enumerate(bent) if column.warp]):
        return plain, Z
    judged = skewed[:FEW_COLUMNS] if len(bent) > MOST_DIRECTIONS else slice(None)
    count = _clusters(Y[:, judged])
    # If the warps save no cluster, the skew lay between the groups and not within them.
    return (bent, Y) if count == 1 or count < _clusters(Z[:, judged]) else (plain, Z)


def _clusters(Z: Floats) -> int:
    return len(best_pilot(typical_rows(Z, 1000), most=13)[0].clusters)


def _warped(column: Column, z: Floats) -> Column:
    if not (found := choose_warp(z)):
        return column
    pivot, bend, power = column.centre + found[0] * column.scale, found[1] * column.scale, found[2]
    distance = f"|x {'−+'[pivot < 0]} {abs(pivot):.4g}|"
    formula = f"{distance}^{power}" if power > 0.01 else f"log {distance}"
    reason = f"{column.reason}, skewed: fitted as about {formula}"
    bent = replace(column, reason=reason, centre=0.0, scale=1.0, warp=(pivot, bend, power))
    centre, scale = centre_and_scale(bent.standardise(column.decode(z)))
    return replace(bent, centre=centre, scale=scale)
