"""Checks on arguments. Each error names the argument and its domain.

A value of the wrong kind raises `TypeError`; one outside its domain, or past a limit, `ValueError`.
"""

import math
import numbers
import reprlib
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np


def is_sympy(value: object) -> bool:
    """Tell whether `value` is a SymPy expression, without importing SymPy."""
    return hasattr(value, "free_symbols") and hasattr(value, "is_positive")


def shown(value: object) -> str:
    """Abbreviate `value` for an error message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"about {'-' if value < 0 else ''}10**{math.log10(abs(value)):.0f}"
    if isinstance(value, Fraction):
        return shown(value.numerator) + (f"/{shown(value.denominator)}" if value.denominator > 1 else "")
    return str(value)[:80] if isinstance(value, numbers.Number) else reprlib.repr(value)


def _real(value: Any, complaint: str) -> Any:
    """Return `value` if it is a finite real number, unwrapped if it is NumPy's."""
    if getattr(value, "shape", None) == ():
        value = value.item()
    if is_sympy(value):
        if value.free_symbols:
            raise TypeError(f"{complaint}, got {shown(value)}: a symbol cannot be used here")
        finite = value.is_real
    elif isinstance(value, Decimal):
        finite = value.is_finite()
    elif isinstance(value, numbers.Real) and not isinstance(value, bool):
        finite = abs(value) < math.inf  # type: ignore[operator]
    else:
        raise TypeError(f"{complaint}, got {shown(value)} ({type(value).__name__})")
    if not finite:
        raise ValueError(f"{complaint}, got {shown(value)}")
    return value


def within_limit(name: str, size: float, limit: int, advice: str = "") -> None:
    """Refuse a request that is too large to finish.

    Examples
    --------
    >>> within_limit("n", 30, 12, "Use sample_posterior.")
    Traceback (most recent call last):
    ValueError: n is 30, above the limit of 12. Use sample_posterior.
    """
    if size > limit:
        raise ValueError(f"{name} is {shown(size)}, above the limit of {limit:,}. {advice}".rstrip())


def count(name: str, value: Any, *, minimum: int = 0, limit: int | None = None, advice: str = "") -> int:
    """Return `value` as a Python int, so that NumPy's integers cannot overflow later.

    Any real number with a whole value will do, such as ``1e6``.

    Examples
    --------
    >>> count("draws", 1e3, minimum=1)
    1000
    >>> count("n", 2.5)
    Traceback (most recent call last):
    ValueError: n must be a whole number >= 0, got 2.5
    """
    if type(value) is not int or value < minimum:
        complaint = f"{name} must be a whole number >= {minimum}"
        number = _real(value, complaint)
        # A Decimal or an mpmath number of a few characters can stand for an int that takes minutes to make.
        if number > 10**308 and not isinstance(number, numbers.Rational):
            raise ValueError(f"{name} is {shown(number)}, above the limit of {limit or 1e308:,}.")
        # SymPy's 2.0 is not == 2, and a Decimal difference can underflow, so compare by order.
        if number < minimum or number > int(number) or number < int(number):
            raise ValueError(f"{complaint}, got {shown(number)}")
        value = int(number)
    if limit is not None:
        within_limit(name, value, limit, advice)
    return value


def _as_float(name: str, number: Any) -> float:
    try:
        rounded = float(number)
    except OverflowError:
        rounded = math.inf
    if math.isinf(rounded) or (rounded == 0 and (number > 0 or number < 0)):
        raise ValueError(f"{name} must lie within the range of floats, got {shown(number)}")
    return rounded


def finite(name: str, value: Any) -> float:
    """Return `value` as a finite float.

    Examples
    --------
    >>> finite("mu0", float("nan"))
    Traceback (most recent call last):
    ValueError: mu0 must be a finite number, got nan
    """
    return _as_float(name, _real(value, f"{name} must be a finite number"))


def exact_number(name: str, value: Any, *, above: float | None = None) -> Any:
    """Check that `value` is finite, and greater than `above` if that is given, without rounding it.

    Examples
    --------
    >>> from fractions import Fraction
    >>> exact_number("alpha", Fraction(1, 3), above=0)
    Fraction(1, 3)
    """
    complaint = f"{name} must be a finite number" + ("" if above is None else f" > {above}")
    number = _real(value, complaint)
    if above is not None and not number > above:
        raise ValueError(f"{complaint}, got {shown(number)}")
    return number


def positive(name: str, value: Any, *, above: float = 0) -> float:
    """Return `value` as a finite float greater than `above`.

    Examples
    --------
    >>> positive("alpha", 0)
    Traceback (most recent call last):
    ValueError: alpha must be a finite number > 0, got 0
    """
    if type(value) is float and above < value < math.inf:
        return value
    return _as_float(name, exact_number(name, value, above=above))


def probability(name: str, value: Any) -> float:
    """Return `value` as a float strictly between 0 and 1.

    Examples
    --------
    >>> probability("level", 95)
    Traceback (most recent call last):
    ValueError: level must be a number strictly between 0 and 1, got 95
    """
    complaint = f"{name} must be a number strictly between 0 and 1"
    number = _real(value, complaint)
    if not 0 < number < 1:
        raise ValueError(f"{complaint}, got {shown(number)}")
    return float(number)


def one_of(name: str, value: Any, choices: tuple[str, ...]) -> str:
    """Return `value` if it is one of the strings in `choices`.

    Examples
    --------
    >>> one_of("method", "slice", ("collapsed", "explicit"))
    Traceback (most recent call last):
    ValueError: method must be one of 'collapsed', 'explicit', got 'slice'
    """
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {shown(value)}")
    return value


def random_generator(rng: Any) -> "np.random.Generator":
    """Return the generator that the argument `rng` stands for.

    Examples
    --------
    >>> random_generator(-1)
    Traceback (most recent call last):
    ValueError: rng must be a seed (an int >= 0), a numpy.random.Generator or None, got -1
    """
    import numpy as np

    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        complaint = "rng must be a seed (an int >= 0), a numpy.random.Generator or None"
        raise type(error)(f"{complaint}, got {shown(rng)}") from None
