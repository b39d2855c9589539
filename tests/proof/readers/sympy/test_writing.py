"""Terms become SymPy expressions where SymPy can hold them."""

import pytest
import sympy as sp

from dpmath.proof.readers.sympy import from_sympy, to_sympy
from dpmath.proof.terms import INTEGER, ONE, PARTITION, Symbol, matrix_sort
from dpmath.proof.terms import constructors as c
from dpmath.proof.terms.definitions import Abbreviation, Recursion

x, a = sp.Symbol("x", real=True), sp.Symbol("a", positive=True)
k, n = sp.Symbol("k", integer=True), sp.Symbol("n", integer=True, positive=True)
A, f, w = sp.MatrixSymbol("A", n, n), sp.Function("f", positive=True), sp.IndexedBase("w", real=True)
i, j, t = c.integer("i"), c.integer("j"), c.real("t")
v = Symbol("v", matrix_sort(j, ONE))


@pytest.mark.parametrize(
    "expr",
    [
        sp.exp(-(x**2) / 2) / sp.sqrt(2 * sp.pi) + sp.EulerGamma,
        sp.Sum(sp.binomial(n, k) * w[k], (k, 0, n)),
        sp.Integral(x**a * f(x), (x, 0, sp.oo)),
        sp.rf(a, n) * sp.ff(a, k) * sp.beta(a, x) * sp.harmonic(n) * sp.lowergamma(a, x),
        sp.Piecewise((x, x > 1), (a, x < 0), (sp.Min(a, x), True)),
        sp.Derivative(f(x), x, 2),
        sp.Trace(A.I * A.T) + sp.Determinant(A) + A[0, 0],
        A + 2 * A.T * A,
        sp.ImmutableMatrix([[1, x], [a, 2]]),
    ],
    ids=str,
)
def test_there_and_back(expr):
    assert to_sympy(from_sympy(expr)) == expr


def test_other_abbreviations_are_unfolded():
    twice = Abbreviation("twice", (t,), 2 * t, tex="T(#1)")
    assert to_sympy(twice(c.positive("a"))) == 2 * a


def test_a_skipped_index_is_left_out():
    assert to_sympy(c.Product(i, 1, 4, i, skip=3) + c.Sum(i, 1, 4, i, skip=2)).doit() == 8 + 8


def test_a_skipped_index_may_have_the_name_of_the_variable():
    assert to_sympy(c.Sum(i, 1, 4, i, skip=i)).subs(to_sympy(i), 3).doit() == 7


def test_a_scalar_made_of_matrices_can_be_added_to_a_number():
    assert to_sympy(1 + v.T * v).subs(to_sympy(v), sp.Matrix([1, 2])).doit() == 6


def test_a_bound_variable_leaves_its_standing_conditions_behind():
    p = c.positive("p")
    assert to_sympy(c.Integral(p, -1, 1, abs(p))).doit() == 1


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (c.items(Symbol("s", PARTITION)), "partition"),
        (Recursion("F", (i,), INTEGER, lambda F: [1, 2 * F(i)], tex="F_{#1}")(j), "recursion"),
        (c.cases(t > 0, v, -v) * v.T, "a choice that is a matrix"),
        (c.indicator(c.Sum(i, 1, 3, c.indicator(i > j)) > 1), "keep a choice inside"),
        (c.IntegralOverSpace(v, v.T * v), "integral over this domain"),
        (Symbol("x", c.function_sort([INTEGER], v.sort))[i], "families"),
    ],
)
def test_refusals_name_the_cause(term, message):
    with pytest.raises(TypeError, match=f"SymPy cannot hold.*{message}"):
        to_sympy(term)
