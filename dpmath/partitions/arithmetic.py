"""The kinds of arithmetic in which a formula can be evaluated.

Each formula is written once, as a function of alpha and of an `Arithmetic`, which supplies the few
operations that differ between exact, symbolic and rounded numbers.
"""

import math
import numbers
import operator
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

import flint
import numpy as np
from flint import arb, fmpq, fmpz

from dpmath import arguments

from . import floats, limits
from .inputs import at_once, concentration, concentrations, count_or_symbol, counts, is_array, is_symbolic

Formula = Callable[[Any, "Arithmetic"], Any]


def balanced(combine: Callable[[Any, Any], Any], items: Iterable[Any], empty: Any) -> Any:
    """Reduce `items` as a binary tree, so that big operands meet only others of their own size."""
    pending = [empty]
    for position, item in enumerate(items, start=2):
        for _ in range((position & -position).bit_length() - 1):
            item = combine(pending.pop(), item)
        pending.append(item)
    while len(pending) > 1:
        pending.append(combine(pending.pop(), pending.pop()))
    return pending[0]


class Arithmetic(ABC):
    """The operations that formulas need, beyond + − × ÷ and powers."""

    @abstractmethod
    def evaluate(self, formula: Callable[[Any, "Arithmetic"], list[Any]]) -> list[Any]:
        """Evaluate a list of values, and return them as the kind of number that the caller gave."""

    @abstractmethod
    def factorial(self, m: Any) -> Any: ...

    @abstractmethod
    def product(self, factors: Iterable[Any]) -> Any: ...

    @abstractmethod
    def rising(self, x: Any, n: Any) -> Any: ...

    @abstractmethod
    def opening_sum(self, alpha: Any, n: Any, power: int) -> Any:
        """Sum (alpha / (alpha + i))**power over i < n."""

    def log(self, x: Any) -> Any:
        return x.log()


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """Lets `Fraction` skip its gcd, which takes quadratic time and which FLINT has already done."""

    numerator: int
    denominator: int


class Exact(Arithmetic):
    """Rational numbers, by FLINT."""

    def __init__(self, alpha: Any, n: int) -> None:
        top, bottom = int(alpha.numerator), int(alpha.denominator)
        self.digits = n * math.ceil(100 * math.log10(top + n * bottom)) // 100
        arguments.within_limit(
            "the number of digits in the exact answer", self.digits, limits.EXACT_DIGITS, limits.USE_A_FLOAT
        )
        self.alpha = fmpq(top, bottom)

    def evaluate(self, formula: Formula) -> list[Any]:
        return [
            Fraction(_LowestTerms(int(value.numerator), int(value.denominator)))  # type: ignore[call-overload]
            for value in formula(self.alpha, self)
        ]

    def factorial(self, m: int) -> fmpz:
        return fmpz(1).rising(m)

    def product(self, factors: Iterable[Any]) -> fmpq:
        return balanced(operator.mul, factors, fmpq(1))

    def rising(self, x: fmpq, n: int) -> fmpq:
        if x.q == 1:
            return fmpq(x.p.rising(n))
        top, bottom = x.p, x.q
        return fmpq(balanced(operator.mul, (top + i * bottom for i in range(n)), fmpz(1)), bottom**n)

    def opening_sum(self, alpha: fmpq, n: int, power: int) -> fmpq:
        return balanced(operator.add, ((alpha / (alpha + i)) ** power for i in range(n)), fmpq(0))


class Rounded(Arithmetic):
    """Arb's ball arithmetic, at a precision that is doubled until the error bound is small enough.

    Cancellation therefore costs time and never accuracy, and exponents cannot overflow on the way.
    """

    # FLINT keeps one working precision for the whole process, so the checker's evaluator takes this lock too.
    _precision_lock = vars(flint).setdefault("precision_lock", threading.RLock())

    def __init__(self, alpha: Any, n: int, bits: int = 53, convert: Callable[[arb], Any] = float) -> None:
        arguments.within_limit("n", n, limits.CLOSED_FORM)
        arguments.within_limit("alpha's precision in bits", bits, limits.PRECISION_BITS)
        if isinstance(alpha, numbers.Rational):
            alpha = fmpq(int(alpha.numerator), int(alpha.denominator))
        elif hasattr(alpha, "_mpf_"):
            alpha = (int(alpha._mpf_[1]), int(alpha._mpf_[2]))
        elif not isinstance(alpha, float):
            alpha = fmpq(*alpha.as_integer_ratio())
        self.alpha, self.bits, self.convert = alpha, bits, convert

    def evaluate(self, formula: Formula) -> list[Any]:
        guard_bits = 75
        while True:
            with self._precision_lock, flint.ctx.workprec(self.bits + guard_bits):
                balls = formula(arb(self.alpha), self)
            if all(ball.rel_accuracy_bits() >= self.bits + 10 for ball in balls):
                return [self.convert(ball) for ball in balls]
            guard_bits *= 2
            arguments.within_limit(
                "the extra precision in bits that this alpha needs", guard_bits, limits.GUARD_BITS
            )

    def factorial(self, m: int) -> arb:
        return arb.fac_ui(m)

    def product(self, factors: Iterable[Any]) -> arb:
        return math.prod(factors, start=arb(1))

    def rising(self, x: arb, n: int) -> arb:
        return x.rising(n)

    def opening_sum(self, alpha: arb, n: int, power: int) -> arb:
        if n <= 1:
            return arb(n)
        if power == 1:
            return 1 + alpha * ((alpha + n).digamma() - (alpha + 1).digamma())
        return 1 + alpha**power * (arb(power).zeta(alpha + 1) - arb(power).zeta(alpha + n))


