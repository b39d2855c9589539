"""Set partitions, and the Bell and Stirling numbers that count them."""

import math
import operator
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from flint import fmpz, fmpz_poly

from dpmath import arguments

from . import limits
from .arithmetic import balanced
from .count_tables import bell_table, stirling_table
from .inputs import count_or_symbol, counts, elementwise, has_symbols, is_array, is_symbolic


def bell(n: Any) -> Any:
    """The Bell number B_n: the number of partitions of n items.

    Parameters
    ----------
    n : whole number up to 50,000, SymPy expression or array

    Returns
    -------
    int
        A SymPy expression for a symbol, and an array of Python ints for an array.

    Examples
    --------
    >>> [bell(n) for n in range(8)]
    [1, 1, 2, 5, 15, 52, 203, 877]
    >>> bell(30) == sum(stirling2_row(30))
    True
    """
    if is_array(n):
        if has_symbols(n):
            return elementwise(bell, n, dtype=object)
        n = counts("n", n, limit=limits.BELL)
        return bell_table(n.ravel()).reshape(n.shape)
    n = count_or_symbol("n", n)
    if is_symbolic(n):
        import sympy

        return sympy.bell(n)
    arguments.within_limit("n", n, limits.BELL)
    return int(fmpz.bell_number(n))


def _stirling(n: Any, k: Any, kind: int) -> Any:
    n, k = count_or_symbol("n", n), count_or_symbol("k", k)
    if is_symbolic(n) or is_symbolic(k):
        from .symbolic import Stirling1, Stirling2

        return (Stirling1 if kind == 1 else Stirling2)(n, k)
    if not 0 < k < n:
        return int(k == n)
    _within_stirling_limits(kind, n, n * min(k, n - k))
    return int(abs(fmpz.stirling_s1(n, k)) if kind == 1 else fmpz.stirling_s2(n, k))


def _within_stirling_limits(kind: int, n: int, work: int) -> None:
    most_items, most_work = limits.STIRLING[kind]
    arguments.within_limit("n", n, most_items)
    arguments.within_limit("n * min(k, n - k)", work, most_work)


def _table(n: Any, k: Any, kind: int, signed: bool = False) -> np.ndarray:
    entry, row = (stirling1, stirling1_row) if kind == 1 else (stirling2, stirling2_row)
    if has_symbols(n) or has_symbols(k):
        return elementwise(partial(stirling1, signed=True) if signed else entry, n, k, dtype=object)
    n, k = np.broadcast_arrays(counts("n", n), counts("k", k))
    table = (n == k).astype(int).astype(object)
    if (inside := (k > 0) & (k < n)).any():
        ns, ks = n[inside], k[inside]
        _within_stirling_limits(kind, int(ns.max()), int((ns * np.minimum(ks, ns - ks)).max()))
        table[inside] = stirling_table(kind, ns, ks, entry, row)
    if signed:
        table[(n - k) % 2 == 1] *= -1
    return table


def stirling1(n: Any, k: Any, signed: bool = False) -> Any:
    """The Stirling number of the first kind [n, k]: the permutations of n items with k cycles.

    It is the coefficient of α^k in the rising factorial AF(α, n).

    Parameters
    ----------
    n, k : whole numbers, SymPy expressions or arrays
        The number is 0 where k > n.
    signed : bool
        Multiply by (−1)^(n−k), which gives the coefficients of the falling factorial.

    Returns
    -------
    int
        A SymPy expression for a symbol, and an array of Python ints for an array.

    Examples
    --------
    >>> stirling1(9, 2), stirling1(9, 2, signed=True)
    (109584, -109584)
    >>> stirling1(10, 4) == 9 * stirling1(9, 4) + stirling1(9, 3)
    True
    """
    if is_array(n) or is_array(k):
        return _table(n, k, kind=1, signed=signed)
    value = _stirling(n, k, kind=1)
    if not signed:
        return value
    if is_symbolic(value):
        return (-1) ** (n - k) * value
    return -value if (int(n) - int(k)) % 2 else value


