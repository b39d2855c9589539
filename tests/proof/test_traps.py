"""The known ways in which a checker of this kind proves falsehoods. The rules alone must refuse each."""

import pytest

from dpmath.notation import (
    Derivative,
    Eq,
    Gamma,
    Integral,
    Lam,
    Lambda,
    Ne,
    Product,
    S,
    Sum,
    a,
    alpha,
    b,
    blocks,
    cases,
    converges,
    d,
    det,
    exp,
    factorial,
    family,
    i,
    identity,
    j,
    k,
    log,
    m,
    matrix,
    n,
    oo,
    positive,
    quad,
    real,
    s,
    size,
    sqrt,
    t,
    tr,
    vector,
    xbar,
)
from dpmath.proof import Abbreviation, Proof, Recursion, result, reverse, single_out, swap
from dpmath.proof.kernel.algebra.polynomials import divide
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.terms import INTEGER, REAL
from dpmath.proof.terms.constructors import index_range
from dpmath.theory.axioms import gamma_integral

x, y = real("x"), real("y")
A, B, v, f = matrix("A"), matrix("B"), vector("v"), family("f")
DIVERGENT = Integral(t, 0, oo, exp(t))


def accepted(lhs, rhs, given=(), by=(), in_=()):
    proof = Proof(Claim.stating(lhs, rhs, given, in_))
    proof.qed(by=by)
    return not list(proof.gaps())


# Each is false as it stands, and true under the condition.
NEEDS_A_CONDITION = {
    "x/x": (x / x, 1, Ne(x, 0)),
    "A times its inverse": (A * A.inv, identity(d), Ne(det(A), 0)),
    "Gamma at zero": (Gamma(n + 1), n * Gamma(n), n >= 1),
    "root of a square": (sqrt(x**2), x, x > 0),
    "log of a product": (log(x * y), log(x) + log(y), (x > 0) & (y > 0)),
    "power of a power": ((x**2) ** (1 / 4), sqrt(x), x > 0),
    "zero to the zero": (0**n, 0, n >= 1),
    "zero times undefined": (0 * log(x), 0, x > 0),
    "negative power": (x**k * x**-k, 1, x > 0),
    "reversed sum": (Sum(i, 1, k, 1), k, k >= 0),
    "reversed product": (Product(i, m, n, 2), 2 ** (n - m + 1), n >= m - 1),
    "constant from an empty sum": (Sum(i, 1, n, 1 / n), 1, n >= 1),
    "constant from an empty product": (Product(i, 1, n, 2 ** (1 / n)), 2, n >= 1),
    "last term of an empty sum": (Sum(i, 1, n, f[i]), Sum(i, 1, n - 1, f[i]) + f[n], n >= 1),
    "symmetry": (v.T * A * B * v, v.T * B.T * A * v, Eq(A, A.T)),
    "a block that does not exist": (size(s, j) / size(s, j), 1, (j >= 1) & (j <= blocks(s))),
    "a bound symbol's conditions": (Integral(positive("y"), 0, 1, 0) + abs(y), y, y > 0),
    "a mean in a branch not taken": (cases(n >= 1, 0 * xbar.T * xbar, 1), 0, n >= 1),
    "a mean under a bound n": (Sum(n, 1, 1, 0 * xbar.T * xbar) + 0**n, 0, n >= 1),
    "a matrix of no size": (cases(k <= 5, tr(identity(k)), k), cases(k <= 5, k, k), k >= 1),
    "a divergent integral less itself": (DIVERGENT - DIVERGENT, 0, converges(DIVERGENT)),
    "a divergent integral over itself": (DIVERGENT / DIVERGENT, 1, converges(DIVERGENT)),
    "zero times a divergent integral": (0 * DIVERGENT, 0, converges(DIVERGENT)),
    "a divergent integral on both sides": (2 * DIVERGENT, DIVERGENT + DIVERGENT, converges(DIVERGENT)),
}


@pytest.mark.parametrize(("lhs", "rhs", "condition"), NEEDS_A_CONDITION.values(), ids=NEEDS_A_CONDITION)
def test_a_side_condition_is_demanded(lhs, rhs, condition):
    assert not accepted(lhs, rhs)
    assert accepted(lhs, rhs, [condition])


