"""The number of clusters c among n items: its law, mean and variance, and what it says about alpha."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from dpmath import arguments

from . import floats, limits
from .arithmetic import Arithmetic, Exact, arithmetic_for, as_inexact_as, evaluate, evaluate_in_n
from .bernoulli_sum import bernoulli_sum_pmf
from .counting import stirling1_row
from .inputs import FEW, at_once, concentration, concentrations, counts, is_array


def cluster_count_pmf(n: int, alpha: Any) -> Any:
    """The law of the number of clusters: P(c = k) = [n, k] α^k / AF(α, n), for k = 0..n.

    Parameters
    ----------
    n : whole number
        The number of items: up to 5,000,000 for a float `alpha`, and 5,000 for an exact one.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    ndarray or list of n + 1 numbers
        An array for a float, with one row for each entry of an array. Otherwise a list of numbers of
        the same kind as `alpha`, and of Fractions for an int.

    Examples
    --------
    >>> cluster_count_pmf(3, 1)
    [Fraction(0, 1), Fraction(1, 3), Fraction(1, 2), Fraction(1, 6)]
    >>> cluster_count_pmf(82, 1.0)[1:6].round(4)
    array([0.0122, 0.0607, 0.1411, 0.206 , 0.2137])
    """
    alpha, n = as_inexact_as(n, alpha), arguments.count("n", n)
    if is_array(alpha) or isinstance(alpha := concentration(alpha), float | np.floating):
        return _pmf_in_floats(n, concentrations(alpha))

    advice = f"{limits.USE_A_FLOAT} That serves n up to {limits.FLOAT_PMF:,}."
    arguments.within_limit("n", n, limits.STIRLING_ROW, advice)
    arithmetic = arithmetic_for(alpha, n)
    if isinstance(arithmetic, Exact):
        arguments.within_limit(
            "the number of digits in the exact answer",
            n * arithmetic.digits,
            limits.EXACT_PMF_DIGITS,
            limits.USE_A_FLOAT,
        )
    row = stirling1_row(n)

    def formula(a: Any, ops: Arithmetic) -> list[Any]:
        reciprocal = 1 / ops.rising(a, n)
        return [ways * a**k * reciprocal for k, ways in enumerate(row)]

    return arithmetic.evaluate(formula)


def _pmf_in_floats(n: int, alphas: np.ndarray) -> np.ndarray:
    """Customer i opens a table with probability α/(α+i), whatever the others did; c counts those who do."""
    arguments.within_limit("n", n, limits.FLOAT_PMF)
    arguments.within_limit("n times the number of alphas", n * alphas.size, limits.FLOAT_PMF_ENTRIES)
    if n <= limits.STIRLING_ROW and alphas.size > max(FEW, n / 10):
        return _pmf_from_ratios(n, alphas)
    seated = np.arange(n, dtype=float)
    pmf = np.empty((*alphas.shape, n + 1))
    for index, alpha in np.ndenumerate(alphas):
        pmf[index] = bernoulli_sum_pmf(alpha / (alpha + seated), seated / (alpha + seated))
    return pmf


def _pmf_from_ratios(n: int, alphas: np.ndarray) -> np.ndarray:
    """Many alphas share one row of Stirling numbers: P(k+1) / P(k) = α [n, k+1] / [n, k].

    Those ratios fall as k grows, so products taken outwards from the peak never overflow.
    """
    row = stirling1_row(n)[1:]
    pmf = np.ones((*alphas.shape, n + 1))
    pmf[..., 0] = n == 0
    with np.errstate(over="ignore", under="ignore", divide="ignore"):
        ratios = alphas[..., None] * [after / before for before, after in pairwise(row)]
        pmf[..., 2:] = np.minimum(ratios, 1).cumprod(axis=-1)
        pmf[..., -2:0:-1] *= np.minimum(1 / ratios[..., ::-1], 1).cumprod(axis=-1)
        return pmf / pmf.sum(axis=-1, keepdims=True)


def _mean(alpha: Any, n: Any, ops: Arithmetic) -> Any:
    return ops.opening_sum(alpha, n, 1)


def _variance(alpha: Any, n: Any, ops: Arithmetic) -> Any:
    return ops.opening_sum(alpha, n, 1) - ops.opening_sum(alpha, n, 2)


def expected_clusters(n: Any, alpha: Any) -> Any:
    """The mean number of clusters: E[c] = Σ_(i<n) α/(α+i) = α(ψ(α+n) − ψ(α)).

    Parameters
    ----------
    n : whole number, SymPy expression or array
        The number of items.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    number of the same kind as `alpha`
        A Fraction for an int.

    Examples
    --------
    >>> expected_clusters(3, 1)
    Fraction(11, 6)
    >>> expected_clusters([10, 1000, 10**9], 1.0).round(6)
    array([ 2.928968,  7.485471, 21.300482])
    """
    return evaluate_in_n(_mean, lambda a, m: floats.moments(a, m)[0], alpha, n)


def cluster_count_variance(n: Any, alpha: Any) -> Any:
    """The variance of the number of clusters: Var[c] = Σ_(i<n) αi/(α+i)².

    Parameters
    ----------
    n : whole number, SymPy expression or array
        The number of items.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    number of the same kind as `alpha`
        A Fraction for an int.

    Examples
    --------
    >>> cluster_count_variance(3, 1)
    Fraction(17, 36)
    """
    return evaluate_in_n(_variance, lambda a, m: floats.moments(a, m)[1], alpha, n)


def alpha_mle(n: Any, n_clusters: Any) -> Any:
    """The α under which c clusters among n items are most likely: the one at which E[c] = c.

    Parameters
    ----------
    n : whole number >= 2, or array
        The number of items. One item makes one cluster whatever α is, so it gives no estimate.
    n_clusters : whole number from 1 to n, or array
        The number of clusters seen.

    Returns
    -------
    float
        0 for one cluster and ``inf`` for n, where the likelihood has no peak. An mpmath number if either
        argument is one.

    Examples
    --------
    >>> round(alpha_mle(16, 7), 7)
    4.1848716
    >>> alpha_mle(16, 1), alpha_mle(16, 16)
    (0.0, inf)
    """
    if is_array(n) or is_array(n_clusters):
        pairs = counts("n", n), counts("n_clusters", n_clusters, minimum=1)
        return at_once(lambda m, c: floats.alpha_mle(m, c, _below_the_mle(m, c)), alpha_mle, *pairs)
    number = next((value.context.mpf for value in (n, n_clusters) if hasattr(value, "context")), float)
    if arguments.count("n", n, limit=limits.CLOSED_FORM) < 2:
        raise ValueError(f"n must be a whole number >= 2, got {n}: fewer items give no estimate of alpha")
    n, c = int(n), arguments.count("n_clusters", n_clusters, minimum=1)
    if c > n:
        raise ValueError(f"n_clusters must be a whole number from 1 to n = {n}, got {arguments.shown(c)}")
    if c in (1, n):
        return number(0 if c == 1 else math.inf)

    def newton_step(a: Any, ops: Arithmetic) -> Any:
        # The derivative of E[c] in alpha is Var[c] / alpha.
        return a + a * (c - _mean(a, n, ops)) / _variance(a, n, ops)

    # E[c] is increasing and concave, so from below the root Newton's method climbs and never overshoots.
    alpha = number(float(_below_the_mle(n, c)))
    while (better := evaluate(newton_step, alpha, n)) > alpha:
        alpha = better
    return alpha


def _below_the_mle(n: Any, c: Any) -> Any:
    """Two lower bounds, from E[c] <= 1 + α(1 + ln n) and n - E[c] >= n(n-1) / (2(α+n-1))."""
    return np.maximum((c - 1) / (1 + np.log(n)), (n - 1.0) * (2 * c - n) / (2 * (n - c))) / 2
