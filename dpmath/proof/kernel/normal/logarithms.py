"""Comparing two positive numbers by their logarithms."""

from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.algebra.signs import NEGATIVE, POSITIVE
from dpmath.proof.kernel.context import Context
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import log


def difference_of_logarithms(ctx: Context, value: Scalar) -> Term | None:
    """For A − B with positive A and B, of which one is an exponential: log A − log B, of the same sign."""
    if len(value.terms) != 2:
        return None
    parts = {ctx.sign(part): part for part in (Scalar([each]) for each in value.terms.items())}
    if parts.keys() != {POSITIVE, NEGATIVE}:
        return None
    return log(parts[POSITIVE].term) - log((-parts[NEGATIVE]).term)