def mantissa_and_exponent(ball: arb) -> tuple[int, int]:
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa), int(exponent)


def arithmetic_for(alpha: Any, n: Any, *, rounded: bool = False) -> Arithmetic:
    """Choose the arithmetic for n items from the kind of `alpha`; `rounded` rules out fractions."""
    alpha = concentration(alpha)
    if isinstance(alpha, Decimal):
        alpha = Fraction(alpha)
    if arguments.is_sympy(alpha) or is_symbolic(n):
        from .symbolic import sympy_arithmetic

        return sympy_arithmetic(alpha, n)
    if hasattr(alpha, "_mpf_"):
        context = alpha.context
        return Rounded(alpha, n, context.prec, lambda ball: context.mpf(mantissa_and_exponent(ball)))
    if isinstance(alpha, numbers.Rational) and not rounded:
        return Exact(alpha, n)
    return Rounded(alpha, n)


def evaluate(formula: Formula, alpha: Any, n: Any, *, log: bool = False) -> Any:
    """Evaluate a formula about n items, or its logarithm, at one `alpha`."""
    arithmetic = arithmetic_for(alpha, n, rounded=log)
    if log:
        return arithmetic.evaluate(lambda a, ops: [ops.log(formula(a, ops))])[0]
    return arithmetic.evaluate(lambda a, ops: [formula(a, ops)])[0]


def evaluate_probability(formula: Formula, alpha: Any, n: Any, blocks: int, *, log: bool) -> Any:
    """Evaluate a multiple of α^blocks / AF(α, n), at `alpha` or at each entry of an array."""
    if not is_array(alpha):
        return evaluate(formula, alpha, n, log=log)
    alphas, n = concentrations(alpha), arguments.count("n", n)
    if n <= 1:
        return np.full(alphas.shape, 0.0 if log else 1.0)
    # The formula can be as long as the partition, so it is evaluated only at α = 1, once for each precision.
    multiple = cache(lambda bits: formula(arb(1), Rounded(1, n)) * arb.fac_ui(n))

    def scaled(a: Any, ops: Arithmetic) -> Any:
        return multiple(flint.ctx.prec) * a**blocks / ops.rising(a, n)

    log_at_one = evaluate(scaled, 1.0, n, log=True)
    return at_once(
        lambda a: floats.probability(a, n, blocks, log_at_one, log=log),
        lambda a: evaluate(scaled, a, n, log=log),
        alphas,
    )


def evaluate_in_n(
    formula: Callable[[Any, Any, Arithmetic], Any],
    for_arrays: Callable[[np.ndarray, np.ndarray], np.ndarray],
    alpha: Any,
    n: Any,
    *,
    log: bool = False,
) -> Any:
    """Evaluate ``formula(alpha, n, arithmetic)`` where n, too, is as the caller gave it."""
    if is_array(alpha) or is_array(n):
        one = partial(evaluate_in_n, formula, for_arrays, log=log)
        return at_once(for_arrays, one, concentrations(alpha), counts("n", n))
    items = count_or_symbol("n", n)
    return evaluate(lambda a, ops: formula(a, items, ops), as_inexact_as(n, alpha), items, log=log)


def as_inexact_as(n: Any, alpha: Any) -> Any:
    """Let n = 1e9 turn an exact alpha into a float, as it would in Python's own arithmetic."""
    if isinstance(alpha, numbers.Rational) and not arguments.is_sympy(alpha):
        if isinstance(n, float | np.floating):
            return arguments.positive("alpha", alpha)
        if hasattr(n, "context"):
            return n.context.convert(concentration(alpha))
    return alpha
