"""The expectations of `sympy.stats`, written out as integrals and sums of SymPy's own densities."""

from typing import Any

import sympy

_MODULE = "sympy.stats.symbolic_probability"


def with_expectations_written_out(expr: Any) -> Any:
    """The expression without random variables. `sympy.stats` is slow to import, so classes go by name."""
    return expr.replace(lambda part: type(part).__module__ == _MODULE, _written_out, simultaneous=False)


def _written_out(moment: Any) -> Any:
    match type(moment).__name__, moment.args:
        case "Expectation", [value]:
            return _mean(value)
        case "Variance", [value]:
            return _mean((value - _mean(value)) ** 2)
        case "Covariance", [first, second]:
            return _mean((first - _mean(first)) * (second - _mean(second)))
        case "Moment", [value, order, centre]:
            return _mean((value - centre) ** order)
        case "CentralMoment", [value, order]:
            return _mean((value - _mean(value)) ** order)
    raise TypeError(f"Cannot check {moment}: only moments are read, and those without a condition")


def _mean(value: Any) -> Any:
    """Distinct random variables are independent, so each is integrated out in turn."""
    from sympy.stats.rv import random_symbols

    for random in sorted(random_symbols(value), key=sympy.default_sort_key):
        law = getattr(random.pspace, "distribution", None)
        if type(random).__name__ != "RandomSymbol" or law is None or random_symbols(law):
            raise TypeError(
                f"Cannot check the mean of {value}: {random} must be one number, with fixed parameters"
            )
        value = _against(law, random, value)
    return value


def _against(law: Any, random: Any, value: Any) -> Any:
    real, whole = sympy.Dummy(random.name, real=True), sympy.Dummy(random.name, integer=True)
    space = type(random.pspace).__name__
    match type(law).__name__, law.args:
        case "BernoulliDistribution", [p, success, failure]:
            return p * value.xreplace({random: success}) + (1 - p) * value.xreplace({random: failure})
        case "BinomialDistribution", [n, p, success, failure]:
            mass = sympy.binomial(n, whole) * p**whole * (1 - p) ** (n - whole)
            return sympy.Sum(
                value.xreplace({random: whole * success + (n - whole) * failure}) * mass, (whole, 0, n)
            )
        case "NegativeBinomialDistribution", [size, _]:
            # The same coefficient, without a binomial of a number that need not be whole.
            ways = sympy.gamma(size + whole) / (sympy.gamma(size) * sympy.factorial(whole))
            mass = law.pdf(whole).xreplace({sympy.binomial(whole + size - 1, whole): ways})
            return sympy.Sum(value.xreplace({random: whole}) * mass, (whole, 0, sympy.oo))
    if space == "SingleContinuousPSpace" and isinstance(law.set, sympy.Interval):
        return sympy.Integral(
            value.xreplace({random: real}) * law.pdf(real), (real, law.set.start, law.set.end)
        )
    if space == "SingleDiscretePSpace" and law.set in (sympy.S.Naturals, sympy.S.Naturals0):
        return sympy.Sum(value.xreplace({random: whole}) * law.pdf(whole), (whole, law.set.inf, sympy.oo))
    raise TypeError(f"Cannot check the mean of {value}: {type(law).__name__} is not supported")
