"""Ties, and what to do about each cause: rounding, copied rows, or values that a group of rows shares."""

import numpy as np

from .measurements import roughly_filled
from .pilot import COUNTS, SEARCH_PENALTY, Floats, Labels, Pilot, k_means

#: With fewer rows a value, one tied value is no sign of rounding, and a wide gap beside it is only chance.
_FEW_ROWS = 5
#: A coarser grid must hold this many standard errors more than its share of the rows.
_SURE = 4
#: Copies need more originals than this, and repeats more groups. Those are sought from so many columns.
_FEWEST, _FEW_GROUPS, _FINEST = 20, 7, 30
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
    if np.median(counts) > 2 and _unevenness(steps) > _UNEVEN:  # Doses and prices are evened out.
        even = np.convolve(np.pad(distinct, 2, "reflect", reflect_type="odd"), [0.25, 0.5, 0.25], "valid")
        return np.asarray(np.interp(which + 1 + noise, np.arange(len(even)), even) - values)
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
    if twins < len(rows) / 2 or len(rows) <= _FEWEST:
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


def find_repeats(Z: Floats) -> tuple[Labels, Floats, Labels] | None:
    """Some columns that describe groups of rows, such as schools; each group's values; each row's group."""
    found, rng = [np.unique(z[~np.isnan(z)], return_counts=True) for z in Z.T], np.random.default_rng(0)
    tied = np.flatnonzero([len(each) > _FEW_GROUPS and bool(np.median(each) >= 2) for _, each in found])
    chance = np.array([np.sum((found[j][1] / len(Z)) ** 2) for j in tied])
    for k in tied[np.argsort(chance, kind="stable")[:_FINEST]]:
        (values, counts), order = found[k], np.lexsort((rng.random(len(Z)), Z[:, k]))
        pairs = rng.choice(np.flatnonzero(np.diff(Z[order, k]) == 0), 2000)
        # How far beyond chance the rows that tie in column k tie in each other one.
        kappa = (np.mean(Z[order[pairs]] == Z[order[pairs + 1]], axis=0)[tied] - chance) / (1 - chance)
        block = tied[kappa > np.minimum(2 * chance, 0.7)]
        # A short list of values, some far more popular than others, is of prices and not of schools.
        least = max(_FEW_ROWS if len(block) == 1 else 2, 1.5 * counts.std() if len(values) <= _FEWEST else 0)
        if (drawn := _unevenness(np.diff(values)) > _RANDOM and np.median(counts) >= least) or len(block) > 1:
            tuples, groups = np.unique(rows := roughly_filled(Z[:, block]), axis=0, return_inverse=True)
            repeated = np.median(np.bincount(groups)) >= 2
            if repeated and (drawn or (len(tuples) > len(values) and find_copies(rows, len(block)))):
                return block, tuples, groups
    return None


def scattered(Z: Floats, block: Labels, tuples: Floats, groups: Labels, rng: np.random.Generator) -> Floats:
    """The values that m groups repeat in n rows, with noise that makes them count as m observations.

    A row keeps what its other columns and its group's rough cluster predict, and m / n of the variance of
    the rest. Noise makes that variance up, so covariances stay as they were. Far outliers have no say.
    """
    parts = tuples, np.delete(Z, block, axis=1)[:, : len(Z) // 10]  # Any more would predict by chance.
    X, others = (roughly_filled(np.where(np.abs(part) < 10, part, np.nan)) for part in parts)
    # A chance cluster of groups would be multiplied by their rows, so each one pays for the search.
    pilots = k_means(X, [k for k in COUNTS if k <= min(len(X) / 4, 32)])
    labels = max(pilots, key=lambda each: Pilot(X, each).score(1, 1) - SEARCH_PENALTY * each.max())[groups]
    known = np.hstack([labels[:, None] == np.unique(labels), others])
    rest = X[groups] - known @ np.linalg.lstsq(known, X[groups])[0]
    fresh = rng.standard_normal(rest.shape) @ np.linalg.qr(rest, mode="r") / np.sqrt(len(Z))
    noise = (np.sqrt(kept := len(X) / len(Z)) - 1) * rest + np.sqrt(1 - kept) * fresh
    return np.where(np.isnan(Z[:, block]), np.nan, tuples[groups] + noise)
