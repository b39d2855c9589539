"""Steps in fitting Bayesian models: variational Bayes, EM, evidence and predictives. Model-labelled true.

Each entry is a left side, a right side and any conditions.
"""

from dpmath.notation import (
    KL,
    Derivative,
    E,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSpace,
    Lam,
    S,
    Sigma,
    Sum,
    Var,
    a,
    alpha,
    b,
    beta,
    beta_density,
    binomial_pmf,
    d,
    det,
    digamma,
    dirichlet,
    exp,
    family,
    gamma_density,
    i,
    identity,
    integer,
    inverse_gamma,
    j,
    k,
    log,
    m,
    matrix,
    mu,
    mu0,
    n,
    negative_binomial,
    normal,
    nu,
    oo,
    outer,
    pi,
    poisson,
    positive,
    quad,
    r,
    real,
    student_t,
    t,
    tr,
    vector,
    wishart,
    x,
    zeros,
)

u, lam, tau = positive("u"), positive("lambda"), positive("tau")
y, z, eta = real("y"), real("z"), real("eta")
p = real("p", where=lambda value: [value > 0, value < 1])
N = integer("N", at_least=1)
v, w, h = vector("v"), vector("w"), vector("h")
Phi, targets = matrix("Phi", rows=N, columns=d), vector("targets", size=N)
g, conc, f, ys, weight = (family(name) for name in ("g", "conc", "f", "ys", "weight"))
resp = family("resp", indices=2)
rows_add_up = ForAll(i, 1, N, Eq(Sum(k, 1, r, resp[i, k]), 1))
weights_positive, conc_positive = ForAll(i, 1, N, weight[i] > 0), ForAll(i, 1, r, conc[i] > 0)
mass = Sum(i, 1, N, weight[i])
centre = Sum(i, 1, N, weight[i] * x[i]) / mass
precision = alpha * identity(d) + beta * Phi.T * Phi
fitted = beta * precision.inv * Phi.T * targets
normaliser = Sum(j, 1, r, exp(f[j]))


def square(value):
    return value.T * value


