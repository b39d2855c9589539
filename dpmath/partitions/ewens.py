"""The Ewens formula: the probability of a partition, from the sizes of its blocks alone."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from .arithmetic import Arithmetic, evaluate_probability
from .inputs import count_or_symbol, is_symbolic, sequence


def _ewens(sizes: Iterable[Any], alpha: Any, *, whole_profile: bool, log: bool) -> Any:
    listed = sequence("sizes", sizes, "[3, 2, 1]")
    profile = Counter(count_or_symbol("each block size in sizes", size, minimum=1) for size in listed)
    if whole_profile and any(map(is_symbolic, profile)):
        raise ValueError("sizes must be whole numbers, not symbols: the answer depends on which are equal")
    n = sum(size * blocks for size, blocks in profile.items())

    def formula(a: Any, ops: Arithmetic) -> Any:
        if n in (0, 1):
            # Exactly 1, where alpha / alpha would be a ball round 1 and its logarithm never certain.
            return ops.product([])
        if whole_profile:
            symmetries = ops.product(
                ops.product([size]) ** blocks * ops.factorial(blocks) for size, blocks in profile.items()
            )
            weight = ops.factorial(n) / symmetries
        else:
            weight = ops.product(ops.factorial(size - 1) ** blocks for size, blocks in profile.items())
        return a ** len(listed) * weight / ops.rising(a, n)

    return evaluate_probability(formula, alpha, n, len(listed), log=log)


def ewens_probability(sizes: Iterable[Any], alpha: Any) -> Any:
    """The probability of one partition with these block sizes: α^c ∏(n_i − 1)! / AF(α, n).

    Parameters
    ----------
    sizes : sequence of whole numbers >= 1, or of SymPy expressions
        The sizes n_1..n_c of the blocks, in any order.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    number of the same kind as `alpha`
        A Fraction for an int. A float below about 5e-324 is 0; `log_ewens_probability` still holds it.

    Examples
    --------
    >>> ewens_probability([3, 2, 1], 1)
    Fraction(1, 360)
    >>> from sympy import Symbol
    >>> ewens_probability([2, 1], Symbol("alpha"))
    alpha/((alpha + 1)*(alpha + 2))
    """
    return _ewens(sizes, alpha, whole_profile=False, log=False)


def log_ewens_probability(sizes: Iterable[Any], alpha: Any) -> Any:
    """The natural logarithm of `ewens_probability`: a float, unless `alpha` is from SymPy or mpmath.

    Examples
    --------
    >>> ewens_probability([1000, 1000], 1.0), round(log_ewens_probability([1000, 1000], 1.0), 6)
    (0.0, -1396.083504)
    >>> log_ewens_probability([2], 1e-200)
    -1e-200
    """
    return _ewens(sizes, alpha, whole_profile=False, log=True)


def ewens_profile_probability(sizes: Iterable[Any], alpha: Any) -> Any:
    """The total probability of all the partitions with these block sizes.

    With m_j blocks of size j it is n!/AF(α, n) · ∏_j α^(m_j) / (j^(m_j) m_j!).

    Parameters
    ----------
    sizes : sequence of whole numbers >= 1
        The size of each block, in any order; not the multiplicities m_j.
    alpha : positive number, SymPy expression or array
        The concentration.

    Returns
    -------
    number of the same kind as `alpha`
        A Fraction for an int.

    Examples
    --------
    Sixty partitions of six items have blocks of sizes 3, 2 and 1.

    >>> ewens_profile_probability([3, 2, 1], 1), 60 * ewens_probability([3, 2, 1], 1)
    (Fraction(1, 6), Fraction(1, 6))
    """
    return _ewens(sizes, alpha, whole_profile=True, log=False)


def log_ewens_profile_probability(sizes: Iterable[Any], alpha: Any) -> Any:
    """The natural logarithm of `ewens_profile_probability`: a float, unless `alpha` is from SymPy or mpmath.

    Examples
    --------
    >>> round(log_ewens_profile_probability([3, 2, 1], 1), 6)
    -1.791759
    """
    return _ewens(sizes, alpha, whole_profile=True, log=True)
