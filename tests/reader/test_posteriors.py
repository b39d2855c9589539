"""dp.derive names a posterior, given only the likelihood and the prior."""

import pytest

import dpmath as dp
from dpmath.notation import (
    G0,
    ForAll,
    IntegralOverPositiveDefinite,
    IntegralOverSpace,
    Lam,
    Lambda,
    Product,
    S,
    S_q,
    Sigma,
    Sum,
    a,
    b,
    beta,
    beta_density,
    binomial_pmf,
    d,
    det,
    dirichlet,
    eta,
    exp,
    family,
    gamma_density,
    i,
    inverse_gamma,
    inverse_wishart,
    k,
    m,
    mu,
    mu0,
    mu_c,
    n,
    normal,
    nu,
    outer,
    poisson,
    positive,
    r,
    real,
    student_t,
    wishart,
    x,
    x_new,
)
from dpmath.proof.terms import INTEGER

lam, v, theta, y = positive("lam"), positive("v"), real("theta"), family("y")
counts, g, al = family("z", of=INTEGER), family("g"), family("alpha")
TOTAL, MEAN = Sum(k, 1, n, y[k]), Sum(k, 1, n, y[k]) / n
LIKELIHOOD = Product(k, 1, n, normal(x[k], mu, Lam.inv))

POSTERIORS = {
    "Beta and binomial": (
        binomial_pmf(m, n, eta) * beta_density(eta, a, b),
        [m <= n],
        [eta],
        beta_density(eta, a + m, b + n - m),
    ),
    "Gamma and Poisson": (
        Product(k, 1, n, poisson(counts[k], lam)) * gamma_density(lam, a, b),
        [ForAll(k, 1, n, counts[k] >= 0)],
        [lam],
        gamma_density(lam, a + Sum(k, 1, n, counts[k]), b + n),
    ),
    "a normal mean": (
        Product(k, 1, n, normal(y[k], theta, v)) * normal(theta, 0, b),
        [],
        [theta],
        normal(theta, b * TOTAL / (n * b + v), b * v / (n * b + v)),
    ),
    "a normal variance": (
        Product(k, 1, n, normal(y[k], theta, v)) * inverse_gamma(v, a, b),
        [],
        [v],
        inverse_gamma(v, a + n / 2, b + Sum(k, 1, n, (y[k] - theta) ** 2) / 2),
    ),
    "Normal-Gamma": (
        Product(k, 1, n, normal(y[k], theta, 1 / lam))
        * normal(theta, 0, 1 / (beta * lam))
        * gamma_density(lam, a, b),
        [n >= 1],
        [lam, theta],
        normal(theta, TOTAL / (n + beta), 1 / ((n + beta) * lam))
        * gamma_density(
            lam, a + n / 2, b + (Sum(k, 1, n, (y[k] - MEAN) ** 2) + n * beta / (n + beta) * MEAN**2) / 2
        ),
    ),
    "Dirichlet": (
        Product(i, 1, r, g[i] ** counts[i]) * dirichlet(g, al, r),
        [ForAll(i, 1, r, (al[i] > 0) & (counts[i] >= 0) & (g[i] > 0))],
        [g],
        dirichlet(g, Lambda(i, al[i] + counts[i]), r),
    ),
    "a known covariance": (
        Product(k, 1, n, normal(x[k], mu, Sigma)) * normal(mu, mu0, S),
        [],
        [mu],
        normal(
            mu,
            (n * Sigma.inv + S.inv).inv * (Sigma.inv * Sum(k, 1, n, x[k]) + S.inv * mu0),
            (n * Sigma.inv + S.inv).inv,
        ),
    ),
    "a covariance": (
        Product(k, 1, n, normal(x[k], mu, Sigma)) * inverse_wishart(Sigma, nu, S),
        [],
        [Sigma],
        inverse_wishart(Sigma, nu + n, S + Sum(k, 1, n, outer(x[k] - mu))),
    ),
    "exercise 12.5": (
        IntegralOverPositiveDefinite(Lam, IntegralOverSpace(mu, normal(x_new, mu, Lam.inv) * G0)),
        [],
        [x_new],
        student_t(x_new, nu + 1 - d, mu0, (1 + beta) / (beta * (nu + 1 - d)) * S.inv),
    ),
    "exercise 12.6": (
        LIKELIHOOD * G0,
        [n >= 1],
        [mu, Lam],
        normal(mu, mu_c, ((n + beta) * Lam).inv) * wishart(Lam, nu + n, S_q),
    ),
}


@pytest.mark.parametrize("case", POSTERIORS.values(), ids=POSTERIORS)
def test_the_posterior_is_named(case):
    joint, given, variables, posterior = case
    found = dp.derive(joint, given, in_=variables)
    assert found, found.reason
    laws = [
        {part.label for part in each.walk() if part.op == "apply" and part.args[0] in variables}
        for each in (found.result, posterior)
    ]
    assert laws[0] == laws[1]
    assert dp.check(found.result, posterior, given)


def test_the_posterior_of_no_points_or_more():
    assert dp.derive(LIKELIHOOD * G0, in_=(mu, Lam))


def test_the_uncentred_scale_is_known_to_be_positive_definite():
    uncentred = S.inv + Sum(k, 1, n, outer(x[k])) + beta * outer(mu0) - (n + beta) * outer(mu_c)
    assert dp.check(uncentred.inv * uncentred, S * S.inv)
    assert dp.check(uncentred.inv, S_q)
    assert dp.check(det(uncentred) * det(S_q), 1)


def test_what_is_no_named_density_is_said_to_be_none():
    found = dp.derive(exp(-(theta**4)), in_=theta)
    assert (found.status, found.result) == ("undecided", None)
    assert "not recognised" in found.reason
    assert "was not shown" in dp.derive(lam ** (theta - 1) * exp(-lam), in_=lam).reason
