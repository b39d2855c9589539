"""The rising factorial."""

from fractions import Fraction
from typing import Any

from . import floats
from .arithmetic import Arithmetic, evaluate_in_n
from .inputs import concentration


def _rising(alpha: Any, n: Any, ops: Arithmetic) -> Any:
    return ops.rising(alpha, n)


def rising_factorial(alpha: Any, n: Any) -> Any:
    """The rising factorial AF(α, n) = α(α+1)…(α+n−1).

    Parameters
    ----------
    alpha : positive number, SymPy expression or array
        The first factor.
    n : whole number, SymPy expression or array
        The number of factors. With none, the product is 1.

    Returns
    -------
    number of the same kind as `alpha`
        A float past about 1.8e308 is ``inf``; `log_rising_factorial` still holds it.

    Examples
    --------
    >>> from fractions import Fraction
    >>> from sympy import symbols
    >>> rising_factorial(1, 5), rising_factorial(Fraction(1, 2), 3), rising_factorial(0.5, 3)
    (120, Fraction(15, 8), 1.875)
    >>> alpha, n = symbols("alpha n")
    >>> rising_factorial(alpha, 3)
    alpha*(alpha + 1)*(alpha + 2)
    >>> rising_factorial(alpha, n)
    RisingFactorial(alpha, n)
    """
    value = evaluate_in_n(_rising, floats.rising, alpha, n)
    return value.numerator if isinstance(value, Fraction) and isinstance(concentration(alpha), int) else value


def log_rising_factorial(alpha: Any, n: Any) -> Any:
    """The natural logarithm of `rising_factorial`.

    It is accurate even where ``lgamma(alpha + n) - lgamma(alpha)`` cancels to nothing.

    Parameters
    ----------
    alpha : positive number, SymPy expression or array
    n : whole number, SymPy expression or array

    Returns
    -------
    float
        Or a SymPy or mpmath number, if `alpha` is one.

    Examples
    --------
    >>> rising_factorial(1e300, 2), log_rising_factorial(1e300, 2)
    (inf, 1381.5510557964274)
    """
    return evaluate_in_n(_rising, floats.log_rising, alpha, n, log=True)
