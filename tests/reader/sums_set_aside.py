"""More sums and discrete expectations. They were kept apart at first, to measure the tactics."""

from sympy import (
    Abs,
    KroneckerDelta,
    Min,
    Product,
    Rational,
    Sum,
    binomial,
    exp,
    factorial,
    harmonic,
    log,
    oo,
    rf,
    sqrt,
)

from dpmath import notation as book
from tests.reader import sums_in_notation as laws
from tests.reader.sums_in_sympy import (
    N,
    a,
    b,
    beta_binomial,
    i,
    j,
    k,
    lam,
    n,
    p,
    poisson,
    r,
    t,
    tosses,
    x,
    y,
    z,
)

TRUE = {
    "odd squares": (Sum((2 * k - 1) ** 2, (k, 1, n)), n * (2 * n - 1) * (2 * n + 1) / 3),
    "k over powers of two": (Sum(k / 2**k, (k, 1, n)), 2 - (n + 2) / 2**n),
    "a difference of powers": ((x - y) * Sum(x**k * y ** (N - 1 - k), (k, 0, N - 1)), x**N - y**N),
    "roots that telescope": (Sum(1 / (sqrt(k) + sqrt(k + 1)), (k, 1, n)), sqrt(n + 1) - 1),
    "weighted harmonic numbers": (
        Sum(k * harmonic(k), (k, 1, n)),
        n * (n + 1) / 2 * harmonic(n + 1) - n * (n + 1) / 4,
    ),
    "central coefficients convolved": (
        Sum(binomial(2 * k, k) * binomial(2 * n - 2 * k, n - k), (k, 0, n)),
        4**n,
    ),
    "Banach's matches": (Sum(binomial(n + k, k) / 2**k, (k, 0, n)), 2**n),
    "an alternating row over k + 1": (Sum((-1) ** k * binomial(n, k) / (k + 1), (k, 0, n)), 1 / (n + 1)),
    "the third central binomial moment": (
        Sum((k - n * p) ** 3 * tosses, (k, 0, n)),
        n * p * (1 - p) * (1 - 2 * p),
        p < 1,
    ),
    "the Beta-binomial variance": (
        Sum((k - n * a / (a + b)) ** 2 * beta_binomial, (k, 0, n)),
        n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1)),
    ),
    "Pitman-Yor's clusters": (
        Sum(rf(a + p, k) / rf(a + 1, k), (k, 0, N - 1)),
        rf(a + p, N) / (p * rf(a + 1, N - 1)) - a / p,
    ),
    "cubes that nearly cancel": (
        Product((k**3 - 1) / (k**3 + 1), (k, 2, N)),
        2 * (N**2 + N + 1) / (3 * N * (N + 1)),
    ),
    "the mean of the logarithmic law": (
        Sum(-k * p**k / (k * log(1 - p)), (k, 1, oo)),
        -p / ((1 - p) * log(1 - p)),
        p < 1,
    ),
    "the Poisson cumulant function": (log(Sum(exp(t * k) * poisson, (k, 0, oo))), lam * (exp(t) - 1)),
    "trials until the rth head": (
        Sum(k * (k + 1) * binomial(k - 1, r - 1) * p**r * (1 - p) ** (k - r), (k, r, oo)),
        r * (r + 1) / p**2,
        p < 1,
    ),
    "a series of three neighbours": (Sum(1 / (k * (k + 1) * (k + 2)), (k, 1, oo)), Rational(1, 4)),
    "a series for 1": (Sum(k / factorial(k + 1), (k, 1, oo)), 1),
    "the lesser of two indices": (Sum(Min(i, j), (i, 1, n), (j, 1, n)), n * (n + 1) * (2 * n + 1) / 6),
    "a double delta": (
        Sum(KroneckerDelta(i, j) * z[i] * z[j], (i, 1, n), (j, 1, n)),
        Sum(z[i] ** 2, (i, 1, n)),
    ),
    "the variance of a Poisson square": (
        book.Var(book.k**2, laws.events),
        4 * laws.lam**3 + 6 * laws.lam**2 + laws.lam,
    ),
    "a coin tossed twice over": (
        book.Sum(
            book.j,
            book.m,
            book.n,
            book.binomial_pmf(book.j, book.n, laws.p) * book.binomial_pmf(book.m, book.j, laws.q),
        ),
        book.binomial_pmf(book.m, book.n, laws.p * laws.q),
        book.m <= book.n,
    ),
    "the mean of Pearson's statistic": (
        book.E(
            book.Sum(
                book.i,
                1,
                book.r,
                (laws.counts[book.i] - book.n * laws.shares[book.i]) ** 2 / (book.n * laws.shares[book.i]),
            ),
            laws.draws,
        ),
        book.r - 1,
        *laws.on_simplex,
        book.n >= 1,
    ),
}

FALSE = {
    "k times k! without the 1": (Sum(k * factorial(k), (k, 1, n)), factorial(n + 1)),
    "a row weighted by k, doubled": (Sum(k * binomial(n, k), (k, 0, n)), n * 2**n),
    "the exponential series from 1": (Sum(x**k / factorial(k), (k, 1, oo)), exp(x)),
    "the binomial series with the wrong sign": (
        Sum(rf(a, k) * x**k / factorial(k), (k, 0, oo)),
        (1 + x) ** -a,
        Abs(x) < 1,
    ),
    "the Beta-binomial mean of the tails": (Sum(k * beta_binomial, (k, 0, n)), n * b / (a + b)),
    "a harmonic sum one too long": (Sum(1 / (k + 1), (k, 0, n)), harmonic(n)),
    "the binomial variance without its tails": (book.Var(book.k, laws.heads), book.n * laws.p),
}
