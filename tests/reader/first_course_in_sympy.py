"""Identities from a first course in Bayesian learning, in SymPy. Its labels are model-labelled.

Each entry is a left side, a right side and any conditions. A false one is a true one with one slip.
"""

import sympy as sp
from sympy import (
    BlockMatrix,
    Derivative,
    Determinant,
    Identity,
    IndexedBase,
    Integral,
    KroneckerDelta,
    MatrixSymbol,
    Ne,
    Rational,
    Sum,
    Trace,
    ZeroMatrix,
    beta,
    binomial,
    exp,
    factorial,
    gamma,
    log,
    oo,
    pi,
    polygamma,
    sqrt,
    stats,
)
from sympy.stats import Covariance, Expectation, Variance, density

a, b, alpha, lam, theta, sigma, tau, nu, p, q, u = sp.symbols(
    "a b alpha lambda theta sigma tau nu p q u", positive=True
)
x, y, t, mu, m0 = sp.symbols("x y t mu m0", real=True)
n, m, s = sp.symbols("n m s", integer=True, nonnegative=True)
N, K, d, e = sp.symbols("N K d e", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
A, B, X = (MatrixSymbol(name, d, d) for name in "ABX")
U, V, D = MatrixSymbol("U", d, e), MatrixSymbol("V", e, d), MatrixSymbol("D", e, e)
v, w = MatrixSymbol("v", d, 1), MatrixSymbol("w", d, 1)
Phi, targets = MatrixSymbol("Phi", N, d), MatrixSymbol("targets", N, 1)
xs, resp, means = (IndexedBase(name, real=True) for name in ("xs", "r", "means"))
half = Rational(1, 2)


def gauss(value, mean, variance):
    return exp(-((value - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def gamma_pdf(value, shape, rate):
    return rate**shape / gamma(shape) * value ** (shape - 1) * exp(-rate * value)


def beta_pdf(value, first, second):
    return value ** (first - 1) * (1 - value) ** (second - 1) / beta(first, second)


def poisson_pmf(count, rate):
    return rate**count * exp(-rate) / factorial(count)


def binomial_pmf(count, trials, chance):
    return binomial(trials, count) * chance**count * (1 - chance) ** (trials - count)


def sigmoid(value):
    return 1 / (1 + exp(-value))


def invertible(*matrices):
    return [Ne(Determinant(each), 0) for each in matrices]


normal_rv, other_rv = stats.Normal("Z", mu, sigma), stats.Normal("W", m0, tau)
gamma_rv, beta_rv, poisson_rv = stats.Gamma("G", a, theta), stats.Beta("P", a, b), stats.Poisson("Y", lam)
block, schur = BlockMatrix([[A, U], [V, D]]), A - U * D.I * V

TRUE = {
    "normal_absolute_deviation": (
        Integral(sp.Abs(x - mu) * gauss(x, mu, sigma**2), (x, -oo, oo)),
        sigma * sqrt(2 / pi),
    ),
    "normal_cross_entropy": (
        -Integral(gauss(x, mu, a) * log(gauss(x, m0, b)), (x, -oo, oo)),
        log(2 * pi * b) / 2 + (a + (mu - m0) ** 2) / (2 * b),
    ),
    "gamma_power_moment": (Expectation(gamma_rv**n), theta**n * gamma(a + n) / gamma(a)),
    "gamma_log_variance": (Variance(log(gamma_rv)), polygamma(1, a)),
    "beta_mixed_moment": (Expectation(beta_rv * (1 - beta_rv)), a * b / ((a + b) * (a + b + 1))),
    "student_second_moment": (
        Integral(x**2 * density(stats.StudentT("T", nu))(x), (x, -oo, oo)),
        nu / (nu - 2),
        nu > 2,
    ),
    "poisson_mgf": (Expectation(exp(t * poisson_rv)), exp(lam * (exp(t) - 1))),
    "binomial_variance_written_out": (
        Sum((k - n * p) ** 2 * binomial_pmf(k, n, p), (k, 0, n)),
        n * p * (1 - p),
        p < 1,
    ),
    "geometric_entropy": (
        -Sum(p * (1 - p) ** k * log(p * (1 - p) ** k), (k, 0, oo)),
        -log(p) - (1 - p) * log(1 - p) / p,
        p < 1,
    ),
    "trinomial_marginal": (
        Sum(
            factorial(n)
            / (factorial(m) * factorial(k) * factorial(n - m - k))
            * p**m
            * q**k
            * (1 - p - q) ** (n - m - k),
            (k, 0, n - m),
        ),
        binomial_pmf(m, n, p),
        m <= n,
        p + q < 1,
    ),
    "beta_posterior_mean": (
        Integral(x * x**m * (1 - x) ** (n - m) * beta_pdf(x, a, b), (x, 0, 1))
        / Integral(x**m * (1 - x) ** (n - m) * beta_pdf(x, a, b), (x, 0, 1)),
        (a + m) / (a + b + n),
        m <= n,
    ),
    "gamma_rate_evidence": (
        Integral(gamma_pdf(u, alpha, lam) * gamma_pdf(lam, a, b), (lam, 0, oo)),
        b**a * u ** (alpha - 1) / (beta(alpha, a) * (u + b) ** (alpha + a)),
    ),
    "uniform_pareto_evidence": (
        Integral(theta ** (-n) * a * b**a / theta ** (a + 1), (theta, u, oo)),
        a * b**a / ((a + n) * u ** (a + n)),
        u >= b,
    ),
    "normal_mean_posterior": (
        gauss(x, mu, 1 / tau) * gauss(mu, m0, 1 / lam) / gauss(x, m0, 1 / tau + 1 / lam),
        gauss(mu, (tau * x + lam * m0) / (tau + lam), 1 / (tau + lam)),
    ),
    "parallel_summation": (Sum(binomial(m + k, k), (k, 0, n)), binomial(m + n + 1, n)),
    "beta_binomial_mean": (
        Sum(k * binomial(n, k) * beta(a + k, b + n - k) / beta(a, b), (k, 0, n)),
        n * a / (a + b),
    ),
    "alternating_beta_sum": (Sum((-1) ** k * binomial(n, k) / (a + k), (k, 0, n)), beta(a, n + 1)),
    "shifted_exponential_series": (Sum(lam**k / factorial(k + 1), (k, 0, oo)), (exp(lam) - 1) / lam),
    "stationary_variance_series": (
        Sum(sigma**2 * t ** (2 * k), (k, 0, oo)),
        sigma**2 / (1 - t**2),
        t > -1,
        t < 1,
    ),
    "newton_binomial_series": (Sum(binomial(a, k) * q**k, (k, 0, oo)), (1 + q) ** a, q < 1),
    "lognormal_normalised": (Integral(gauss(log(u), mu, sigma**2) / u, (u, 0, oo)), 1),
    "gamma_convolution": (
        Integral(gamma_pdf(x, a, lam) * gamma_pdf(u - x, b, lam), (x, 0, u)),
        gamma_pdf(u, a + b, lam),
    ),
    "symmetric_beta": (beta(a, a), 2 ** (1 - 2 * a) * beta(a, half)),
    "negative_binomial_coefficient": (gamma(a + n) / (gamma(a) * factorial(n)), (-1) ** n * binomial(-a, n)),
    "softmax_sums_to_one": (Sum(exp(xs[k]) / Sum(exp(xs[j]), (j, 1, K)), (k, 1, K)), 1),
    "jaakkola_jordan_form": (log(sigmoid(x)), x / 2 - log(exp(x / 2) + exp(-x / 2))),
    "sherman_morrison": (
        (A + v * w.T).I,
        A.I - A.I * v * (Identity(1) + w.T * A.I * v).I * w.T * A.I,
        *invertible(A, A + v * w.T),
    ),
    "determinant_lemma": (
        Determinant(A + U * V),
        Determinant(A) * Determinant(Identity(e) + V * A.I * U),
        *invertible(A),
    ),
    "block_udl": (
        block,
        BlockMatrix([[Identity(d), U * D.I], [ZeroMatrix(e, d), Identity(e)]])
        * BlockMatrix([[schur, ZeroMatrix(d, e)], [ZeroMatrix(e, d), D]])
        * BlockMatrix([[Identity(d), ZeroMatrix(d, e)], [D.I * V, Identity(e)]]),
        *invertible(D),
    ),
    "symmetric_block_determinant": (
        Determinant(BlockMatrix([[A, B], [B, A]])),
        Determinant(A + B) * Determinant(A - B),
    ),
    "residual_maker_idempotent": (
        (Identity(N) - Phi * (Phi.T * Phi).I * Phi.T) ** 2,
        Identity(N) - Phi * (Phi.T * Phi).I * Phi.T,
        *invertible(Phi.T * Phi),
    ),
    "ridge_shrinks_least_squares": (
        (Phi.T * Phi + lam * Identity(d)).I * Phi.T * targets,
        (Identity(d) + lam * (Phi.T * Phi).I).I * (Phi.T * Phi).I * Phi.T * targets,
        *invertible(Phi.T * Phi),
    ),
    "covariance_of_sum_and_difference": (
        Covariance(normal_rv + other_rv, normal_rv - other_rv),
        sigma**2 - tau**2,
    ),
    "trace_inner_product": (Trace(A.T * B), Sum(A[i, j] * B[i, j], (i, 0, d - 1), (j, 0, d - 1))),
    "squared_norm_by_entries": (Trace((v - w).T * (v - w)), Sum((v[i, 0] - w[i, 0]) ** 2, (i, 0, d - 1))),
    "expected_log_weights": (
        Sum(resp[i, k] * log(exp(means[k]) / a), (k, 1, K), (i, 1, N)),
        Sum((means[k] - log(a)) * Sum(resp[i, k], (i, 1, N)), (k, 1, K)),
    ),
    "gradient_least_squares": (
        Derivative((targets - Phi * w).T * (targets - Phi * w), w),
        2 * Phi.T * Phi * w - 2 * Phi.T * targets,
    ),
    "gradient_trace_sandwich": (Derivative(Trace(A * X * B), X), A.T * B.T),
    "softmax_jacobian": (
        Derivative(exp(xs[i]) / Sum(exp(xs[k]), (k, 1, K)), xs[j]),
        exp(xs[i])
        / Sum(exp(xs[k]), (k, 1, K))
        * (KroneckerDelta(i, j) - exp(xs[j]) / Sum(exp(xs[k]), (k, 1, K))),
        i >= 1,
        i <= K,
        j >= 1,
        j <= K,
    ),
    "normal_score_in_sigma": (
        Derivative(Sum(log(gauss(xs[i], mu, sigma**2)), (i, 1, N)), sigma),
        -N / sigma + Sum((xs[i] - mu) ** 2, (i, 1, N)) / sigma**3,
    ),
}

FALSE = {
    "normal_fourth_central_lost_three": (Expectation((normal_rv - mu) ** 4), sigma**4),
    "gamma_laplace_rate_for_scale": (Expectation(exp(-u * gamma_rv)), (1 + u / theta) ** (-a)),
    "beta_second_moment_off_by_one": (
        Integral(x**2 * beta_pdf(x, a, b), (x, 0, 1)),
        a**2 / ((a + b) * (a + b + 1)),
    ),
    "exponential_entropy_sign": (
        -Integral(lam * exp(-lam * u) * log(lam * exp(-lam * u)), (u, 0, oo)),
        1 + log(lam),
    ),
    "gamma_mgf_missing_condition": (
        Integral(exp(t * u) * gamma_pdf(u, a, b), (u, 0, oo)),
        (b / (b - t)) ** a,
    ),
    "poisson_exposure_lost_factor": (
        Integral(poisson_pmf(m, lam * tau) * gamma_pdf(lam, a, b), (lam, 0, oo)),
        gamma(a + m) / (gamma(a) * factorial(m)) * b**a / (b + tau) ** (a + m),
    ),
    "precision_evidence_lost_half": (
        Integral(tau ** (N / 2) * exp(-tau * u / 2) * gamma_pdf(tau, a, b), (tau, 0, oo)),
        b**a * gamma(a + N / 2) / (gamma(a) * (b + u) ** (a + N / 2)),
    ),
    "weighted_squares_off_by_one": (Sum(k * binomial(N, k) ** 2, (k, 0, N)), N * binomial(2 * N, N - 1)),
    "binomial_theorem_starts_late": (Sum(binomial(N, k) * a**k * b ** (N - k), (k, 1, N)), (a + b) ** N),
    "geometric_from_one_lost_factor": (Sum(exp(-lam * k), (k, 1, oo)), 1 / (1 - exp(-lam))),
    "laplace_variance_lost_two": (
        Integral((x - mu) ** 2 * exp(-sp.Abs(x - mu) / b) / (2 * b), (x, -oo, oo)),
        b**2,
    ),
    "beta_recurrence_wrong_argument": (beta(a, b + 1), a / (a + b) * beta(a, b)),
    "logistic_loss_sign": (-y * log(sigmoid(x)) - (1 - y) * log(1 - sigmoid(x)), log(1 + exp(x)) + x * y),
    "block_inverse_sign": (
        sp.Inverse(block),
        BlockMatrix([[schur.I, -schur.I * U * D.I], [-D.I * V * schur.I, D.I - D.I * V * schur.I * U * D.I]]),
        *invertible(D, schur),
    ),
    "inverse_of_congruence_missing_transpose": ((A * B * A.T).I, A.I * B.I * A.I, *invertible(A, B)),
    "variance_of_difference_sign": (Variance(normal_rv - other_rv), sigma**2 - tau**2),
    "trace_by_entries_off_by_one": (Trace(U * V), Sum(U[i, j] * V[j, i], (j, 0, e - 1), (i, 1, d - 1))),
    "weighted_scatter_sign": (
        Sum(resp[i, k] * (xs[i] - means[k]) ** 2, (i, 1, N)),
        Sum(resp[i, k] * xs[i] ** 2, (i, 1, N))
        + 2 * means[k] * Sum(resp[i, k] * xs[i], (i, 1, N))
        + means[k] ** 2 * Sum(resp[i, k], (i, 1, N)),
    ),
    "gradient_log_det_gram_lost_two": (
        Derivative(log(Determinant(Phi.T * Phi)), Phi),
        Phi * (Phi.T * Phi).I,
        *invertible(Phi.T * Phi),
    ),
    "gradient_in_one_entry_missing_transpose": (
        Derivative(Trace(A * X), X[i, j]),
        A[i, j],
        i >= 0,
        i < d,
        j >= 0,
        j < d,
    ),
}
