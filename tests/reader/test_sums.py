"""dp.derive on sums, products and series. The corpus has the same tactics at work in dp.check."""

import pytest

import dpmath as dp
from dpmath.notation import (
    AF,
    E,
    Eq,
    Gamma,
    Ne,
    Product,
    Sum,
    Var,
    a,
    binomial,
    c,
    digamma,
    exp,
    factorial,
    falling,
    family,
    i,
    indicator,
    integer,
    j,
    k,
    log,
    m,
    mu,
    n,
    oo,
    r,
    real,
    sqrt,
)
from tests.reader.sums_in_notation import (
    cell_j,
    counts,
    draws,
    events,
    heads,
    lam,
    on_simplex,
    p,
    shares,
    tails,
)

x, y, h, f = real("x"), real("y"), integer("h", at_least=0), family("f")

ANSWERS = {
    "a polynomial": (Sum(k, 1, n, k**3), n**2 * (n + 1) ** 2 / 4),
    "a geometric sum": (Sum(k, 0, n, x**k), (x ** (n + 1) - 1) / (x - 1), Ne(x, 1)),
    "reciprocals": (Sum(k, 1, n, 1 / k), digamma(n + 1) - digamma(1)),
    "differences of data": (Sum(k, 1, n, f[k + 1] - f[k]), f[n + 1] - f[1]),
    "a sum that skips": (Sum(k, 1, r, k, skip=j), r * (r + 1) / 2 - j, *cell_j),
    "vectors": (Sum(k, 1, n, k * mu), n * (n + 1) / 2 * mu),
    "a delta": (Sum(k, 1, r, indicator(Eq(k, j)) * f[k]), f[j], *cell_j),
    "a double sum": (Sum(i, 1, n, Sum(j, 1, i, j)), n * (n + 1) * (n + 2) / 6),
    "a product": (Product(k, 1, n, 2 * k), 2**n * factorial(n)),
    "the binomial theorem": (Sum(k, 0, n, binomial(n, k) * x**k * y ** (n - k)), (x + y) ** n),
    "a recurrence": (
        Sum(k, 0, n, (-1) ** k * binomial(n, k) / (k + a)),
        factorial(n) * Gamma(a) / Gamma(a + n + 1),
    ),
    "Vandermonde's sum": (Sum(k, 0, h, binomial(m, k) * binomial(n, h - k)), binomial(m + n, h)),
    "a late start": (Sum(k, 2, oo, x**k / factorial(k)), exp(x) - 1 - x),
    "every second power": (Sum(k, 0, oo, x ** (2 * k + m)), x**m / (1 - x**2), abs(x) < 1),
    "the binomial series": (Sum(k, 0, oo, AF(a, k) * x**k / factorial(k)), (1 - x) ** -a, abs(x) < 1),
    "the logarithmic series": (Sum(k, 1, oo, 1 / (k * 2**k)), log(2)),
    "Gauss's sum": (Sum(k, c, oo, 1 / (k * (k + 1))), 1 / c),
    "a Poisson mean": (E(1 / (k + 1), events), (1 - exp(-lam)) / lam),
    "a binomial variance": (Var(k, heads), n * p * (1 - p)),
    "a generating function": (E(x**k, tails), (p / (1 - (1 - p) * x)) ** a, abs(x) < 1),
    "a multinomial moment": (
        E(falling(counts[j], h), draws),
        falling(n, h) * shares[j] ** h,
        *on_simplex,
        *cell_j,
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_is_found_and_is_no_longer_than_the_textbooks(name):
    formula, answer, *given = ANSWERS[name]
    found = dp.derive(formula, given)
    assert found, found.reason
    assert dp.check(found.result, answer, given)
    assert found.result.weight <= answer.weight + 6


@pytest.mark.parametrize(
    "formula",
    [
        Sum(k, 1, oo, 1 / k),
        Sum(k, 0, oo, 2**k),
        Sum(k, 0, oo, (-1) ** k),
        Sum(k, 1, n, sqrt(k)),
        Sum(k, 0, n, binomial(n, k) ** 3),
        Sum(k, m, m + n, (n - k) * heads),
    ],
    ids=str,
)
def test_what_diverges_or_has_no_closed_form_gets_no_answer(formula):
    assert dp.derive(formula).status == "undecided"


def test_a_missing_condition_is_named():
    assert "x - 1 ≠ 0" in dp.derive(Sum(k, 0, n, x**k)).reason
    assert "x < 1" in dp.derive(Sum(k, 0, oo, x**k), x > 0).reason


def test_a_bound_on_a_size_is_read_as_two_bounds():
    series = Sum(k, 0, oo, x**k)
    assert str(dp.check(series, 1 / (1 - x), abs(x) < 1).claim.given) == "(x > -1, x < 1)"
    assert dp.check(series, 1 / (1 - x), abs(x) <= 1).status != "proved"


def test_the_proof_of_a_sum_shows_its_terms_as_differences():
    shown = repr(dp.derive(Sum(k, 1, n, k * 2**k)).proof)
    assert "2^(k + 1)·(k - 1) - 2^k·(k - 2)" in shown
    assert "sum.telescoping" in shown