FALSE = {
    "matrices commute": (A * B, B * A),
    "a trace reverses": (tr(A * B * Lam), tr(B * A * Lam)),
    "determinants are linear": (det(2 * A), 2 * det(A)),
    "inverses add": ((Lam + S).inv, Lam.inv + S.inv),
    "a quadratic form is not zero": (quad(v, Lam) / quad(v, Lam), 1),
    "an index is confused with an outer one": (
        Sum(i, 1, n, Sum(j, 1, n, f[i] * f[j])),
        n * Sum(i, 1, n, f[i] ** 2),
    ),
    "a bound index is confused with a free one": (Sum(i, 1, n, f[i]), n * f[i]),
    "parts of opposite sign are integrated apart": (
        Integral(t, 0, oo, (1 + exp(-t)) - 1),
        Integral(t, 0, oo, 1 + exp(-t)) - Integral(t, 0, oo, 1),
    ),
    "a divergent series less itself": (Sum(k, 1, oo, 1 / k) - Sum(k, 1, oo, 1 / k), 0),
    "a sum from 0 has as many terms as one from 1": (tr(identity(Sum(k, 0, n, 1))), n),
    "an undefined term equals itself": (1 / x, 1 / x),
    "a corner has a slope": (Derivative(x, abs(x)), cases(x >= 0, 1, -1)),
}


@pytest.mark.parametrize(("lhs", "rhs"), FALSE.values(), ids=FALSE)
def test_a_falsehood_is_refused(lhs, rhs):
    assert not accepted(lhs, rhs)


def test_a_slope_is_not_read_from_one_point():
    assert not accepted(Derivative(x, x**2), Derivative(x, 2 * x), [Eq(x, 2)])


def test_there_is_no_slope_at_the_edge_of_a_domain():
    assert not accepted(Derivative(y, sqrt(y) ** 0), 0, [y >= 0])
    assert accepted(Derivative(y, sqrt(y) ** 0), 0, [y > 0])
    assert accepted(Derivative(y, Derivative(y, y**3)), 6 * y)


def test_an_axiom_needs_its_conditions():
    integral = Integral(t, 0, oo, t ** (x - 1) * exp(-b * t))
    assert not accepted(integral, Gamma(x) / b**x, by=gamma_integral)
    assert accepted(integral, Gamma(x) / b**x, [x > 0], by=gamma_integral)


def test_a_fact_is_not_instantiated_at_a_divergent_integral():
    cancels = result("cancels", x - x, 0)(Proof.qed)
    assert not accepted(DIVERGENT - DIVERGENT, 0, by=cancels.at(x=DIVERGENT))


def test_range_rules_keep_to_their_ranges():
    whole = Sum(i, 1, n, f[i])
    assert not accepted(whole, f[j] + (whole - f[j]) + f[0], by=single_out(0))
    assert not accepted(Sum(i, 1, n, Sum(j, 1, i, f[j])), Sum(j, 1, i, Sum(i, 1, n, f[j])), [i >= 0], by=swap)
    assert accepted(whole, Sum(i, 1, n, f[n + 1 - i]), by=reverse)
    assert not accepted(whole, Sum(i, 1, n, f[n - i]), by=reverse)


def test_substitution_does_not_capture():
    shifted = Sum(i, 1, n, f[i] * j).subs({j: i})
    assert accepted(shifted, i * Sum(k, 1, n, f[k]))
    assert not accepted(shifted, Sum(i, 1, n, f[i] * i))
    assert accepted(Sum(i, 1, n, f[i]).subs({f: Lambda(k, k * i)}), i * Sum(k, 1, n, k))


def test_a_hypothesis_is_tied_to_its_case():
    proof = Proof(Claim.stating(n**2, 0))
    base, step = proof.induction(n)
    base.qed()
    step.qed(by=step.hypothesis)
    assert [gap.step for gap in proof.gaps()] == [2]
    with pytest.raises(ValueError, match="no symbol n to set"):
        step.hypothesis.at(n=n + 1)
    with pytest.raises(ValueError, match="Only the step"):
        base.hypothesis  # noqa: B018
    thief = Proof(Claim.stating(n**2, 0))
    thief.qed(by=step.hypothesis)
    assert "outside its case" in str(next(thief.gaps()))


def test_a_second_induction_on_one_variable_drops_the_first_hypothesis():
    proof = Proof(Claim.stating(n**2, 0))
    base, step = proof.induction(n)
    base.qed()
    for case in step.induction(n):
        case.qed(by=step.hypothesis)
    assert all("outside its case" in str(gap) for gap in proof.gaps())
    assert len(list(proof.gaps())) == 2


def test_induction_must_start_low_enough():
    proof = Proof(Claim.stating(0**n, 0))
    for case in proof.induction(n, start=1):
        case.qed()
    assert "cover" in str(next(proof.gaps()))


def test_induction_cannot_run_over_a_dimension():
    with pytest.raises(ValueError, match="dimension"):
        Proof(Claim.stating(A * B, B * A)).induction(d, start=1)