def stirling2(n: Any, k: Any) -> Any:
    """The Stirling number of the second kind {n, k}: the partitions of n items into k blocks.

    Parameters
    ----------
    n, k : whole numbers, SymPy expressions or arrays
        The number is 0 where k > n.

    Returns
    -------
    int
        A SymPy expression for a symbol, and an array of Python ints for an array.

    Examples
    --------
    >>> stirling2(26, 10)
    13199555372846848005
    >>> stirling2(10, 4) == 4 * stirling2(9, 4) + stirling2(9, 3)
    True
    """
    if is_array(n) or is_array(k):
        return _table(n, k, kind=2)
    return _stirling(n, k, kind=2)


def stirling1_row(n: int, signed: bool = False) -> list[int]:
    """The Stirling numbers of the first kind [n, k] for k = 0..n.

    Parameters
    ----------
    n : whole number up to 5,000
    signed : bool
        As in `stirling1`.

    Returns
    -------
    list of int

    Examples
    --------
    >>> stirling1_row(4)
    [0, 6, 11, 6, 1]
    """
    n = arguments.count("n", n, limit=limits.STIRLING_ROW)
    factors = (fmpz_poly([-i if signed else i, 1]) for i in range(n))
    return [int(coefficient) for coefficient in balanced(operator.mul, factors, fmpz_poly([1])).coeffs()]


def stirling2_row(n: int) -> list[int]:
    """The Stirling numbers of the second kind {n, k} for k = 0..n.

    Parameters
    ----------
    n : whole number up to 5,000

    Returns
    -------
    list of int

    Examples
    --------
    >>> stirling2_row(4)
    [0, 1, 7, 6, 1]
    """
    n = arguments.count("n", n, limit=limits.STIRLING_ROW)
    # The row is the convolution of j^n / j! with (-1)^j / j!. Working modulo a number above B_n loses
    # nothing and keeps the terms short, and a power of a prime above n lets us divide by j!.
    prime = fmpz(2**31 - 1)
    modulus = prime ** (fmpz.bell_number(n).bit_length() // 30 + 1)
    inverse_factorials = [pow(fmpz(math.factorial(n)), -1, modulus)]
    for j in range(n, 0, -1):
        inverse_factorials.append(inverse_factorials[-1] * j % modulus)
    inverse_factorials.reverse()
    powers = fmpz_poly([fmpz(j) ** n * inverse % modulus for j, inverse in enumerate(inverse_factorials)])
    signs = fmpz_poly([-inverse if j % 2 else inverse for j, inverse in enumerate(inverse_factorials)])
    row = powers.mul_low(signs, n + 1)
    return [int(row[k] % modulus) for k in range(n + 1)]


def set_partitions(n: int) -> Iterator[tuple[int, ...]]:
    """Yield every partition of n items, one at a time, in lexicographic order.

    Parameters
    ----------
    n : whole number
        There are `bell(n)` partitions: 115,975 of 10 items, and over a billion of 15.

    Returns
    -------
    iterator of tuples
        The label of each item's block. Blocks are numbered from 0 in order of first appearance.

    Examples
    --------
    >>> list(set_partitions(3))
    [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2)]
    >>> list(set_partitions(0))
    [()]
    """
    n = arguments.count("n", n, limit=limits.ENUMERATED_ITEMS)
    return _partitions(n) if n else iter([()])


def _partitions(n: int) -> Iterator[tuple[int, ...]]:
    labels = [0] * n
    blocks_before = [0] + [1] * (n - 1)
    while True:
        for labels[-1] in range(blocks_before[-1] + 1):
            yield tuple(labels)
        # Like an odometer: advance the last item that is not yet in a block of its own.
        item = n - 1
        while labels[item] == blocks_before[item]:
            if item == 0:
                return
            item -= 1
        labels[item] += 1
        blocks = max(blocks_before[item], labels[item] + 1)
        for later in range(item + 1, n):
            labels[later], blocks_before[later] = 0, blocks
