"""Identities from a first course in Bayesian learning, in the book's notation. Its labels are model-labelled.

Each entry is a left side, a right side and any conditions. A false one is a true one with one slip.
"""

from dpmath.notation import (
    AF,
    KL,
    Beta,
    Cov,
    Derivative,
    E,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSimplex,
    IntegralOverSpace,
    Lam,
    Ne,
    Product,
    S,
    Sigma,
    Sum,
    Var,
    a,
    alpha,
    b,
    beta,
    beta_density,
    binomial,
    binomial_pmf,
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
    multinomial,
    n,
    negative_binomial,
    normal,
    nu,
    oo,
    outer,
    pi,
    poisson,
    positive,
    positive_definite,
    quad,
    r,
    real,
    sqrt,
    student_t,
    t,
    tr,
    vector,
    wishart,
    x,
    zeros,
)
from dpmath.proof.terms import INTEGER
from dpmath.proof.terms.constructors import entry

u, lam, tau, a2, b2, s1, s2 = (positive(name) for name in ("u", "lambda", "tau", "a2", "b2", "s1", "s2"))
y, z, m1, m2 = (real(name) for name in ("y", "z", "m1", "m2"))
p, q = (real(name, where=lambda value: [value > 0, value < 1]) for name in "pq")
N, M = integer("N", at_least=1), integer("M", at_least=1)
v, w, h = vector("v"), vector("w"), vector("h")
A, B = matrix("A"), matrix("B")
W, obs, noise = matrix("W", rows=M, columns=d), vector("obs", size=M), positive_definite("R", size=M)
Phi, targets = matrix("Phi", rows=N, columns=d), vector("targets", size=N)
g, conc, shares, f, ys = (family(name) for name in ("g", "conc", "shares", "f", "ys"))
counts = family("counts", of=INTEGER)
resp = matrix("resp", rows=N, columns=r)
total = Sum(i, 1, r, conc[i])
conc_positive = ForAll(i, 1, r, conc[i] > 0)
on_simplex = ForAll(i, 1, r, shares[i] > 0), Eq(Sum(i, 1, r, shares[i]), 1)


def sigmoid(value):
    return 1 / (1 + exp(-value))


def softmax(index):
    return exp(f[index]) / Sum(i, 1, r, exp(f[i]))


