"""SymPy expressions keep their meaning, or are refused."""

from fractions import Fraction
from itertools import product

import pytest
import sympy as sp
from sympy.core.assumptions import _assume_defined as every_assumption
from sympy.utilities.lambdify import implemented_function

import dpmath as dp
from dpmath.proof.evaluator import Undefined, evaluate
from dpmath.proof.readers.sympy import from_sympy, from_sympy_together
from dpmath.proof.terms import INTEGER, REAL
from dpmath.proof.terms.constructors import positive, real
from dpmath.proof.terms.functions import AF, binomial

x, y, k, plain_n, d = sp.symbols("x y k n d")
m, j = sp.symbols("m j", integer=True)
n, a = sp.Symbol("n", integer=True, nonnegative=True), sp.Symbol("a", positive=True)
A, v = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("v", d, 1)
even = sp.Symbol("e", even=True)
R = sp.Rational
POINTS = {
    x: [R(-5, 2), -2, 0, R(1, 3), 3],
    y: [R(-1, 4), 2],
    m: [-3, -1, 0, 2],
    j: [-2, 0, 3],
    n: [0, 4],
    a: [R(3, 4)],
}

FORMULAS = [
    x**2 - 2 * x * y / 3 + 1 / y**3 - 1 / sp.sqrt(a),
    sp.Sum(k**2 + x, (k, 1, m)),
    sp.Product(k + R(1, 2), (k, j, m)),
    sp.Sum(k * j, (j, 1, k), (k, 1, n)),
    sp.Sum(k, (k, 5, 2)),
    sp.Integral(y**2, (y, 1, x)),
    sp.Derivative(a**3 * sp.log(a), a, 2),
    sp.binomial(n, j) + sp.binomial(m, j),
    sp.binomial(x, j),
    sp.binomial(a, x),
    sp.rf(x, m),
    sp.ff(x, m),
    sp.rf(x, n) + sp.ff(x, n) + sp.rf(a, a),
    sp.gamma(x) + sp.factorial(n),
    sp.beta(a, a + 1) + sp.loggamma(a) + sp.digamma(a) + sp.polygamma(2, a) + sp.multigamma(a + 1, 3),
    sp.bell(n) + sp.harmonic(n) + sp.harmonic(n, 2) + sp.harmonic(a),
    sp.Min(x, y, 1) + 2 * sp.Max(m, j) + sp.sign(x) + sp.Abs(x) + sp.Heaviside(x),
    sp.floor(x) + 2 * sp.ceiling(x) + sp.frac(x) + sp.Mod(x, y),
    sp.Piecewise((x, (x > 0) & sp.Ne(x, 3)), (y, sp.Not(x > -1))),
    sp.KroneckerDelta(m, j),
    sp.E + sp.pi + sp.EulerGamma + sp.Catalan + sp.GoldenRatio,
    sp.sin(x) + sp.acot(y) + sp.erf(x) + sp.atan2(x, y),
    sp.lowergamma(a, a) + 2 * sp.uppergamma(a, a) + sp.besselj(1, a) + sp.zeta(a + 1) + sp.LambertW(a),
]


@pytest.mark.parametrize("expr", FORMULAS, ids=str)
def test_a_term_has_the_value_that_sympy_gives(expr):
    term, symbols = from_sympy(expr), sorted(expr.free_symbols, key=str)
    for values in product(*(POINTS[symbol] for symbol in symbols)):
        point = dict(zip(symbols, map(R, values), strict=True))
        ours = {from_sympy(symbol): Fraction(str(value)) for symbol, value in point.items()}
        expected = expr.subs(point).doit()
        if expected.has(sp.zoo, sp.nan):
            with pytest.raises(Undefined):
                evaluate(term, ours)
        else:
            assert float(evaluate(term, ours)) == pytest.approx(float(expected), rel=1e-12), point


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (1 - x / 2, "1 - x/2"),
        (0.25 * x, "x/4"),
        (sp.Mul(x, 1 / x, evaluate=False), "x/x"),
        (sp.Dummy("x") + x, "x′ + x"),
        (sp.Sum(sp.IndexedBase("w")[k], (k, 1, n)), "Σ_{k=1}^{n} w_k"),
        (sp.Sum(sp.Symbol("k", integer=True) * k, (k, 1, n)), "Σ_{k′=1}^{n} k′·k"),
        (sp.Trace(A.I * A.T) * sp.Determinant(A**2), "|A^2|·tr(A⁻¹·Aᵀ)"),
        (A[0, 1], "A_{1, 2}"),
        (sp.Matrix([[1, x], [y, 2]]), "[[1, x], [y, 2]]"),
        (sp.Q.positive_definite(A), "A positive definite"),
        (sp.Q.symmetric(A), "Aᵀ = A"),
        (~sp.Q.positive(x), "x ≤ 0"),
    ],
)
def test_forms(expr, text):
    assert str(from_sympy(expr)) == text


