"""The rules for integrals and series: each does its job, and refuses where its theorem does not hold."""

import pytest

from dpmath.notation import (
    KL,
    Cov,
    Derivative,
    E,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSpace,
    Lambda,
    Product,
    Sigma,
    Sum,
    SumOverCounts,
    Var,
    a,
    b,
    cases,
    converges,
    digamma,
    entropy,
    exp,
    factorial,
    family,
    gamma_density,
    i,
    j,
    k,
    log,
    mu,
    n,
    normal,
    oo,
    r,
    real,
    sqrt,
    t,
    vector,
    x_new,
)
from dpmath.proof import Proof, change_of_variable, linearity, result, split_after, swap, under_integral
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.terms import INTEGER
from dpmath.proof.typeset import latex
from dpmath.theory.axioms import exponential_series, gamma_integral, multinomial_theorem

x, y, u = real("x"), real("y"), real("u")


def chain(lhs, *steps, given=(), notes=()):
    """The result whose steps are these pairs of a line and what it cites."""

    def write(proof):
        for fact, by in notes:
            proof.note(fact, by=by)
        for line, by in steps:
            proof.step(line, by=by)

    return result("test", lhs, steps[-1][0], given=given)(write)


def one_step(lhs, rhs, by, given=()):
    """Whether the rules take the lines to have one value, or both to have none."""
    proof = Proof(Claim.stating(lhs, rhs, given))
    proof.qed(by=by)
    return not any(gap.step for gap in proof.gaps())


def positive_axis(body):
    return Integral(t, 0, oo, body)


def test_convergent_integrals_add():
    first, second = (gamma_integral.at(a=shape, b=1) for shape in (2, 1))
    assert chain(
        positive_axis((y * t - 1) * exp(-t)),
        (y * positive_axis(t * exp(-t)) - positive_axis(exp(-t)), linearity),
        (y - 1, [first, second]),
    ).verify()


def test_divergent_integrals_do_not():
    assert not one_step(
        positive_axis(1 / (1 + t) - 1 / (2 + t)),
        positive_axis(1 / (1 + t)) - positive_axis(1 / (2 + t)),
        linearity,
    )
    assert not one_step(Sum(k, 1, oo, y / k), y * Sum(k, 1, oo, 1 / k), linearity)


def test_a_value_does_not_spread_past_a_step_that_fails():
    parts = positive_axis(1 / (1 + t)) - positive_axis(1 / (2 + t))
    whole = positive_axis(1 / (1 + t) - 1 / (2 + t))
    assert [gap.step for gap in chain(whole, (parts, linearity), (log(2), ())).theorem.gaps] == [1, 2]
    assert not chain(whole, (parts, linearity), given=[converges(whole)]).theorem.holds


def test_integrals_over_different_domains_are_not_merged():
    both = Integral(t, 0, 1, t) + Integral(t, 0, 2, t)
    assert not one_step(Integral(t, 0, 1, 2 * t), both, linearity, [converges(both)])
    stepped = Sum(k, 1, n, Integral(t, 0, k, 1))
    assert not one_step(Integral(t, 0, k, n), stepped, linearity, [converges(stepped), k >= 1])


def test_a_product_of_integrals_is_not_an_integral_of_products():
    mean = Integral(t, 0, 1, t)
    assert not one_step(Integral(t, 0, 1, t * t), mean * mean, linearity, [converges(mean)])
    assert not one_step(Integral(t, 0, 1, 1 / t), 1 / mean, linearity, [converges(mean), mean > 0])


def test_tonelli_swaps_what_is_not_negative():
    term = (t / 2) ** k / factorial(k) * exp(-t)
    inner = (ForAll(t, 0, oo, converges(Sum(k, 0, oo, term))), exponential_series.at(t=t / 2))
    assert chain(
        Sum(k, 0, oo, 2**-k),
        (Sum(k, 0, oo, positive_axis(term)), gamma_integral.at(a=k + 1, b=1)),
        (positive_axis(Sum(k, 0, oo, term)), swap),
        (positive_axis(exp(-t / 2)), exponential_series.at(t=t / 2)),
        (2, gamma_integral.at(a=1, b=1 / 2)),
        notes=[inner],
    ).verify()


def test_tonelli_refuses_mixed_signs_and_an_inner_integral_that_may_diverge():
    term = cases(Eq(j, k), 1, 0) - cases(Eq(j, k + 1), 1, 0)  # the rows sum to 0 but one; the columns all do
    assert not one_step(Sum(j, 0, oo, Sum(k, 0, oo, term)), Sum(k, 0, oo, Sum(j, 0, oo, term)), swap)
    spike = exp(-(x**2) * t - x**2) / (1 + t)  # at x = 0 alone, the integral in t diverges
    assert not one_step(
        Integral(x, -1, 1, positive_axis(spike)), positive_axis(Integral(x, -1, 1, spike)), swap
    )


def test_a_change_of_variable():
    reciprocal = change_of_variable(Lambda(u, 1 / u), Lambda(t, 1 / t), 0, oo)
    assert chain(
        positive_axis(t ** (-a - 1) * exp(-b / t)),
        (Integral(u, 0, oo, u ** (a - 1) * exp(-b * u)), reciprocal),
        (Gamma(a) / b**a, gamma_integral),
    ).verify()
    survival = change_of_variable(Lambda(u, -log(u) / b), Lambda(t, exp(-b * t)), exp(-b * a), 1)
    assert one_step(Integral(t, 0, a, b * exp(-b * t)), Integral(u, exp(-b * a), 1, 1), survival)


