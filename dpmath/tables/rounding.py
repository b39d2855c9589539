"""Ties: those that rounding makes are spread out, and those that copying makes are merged.

Grids are read from the values, and never from their digits, so nothing depends on units or origin.
"""

import numpy as np

from .pilot import Floats, Labels

#: With fewer rows a value, one tied value is no sign of rounding, and a wide gap beside it is only chance.
_FEW_ROWS = 5
#: A coarser grid must hold this many standard errors more than its share of the rows.
_SURE = 4
#: Copies need more originals than this.
_FEWEST_ORIGINALS = 20
#: Beyond these degrees of `_unevenness`, values are on no grid, and are as good as random.
_UNEVEN, _RANDOM = 0.3, 0.7


def rounding_noise(values: Floats, rng: np.random.Generator) -> Floats:
    """What spreads each value over the interval that it stands for, if rounding has made many ties; else 0.

    Values heaped on a coarser grid than the rest are taken apart from them. Each width is read from the gaps
    nearby, as a logarithm needs. Uniform noise would leave a staircase, whose steps would become clusters.
    """
    distinct, which, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    noise, steps = rng.triangular(-1, 0, 1, len(values)), np.diff(distinct)
    if len(steps) == 0 or counts.mean() < (1.05 if np.count_nonzero(counts > 2) > 1 else _FEW_ROWS):
        return np.zeros(len(values))
    if (heaped := rng.random(len(values)) < _heaped_shares(distinct, counts)[which]).any():
        noise[heaped], noise[~heaped] = (rounding_noise(values[part], rng) for part in (heaped, ~heaped))
        least = distinct[0] - steps[0]  # A heap at 0 must not spread below the finer values.
        return np.asarray(np.abs(values + noise - least) + least - values) * (noise != 0)
    if np.median(counts) > 2 and (uneven := _unevenness(steps)) > _UNEVEN:
        # Doses and prices are evened out. Random values, as schools' means are, also crowd by chance.
        even = np.convolve(np.pad(distinct, 2, "reflect", reflect_type="odd"), [0.25, 0.5, 0.25], "valid")
        blur = 1.5 * len(steps) ** 0.75 * np.median(steps) * (uneven > _RANDOM)
        return np.asarray(np.interp(which + 1 + noise, np.arange(len(even)), even) - values + blur * noise)
    gaps = np.pad(steps, 2, constant_values=np.inf)
    nearest = np.minimum.reduce([2 * gaps[:-3], gaps[1:-2], gaps[2:-1], 2 * gaps[3:]])
    return np.select([counts >= _FEW_ROWS, counts > 1], [nearest, np.quantile(steps, 0.25)])[which] * noise


def _unevenness(steps: Floats) -> float:
    """How much neighbouring gaps usually differ: 0 on a grid, and log 3 between values drawn at random."""
    return float(np.median(np.abs(np.diff(np.log(steps))))) if len(steps) > 6 else 0.0


def _heaped_shares(distinct: Floats, counts: Labels) -> Floats:
    """For each value, the share of its rows that were rounded to the coarser grid with the most evidence."""
    best, shares = 0.0, np.zeros(len(distinct))
    finest, commonest = np.diff(distinct).min(), counts.argmax()
    # The grid is laid through the commonest value, which therefore cannot vouch for it.
    others = np.where(np.arange(len(counts)) == commonest, 0, counts)
    for step in np.sort(np.abs(distinct[np.argsort(-counts, kind="stable")[1:12]] - distinct[commonest])):
        chance = max(finest / step, 1e-3)
        phase = (distinct - distinct[commonest]) / step
        on = np.abs(phase - phase.round()) < chance / 4
        heaps, rest = others[on].sum(), others[~on].sum()
        if chance > 0.51 or not rest or np.count_nonzero(counts[on] > 2) < 3:
            continue
        excess = heaps - rest * chance / (1 - chance)
        evidence = excess / np.sqrt((heaps + rest) * chance / (1 - chance))
        # Beside evenly spaced clusters the other values crowd round the grid. Beside heaps they do not.
        crowding = others[~on] @ (np.cos(2 * np.pi * phase[~on]) + chance / (1 - chance)) / np.sqrt(rest / 2)
        if evidence > _SURE and crowding < 2.5 and excess > heaps / 4 and excess * np.log(1 / chance) > best:
            best, shares = excess * np.log(1 / chance), on * excess / heaps
    return shares


def find_copies(Z: Floats, n_measurements: int) -> tuple[Labels, Labels] | None:
    """If many rows are copies of others: the first row of each kind, and the kind of each row.

    Rows that agree because they were rounded are not copies. Such rows have about as many neighbours one
    rounding step away as they have twins; copied rows have far fewer.
    """
    if n_measurements == 0 or len(np.unique(Z[:, 0], equal_nan=False)) == len(Z):
        return None
    # Each row as one value, which sorts far faster than rows do.
    keys = np.ascontiguousarray(Z + 0.0).view(f"V{Z.itemsize * Z.shape[1]}").ravel()
    _, first, kinds, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    # Rows with little but gaps agree by chance.
    whole = ~np.isnan(Z[first, :n_measurements]).any(axis=1)
    rows, counts = Z[first[whole]], counts[whole]
    # Rows pile up at a floor or a ceiling without being copied, as all zeros or all full marks do.
    at_an_end = (rows == rows.min(axis=0, initial=np.inf)) | (rows == rows.max(axis=0, initial=-np.inf))
    twins = counts * (counts - 1) @ ~at_an_end[:, :n_measurements].all(axis=1)
    if twins < len(rows) / 2 or len(rows) <= _FEWEST_ORIGINALS:
        return None
    for j in range(n_measurements):
        distinct, which = np.unique(rows[:, j], return_inverse=True)
        lines = np.unique(np.delete(np.nan_to_num(rows, nan=-1), j, axis=1), axis=0, return_inverse=True)[1]
        heights = np.bincount(which, counts)
        # A step leads to the next value, or over the rare ones that lie between heaps.
        for common in heights >= np.outer([0, 1 / 8, 1 / 2], np.average(heights, weights=heights)):
            places = np.where(common[which], lines.ravel() * 2 * len(rows) + common.cumsum()[which], -2)
            _, lower, upper = np.intersect1d(places + 1, places, return_indices=True)
            on_a_grid = common.sum() < 50 or _unevenness(np.diff(distinct[common])) < _RANDOM
            if on_a_grid and (len(lower) > len(rows) / 2 or 3 * counts[lower] @ counts[upper] > twins):
                return None
    return np.unique(first[kinds], return_inverse=True)
