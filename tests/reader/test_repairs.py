"""What a wrong claim should have been."""

import pytest

import dpmath as dp
from dpmath.notation import (
    E,
    Eq,
    Gamma,
    Integral,
    Lam,
    S,
    Sum,
    Var,
    a,
    alpha,
    b,
    beta,
    d,
    det,
    eta,
    exp,
    family,
    gamma_density,
    identity,
    indicator,
    j,
    k,
    log,
    matrix,
    mu,
    mu0,
    mu_c,
    n,
    oo,
    quad,
    r,
    real,
    t,
    xbar,
)
from dpmath.proof.tactics.edits import places

u, y, f, A, B = real("u"), real("y"), family("f"), matrix("A"), matrix("B")
SQUARES = n * quad(xbar - mu, Lam) + beta * quad(mu - mu0, Lam)
COMPLETED = (n + beta) * quad(mu - mu_c, Lam)

SLIPS = {
    "The last term lacks a factor β.": (SQUARES, COMPLETED + n / (n + beta) * quad(xbar - mu0, Lam)),
    "The last term lacks a factor β·n/(n + β).": (SQUARES, COMPLETED + quad(xbar - mu0, Lam)),
    "The second term has the wrong sign.": ((u - y) ** 2, u**2 + 2 * u * y + y**2),
    "The right side lacks a term 2·u·y.": ((u + y) ** 2, u**2 + y**2),
    "The b should be b^d.": (det(b * S), b * det(S)),
    "The first term should be Bᵀ·Aᵀ.": ((A * B).T + A, A.T * B.T + A),
    "The right side lacks a factor 1/b.": (Var(u, gamma_density(u, a, b)), a / b),
    "It holds if A is invertible.": (A * A.inv, identity(d)),
    "It holds if A is symmetric.": (quad(mu + mu0, A), quad(mu, A) + 2 * (mu.T * A * mu0) + quad(mu0, A)),
    "It holds if b > t.": (E(exp(t * u), gamma_density(u, a, b)), (b / (b - t)) ** a),
    "It holds if y > 0.": (Integral(u, 0, oo, u ** (y - 1) * exp(-u)), Gamma(y)),
    "It holds if f_k > 0 for 1 ≤ k ≤ n.": (Sum(k, 1, n, log(f[k] ** 2)), 2 * Sum(k, 1, n, log(f[k]))),
    "It holds if 1 ≤ j ≤ r.": (Sum(k, 1, r, indicator(Eq(k, j)) * f[k]), f[j]),
}


@pytest.mark.parametrize(("sentence", "claim"), SLIPS.items(), ids=list(SLIPS))
def test_the_repair_is_named_and_holds(sentence, claim):
    repair = dp.check(*claim).repair
    assert str(repair) == sentence
    assert dp.check(repair.lhs, repair.rhs, repair.given).status in ("proved", "checked")


def test_a_proportionality_is_repaired():
    repair = dp.check(
        alpha**n * gamma_density(alpha, a, b), alpha ** (a + n) * exp(-b * alpha), in_=alpha
    ).repair
    assert dp.check(repair.rhs, alpha ** (a + n - 1) * exp(-b * alpha))


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [(A * B, B * A), (det(A + B), det(A) + det(B)), (Gamma(a + b) * exp(eta), log(eta) - b), (n * y, y)],
    ids=["order", "determinants", "unrelated", "true at one value"],
)
def test_copying_a_side_or_pinning_a_symbol_is_no_repair(lhs, rhs):
    repair = dp.check(lhs, rhs).repair
    assert repair is None or (repair.lhs != repair.rhs and not any(each.op == "==" for each in repair.given))


def test_a_factor_that_is_no_constant_is_put_back():
    verdict = dp.check(a * eta**alpha * (1 - eta) ** (n - 1), eta**alpha, in_=(alpha, eta))
    assert str(verdict.repair) == "The right side lacks a factor (1 - η)^(n - 1)."


def test_only_a_refuted_claim_has_a_repair():
    assert dp.check(u, u).repair is None


def test_a_derivation_shows_the_repair_under_the_wrong_line():
    mine = dp.Derivation((u + 1) ** 2)
    mine.equals(u**2 + u + 1)
    mine.equals(u * (u + 1) + 1)
    for shown in (repr(mine), mine._repr_markdown_()):
        assert shown.index("Refuted") < shown.index("The second term lacks a factor") < shown.rindex("Proved")


def test_no_repair_puts_a_real_number_in_the_limit_of_a_sum():
    (limit,) = (each for each in places(Sum(k, 1, n, k), n) if each.term == n)
    with pytest.raises(TypeError):
        limit.replaced(n / 2)
