"""Showing a sum to be positive by its values at the ends of a variable's range.

For z in (−1, 1), the sum 1 − (1 − p)z is a weighted mean of 2 − p and p, so it is positive if they are.
"""

from contextlib import suppress

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import REAL, Term


def between_its_ends(ctx: Context, value: Term) -> Term | None:
    """The value as such a mean, if that shows it to be positive and it is not plainly so."""
    symbols = sorted((each for each in value.free if each.sort == REAL), key=lambda each: each.name)
    if len(symbols) < 2 or not value.sort.is_scalar or ctx.holds(value > 0):
        return None
    for x in (each for each in symbols if ctx.holds((each >= -1) & (each <= 1))):
        lo = 0 if ctx.holds(x >= 0) else -1
        with suppress(Unproved):
            mean = (value.subs({x: lo}) * (1 - x) + value.subs({x: 1}) * (x - lo)) / (1 - lo)
            if ctx.scalar(mean) == ctx.scalar(value) and ctx.holds(mean > 0):
                return mean
    return None
