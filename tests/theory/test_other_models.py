"""The formulas of the other priors and families give values that were computed by separate code."""

import math
from fractions import Fraction
from functools import partial
from pkgutil import resolve_name

import pytest

import dpmath as dp
from dpmath.proof.evaluator import evaluate

SIZES_3_2_1 = [1, 2, 2, 1, 1, 3]
UNIFORM = {"p": [Fraction(1, 4)] * 4, "M": 4, "gamma": 1}
HALF = Fraction(1, 2)
INEXACT = ("log_probability", "redraw")


def both_sides(id, **values):
    result = dp.results[id]
    return [
        evaluate(side, {symbol: values[symbol.name] for symbol in side.free})
        for side in (result.lhs, result.rhs)
    ]


@pytest.mark.parametrize(
    ("id", "values", "expected"),
    [
        ("py.formula", {"s": SIZES_3_2_1, "alpha": 1, "sigma": HALF}, Fraction(1, 640)),
        ("py.formula", {"s": SIZES_3_2_1, "alpha": 1, "sigma": 0}, Fraction(1, 360)),
        ("py.mean", {"n": 6, "alpha": 1, "sigma": HALF}, Fraction(1979, 512)),
        ("py.mean_sum", {"n": 6, "alpha": 1, "sigma": HALF}, Fraction(1979, 512)),
        ("mfm.formula", {"s": SIZES_3_2_1, **UNIFORM}, Fraction(1, 480)),
        # By hand. The second customer opens a table with probability (α + σ)/(α + 1).
        ("py.mean", {"n": 2, "alpha": 0, "sigma": HALF}, Fraction(3, 2)),
        ("py.formula", {"s": [1, 2], "alpha": Fraction(-1, 4), "sigma": HALF}, Fraction(1, 3)),
        ("finite.formula", {"s": SIZES_3_2_1, "K": 2, "gamma": 1}, 0),
        ("finite.mean", {"n": 3, "K": 2, "gamma": 1}, Fraction(3, 2)),
        # The terms of V are 6/20160 at K = 3 and 24/60480 at K = 4.
        ("mfm.components", {"s": SIZES_3_2_1, "K": 3, **UNIFORM}, Fraction(3, 7)),
    ],
)
def test_a_prior_has_its_reference_value(id, values, expected):
    assert both_sides(id, **values) == [expected, expected]


@pytest.mark.parametrize(
    ("id", "values", "expected"),
    [
        ("poisson.marginal", {"x": [0, 3, 7], "n": 3, "a": 5 * HALF, "b": HALF}, math.exp(-9.2596612464)),
        ("poisson.predictive", {"y": 2, "a": 1, "b": 1}, 1 / 8),
        ("bernoulli.marginal", {"x": [1, 0, 1], "n": 3, "a": 2, "b": 3}, 2 / 5 * 3 / 6 * 3 / 7),
        ("bernoulli.predictive", {"y": 0, "a": 2, "b": 3}, 3 / 5),
    ],
)
def test_a_family_has_its_reference_value(id, values, expected):
    assert [float(side) for side in both_sides(id, **values)] == pytest.approx([expected] * 2, rel=1e-9)


EXACT = [
    (id, path)
    for id, result in dp.results.items()
    for path in result.code
    if path.startswith(("dpmath.PitmanYor.", "dpmath.FiniteMixture.")) and not path.endswith(INEXACT)
]


@pytest.mark.parametrize(("id", "path"), EXACT)
def test_a_prior_with_exact_parameters_gives_the_exact_value(id, path):
    adapted = partial(dp.results[id].code[path], resolve_name(path))
    dp.testing.assert_implements(id, adapted, exact=True, points=30)