TRUE = {
    "normal_outer_moment": (E(outer(v), normal(v, mu, Sigma)), outer(mu) + Sigma),
    "normal_kl": (
        KL(normal(v, mu, Sigma), normal(v, mu0, S)),
        (log(det(S) / det(Sigma)) - d + tr(S.inv * Sigma) + quad(mu - mu0, S.inv)) / 2,
    ),
    "gamma_kl": (
        KL(gamma_density(u, a, b), gamma_density(u, a2, b2)),
        (a - a2) * digamma(a) - log(Gamma(a)) + log(Gamma(a2)) + a2 * log(b / b2) + a * (b2 - b) / b,
    ),
    "beta_entropy": (
        entropy(beta_density(p, a, b)),
        log(Beta(a, b)) - (a - 1) * digamma(a) - (b - 1) * digamma(b) + (a + b - 2) * digamma(a + b),
    ),
    "dirichlet_variance": (
        Var(g[k], dirichlet(g, conc, r)),
        conc[k] * (total - conc[k]) / (total**2 * (total + 1)),
        conc_positive,
        k >= 1,
        k <= r,
    ),
    "wishart_expected_determinant": (E(det(Lam), wishart(Lam, nu, S)), det(S) * Product(i, 1, d, nu + 1 - i)),
    "student_mean": (E(v, student_t(v, a, mu, Sigma)), mu, a > 1),
    "poisson_third_central_moment": (E((k - lam) ** 3, poisson(k, lam)), lam),
    "binomial_kl": (
        KL(binomial_pmf(k, n, p), binomial_pmf(k, n, q)),
        n * p * log(p / q) + n * (1 - p) * log((1 - p) / (1 - q)),
    ),
    "negative_binomial_pgf": (E(q**k, negative_binomial(k, a, p)), (p / (1 - (1 - p) * q)) ** a),
    "dirichlet_multinomial_evidence": (
        IntegralOverSimplex(g, r, Product(i, 1, r, g[i] ** counts[i]) * dirichlet(g, conc, r)),
        Gamma(total)
        / Gamma(total + Sum(i, 1, r, counts[i]))
        * Product(i, 1, r, Gamma(conc[i] + counts[i]) / Gamma(conc[i])),
        conc_positive,
        ForAll(i, 1, r, counts[i] >= 0),
    ),
    "normal_precision_update": (
        normal(y, m1, 1 / tau) * gamma_density(tau, a, b),
        student_t(y, 2 * a, m1, b / a) * gamma_density(tau, (2 * a + 1) / 2, b + (y - m1) ** 2 / 2),
    ),
    "beta_geometric_predictive": (
        Integral(p, 0, 1, p * (1 - p) ** m * beta_density(p, a, b)),
        Beta(a + 1, b + m) / Beta(a, b),
    ),
    "poisson_sample_evidence": (
        Integral(lam, 0, oo, Product(i, 1, n, poisson(counts[i], lam)) * gamma_density(lam, a, b)),
        b**a
        * Gamma(a + Sum(i, 1, n, counts[i]))
        / (Gamma(a) * (b + n) ** (a + Sum(i, 1, n, counts[i])) * Product(i, 1, n, factorial(counts[i]))),
        ForAll(i, 1, n, counts[i] >= 0),
    ),
    "subsets_of_subsets": (
        Sum(k, m, n, binomial(n, k) * binomial(k, m)),
        2 ** (n - m) * binomial(n, m),
        m <= n,
    ),
    "binomial_convolution": (
        Sum(k, 0, r, binomial_pmf(k, m, p) * binomial_pmf(r - k, n, p)),
        binomial_pmf(r, m + n, p),
    ),
    "rising_vandermonde": (Sum(k, 0, n, binomial(n, k) * AF(a, k) * AF(b, n - k)), AF(a + b, n)),
    "finite_arithmetic_geometric": (
        Sum(k, 1, n, k * p ** (k - 1)),
        (1 - (n + 1) * p**n + n * p ** (n + 1)) / (1 - p) ** 2,
    ),
    "even_exponential_series": (Sum(k, 0, oo, lam ** (2 * k) / factorial(2 * k)), (exp(lam) + exp(-lam)) / 2),
    "stick_breaking_weights": (Sum(k, 1, oo, (alpha / (1 + alpha)) ** (k - 1) / (1 + alpha)), 1),
    "weibull_mean": (
        Integral(u, 0, oo, u * a / b * (u / b) ** (a - 1) * exp(-((u / b) ** a))),
        b * Gamma(1 + 1 / a),
    ),
    "negative_log_power": (Integral(p, 0, 1, p ** (a - 1) * (-log(p)) ** n), factorial(n) / a ** (n + 1)),
    "shifted_exponential_mean": (Integral(y, t, oo, y * lam * exp(-lam * (y - t))), t + 1 / lam),
    "beta_chain": (Beta(a, b) * Beta(a + b, alpha), Beta(b, alpha) * Beta(a, b + alpha)),
    "beta_shift_by_counts": (Beta(a + m, b + n) / Beta(a, b), AF(a, m) * AF(b, n) / AF(a + b, m + n)),
    "softplus_difference": (log(1 + exp(t)) - log(1 + exp(-t)), t),
    "softmax_log_ratio": (log(softmax(j) / softmax(k)), f[j] - f[k], j >= 1, j <= r, k >= 1, k <= r),
    "kalman_gain": (
        (Sigma.inv + W.T * noise.inv * W).inv * W.T * noise.inv,
        Sigma * W.T * (W * Sigma * W.T + noise).inv,
    ),
    "evidence_determinant": (
        det(identity(N) / beta + Phi * Phi.T / alpha),
        det(alpha * identity(d) + beta * Phi.T * Phi) / (alpha**d * beta**N),
    ),
    "effective_parameters": (
        tr(beta * Phi.T * Phi * (alpha * identity(d) + beta * Phi.T * Phi).inv),
        d - alpha * tr((alpha * identity(d) + beta * Phi.T * Phi).inv),
    ),
    "regression_evidence": (
        IntegralOverSpace(
            w, normal(targets, Phi * w, identity(N) / beta) * normal(w, zeros(d), identity(d) / alpha)
        ),
        normal(targets, zeros(N), identity(N) / beta + Phi * Phi.T / alpha),
    ),
    "expected_squared_residual": (
        E((targets - Phi * w).T * (targets - Phi * w), normal(w, mu, Sigma)),
        (targets - Phi * mu).T * (targets - Phi * mu) + tr(Phi.T * Phi * Sigma),
    ),
    "integral_of_squared_gaussian": (
        IntegralOverSpace(v, normal(v, mu, Sigma) ** 2),
        1 / sqrt(det(4 * pi * Sigma)),
    ),
    "quadratic_by_entries": (
        quad(v, A),
        Sum(i, 1, d, Sum(j, 1, d, entry(v, i) * entry(A, i, j) * entry(v, j))),
    ),
    "normal_covariance_of_entries": (
        Cov(entry(v, i), entry(v, j), normal(v, mu, Sigma)),
        entry(Sigma, i, j),
        i >= 1,
        i <= d,
        j >= 1,
        j <= d,
    ),
    "mixture_mean_matches_data": (
        Sum(k, 1, r, Sum(i, 1, N, entry(resp, i, k) * x[i])),
        Sum(i, 1, N, x[i]),
        ForAll(i, 1, N, Eq(Sum(k, 1, r, entry(resp, i, k)), 1)),
    ),
    "gradient_normal_density": (
        Derivative(v, normal(v, mu, Sigma)),
        -normal(v, mu, Sigma) * Sigma.inv * (v - mu),
    ),
    "gradient_least_squares_matrix": (
        Derivative(W, (obs - W * v).T * (obs - W * v)),
        -2 * (obs - W * v) * v.T,
    ),
    "negative_binomial_score": (Derivative(p, log(negative_binomial(m, a, p))), a / p - m / (1 - p)),
    "derivative_of_matrix_inverse": (
        Derivative(lam, tr((Sigma + lam * S).inv)),
        -tr((Sigma + lam * S).inv * S * (Sigma + lam * S).inv),
    ),
}