@pytest.mark.parametrize(
    ("old", "new", "lo", "hi", "slope"),
    [
        (u**2, sqrt(t), -1, 1, 2 * u),  # not monotone
        (u**2, sqrt(t), -1, 1, abs(2 * u)),
        (u / 2, 2 * t, 0, 1, 1 / 2),  # onto half of the interval
        (2 * u, t / 2, 0, 1, 2),  # onto more than the interval
        (u / 2, t, 0, 1, 1 / 2),  # not inverses
        (u, t, 1, 0, 1),
    ],
)
def test_a_change_of_variable_must_be_one_to_one_and_onto(old, new, lo, hi, slope):
    change = change_of_variable(Lambda(u, old), Lambda(t, new), lo, hi)
    assert not one_step(Integral(t, 0, 1, exp(t)), Integral(u, lo, hi, exp(old) * slope), change)


def test_an_interval_and_a_series_are_cut_where_they_may_be():
    def halves(body, at):
        return Integral(t, -1, at, body) + Integral(t, at, 1, body)

    assert one_step(Integral(t, -1, 1, t), halves(t, 0), split_after(0))
    assert not one_step(Integral(t, -1, 1, t), halves(t, y), split_after(y))
    assert not one_step(Integral(t, -1, 1, t / t), halves(t / t, 0), split_after(0))
    assert one_step(Sum(k, 0, oo, y**k), 1 + Sum(k, 1, oo, y**k), split_after(0))
    assert not one_step(Sum(k, 0, oo, 2**-k), Sum(k, 0, j, 2**-k) + Sum(k, j + 1, oo, 2**-k), split_after(j))


KERNEL = t ** (a - 1) * exp(-b * t)


def test_a_log_moment_is_a_slope():
    assert chain(
        positive_axis(log(t) * KERNEL),
        (Derivative(a, positive_axis(KERNEL)), under_integral),
        (Derivative(a, Gamma(a) / b**a), gamma_integral),
        ((digamma(a) - log(b)) * Gamma(a) / b**a, ()),
    ).verify()


def test_a_second_moment_is_a_second_slope():
    assert chain(
        positive_axis(t**2 * KERNEL),
        (Derivative(b, Derivative(b, positive_axis(KERNEL))), under_integral),
        (Derivative(b, Derivative(b, Gamma(a) / b**a)), gamma_integral),
        (Gamma(a + 2) / b ** (a + 2), ()),
    ).theorem.holds


def test_there_is_no_slope_at_the_edge_of_convergence():
    whole, moment = Integral(t, 1, oo, exp(-y * t) / t**3), Integral(t, 1, oo, -exp(-y * t) / t**2)
    assert not one_step(
        moment, Derivative(y, whole), under_integral, [y >= 0, converges(whole), converges(moment)]
    )


def test_only_an_exponential_family_is_differentiated_under_the_integral():
    whole = positive_axis(y**3 * exp(-(y**2) * t))
    moment = positive_axis(Derivative(y, y**3 * exp(-(y**2) * t)))
    assert not one_step(moment, Derivative(y, whole), under_integral, [converges(Derivative(y, whole))])


@pytest.mark.parametrize(
    "condition", [y >= 0, Eq(y, 0), ForAll(k, 1, oo, y > -1 / k), y + cases(y >= 0, 1, -1) > 0]
)
def test_only_an_open_condition_holds_near_a_point(condition):
    plain = result("plain", abs(y), y, given=[condition])(Proof.qed)
    assert not one_step(Derivative(y, abs(y)), 1, plain, [condition])
    assert one_step(Derivative(y, abs(y)), 1, result("plain", abs(y), y, given=[y > 0])(Proof.qed), [y > 0])


def test_a_probe_is_a_new_symbol_of_the_right_shape():
    claim = Claim.stating(E(x_new, normal(x_new, mu, Sigma)), mu)
    for probe in (mu, x_new, y, 2 * vector("v")):
        with pytest.raises(ValueError, match="new symbol"):
            Proof(claim).probe(probe)
    v = vector("v")
    part = Proof(claim).probe(v)
    assert (part.start, part.goal) == (
        IntegralOverSpace(x_new, v.T * (x_new * normal(x_new, mu, Sigma))),
        v.T * mu,
    )


def test_counts_add_up_to_their_total():
    m = family("m", of=INTEGER)
    ways = factorial(n) * Product(i, 1, r, 1 / factorial(m[i]))
    total = SumOverCounts(m, r, n, Sum(i, 1, r, m[i]) * ways)
    assert chain(total, (n * r**n, multinomial_theorem.at(g=Lambda(i, 1)))).verify()


def test_an_expectation_is_printed_as_one_only_while_it_is_one():
    law, other = gamma_density(u, a, b), gamma_density(u, 1, 1)
    shown = [
        latex(each).replace(latex(law), "p")
        for each in (E(u, law), Var(u - 1, law), Cov(u, log(u), law), entropy(law))
    ]
    assert shown == [
        r"\mathbb{E}_{p}[u]",
        r"\operatorname{Var}_{p}[u - 1]",
        r"\operatorname{Cov}_{p}[u, \log u]",
        r"\mathrm{H}[p]",
    ]
    assert str(KL(law, other)) == f"KL[{law} ‖ {other}]"
    assert str(Var(u, law).definition(E(u, law).args[0])).startswith("∫")
