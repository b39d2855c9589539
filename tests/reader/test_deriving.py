"""dp.derive on integrals and expectations. Each answer is proved, so what is tested is that one is found."""

import pytest

import dpmath as dp
from dpmath.notation import (
    G0,
    KL,
    Beta,
    Cov,
    E,
    ForAll,
    Gamma,
    Integral,
    IntegralOverPositiveDefinite,
    IntegralOverSpace,
    Lam,
    S,
    Sigma,
    Sum,
    Var,
    a,
    b,
    beta,
    beta_density,
    d,
    det,
    digamma,
    dirichlet,
    entropy,
    exp,
    factorial,
    family,
    gamma_density,
    i,
    inverse_gamma,
    j,
    k,
    log,
    matrix,
    mu,
    mu0,
    n,
    normal,
    nu,
    oo,
    outer,
    pi,
    positive,
    quad,
    r,
    real,
    sqrt,
    student_t,
    t,
    tr,
    vector,
    wishart,
    x_new,
)

u, y, m, s, c = real("u"), real("y"), real("m"), positive("s"), positive("c")
v, w, A = vector("v"), vector("w"), matrix("A")
g, al = family("g"), family("alpha")
GAMMA, BETA, LINE = gamma_density(u, a, b), beta_density(u, a, b), normal(u, m, s**2)
NORMAL, WISHART, DIRICHLET = normal(x_new, mu, Sigma), wishart(Lam, nu, S), dirichlet(g, al, r)
CELLS = [ForAll(i, 1, r, al[i] > 0), j >= 1, j <= r]
TOTAL = Sum(i, 1, r, al[i])

ANSWERS = {
    "a Gamma mean": (E(u, GAMMA), a / b),
    "a Gamma variance": (Var(3 * u + 1, GAMMA), 9 * a / b**2),
    "a mean logarithm": (Integral(u, 0, oo, log(u) * GAMMA), digamma(a) - log(b)),
    "a covariance with the logarithm": (Cov(u, log(u), GAMMA), 1 / b),
    "a Gamma entropy": (entropy(GAMMA), a + log(Gamma(a)) - log(b) + (1 - a) * digamma(a)),
    "two exponential laws": (KL(gamma_density(u, 1, b), gamma_density(u, 1, c)), log(b / c) + c / b - 1),
    "a generating function": (E(exp(t * u), GAMMA), (1 - t / b) ** -a, t < b),
    "an inverse Gamma mean": (E(u, inverse_gamma(u, a, b)), b / (a - 1), a > 1),
    "a Beta variance": (Var(u, BETA), a * b / ((a + b) ** 2 * (a + b + 1))),
    "mean log odds": (E(log(u / (1 - u)), BETA), digamma(a) - digamma(b)),
    "mean odds": (E(u / (1 - u), BETA), a / (b - 1), b > 1),
    "a normal fourth moment": (E(u**4, LINE), m**4 + 6 * m**2 * s**2 + 3 * s**4),
    "a log-normal mean": (E(exp(u), LINE), exp(m + s**2 / 2)),
    "a log-normal density": (Integral(y, 0, oo, y * normal(log(y), m, s**2) / y), exp(m + s**2 / 2)),
    "a mean distance": (E(abs(u - m), LINE), s * sqrt(2 / pi)),
    "a mixture": (Integral(u, -oo, oo, u * (LINE + 2 * normal(u, 100, 1)) / 3), (m + 200) / 3),
    "two normal laws": (
        KL(LINE, normal(u, y, c**2)),
        log(c / s) + (s**2 + (m - y) ** 2) / (2 * c**2) - 1 / 2,
    ),
    "a convolution": (Integral(u, -oo, oo, normal(y, u, c) * LINE), normal(y, m, c + s**2)),
    "a Laplace variance": (Integral(u, -oo, oo, (u - m) ** 2 * exp(-abs(u - m) / b) / (2 * b)), 2 * b**2),
    "a Student variance": (Var(u, student_t(u, c, m, s**2)), c * s**2 / (c - 2), c > 2),
    "a Student entropy": (entropy(student_t(u, 1, 0, 1)), log(pi) + digamma(1) - digamma(1 / 2)),
    "a Cauchy mass": (Integral(u, -oo, oo, 1 / (1 + u**2)), pi),
    "a Weibull mean": (Integral(u, 0, oo, u * c * u ** (c - 1) * exp(-(u**c))), Gamma(1 + 1 / c)),
    "a Rayleigh mean": (Integral(u, 0, oo, u**2 / s**2 * exp(-(u**2) / (2 * s**2))), s * sqrt(pi / 2)),
    "a Pareto mean": (Integral(u, c, oo, u * a * c**a / u ** (a + 1)), a * c / (a - 1), a > 1),
    "a Beta prime mass": (Integral(u, 0, oo, u ** (a - 1) / (1 + u) ** (a + b)), Beta(a, b)),
    "a logistic mass": (Integral(u, -oo, oo, exp(-u) / (1 + exp(-u)) ** 2), 1),
    "a Gumbel mass": (Integral(u, -oo, oo, exp(-u - exp(-u))), 1),
    "a distribution function": (Integral(u, 0, c, b * exp(-b * u)), 1 - exp(-b * c)),
    "a tail": (Integral(u, c, oo, u * b * exp(-b * u)), (c + 1 / b) * exp(-b * c)),
    "a uniform second moment": (Integral(u, m, y, u**2 / (y - m)), (m**2 + m * y + y**2) / 3, m < y),
    "a reciprocal": (Integral(u, 1, c, 1 / u), log(c), c > 1),
    "powers of a logarithm": (Integral(u, 0, 1, (-log(u)) ** n), factorial(n)),
    "a Dirichlet variance": (Var(g[j], DIRICHLET), al[j] * (TOTAL - al[j]) / (TOTAL**2 * (TOTAL + 1)), CELLS),
    "a Dirichlet sum": (
        E(Sum(k, 1, r, k * log(g[k])), DIRICHLET),
        Sum(k, 1, r, k * (digamma(al[k]) - digamma(TOTAL))),
        CELLS,
    ),
    "a linear map's mean": (E(A * x_new + v, NORMAL), A * mu + v),
    "a linear map's covariance": (Var(A * x_new + v, NORMAL), A * Sigma * A.T),
    "a second moment": (E(outer(x_new), NORMAL), Sigma + outer(mu)),
    "a quadratic form": (E(quad(x_new, A), NORMAL), tr(A * Sigma) + quad(mu, A)),
    "two projections": (Cov(v.T * x_new, w.T * x_new, NORMAL), v.T * Sigma * w),
    "a normal entropy": (entropy(NORMAL), log(det(2 * pi * exp(1) * Sigma)) / 2),
    "a Wishart form": (E(quad(v, Lam), WISHART), nu * quad(v, S)),
    "a Wishart determinant": (E(det(Lam), WISHART) / E(det(Lam), wishart(Lam, nu, 2 * S)), 2**-d),
    "under a Normal-Wishart prior": (
        IntegralOverPositiveDefinite(Lam, IntegralOverSpace(mu, quad(v - mu, Lam) * G0)),
        d / beta + nu * quad(v - mu0, S),
    ),
}


