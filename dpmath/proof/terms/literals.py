"""Reading the floats that Python makes of typed fractions."""

from fractions import Fraction

LARGEST_DENOMINATOR = 10_000


def read_float(value: float) -> Fraction:
    """The simple fraction for which Python gives this float.

    >>> read_float(1 / 3)
    Fraction(1, 3)
    """
    if abs(value) < 2**26:  # beyond this, nearly every float is some simple fraction
        fraction = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
        if float(fraction) == value:
            return fraction
    elif value.is_integer() and abs(value) <= 2**53:
        return Fraction(value)
    raise ValueError(
        f"The float {value!r} is not a simple fraction, and formulas are checked exactly. "
        "Write it as Fraction(p, q), or use pi, sqrt, exp and log."
    )
