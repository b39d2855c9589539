"""Conditions that change what a claim says, and the reasons that speak of conditions."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import dpmath as dp
from dpmath.notation import (
    Derivative,
    Eq,
    ForAll,
    Integral,
    Product,
    Sum,
    alpha,
    cases,
    det,
    exp,
    family,
    i,
    j,
    k,
    log,
    m,
    matrix,
    mu,
    n,
    oo,
    positive,
    r,
    real,
    t,
    vector,
)
from dpmath.proof import Proof, result
from dpmath.proof.terms.constructors import entry, special
from dpmath.reader import checking

p, q, x, y, z = positive("p"), positive("q"), real("x"), real("y"), real("z")
f, g, A, v = family("f"), family("g"), matrix("A"), vector("v")


@pytest.mark.parametrize(
    ("lhs", "given", "in_"),
    [
        (p**n * q**m, [Eq(p + q, 1)], q),
        (p**n * q**m, [Eq(p + q, 1)], p),
        (exp(-(z**2)), [Eq(z, x - y)], z),
        (exp(-((x - y) ** 2)), [Eq(z, x - y)], z),
        (exp(-(y**2)), [Eq(z, x), Eq(x, 2 * y)], z),
        (exp(-(y**2)), [z <= y, y <= z], z),
        (exp(-(z**2)), [z <= y, y <= z], z),
        (exp(z), [Eq(z, 2)], z),
        (exp(k), [k >= n, k < n + 1], k),
        (exp(mu.T * mu), [Eq(v, 2 * mu)], v),
    ],
)
def test_what_moves_with_the_variable_is_no_constant(lhs, given, in_):
    assert dp.check(lhs, 1, given, in_=in_).status in ("refuted", "undecided")


@pytest.mark.parametrize(
    "given",
    [
        [z**3 <= y**3, z >= y],
        [ForAll(i, 1, oo, abs(z - y) < 1 / i)],
        [cases(z < y, 0, 1) * cases(z > y, 0, 1) > 0],
        [(z <= y) | (y * y < 0), z >= y],
    ],
    ids=["cubes", "a limit", "cases", "or"],
)
def test_inequalities_that_force_an_equation_tie_too(given):
    assert not result("flat", exp(z), 1, given=given, in_=y)(Proof.qed).theorem.holds
    assert not result("slope", Derivative(y, z**2), 0, given=given)(Proof.qed).theorem.holds


def test_a_whole_part_is_tied_to_its_number():
    assert not result("flat", exp(x), 1, given=[k < x, x < k + 1], in_=k)(Proof.qed).theorem.holds
    assert dp.check(exp(k + x), exp(x), [k < x, x < k + 1], in_=x)
    assert dp.check(exp(x + y), exp(x), [x <= y], in_=x)


def test_a_case_split_cannot_hide_what_moves_with_the_variable():
    def split(proof):
        for case in proof.cases(x > y):
            case.qed()

    assert not result("bad", cases(x > y, 1, 2), 1, given=[Eq(z, x - y)], in_=z)(split).theorem.holds


def test_a_true_constant_may_still_be_dropped_under_an_equation():
    assert dp.check(alpha * p**n * q**m, p**n * (1 - p) ** m, [Eq(p + q, 1)], in_=p)
    on_the_simplex = [ForAll(i, 1, r, g[i] > 0), Eq(Sum(i, 1, r, g[i]), 1)]
    assert dp.check(r * Product(i, 1, r, g[i]), Product(i, 1, r, g[i]), on_the_simplex, in_=g)


@pytest.mark.parametrize("rhs", [0, 2 * z])
@pytest.mark.parametrize("given", [[Eq(z, x - y)], [Eq(x, y), Eq(z, y**3)], [z <= x, x <= z]])
def test_a_slope_under_an_equation_gets_no_verdict(rhs, given):
    verdict = dp.check(Derivative(x, z**2), rhs, given)
    assert verdict.status == "undecided"
    assert "tie z to x" in verdict.reason


def test_a_slope_in_the_tied_variable_alone_is_plain():
    assert dp.check(Derivative(x, x**2), 2 * (z + y), [Eq(z, x - y)])


@pytest.mark.parametrize(
    ("lhs", "condition", "advice"),
    [
        (Sum(k, 1, n, f[k]), Eq(f[k], 0), r"ForAll\(k, 1, n,"),
        (Product(k, 1, n, abs(f[k]) - f[k]), f[k] > 0, "ForAll"),
        (Integral(t, 0, 1, z), Eq(z, 2 * t), r"Always\(t,"),
    ],
)
def test_a_condition_does_not_reach_a_bound_variable(lhs, condition, advice):
    for ask in (
        lambda: dp.check(lhs, 0, [condition]),
        lambda: dp.Derivation(lhs, [condition]).equals(0),
        lambda: result("mine", lhs, 0, given=[condition]),
    ):
        with pytest.raises(ValueError, match=advice):
            ask()


def test_saying_where_an_index_lies_is_harmless():
    assert dp.check(Sum(k, 1, n, n), n**2, [k >= 1, k <= n])


@pytest.mark.parametrize(
    ("lhs", "rhs", "condition"),
    [
        (Derivative(A, log(det(A))), A.inv.T, det(A) > 0),
        (
            Derivative(x, log(x) * special("sin", x)),
            special("sin", x) / x + log(x) * special("cos", x),
            x > 0,
        ),
        (log(entry(A, 1, 1) ** 2), 2 * log(entry(A, 1, 1)), entry(A, 1, 1) > 0),
        (log(special("sin", x) ** 2), 2 * log(special("sin", x)), special("sin", x) > 0),
        (Integral(t, 0, oo, t**x * exp(-t * t)) / x, Integral(t, 0, oo, t**x * exp(-t * t) / x), x > 0),
    ],
)
def test_no_reason_asks_for_what_was_given(lhs, rhs, condition):
    assert f"{condition} was not shown" not in dp.check(lhs, rhs, [condition]).reason


def test_a_reason_tells_a_bound_variable_from_the_free_one():
    reason = dp.check(Sum(k, 0, n, 2 * log(k + t)), 2 * Sum(k, 0, n, log(k + t))).reason
    assert "for every k" in reason


def test_the_search_is_bounded_by_work(monkeypatch):
    claim = Sum(k, 1, n, k**2), n * (n + 1) * (2 * n + 1) / 6
    assert dp.check(*claim)
    monkeypatch.setattr(checking, "WORK_FOR_SEARCH", 5)
    assert dp.check(*claim).status == "checked"


def test_threads_get_the_verdicts_that_one_thread_gets():
    claims = [
        (Sum(k, 1, n, k**2), n * (n + 1) * (2 * n + 1) / 6),
        (Integral(t, 0, oo, t**alpha * exp(-t)), alpha * Integral(t, 0, oo, t ** (alpha - 1) * exp(-t))),
        (Sum(k, 1, n, Sum(j, 1, k, 1)), n**2 / 2),
        (special("sin", x) ** 2, 1 - special("cos", x) ** 2),
    ]
    alone = [repr(dp.check(*claim)) for claim in claims]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda claim: repr(dp.check(*claim)), claims * 2)) == alone * 2