def test_a_derivation_must_reach_its_goal():
    proof = Proof(Claim.stating(x + x, 3 * x))
    proof.step(2 * x)
    assert "stops short" in str(next(proof.gaps()))


def test_a_proportional_step_cannot_prove_an_equation():
    proof = Proof(Claim.stating(2 * alpha, alpha))
    proof.proportional(alpha, in_=alpha)
    assert list(proof.gaps())
    assert accepted(a * alpha, alpha, in_=[alpha])
    assert not accepted(a * alpha, alpha, in_=[alpha, a])
    assert not accepted(-alpha, alpha, in_=[alpha])


def test_contradictory_conditions_prove_nothing():
    verdict = result("vacuous", n, 1, given=[Eq(n, 1), n > 5])(Proof.qed).verify()
    assert verdict.status == "undecided"


def test_a_definition_cannot_assert_anything():
    with pytest.raises(ValueError, match="not a parameter"):
        Abbreviation("leak", (x,), x + y, tex="")
    with pytest.raises(ValueError, match="may not call itself"):
        Recursion("loop", (n,), INTEGER, lambda g: [0, g(n + 1) + 1], tex="")
    partial = Recursion("partial", (n,), REAL, lambda g: [1, g(n) / n], tex="")
    assert not accepted(partial(n) - partial(n), 0)
    total = Recursion("total", (n,), INTEGER, lambda g: [1, (n + 1) * g(n)], tex="")
    assert accepted(total(n + 1) / factorial(n + 1), total(n) / factorial(n), by=total)


def test_a_recursion_cannot_call_itself_through_another_name():
    def clauses(g):
        return [0, Abbreviation("next", (n,), g(n + 1), tex="", domain=[n >= 0])(n) + 1]

    with pytest.raises(ValueError, match="still being defined"):
        Recursion("loop", (n,), INTEGER, clauses, tex="")


def test_a_result_cannot_cite_itself_or_a_later_one():
    circle = result("circle", x, y)(lambda proof: proof.qed(by=circle))
    first = result("first", x, y)(lambda proof: proof.qed(by=second))
    second = result("second", x, y)(lambda proof: proof.qed(by=first))
    for each in (circle, first, second):
        with pytest.raises(ValueError, match="not declared before"):
            each.verify()


def test_an_inner_induction_keeps_the_outer_variable_fixed():
    # Otherwise (1, 1) could rest on (2, 0) by the inner hypothesis, and that on (1, 1) by the outer.
    _, outer = Proof(Claim.stating(f[n] * m, 0)).induction(n)
    _, inner = outer.induction(m)
    with pytest.raises(ValueError, match="no symbol n to set"):
        inner.hypothesis.at(n=n + 1)


def test_the_cases_of_a_proportionality_cannot_have_a_constant_each():
    claim = Claim.stating(cases(y > 0, 1, 2), 1, in_=[y])
    with pytest.raises(ValueError, match="its own constant"):
        Proof(claim).cases(y > 0)
    assert len(Proof(claim).cases(x > 0)) == 2


def test_stated_convergence_covers_only_its_own_range():
    def laplace(index):
        return Integral(t, 0, oo, exp(-f[index] * t))

    stated = [converges(Sum(i, 1, n, laplace(i)))]
    assert accepted(0 * Sum(j, 1, m, Sum(k, 1, n, laplace(k))), 0, stated)
    assert not accepted(0 * Sum(j, 1, m, Sum(k, 1, n, laplace(j))), 0, stated)


def test_a_sum_cannot_run_over_a_dimension():
    with pytest.raises(TypeError, match="size of a matrix"):
        Sum(d, 1, 2, tr(A))


def test_an_instance_cannot_bring_in_a_variable_that_a_sum_captures():
    total = result("total", Sum(i, 1, n, x), n * x)(Proof.qed)
    index, _ = assuming().inside(INTEGER, index_range(1, n))
    assert total.at(x=index).rule.rewrite(assuming(n >= 0), Sum(i, 1, n, i), {}) is None


def test_a_squared_sign_in_a_remainder_is_one():
    sign = assuming(n >= 0).scalar((-1) ** n).ratio.top
    unknown = assuming().scalar(x).ratio.top
    _, square = divide(unknown * unknown, unknown - sign, first=x)
    assert square * sign == sign


def test_inverses_that_rewrite_in_a_circle_are_a_gap_and_not_a_crash():
    between = (Lam + S).inv * S * (n * S + Lam).inv
    assert not accepted(between, 2 * between)
