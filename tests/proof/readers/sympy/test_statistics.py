"""Expectations from sympy.stats mean what SymPy means by them."""

import pytest
import sympy as sp
from sympy import stats
from sympy.stats import CentralMoment, Covariance, Expectation, Moment, Probability, Variance

import dpmath as dp
from dpmath.proof.evaluator import evaluate
from dpmath.proof.readers.sympy import from_sympy

a, b, s = sp.symbols("a b s", positive=True)
m = sp.Symbol("m", real=True)
X, G = stats.Normal("X", m, s), stats.Gamma("G", a, b)
THIRD = sp.Rational(1, 3)


@pytest.mark.parametrize(
    ("moment", "value"),
    [
        (Expectation(X**2), m**2 + s**2),
        (Variance(G), a * b**2),
        (Covariance(X + G, G), a * b**2),
        (CentralMoment(X, 4), 3 * s**4),
        (Moment(X, 2, m), s**2),
        (Expectation(stats.Beta("B", a, b)), a / (a + b)),
        (Expectation(sp.log(G)), sp.digamma(a) + sp.log(b)),
        (Expectation(stats.LogNormal("L", m, s)), sp.exp(m + s**2 / 2)),
    ],
    ids=str,
)
def test_a_moment_is_proved(moment, value):
    assert dp.check(moment, value)


@pytest.mark.parametrize(
    "random",
    [
        stats.Bernoulli("K", THIRD, 5, -1),
        stats.Binomial("K", 4, THIRD, 2, -1),
        stats.NegativeBinomial("K", 3, THIRD),
        stats.Poisson("K", 2),
        stats.Geometric("K", THIRD),
        stats.Uniform("K", 1, 4),
        stats.Exponential("K", 3),
    ],
    ids=lambda random: type(random.pspace.distribution).__name__,
)
def test_the_value_is_sympys_own(random):
    assert float(evaluate(from_sympy(Expectation(random**2)), {})) == pytest.approx(float(stats.E(random**2)))


def test_a_symbol_of_the_variables_name_is_not_captured():
    namesake = sp.Symbol("X", real=True)
    assert dp.check(Expectation(namesake * X), namesake * m)


@pytest.mark.parametrize(
    "expr",
    [
        Expectation(X, X > 0),
        Probability(X > 0),
        Expectation(stats.Normal("Y", X, 1)),
        Expectation(stats.Die("D")),
        X,
    ],
    ids=["conditional", "probability", "compound", "die", "bare"],
)
def test_what_is_not_read_whole_is_refused(expr):
    with pytest.raises(TypeError, match="Cannot check"):
        dp.check(expr, 0)