@pytest.mark.parametrize("case", ANSWERS.values(), ids=ANSWERS)
def test_an_answer_is_found(case):
    formula, answer, *given = case
    found = dp.derive(formula, *given)
    assert found, found.reason
    assert dp.check(found.result, answer, *given), found.result


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        (Integral(u, 0, 1, exp(u**2)), "no closed form was found for ∫"),
        (E(exp(t * u), GAMMA), "b - t > 0"),
        (E(u, student_t(u, 1, 0, 1)), "no closed form"),
    ],
    ids=["no antiderivative", "a missing condition", "no mean"],
)
def test_what_cannot_be_worked_out_is_named(formula, said):
    found = dp.derive(formula)
    assert (found.status, found.result, found.proof) == ("undecided", None, None)
    assert said in found.reason


def test_an_answer_is_written_as_in_a_textbook():
    assert str(dp.derive(Integral(u, 0, oo, log(u) * GAMMA)).result) == "ψ(a) - log(b)"
    assert str(dp.derive(Var(u, BETA)).result) == "a·b/((a + b)^2·(a + b + 1))"
    assert str(dp.derive(Var(A * x_new, NORMAL)).result) == "A·Σ·Aᵀ"


def test_the_proof_is_shown_with_its_side_calculations():
    proof = dp.check(Var(u, GAMMA), a / b**2).proof
    for shown in (repr(proof), proof._repr_markdown_()):
        assert shown.index("Lemma 1.") < shown.index("The claim.") < shown.index("By lemma 1")
    steps = list(proof)
    assert steps[-1].term == a / b**2
    assert all(step.why for step in steps)


def test_long_algebra_is_spelt_out():
    verdict = dp.check(quad(v - mu, Lam) - quad(v, Lam), quad(mu, Lam) - 2 * v.T * Lam * mu + 0 * tr(Lam))
    assert next(iter(verdict.proof)).why == "Multiply out, and collect like terms."
    assert dp.check(Integral(u, 0, 1, exp(u**2)), Integral(u, -1, 0, exp(u**2))).proof is None


def test_a_power_of_zero_is_written_out_at_once():
    assert "time" not in dp.derive(r"\sqrt{\prod_{i=1}^n 0}").reason
