"""Symbols and definitions for the evaluator's tests, independent of the book's."""

from fractions import Fraction

import pytest

from dpmath.proof.evaluator import SECOND_OPINION, compare
from dpmath.proof.terms import INTEGER, ONE, PARTITION, PI, POINT, REAL, matrix_sort
from dpmath.proof.terms.constructors import (
    Gamma,
    Product,
    SumOverPartitions,
    cases,
    det,
    exp,
    factorial,
    function_sort,
    integer,
    is_positive_definite,
    items,
    positive,
    real,
    size,
    special,
    symbol,
    tr,
)
from dpmath.proof.terms.definitions import Abbreviation, Recursion

HALF = Fraction(1, 2)
n, d, r = integer("n", at_least=0), integer("d", at_least=1), integer("r", at_least=1)
i, j, k = integer("i"), integer("j"), integer("k")
x, y, t = real("x"), real("y"), real("t")
a, b, nu = positive("a"), positive("b"), real("nu")
VECTOR, SQUARE = matrix_sort(d, ONE), matrix_sort(d, d)
A, B = symbol("A", SQUARE), symbol("B", SQUARE)
S, Lam = (symbol(name, SQUARE, where=is_positive_definite) for name in ("S", "Lam"))
v, mu, mu0 = (symbol(name, VECTOR) for name in ("v", "mu", "mu0"))
data = symbol("data", function_sort([INTEGER], VECTOR))
g, w = (symbol(name, function_sort([INTEGER], REAL)) for name in "gw")
z = symbol("z", function_sort([INTEGER], INTEGER))
s = symbol("s", PARTITION)
theta, u = symbol("theta", POINT), symbol("u", POINT)
f, prior = symbol("f", function_sort([POINT, POINT], REAL)), symbol("prior", function_sort([POINT], REAL))

rising = Recursion("rising", [n, x], REAL, lambda self: [1, self(n, x) * (x + n)], tex="")
stirling1 = Recursion(
    "stirling1",
    [n, k],
    INTEGER,
    lambda self: [cases((k >= 0) & (k <= 0), 1, 0), n * self(n, k) + self(n, k - 1)],
    tex="",
)
crp = Recursion(
    "crp",
    [s, a],
    REAL,
    lambda self: [1, self(s, a) * size(s, j) / (a + items(s)), self(s, a) * a / (a + items(s))],
    tex="",
    block=j,
)
bell = Abbreviation("bell", [n], SumOverPartitions(s, n, 1), tex="")
choose = Abbreviation("choose", [n, k], factorial(n) / (factorial(k) * factorial(n - k)), tex="")
normal = Abbreviation(
    "normal",
    [v, mu, Lam],
    (det(Lam) / (2 * PI) ** d) ** HALF * exp(-((v - mu).T * Lam * (v - mu)) / 2),
    tex="",
    domain=[is_positive_definite(Lam)],
)
gamma_d = Abbreviation(
    "gamma_d", [d, x], PI ** (d * (d - 1) / 4) * Product(j, 1, d, Gamma(x + (1 - j) / 2)), tex=""
)
wishart = Abbreviation(
    "wishart",
    [Lam, nu, S],
    det(Lam) ** ((nu - d - 1) / 2)
    * exp(-tr(S.inv * Lam) / 2)
    / (2 ** (nu * d / 2) * det(S) ** (nu / 2) * gamma_d(d, nu / 2)),
    tex="",
    domain=[nu > d - 1, is_positive_definite(Lam), is_positive_definite(S)],
)


def opinion(lhs, rhs, *given, in_=(), **options):
    (only,) = compare([ONE * lhs, ONE * rhs], given, [in_], **options)
    return only


def assert_true(lhs, rhs, *given, **options):
    found = opinion(lhs, rhs, *given, **{"effort": SECOND_OPINION, **options})
    assert found.outcome == "agree", found.counterexample or found.reason
    return found.scope


def counterexample(lhs, rhs, *given, **options):
    found = opinion(lhs, rhs, *given, **options)
    assert found.outcome == "differ", found.scope or found.reason
    return found.counterexample


def table(**rows):
    """Run a test on each row, which is its one argument, `case`."""
    return pytest.mark.parametrize("case", rows.values(), ids=rows)


def sin(value):
    return special("sin", value)


def bump(value, mean, deviation):
    """The normal density."""
    return exp(-((value - mean) ** 2) / (2 * deviation**2)) / (deviation * (2 * PI) ** HALF)
