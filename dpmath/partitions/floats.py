"""The closed forms for whole arrays at once, in NumPy's floats.

Each is arranged so that little cancels. Where that still leaves an entry short of `TOLERANCE`, it is NaN,
and the caller computes that entry in ball arithmetic.
"""

from typing import Any, NamedTuple

import numpy as np

TOLERANCE = 5e-13
_ROUNDING = 3 * np.finfo(float).eps  # of a term made by a few operations
_FAR = 16  # from here on, the series below are good to the last bit
_BERNOULLI = {2: 1 / 6, 4: -1 / 30, 6: 1 / 42, 8: -1 / 30, 10: 5 / 66, 12: -691 / 2730}
_MOST_FACTORS = 310  # with these, even the smallest alpha overflows
_LOG_OF_ZERO = -746


class _Sum(NamedTuple):
    value: np.ndarray
    size: np.ndarray  # of its terms, which bounds its rounding error

    def unless_cancelled(self) -> np.ndarray:
        return np.where(_ROUNDING * self.size < TOLERANCE * abs(self.value), self.value, np.nan)


def rising(alpha: np.ndarray, n: np.ndarray) -> np.ndarray:
    """The plain product, which keeps small whole numbers exact."""
    product = np.ones(alpha.shape)
    for i in range(min(n.max(), _MOST_FACTORS)):
        np.multiply(product, alpha + i, out=product, where=i < n)
    return product


def _log_gamma_ratio(x: np.ndarray, m: np.ndarray) -> _Sum:
    """log Γ(x+m) − log Γ(x). For large x, Stirling's series for the two are subtracted term by term."""
    from scipy.special import gammaln

    def series(z: np.ndarray) -> np.ndarray:
        return np.polyval([b / (j * (j - 1)) for j, b in reversed(_BERNOULLI.items())], 1 / z / z) / z

    y = x + m
    far = (x - 0.5) * np.log1p(m / x) + m * (np.log(y) - 1) + (series(y) - series(x))
    top, bottom = gammaln(y), gammaln(x)
    near = x < _FAR
    size = np.where(near, abs(top) + abs(bottom) + 1, far + series(x))
    return _Sum(np.where(near, top - bottom, far), size)


def log_rising(alpha: np.ndarray, n: np.ndarray) -> np.ndarray:
    return np.where(n == 0, 0, _log_gamma_ratio(alpha, n).unless_cancelled())


def probability(alpha: np.ndarray, n: int, blocks: int, log_at_one: float, *, log: bool) -> np.ndarray:
    """A multiple of α^blocks / AF(α, n), or its logarithm, from its logarithm at α = 1."""
    from scipy.special import gammaln

    # n! / AF(α, n) = n B(α, n). B is symmetric, and its terms are smallest when taken this way round.
    smaller = np.minimum(alpha, float(n))
    ratio = _log_gamma_ratio(np.maximum(alpha, float(n)), smaller)
    terms: list[Any] = [log_at_one, np.log(float(n)), blocks * np.log(alpha), gammaln(smaller)]
    total = _Sum(sum(terms, -ratio.value), sum(map(abs, terms), ratio.size + 1))
    if log:
        return total.unless_cancelled()
    error = _ROUNDING * total.size
    return np.where((error <= TOLERANCE) | (total.value + error < _LOG_OF_ZERO), np.exp(total.value), np.nan)


def moments(alpha: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Σ α/(α+i) and Σ αi/(α+i)² over i < n: the first terms one by one, and the rest by Euler-Maclaurin."""
    mean, variance = np.zeros((2, *alpha.shape))
    for i in range(min(n.max(), _FAR)):
        opens = (i < n) * alpha / (alpha + i)
        mean += opens
        variance += opens * (i / (alpha + i))

    def end_terms(i: np.ndarray | int) -> np.ndarray:
        z = alpha + i
        opens, power = alpha / z, z
        of_mean, of_variance = -0.5, -0.5 * (i / z)
        for j, b in _BERNOULLI.items():
            power = power / z / z
            of_mean, of_variance = of_mean - b / j * power, of_variance + b * (opens - 1 / j) * power
        return opens * np.array([of_mean, of_variance])

    last = np.maximum(n, _FAR)
    rest, start = last - _FAR, alpha + _FAR
    share = rest / (alpha + last)
    logarithm = np.log1p(rest / start)
    # α(logarithm − share), by its series where the two are close.
    series = alpha * share * share * np.polyval(1 / np.arange(18, 1, -1), share)
    excess = np.where(share < 0.1, series, alpha * (logarithm - share))
    ends = end_terms(last) - end_terms(_FAR)
    variance += excess + _FAR * share * (alpha / start) + ends[1]
    # Near the ends of the range of floats, the terms lose digits to underflow.
    ordinary = np.where((alpha > 1e-300) & (alpha < 1e300), 1, np.nan)
    return ordinary * (mean + (alpha * logarithm + ends[0])), ordinary * variance


def alpha_mle(n: np.ndarray, c: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Newton's method for E[c] = c, from below."""
    alpha = start.copy()
    alpha[(c <= 1) | (c >= n)] = np.nan
    climbing = np.flatnonzero(alpha > 0)
    while climbing.size:
        mean, variance = moments(alpha[climbing], n[climbing])
        step = (c[climbing] - mean) / variance
        # An error in E[c] moves the root by that error over Var[c].
        alpha[climbing] *= np.where(_ROUNDING * mean <= TOLERANCE * variance, 1 + step, np.nan)
        # The next step would be about the square of this one.
        climbing = climbing[(step > 1e-8) & (alpha[climbing] > 0)]
    return alpha
