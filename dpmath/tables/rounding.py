"""Ties: those that rounding or groups of rows make are spread out, and those that copying makes are merged.

Grids are read from the values, and never from their digits, so nothing depends on units or origin.
"""

import numpy as np

from .measurements import roughly_filled, rounding_step, some_rows
from .pilot import Floats, Labels, best_pilot

#: Ties matter with so many rows a value or, as a long tail lowers that mean, if two values have three each.
_ROWS_A_VALUE = 5
#: A coarser grid must hold this many standard errors more than its share of the rows.
_SURE = 4
#: Copies need more originals than this, and repeats more groups. Those are sought from so many columns.
_FEWEST_ORIGINALS, _FEW_GROUPS, _FINEST = 20, 7, 30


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


def find_repeats(Z: Floats) -> tuple[Labels, Floats, Labels] | None:
    """Some columns that describe groups of rows, such as schools; each group's values; each row's group."""
    found, rng = [np.unique(z[~np.isnan(z)], return_counts=True) for z in Z.T], np.random.default_rng(0)
    tied = np.flatnonzero([len(each) > _FEW_GROUPS and bool(np.median(each) >= 2) for _, each in found])
    chance = np.array([np.sum((found[j][1] / len(Z)) ** 2) for j in tied])
    for k in tied[np.argsort(chance, kind="stable")[:_FINEST]]:
        (values, counts), order = found[k], np.lexsort((rng.random(len(Z)), Z[:, k]))
        pairs = (ties := np.flatnonzero(np.diff(Z[order, k]) == 0))[some_rows(len(ties), 2000)]
        # How far beyond chance the rows that tie in column k tie in each other one.
        kappa = (np.mean(Z[order[pairs]] == Z[order[pairs + 1]], axis=0)[tied] - chance) / (1 - chance)
        # The gaps of a grid change slowly, even after a logarithm.
        gridless = np.mean(np.abs(np.diff(np.log(np.diff(values)))) < 0.25) < 0.3
        for block in (tied[kappa > np.minimum(2 * chance, 0.7)], tied[kappa > 0.7]):
            if len(block) > 1 or (gridless and np.median(counts) >= _ROWS_A_VALUE):
                tuples, groups = np.unique(rows := roughly_filled(Z[:, block]), axis=0, return_inverse=True)
                repeated = np.median(np.bincount(groups)) >= 2
                if repeated and (gridless or (len(tuples) > len(values) and find_copies(rows, len(block)))):
                    return block, tuples, groups
    return None


def scattered(Z: Floats, block: Labels, tuples: Floats, groups: Labels, rng: np.random.Generator) -> Floats:
    """The values that m groups repeat in n rows, with noise that makes them count as m observations.

    A row keeps what its other columns and its group's rough cluster predict, and m / n of the variance of
    the rest. Noise makes that variance up, so covariances stay as they were. Far outliers have no say.
    """
    parts = tuples, np.delete(Z, block, axis=1)[:, : len(Z) // 10]  # Any more would predict by chance.
    X, others = (roughly_filled(np.where(np.abs(part) < 10, part, np.nan)) for part in parts)
    labels, kept = best_pilot(X, most=32)[0].labels[groups], len(tuples) / len(Z)
    known = np.hstack([labels[:, None] == np.unique(labels), others])
    rest = X[groups] - known @ np.linalg.lstsq(known, X[groups])[0]
    fresh = rng.standard_normal(rest.shape) @ np.linalg.qr(rest, mode="r") / np.sqrt(len(Z))
    noise = (np.sqrt(kept) - 1) * rest + np.sqrt(1 - kept) * fresh
    return np.where(np.isnan(Z[:, block]), np.nan, tuples[groups] + noise)