TRUE = {
    "expected distance under a Normal-Wishart": (
        E(E(quad(v - mu, Lam), normal(mu, mu0, (beta * Lam).inv)), wishart(Lam, nu, S)),
        d / beta + nu * quad(v - mu0, S),
    ),
    "expected log density under a Wishart": (
        E(log(normal(v, mu, Lam.inv)), wishart(Lam, nu, S)),
        (Sum(i, 1, d, digamma((nu + 1 - i) / 2)) + log(det(S)) - d * log(pi) - nu * quad(v - mu, S)) / 2,
    ),
    "weighted scatter about any point": (
        Sum(i, 1, N, weight[i] * outer(x[i] - mu)),
        Sum(i, 1, N, weight[i] * outer(x[i] - centre)) + mass * outer(centre - mu),
        weights_positive,
    ),
    "variational Dirichlet total": (
        Sum(k, 1, r, alpha + Sum(i, 1, N, resp[i, k])),
        r * alpha + N,
        rows_add_up,
    ),
    "expected log weights of the labels": (
        E(Sum(k, 1, r, f[k] * log(g[k])), dirichlet(g, conc, r)),
        Sum(k, 1, r, f[k] * (digamma(conc[k]) - digamma(Sum(j, 1, r, conc[j])))),
        conc_positive,
    ),
    "variational rate of a precision": (
        E(Sum(i, 1, n, (ys[i] - z) ** 2) + lam * (z - t) ** 2, normal(z, y, 1 / tau)),
        Sum(i, 1, n, (ys[i] - y) ** 2) + lam * (y - t) ** 2 + (n + lam) / tau,
    ),
    "expected log Gamma prior": (
        E(log(gamma_density(u, alpha, beta)), gamma_density(u, a, b)),
        alpha * log(beta) - log(Gamma(alpha)) + (alpha - 1) * (digamma(a) - log(b)) - beta * a / b,
    ),
    "expected log stick prior": (
        E(log(beta_density(p, 1, alpha)), beta_density(p, a, b)),
        log(alpha) + (alpha - 1) * (digamma(b) - digamma(a + b)),
    ),
    "regression's completed square": (
        beta * square(targets - Phi * w) + alpha * square(w),
        beta * square(targets - Phi * fitted) + alpha * square(fitted) + quad(w - fitted, precision),
    ),
    "regression's log evidence": (
        log(normal(targets, zeros(N), identity(N) / beta + Phi * Phi.T / alpha)),
        (d * log(alpha) + N * log(beta / (2 * pi)) - log(det(precision))) / 2
        - (beta * square(targets - Phi * fitted) + alpha * square(fitted)) / 2,
    ),
    "slope of the log determinant in the noise": (
        Derivative(beta, log(det(precision))),
        (d - alpha * tr(precision.inv)) / beta,
    ),
    "regression's dual mean": (fitted, Phi.T * (Phi * Phi.T + alpha / beta * identity(N)).inv * targets),
    "one more point narrows the predictive": (
        quad(h, (Lam + beta * outer(v)).inv),
        quad(h, Lam.inv) - beta * (h.T * Lam.inv * v) ** 2 / (1 + beta * quad(v, Lam.inv)),
    ),
    "expected prior energy": (
        E(square(w), normal(w, fitted, precision.inv)),
        square(fitted) + tr(precision.inv),
    ),
    "M step for a mean": (
        Derivative(mu, Sum(i, 1, N, weight[i] * log(normal(x[i], mu, Sigma)))),
        mass * Sigma.inv * (centre - mu),
        weights_positive,
    ),
    "M step for a precision": (
        Derivative(Lam, Sum(i, 1, N, weight[i] * log(normal(x[i], mu, Lam.inv)))),
        (mass * Lam.inv - Sum(i, 1, N, weight[i] * outer(x[i] - mu))) / 2,
    ),
    "M step's weights add up": (Sum(k, 1, r, Sum(i, 1, N, resp[i, k]) / N), 1, rows_add_up),
    "the bound is tight after an E step": (
        Sum(k, 1, r, exp(f[k]) / normaliser * (f[k] - log(exp(f[k]) / normaliser))),
        log(normaliser),
        r >= 1,
    ),
    "M step for a coin": (
        Derivative(p, Sum(i, 1, N, weight[i] * (ys[i] * log(p) + (1 - ys[i]) * log(1 - p)))),
        (Sum(i, 1, N, weight[i] * ys[i]) - p * mass) / (p * (1 - p)),
    ),
    "a mixture's variance": (
        Integral(
            y, -oo, oo, (y - p * t - (1 - p) * z) ** 2 * (p * normal(y, t, a) + (1 - p) * normal(y, z, b))
        ),
        p * a + (1 - p) * b + p * (1 - p) * (t - z) ** 2,
    ),
    "curvature of the log normaliser": (
        Derivative(eta, Derivative(eta, n * log(1 + exp(eta)))),
        Var(k, binomial_pmf(k, n, 1 / (1 + exp(-eta)))),
    ),
    "divergence as a Bregman gap": (
        KL(poisson(k, exp(eta)), poisson(k, exp(z))),
        exp(z) - exp(eta) - (z - eta) * exp(eta),
    ),
    "a coin's entropy in its log odds": (
        -log(1 / (1 + exp(-eta))) / (1 + exp(-eta)) - log(1 / (1 + exp(eta))) / (1 + exp(eta)),
        log(1 + exp(eta)) - eta / (1 + exp(-eta)),
    ),
    "Fisher information of a rate": (
        E(Derivative(b, log(gamma_density(u, a, b))) ** 2, gamma_density(u, a, b)),
        a / b**2,
    ),
    "the Gaussian's log normaliser": (
        log(IntegralOverSpace(v, exp(h.T * v - quad(v, Lam) / 2))),
        (quad(h, Lam.inv) - log(det(Lam)) + d * log(2 * pi)) / 2,
    ),
    "predictive with an exposure": (
        E(poisson(m, tau * lam), gamma_density(lam, a, b)),
        negative_binomial(m, a, b / (b + tau)),
    ),
    "predictive of a Normal-Gamma": (
        E(E(normal(y, z, 1 / tau), normal(z, t, 1 / (lam * tau))), gamma_density(tau, a, b)),
        student_t(y, 2 * a, t, b * (lam + 1) / (a * lam)),
    ),
    "predictive under a Wishart": (
        E(normal(v, mu, Lam.inv), wishart(Lam, nu, S)),
        student_t(v, nu - d + 1, mu, S.inv / (nu - d + 1)),
    ),
    "predictive with an unknown scale": (
        E(normal(v, mu, u * Sigma), inverse_gamma(u, a, b)),
        student_t(v, 2 * a, mu, b / a * Sigma),
    ),
    "total variance of a Beta-binomial": (
        E(Var(k, binomial_pmf(k, n, p)), beta_density(p, a, b)) + Var(n * p, beta_density(p, a, b)),
        n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1)),
    ),
}
FALSE = {}