@pytest.mark.parametrize(
    ("expr", "conditions"),
    [
        (x, set()),
        (a, {"a > 0"}),
        (sp.Symbol("k", integer=True, positive=True), {"k ≥ 1"}),
        (sp.Symbol("k", odd=True), {"k ≠ 0", "2·floor(k/2) + 1 = k"}),
        (sp.Symbol("x", positive=False), {"x ≤ 0"}),
        (sp.Function("f", positive=True)(x), {"f(t) > 0 for all t"}),
        (sp.IndexedBase("w", nonnegative=True)[1], {"w_i ≥ 0 for all i"}),
        (sp.Idx("i", (1, m)), {"i ≥ 1", "i ≤ m"}),
        (A, {"d ≥ 1"}),
    ],
)
def test_assumptions_become_standing_conditions(expr, conditions):
    assert {str(each) for symbol in from_sympy(expr).free for each in symbol.standing} == conditions


def test_a_limit_is_an_integer_throughout_and_conditions_put_limits_in_order():
    lhs, rhs, _ = from_sympy_together([sp.Sum(k, (k, 1, plain_n)), plain_n, plain_n >= 0])
    assert (lhs.op, rhs.sort, from_sympy(plain_n).sort) == ("sum", INTEGER, REAL)


@pytest.mark.parametrize("holds", [True, False])
@pytest.mark.parametrize("also", [{}, {"real": True}, {"integer": True}], ids=str)
def test_every_assumption_is_refused_or_admits_the_numbers_that_sympy_admits(also, holds):
    numbers = [*map(R, range(-4, 10)), R(-1, 2), R(5, 2), sp.sqrt(2), -sp.pi]
    for name in sorted(every_assumption - also.keys()):
        try:
            symbol = from_sympy(sp.Symbol("z", **also, **{name: holds}))
        except (TypeError, ValueError):
            continue
        for number in numbers:
            admitted = (symbol.sort == REAL or number.is_Integer) and all(
                evaluate(each, {symbol: float(number)}) for each in symbol.standing
            )
            facts = {**also, name: holds}.items()
            assert admitted == all(getattr(number, f"is_{fact}") == value for fact, value in facts), (
                name,
                number,
            )


@pytest.mark.parametrize(
    ("lhs", "rhs", "status"),
    [
        (sp.Sum(x, (x, 1, 3)) + sp.Piecewise((1, (x > 0) & (x < 1)), (0, True)), 6, "refuted"),
        (sp.Sum(sp.IndexedBase("w")[x], (x, 1, 1)) + sp.frac(x), sp.IndexedBase("w")[1], "refuted"),
        (sp.Sum(sp.KroneckerDelta(j, n + 1, (0, 3)), (j, 1, n + 1)), 1, "refuted"),
        (sp.Sum(sp.Identity(n + 1)[j, 0], (j, 0, n)), 1, "proved"),
        (A[-1, -1], A[d - 1, d - 1], "proved"),
        (sp.Sum(k, (k, 1, a)), a * (a + 1) / 2, "proved"),
        (sp.Abs(sp.Idx(n)), sp.Idx(n), "proved"),
        (sp.atan2(x**2, x**2), sp.pi / 4, "refuted"),
    ],
    ids=str,
)
def test_verdicts_follow_sympys_meaning(lhs, rhs, status):
    assert dp.check(lhs, rhs).status == status


def test_functions_of_counts_are_the_books_own():
    assert from_sympy(sp.rf(x, n)).definition is AF
    assert from_sympy(sp.binomial(n, j)).definition is binomial


def test_a_one_by_one_product_is_a_number():
    assert from_sympy(v.T * A * v).sort == REAL


def test_sympy_and_terms_mix():
    t = real("t")
    assert [str(x * t), str(t - x), str(x**t), str(A * t)] == ["x·t", "t - x", "x^t", "A·t"]
    assert from_sympy_together([a, positive("a"), 2])[:2] == [positive("a")] * 2


