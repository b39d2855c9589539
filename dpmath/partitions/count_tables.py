"""Bell and Stirling numbers for arrays.

A recurrence makes every number up to some n far quicker than FLINT makes them one by one, but FLINT is far
quicker for a few. So each array is split between them. Costs are rough seconds, fitted to measurements.
"""

import math
from collections.abc import Callable
from itertools import accumulate

import numpy as np
from flint import fmpz

from dpmath import arguments

from . import limits

_SPARSEST = 30  # a recurrence pays while one n in this many is wanted
_FEWER = "Ask for fewer or smaller numbers."


def _dense_up_to(distinct: np.ndarray) -> int:
    return int(distinct[distinct <= _SPARSEST * np.arange(1, distinct.size + 1)].max(initial=0))


def _within_limit(seconds: float) -> None:
    name = "the estimated number of seconds that this array needs"
    arguments.within_limit(name, round(seconds), limits.TABLE_SECONDS, _FEWER)


def bell_table(n: np.ndarray) -> np.ndarray:
    """B_n for each entry of a flat array, by Bell's triangle."""
    distinct, position = np.unique(n, return_inverse=True)
    dense = _dense_up_to(distinct)
    sparse = distinct[distinct > dense]
    _within_limit((dense / 2800) ** 3 + ((sparse / 17_000) ** 2).sum())
    row, found = [fmpz(1)], {0: 1}
    for m in range(1, dense + 1):
        row = list(accumulate(row, initial=row[-1]))
        found[m] = int(row[0])
    found |= {m: int(fmpz.bell_number(m)) for m in sparse.tolist()}
    return np.array([found[m] for m in distinct.tolist()], dtype=object)[position]


def stirling_table(
    kind: int, n: np.ndarray, k: np.ndarray, entry: Callable[[int, int], int], row: Callable[[int], list[int]]
) -> np.ndarray:
    """Unsigned Stirling numbers for flat arrays with 0 < k < n: by recurrence, by row or by entry."""
    stride = int(n.max()) + 1
    pairs, position = np.unique(n * stride + k, return_inverse=True)
    n, k = np.divmod(pairs, stride)
    digits = round((n - k) @ np.log10(n if kind == 1 else k + 1))
    arguments.within_limit(
        "the estimated number of digits in the answer", digits, limits.TABLE_DIGITS, _FEWER
    )
    distinct, starts = np.unique(n, return_index=True)

    by_entry = np.add.reduceat(_entry_seconds(kind, n, k), starts)
    by_row = np.where(distinct <= limits.STIRLING_ROW, 1e-5 * distinct + (distinct / 4000) ** 2.3, np.inf)
    separately = np.minimum(by_entry, by_row)
    dense = _dense_up_to(distinct)
    most_k, most_gap = int(k[n <= dense].max(initial=0)), int((n - k)[n <= dense].max(initial=0))
    bits = most_gap * math.log2(1 + (dense if kind == 1 else most_k))
    by_recurrence = dense * (1 + min(most_k, most_gap)) * (bits + 1000) * 5e-11
    if by_recurrence > separately[distinct <= dense].sum():
        dense, by_recurrence = 0, 0
    _within_limit(by_recurrence + separately[distinct > dense].sum())

    spans = dict(zip(distinct.tolist(), map(slice, starts, [*starts[1:], n.size]), strict=True))
    found = np.empty(n.size, dtype=object)
    current = np.zeros(most_k + 1, dtype=object)
    current[0] = 1
    columns = np.arange(most_k + 1).astype(object)
    for m in range(1, dense + 1):
        # Only this band of the triangle leads to a wanted entry.
        low, high = max(1, m - most_gap), min(m, most_k) + 1
        ways = m - 1 if kind == 1 else columns[low:high]
        current[low:high] = ways * current[low:high] + current[low - 1 : high - 1]
        current[low - 1] = 0
        if m in spans:
            found[spans[m]] = current[k[spans[m]]]
    for (m, span), whole in zip(spans.items(), by_row < by_entry, strict=True):
        if m > dense:
            wanted = k[span].tolist()
            found[span] = np.array(row(m), dtype=object)[wanted] if whole else [entry(m, j) for j in wanted]
    return found[position]


def _entry_seconds(kind: int, n: np.ndarray, k: np.ndarray) -> np.ndarray:
    """FLINT sums k long terms, or, near the diagonal, builds a triangle of side n − k."""
    gap, bits = (n - k).astype(float), n * np.log2(n if kind == 1 else k + 1)
    by_sum = k * bits**1.2 * (5e-10 if kind == 1 else 3e-11)
    return 5e-6 + np.minimum(by_sum, 2e-7 * gap**2 * (1 + gap / 500))
