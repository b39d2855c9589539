"""What `agree` and `differ` each need, at the effort that makes a verdict."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import pytest

from dpmath.proof.evaluator import THOROUGH, Undefined, evaluate
from dpmath.proof.terms import INFINITY, INTEGER, ONE, PI
from dpmath.proof.terms.constructors import (
    Derivative,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverPositiveDefinite,
    IntegralOverSpace,
    Product,
    Sum,
    cases,
    det,
    digamma,
    entry,
    exp,
    factorial,
    function_sort,
    identity,
    indicator,
    is_positive_definite,
    log,
    special,
    sqrt,
    symbol,
    tr,
    zeros,
)
from dpmath.proof.terms.definitions import Abbreviation
from tests.proof.evaluator.kit import (
    HALF,
    A,
    B,
    Lam,
    S,
    a,
    assert_true,
    b,
    bump,
    counterexample,
    d,
    data,
    g,
    i,
    j,
    k,
    mu,
    mu0,
    n,
    normal,
    nu,
    opinion,
    r,
    rising,
    sin,
    t,
    table,
    v,
    w,
    wishart,
    x,
    y,
)

rows = symbol("rows", function_sort([INTEGER], g.sort))
larger = Abbreviation("larger", [x, y], cases(x >= y, x, y), tex="")
NARROW = Fraction(1, 10**4)
ROWS_SUM_TO_ONE = ForAll(j, 1, n, Eq(Sum(i, 1, r, rows[j][i]), 1))
COLUMNS_SUM_TO_ONE = ForAll(i, 1, r, Eq(Sum(j, 1, n, rows[j][i]), 1))


def line(body):
    return IntegralOverSpace(t, body)


def series(body):
    return Sum(k, 0, INFINITY, body)


def poisson(rate):
    return exp(-rate) * (ONE * rate) ** k / factorial(k)


def under_wishart(body):
    return IntegralOverPositiveDefinite(Lam, wishart(Lam, nu, S) * body)


def under_the_prior(body):
    return under_wishart(IntegralOverSpace(mu, normal(mu, mu0, b * Lam) * body))


# The integral or series, its value, the value with a slip, and any conditions.
@table(
    two_normals=(line(bump(t, 0, 1) / 2 + bump(t, y, 1) / 2), 1, HALF),
    the_larger_of_two=(line(larger(bump(t, 0, 1), bump(t, 300, NARROW))), 2, 1),
    a_spike_on_a_slope=(
        line(abs(bump(t, 0, 1) + bump(t**3, 8, NARROW) * 3 * t**2 / 10**6)),
        1 + NARROW / 100,
        1,
    ),
    a_smooth_window=(line(special("erf", 10**4 * (t - 70)) - special("erf", 10**4 * (t - 71))), 2, 0),
    parts_that_diverge=(Integral(t, 0, INFINITY, (exp(-t) - exp(-a * t)) / t), log(a), -log(a)),
    stairs=(Integral(t, 0, 3, special("floor", t)), 3, 6),
    steep_under_a_derivative=(
        Derivative(x, Integral(t, 0, 1, exp(x**3 * t))),
        Integral(t, 0, 1, 3 * x**2 * t * exp(x**3 * t)),
        Integral(t, 0, 1, t * exp(x**3 * t)),
    ),
    log_normal_mean=(Integral(t, 0, INFINITY, bump(log(t), 0, a)), exp(a**2 / 2), exp(a**2)),
    damped_waves=(Integral(t, 0, INFINITY, (1 + sin(a * t)) * exp(-t)), 1 + a / (1 + a**2), 1),
    two_poissons=(series(abs(poisson(2) + poisson(3000))), 2, 1),
    a_late_start=(series(HALF**k + cases(k >= 10**5, HALF ** (k - 10**5), 0)), 4, 2),
    series_parts_that_diverge=(series(1 / (k + a) - 1 / (k + 1)), digamma(1) - digamma(a), -digamma(a)),
    by_recursion=(series(rising(k, a) / (factorial(k) * 3**k)), Fraction(3, 2) ** a, 3**a),
    a_product=(Product(k, 2, INFINITY, 1 - 1 / k**2), HALF, 1),
    a_term_left_out=(Sum(k, 0, INFINITY, 1 / (k - 1) ** 2, skip=1), 1 + PI**2 / 6, PI**2 / 6),
    second_moment=(IntegralOverSpace(v, v.T * A * v * normal(v, 0 * mu, S)), tr(A * S.inv), tr(A) / det(S)),
    wishart_trace=(under_wishart(tr(S.inv * Lam)), nu * d, nu, nu > d - 1),
    wishart_determinant=(
        under_wishart(log(det(Lam))),
        Sum(j, 1, d, digamma((nu + 1 - j) / 2)) + d * log(2) + log(det(S)),
        Sum(j, 1, d, digamma((nu + 1 - j) / 2)) + log(2) + log(det(S)),
        nu > d - 1,
    ),
    inverse_wishart_mean=(under_wishart(Lam.inv), S.inv / (nu - d - 1), S.inv / (nu - 2), nu > d + 1),
    normal_wishart=(under_the_prior((mu - mu0).T * Lam * (mu - mu0)), d / b, 1 / b, nu > d - 1),
    student=(
        IntegralOverSpace(v, (1 + v.T * v) ** (-(nu + d) / 2)),
        PI ** (d / 2) * Gamma(nu / 2) / Gamma((nu + d) / 2),
        PI ** (d / 2) * Gamma(nu / 2) / Gamma((nu + 1) / 2),
        nu > 0,
    ),
)
def test_the_truth_agrees_and_the_slip_is_refuted_by_two_methods(case):
    limit, value, slip, *given = case
    assert_true(limit, value, *given, effort=THOROUGH)
    assert not counterexample(limit, slip, *given).rigorous


@table(
    overflow=(line(exp(t) / (1 + exp(t)) ** 2), 1),
    very_wide_log_normal=(Integral(t, 0, INFINITY, bump(log(t), 0, 5000)), exp(ONE * 5000**2 / 2)),
    very_late_peak=(series(poisson(10**9)), 1),
    window_in_the_plane=(
        line(IntegralOverSpace(x, bump(t, 0, 1) * bump(x, 0, 1) * cases(x > 40, exp(x**2 / 2 - x + 40), 1))),
        1 + 1 / sqrt(2 * PI),
    ),
    two_peaks_in_the_plane=(
        line(IntegralOverSpace(x, bump(x, t, 1) / ((1 + t**2) * (1 + (t - 1000) ** 2)))),
        2 * PI / (4 + 10**6),
    ),
    heavy_tails_in_space=(
        IntegralOverSpace(v, (1 + v.T * v) ** (-(d + 1) / 2)),
        PI ** ((d + 1) / 2) / Gamma((d + 1) / 2),
    ),
)
def test_truths_at_the_edge_of_reach_are_not_refuted(case):
    assert opinion(*case).outcome != "differ"


def test_a_refutation_in_exact_arithmetic_says_so():
    assert counterexample(exp(x + y), exp(x) + exp(y)).rigorous


@table(
    log_determinant=(Derivative(S, log(det(S))), S.inv, 2 * S.inv),
    trace=(Derivative(S, tr(A * S)), (A + A.T) / 2, A.T),
    by_a_condition=(Derivative(B, v.T * B * mu), (v * mu.T + mu * v.T) / 2, v * mu.T, Eq(B, B.T)),
    in_a_domain=(
        Derivative(B, log(normal(v, mu, B))),
        (B.inv - (v - mu) * (v - mu).T) / 2,
        (d * B.inv - (v - mu) * (v - mu).T) / 2,
        is_positive_definite(B),
    ),
    rows=(Sum(i, 1, r, Sum(j, 1, n, rows[j][i])), n, n * r, ROWS_SUM_TO_ONE),
    rows_and_columns=(
        Sum(j, 1, n, Sum(i, 1, r, i * rows[j][i])),
        r * (r + 1) / 2,
        r,
        ROWS_SUM_TO_ONE,
        COLUMNS_SUM_TO_ONE,
        Eq(n, r),
    ),
    centred_data=(Sum(k, 1, n, data[k] + v), n * v, n * n * v, Eq(Sum(k, 1, n, data[k]), zeros(d))),
    a_linear_system=(A * A * v, A * mu, d * A * mu, Eq(A * v, mu)),
    two_moments=(
        Sum(i, 1, r, g[i] * (w[i] + 2)),
        2,
        1 + r,
        Eq(Sum(i, 1, r, g[i]), 1),
        Eq(Sum(i, 1, r, g[i] * w[i]), 0),
    ),
    a_recurrence=(g[n + 1], 2**n * g[1], (n + 1) * g[1], ForAll(j, 1, n, Eq(g[j + 1], 2 * g[j]))),
    two_equations=(x * y, 2, 3, Eq(x + y, 3), Eq(x - y, 1)),
    unit_vector=(tr(v * v.T), 1, entry(v, 1) ** 2, Eq(v.T * v, 1)),
    orthogonal=(tr(A * B * A.T), tr(B), tr(A * B * A), Eq(A.T * A, identity(d))),
)
def test_slips_that_hide_in_one_dimension_are_refuted(case):
    left, right, slip, *given = case
    assert_true(left, right, *given, effort=THOROUGH)
    counterexample(left, slip, *given)


@table(
    corner=(Derivative(x, abs(3 * x - 7)), 3 * special("sign", 3 * x - 7)),
    inside_a_definition=(Derivative(x, larger(7 * x, 2 * x + 11)), cases(5 * x >= 11, 7, 2)),
    jump=(Derivative(x, indicator(x > y)), 0),
    cusp=(Derivative(x, sqrt(abs(x))), cases(Eq(x, 0), 0, special("sign", x) / (2 * sqrt(abs(x))))),
    second_derivative=(Derivative(x, Derivative(x, x * abs(x))), 2 * special("sign", x)),
    length=(Derivative(v, sqrt(v.T * v)), cases(v.T * v > 0, v / sqrt(v.T * v), v)),
)
def test_a_derivative_has_no_value_at_a_corner(case):
    found = counterexample(*case)
    assert found.lhs is None
    assert "no derivative" in found.note


@table(
    smooth_join=(Derivative(x, x * abs(x)), 2 * abs(x)),
    slowly_flat=(Derivative(x, abs(x) ** Fraction(3, 2)), 3 * special("sign", x) * sqrt(abs(x)) / 2),
    at_a_pinned_point=(Derivative(x, x**2), 2 * y, Eq(x, y)),
    only_one_dimension_is_meant=(A * B, B * A, Eq(d, 1)),
    only_small_counts_are_meant=(n**2, n, n <= 1),
    equal_sizes_are_meant=(Sum(k, 1, n, r), Sum(k, 1, r, r), Eq(n, r)),
)
def test_what_the_conditions_rule_out_is_not_missed(case):
    assert_true(*case, effort=THOROUGH)


@table(
    one_dimension=((cases(Eq(d, 1), tr(A), Sum(k, 1, 10**9, k)), det(A)), {}, "d ≥ 2"),
    small_counts=((Sum(k, 1, 10**9 * (n * n - n) + n, k), n), {}, "n ≥ 2"),
    equal_sizes=((Sum(k, 1, 10**9 * (n - r) ** 2 + n, 1), Sum(k, 1, r, 1)), {}, "n ≠ r"),
    irrational_corner=((Derivative(x, abs(x**2 - 2)), 2 * x * special("sign", x**2 - 2)), {}, "corner"),
    tied_derivative=((Derivative(t, x**2 + t), 1, Eq(x, t - y)), {}, "ties t to x"),
    tied_by_a_circle=((exp(x**2), 1, Eq(x**2 + y**2, 1)), {"in_": (x,)}, "ties x to y"),
    one_variable_is_pinned=((x * exp(y), exp(y), Eq(x, 2)), {"in_": (x, y)}, "left x no room"),
)
def test_degenerate_agreement_is_no_evidence(case):
    claim, options, lacking = case
    found = opinion(*claim, **options)
    assert found.outcome == "unevaluated"
    assert lacking in found.reason


def test_the_scope_leaves_out_what_was_not_evaluated():
    scope = assert_true(Sum(k, 1, cases(Eq(n, 0), 10**9, n), 1), n, effort=THOROUGH)
    assert scope.startswith("exact for 1 ≤ n ≤ 12")


@table(
    outside=[t > 5],
    undefined=[log(t - 5) < 100],
    divergent=[Integral(x, 0, INFINITY, exp(x)) > 0],
)
def test_a_call_has_a_value_only_where_its_domain_holds(case):
    with pytest.raises(Undefined):
        evaluate(Abbreviation("one", [t], 1, tex="", domain=case)(2), {})


def test_threads_get_the_same_opinions_and_leave_the_precision_alone():
    claims = 2 * [
        (exp(x) + Fraction(1, 10**300), exp(x)),
        (line(bump(t, 0, 1)), 1),
        (Gamma(a + 1), a * Gamma(a)),
    ]
    before, alone = flint.ctx.prec, [opinion(*claim) for claim in claims]
    with ThreadPoolExecutor(len(claims)) as pool:
        assert list(pool.map(lambda claim: opinion(*claim), claims)) == alone
    assert flint.ctx.prec == before
