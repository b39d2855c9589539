"""Powers, logarithms and the Gamma function."""

import math
from fractions import Fraction

from flint import fmpz

from dpmath.proof.kernel.algebra.atoms import Atom, term_key
from dpmath.proof.kernel.algebra.polynomials import from_monomial
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import LARGEST_POWER, NOUGHT, SCALAR_ONE, UNITY, Scalar, log_atom
from dpmath.proof.kernel.algebra.signs import NEGATIVE, NOT_POSITIVE, POSITIVE
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import PI, Number, Term
from dpmath.proof.terms import constructors as build

LARGEST_SHIFT = 64
LARGEST_FACTORED = 2**64


def absolute(ctx: Context, value: Term) -> Scalar:
    if ctx.sign_of(value) <= NOT_POSITIVE:
        return -ctx.scalar(value)
    return ctx.scalar(build.cases(value >= 0, value, -value))


def logarithm(ctx: Context, value: Term) -> Ratio:
    ctx.require(value > 0)
    log_size, unsigned = split_off_positive(ctx, ctx.scalar(value))
    return log_size if unsigned == UNITY else log_size + log_atom(unsigned)


def split_off_positive(ctx: Context, value: Scalar) -> tuple[Ratio, Ratio]:
    """A value that is not identically zero, as exp(first) × second, with all that can be in the first."""
    total, coefficient = value.as_product
    constant, factors = coefficient.factors()
    total += _log_of_integer(abs(constant.numerator)) - _log_of_integer(constant.denominator)
    rest = UNITY if constant > 0 else -UNITY
    for factor, times in factors:
        sign = ctx.sign_of_polynomial(factor)
        if sign in (POSITIVE, NEGATIVE):
            total += Ratio.of(times) * log_atom(Ratio(factor if sign == POSITIVE else -factor))
            rest *= Ratio.of(*sign) ** times
        else:
            rest *= Ratio(factor) ** times
    return total, rest


def _log_of_integer(value: int) -> Ratio:
    primes = fmpz(value).factor() if value < LARGEST_FACTORED else [(value, 1)]
    return sum((Ratio.of(int(times)) * log_atom(Ratio.of(int(prime))) for prime, times in primes), NOUGHT)


def power(ctx: Context, base: Term, exponent: Term) -> Scalar:
    value, times = ctx.scalar(base), ctx.scalar(exponent)
    if times.number is not None and times.number.denominator == 1:
        if times.number < 0:
            ctx.require(build.Ne(base, 0))
        return value ** int(times.number)
    if ctx.holds(base > 0):
        return Scalar.exp(times.ratio * logarithm(ctx, base))
    if not times.ratio.is_whole:
        if not ctx.holds((base >= 0) & (exponent > 0)):
            ctx.require(base > 0)
        return ctx.value_of(Atom(value.term**times.term)) if value else Scalar()
    ctx.require(build.Ne(base, 0) | (exponent >= 0))
    if not value:
        return ctx.scalar(build.indicator(build.Eq(exponent, 0)))
    log_size, unsigned = split_off_positive(ctx, value)
    sign, factors = unsigned.factors()
    result = Scalar.exp(times.ratio * log_size) * (SCALAR_ONE if sign > 0 else _alternating(times.ratio))
    for factor, count in factors:
        result *= _whole_power(ctx, Ratio(factor), times.ratio) ** count
    return result


def _alternating(exponent: Ratio) -> Scalar:
    """(−1) to a whole power."""
    result = SCALAR_ONE
    for monomial, coefficient in exponent.top.terms.items():
        if coefficient % 2:
            term = Number(-1) ** from_monomial(monomial).term
            result *= Scalar.of(Atom(term, "sign", inner_key=term_key(term)) if monomial else -1)
    return result


def _whole_power(ctx: Context, base: Ratio, exponent: Ratio) -> Scalar:
    """A base of unknown sign to a whole power, with the exponent as low as it may go."""
    shift = int(exponent.top.constant)
    if not ctx.holds(build.Ne(base.term, 0)):
        shifts = range(min(max(shift, 0) + 2, LARGEST_SHIFT), 0, -1)
        shift = next((each for each in shifts if ctx.holds(exponent.term >= each)), 0)
    atom = Atom(base.term ** (exponent - Ratio.of(shift)).term)
    return ctx.value_of(atom) * Scalar.of(base) ** shift


def _shifted(ctx: Context, argument: Term) -> tuple[Ratio, list[Ratio], int]:
    """Move a positive argument by whole steps until its constant part is in (0, 1], staying positive.

    Returns where it lands, the lower end of each step, and 1 if it moved down or −1 if up.
    """
    ctx.require(argument > 0)
    value = ctx.scalar(argument).ratio
    shift = math.ceil(value.polynomial_part.constant) - 1
    if abs(shift) > (LARGEST_SHIFT if value.atoms else LARGEST_POWER):
        raise Unproved("the rules do not expand", build.Gamma(argument))
    if shift < 0:
        return value - Ratio.of(shift), [value + Ratio.of(step) for step in range(-shift)], -1
    steps: list[Ratio] = []
    while len(steps) < shift and ctx.sign(Scalar.of(value - UNITY)) == POSITIVE:
        value -= UNITY
        steps.append(value)
    return value, steps, 1


def gamma(ctx: Context, argument: Term) -> Scalar:
    landing, steps, direction = _shifted(ctx, argument)
    if landing == UNITY:
        start = SCALAR_ONE
    elif landing == Ratio.of(Fraction(1, 2)):
        start = ctx.scalar(build.sqrt(PI))
    else:
        start = ctx.value_of(Atom(build.Gamma(landing.term)))
    return start * Scalar.of(math.prod(steps, start=UNITY) ** direction)


def digamma(ctx: Context, argument: Term) -> Scalar:
    landing, steps, direction = _shifted(ctx, argument)
    moved = Ratio.of(direction) * sum((step**-1 for step in steps), NOUGHT)
    return ctx.value_of(Atom(build.digamma(landing.term))) + Scalar.of(moved)
