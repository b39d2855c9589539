"""Ties: those that rounding makes, which are spread out, and those that copying makes, which are merged.

Grids are read from the values, and never from their digits, so nothing depends on units or origin.
"""

import numpy as np

from .measurements import rounding_step
from .pilot import Floats, Labels

#: Ties matter with so many rows a value or, as a long tail lowers that mean, if two values have three each.
_ROWS_A_VALUE = 5
#: A coarser grid must hold this many standard errors more than its share of the rows.
_SURE = 4
_FEWEST_ORIGINALS = 20


def rounding_widths(values: Floats, rng: np.random.Generator, on_a_grid: bool = False) -> Floats:
    """The width of the interval that each value stands for, where rounding has made many ties; else 0.

    Values heaped on a coarser grid than the rest are taken apart from them. Within one grid each width is
    read from the gaps nearby, so the logarithm of a rounded column is handled too.
    """
    values, widths = values.round(9), np.zeros(len(values))
    if len(np.unique(values)) > 0.95 * len(values):
        return widths
    distinct, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    heaped = rng.random(len(values)) < _heaped_shares(distinct, counts)[which]
    full = on_a_grid or len(values) >= _ROWS_A_VALUE * len(distinct)
    if heaped.any():
        widths[heaped] = rounding_widths(values[heaped], rng, on_a_grid=True)
        widths[~heaped] = rounding_widths(values[~heaped], rng)
    elif len(distinct) > 1 and (full or np.count_nonzero(counts > 2) > 1):
        gaps = np.pad(np.diff(distinct), 2, constant_values=np.inf)
        nearest = np.minimum.reduce([2 * gaps[:-3], gaps[1:-2], gaps[2:-1], 2 * gaps[3:]])
        if not full and (step := rounding_step(values)):  # Beside a few rows, a wide gap is only chance.
            nearest[counts < _ROWS_A_VALUE] = step
        widths = np.where(counts > 1, nearest, 0.0)[which]
    return widths


def _likely_steps(distinct: Floats, counts: Labels) -> Floats:
    """The distances from the commonest value to the next commonest ones, shortest first."""
    common = distinct[np.argsort(-counts, kind="stable")[:12]]
    return np.sort(np.abs(common[1:] - common[0]))


def _heaped_shares(distinct: Floats, counts: Labels) -> Floats:
    """For each value, the share of its rows that were rounded to the coarser grid with the most evidence."""
    best, shares = 0.0, np.zeros(len(distinct))
    if np.count_nonzero(counts > 2) < 4:
        return shares
    finest, commonest = np.diff(distinct).min(), counts.argmax()
    # The grid is laid through the commonest value, which therefore cannot vouch for it.
    others = np.where(np.arange(len(counts)) == commonest, 0, counts)
    for step in _likely_steps(distinct, counts):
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
    twins = np.sum(counts * (counts - 1))
    if twins < counts.sum() / 2 or len(rows) <= _FEWEST_ORIGINALS:
        return None
    for j in range(n_measurements):
        distinct, which = np.unique(rows[:, j], return_inverse=True)
        lines = np.unique(np.delete(np.nan_to_num(rows, nan=-1), j, axis=1), axis=0, return_inverse=True)[1]
        places = lines.ravel() * len(distinct) + which
        for step in _likely_steps(distinct, np.bincount(which, counts).astype(np.intp)):
            above = np.minimum(np.searchsorted(distinct, distinct + 0.999 * step), len(distinct) - 1)
            stepped = np.abs(distinct[above] - distinct - step) < step / 1000
            moved = np.where(stepped[which], places - which + above[which], -1)
            _, lower, upper = np.intersect1d(moved, places, return_indices=True)
            if len(lower) > len(rows) / 2 or 3 * np.sum(counts[lower] * counts[upper]) > twins:
                return None
    return np.unique(first[kinds], return_inverse=True)