FALSE = {
    "normal_square_variance_lost_two": (Var(y**2, normal(y, m1, s1)), s1**2 + 4 * m1**2 * s1),
    "gamma_log_moment_scale_for_rate": (E(log(u), gamma_density(u, a, b)), digamma(a) + log(b)),
    "wishart_mean_stray_inverse": (E(Lam, wishart(Lam, nu, S)), nu * S.inv),
    "multinomial_covariance_sign": (
        Cov(counts[j], counts[k], multinomial(counts, n, shares, r)),
        n * shares[j] * shares[k],
        *on_simplex,
        j >= 1,
        j < k,
        k <= r,
    ),
    "negative_binomial_variance_lost_square": (Var(k, negative_binomial(k, a, p)), a * (1 - p) / p),
    "beta_odds_missing_condition": (E(p / (1 - p), beta_density(p, a, b)), a / (b - 1)),
    "inverse_gamma_mixture_lost_two": (
        Integral(u, 0, oo, normal(y, m1, u) * inverse_gamma(u, a, b)),
        student_t(y, a, m1, b / a),
    ),
    "poisson_split_wrong_share": (
        poisson(m, a) * poisson(n - m, b) / poisson(n, a + b),
        binomial_pmf(m, n, b / (a + b)),
        m <= n,
    ),
    "alternating_row_missing_condition": (Sum(k, 0, n, (-1) ** k * binomial(n, k)), 0),
    "second_factorial_row_off_by_one": (
        Sum(k, 0, n, k * (k - 1) * binomial(n, k)),
        n * (n - 1) * 2 ** (n - 1),
    ),
    "gamma_series_sign": (Sum(k, 0, oo, Gamma(a + k) * p**k / factorial(k)), Gamma(a) * (1 - p) ** a),
    "power_substitution_lost_factor": (Integral(p, 0, 1, (1 - p**a) ** (b - 1)), Beta(1 / a, b)),
    "digamma_duplication_lost_log": (2 * digamma(2 * a), digamma(a) + digamma((2 * a + 1) / 2) + log(2)),
    "sigmoid_of_log_odds_sign": (sigmoid(log(1 - p) - log(p)), p),
    "rank_one_leverage_sign": (
        quad(v, (Sigma + outer(v)).inv),
        quad(v, Sigma.inv) / (1 - quad(v, Sigma.inv)),
    ),
    "cross_covariance_missing_transpose": (Cov(A * v, B * v, normal(v, mu, Sigma)), A * Sigma * B),
    "tilted_gaussian_missing_inverse": (
        normal(v, mu, Lam.inv) * exp(h.T * v),
        exp(h.T * mu + quad(h, Lam.inv) / 2) * normal(v, mu + Lam * h, Lam.inv),
    ),
    "transposed_product_entry": (
        entry(A * B.T, i, j),
        Sum(k, 1, d, entry(A, i, k) * entry(B, k, j)),
        i >= 1,
        i <= d,
        j >= 1,
        j <= d,
    ),
    "gradient_determinant_lost_factor": (Derivative(A, det(A)), A.inv.T, Ne(det(A), 0)),
    "gradient_poisson_regression_sign": (
        Derivative(w, log(poisson(m, exp(w.T * v)))),
        (m + exp(w.T * v)) * v,
    ),
}