@pytest.mark.parametrize(
    ("exprs", "message"),
    [
        ([x, sp.Symbol("x", positive=True)], "Two different symbols are named 'x'"),
        ([x, positive("x")], "Two different symbols are named 'x'"),
        ([sp.Symbol("p", prime=True)], "prime=True"),
        ([sp.Symbol("z", complex=True)], "complex=True"),
        ([sp.Symbol("q", commutative=False)], "commutative=False"),
        ([sp.Sum(k, (k, 1, sp.Symbol("h", integer=False)))], "integer=False"),
        ([x + sp.I], "ImaginaryUnit"),
        ([x + sp.oo], "infinity can only be a limit"),
        ([sp.Integral(x, x)], "both limits"),
        ([sp.Limit(x, x, 0)], "Limit"),
        ([sp.Q.prime(m)], "Q.prime"),
        ([sp.Sum(k, (k, 0, n / 2))], "must be an integer"),
        ([x, sp.Symbol("x", real=True)], "Two different symbols are named 'x'"),
        ([sp.Idx("j"), j], "Two different symbols are named 'j'"),
        ([sp.MatrixSymbol("x", 1, 1), x], "Two different symbols are named 'x'"),
        ([sp.IndexedBase("w", (2,))[0], sp.IndexedBase("w")[0]], "Two different symbols are named 'w'"),
        ([sp.Symbol("z", extended_positive=True)], "extended_real=True"),
        ([sp.Function("f", commutative=False)(x)], "commutative=False"),
        ([sp.Idx(sp.Symbol("p", prime=True))], "prime=True"),
        ([sp.Sum(k, (k, 1, a)), sp.floor(a)], r"any real number in floor\(a\)"),
        ([sp.Piecewise((sp.IndexedBase("w")[a], a >= 1), (0, True))], "any real number in a >= 1"),
        ([sp.Sum(sp.Idx(j), (j, 1, 3))], "its label j is also the variable"),
        ([sp.Sum(j, (sp.Idx(j), 1, 3))], "both a symbol and the label"),
        ([sp.Sum(sp.Idx("i", (1, j)), (j, 1, 3))], "range depends on a bound variable"),
        ([sp.Idx(j + 1)], "label must be a name or a symbol"),
        ([sp.Integral(sp.Trace(A), (d, 1, 2))], "its size is the variable"),
        ([sp.MatrixSymbol("B", n**2, 2)], "size of a matrix"),
        ([sp.Sum(sp.IndexedBase("w")[even / 2], (even, 1, 2))], r"takes \(integer\)"),
        ([sp.Integral(sp.IndexedBase("w")[j], (j, 0, 1))], r"takes \(integer\)"),
        ([sp.Inverse(A, 2)], "exponent 2"),
        ([sp.Derivative(sp.Trace(A * A), A) * sp.Derivative(sp.Determinant(A), A)], "lost their order"),
        ([sp.Derivative(x**2, (x, n))], "order of a derivative"),
        ([sp.Derivative(m**2, m)], "real symbol or a matrix symbol"),
        ([sp.Subs(x - y, (x, y), (y, x))], "order matters"),
        ([sp.LambertW(x, -1)], "2 arguments"),
        ([sp.fibonacci(n, x)], "2 arguments"),
        ([sp.cbrt(-8) * x], "complex root"),
        ([sp.Q.real(sp.sqrt(x))], "only a symbol"),
        ([sp.Predicate("positive")(x)], "not supported"),
        ([sp.Eq(x > 0, y > 0, evaluate=False)], "compares conditions"),
        ([implemented_function("g", abs)(x)], "implemented in Python"),
        ([sp.Wild("u")], "need not mean what Symbol means"),
        ([type("Twice", (sp.Add,), {"__module__": "sympy.core"})(x, y)], "need not mean what Add means"),
        ([type("binomial", (sp.Function,), {"__module__": __name__})(n, j)], "not supported"),
    ],
)
def test_refusals_name_the_cause(exprs, message):
    with pytest.raises(TypeError, match=message):
        from_sympy_together(exprs)


@pytest.mark.parametrize("number", [sp.pi.n(), sp.Float("1e-400"), sp.Float("1." + "0" * 30 + "1", 40)])
def test_a_float_is_never_rounded(number):
    with pytest.raises(ValueError, match="not a simple fraction"):
        from_sympy(number)
