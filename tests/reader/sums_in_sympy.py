"""Textbook sums, products and series as typed for SymPy: left side, right side, and any conditions."""

from sympy import (
    Abs,
    IndexedBase,
    KroneckerDelta,
    Ne,
    Product,
    Rational,
    Sum,
    beta,
    binomial,
    digamma,
    exp,
    factorial,
    ff,
    gamma,
    harmonic,
    log,
    oo,
    sqrt,
    symbols,
)

i, j, k = symbols("i j k", integer=True)
m, n = symbols("m n", integer=True, nonnegative=True)
r, N = symbols("r N", integer=True, positive=True)
x, y, t = symbols("x y t", real=True)
a, b, lam, mu, p, q = symbols("a b lambda mu p q", positive=True)
z = IndexedBase("z")

poisson = exp(-lam) * lam**k / factorial(k)
tosses = binomial(n, k) * p**k * (1 - p) ** (n - k)
waits = p * (1 - p) ** (k - 1)
beta_binomial = binomial(n, k) * beta(k + a, n - k + b) / beta(a, b)

TRUE = {
    "fourth powers": (Sum(k**4, (k, 1, n)), n * (n + 1) * (2 * n + 1) * (3 * n**2 + 3 * n - 1) / 30),
    "an arithmetic progression": (Sum(x + k * y, (k, 0, n - 1)), n * (2 * x + (n - 1) * y) / 2),
    "an arithmetico-geometric sum": (
        Sum(k * x**k, (k, 1, n)),
        x * (1 - (n + 1) * x**n + n * x ** (n + 1)) / (1 - x) ** 2,
        Ne(x, 1),
    ),
    "a geometric sum from m": (Sum(x**k, (k, m, n)), (x**m - x ** (n + 1)) / (1 - x), Ne(x, 1), m <= n),
    "alternating squares": (Sum((-1) ** (k - 1) * k**2, (k, 1, n)), (-1) ** (n - 1) * n * (n + 1) / 2),
    "odd neighbours": (Sum(1 / (4 * k**2 - 1), (k, 1, n)), n / (2 * n + 1)),
    "three neighbours": (
        Sum(1 / (k * (k + 1) * (k + 2)), (k, 1, n)),
        Rational(1, 4) - 1 / (2 * (n + 1) * (n + 2)),
    ),
    "k over the next factorial": (Sum(k / factorial(k + 1), (k, 1, n)), 1 - 1 / factorial(n + 1)),
    "a sum of harmonic numbers": (Sum(harmonic(k), (k, 1, n)), (n + 1) * harmonic(n) - n),
    "collecting coupons": (Sum(N / (N - k), (k, 0, N - 1)), N * harmonic(N)),
    "new tables": (Sum(a / (a + k - 1), (k, 1, n)), a * (digamma(a + n) - digamma(a))),
    "the second binomial moment": (Sum(k**2 * tosses, (k, 0, n)), n * p * (1 - p) + (n * p) ** 2, p < 1),
    "the binomial mean from 1": (Sum(k * tosses, (k, 1, n)), n * p, p < 1),
    "at least one head": (Sum(tosses, (k, 1, n)), 1 - (1 - p) ** n, p < 1),
    "a slope of the binomial theorem": (
        Sum(k * binomial(N, k) * x ** (k - 1), (k, 1, N)),
        N * (1 + x) ** (N - 1),
    ),
    "Vandermonde's convolution": (Sum(binomial(m, k) * binomial(n, r - k), (k, 0, r)), binomial(m + n, r)),
    "a convolution of the tops": (
        Sum(binomial(k, m) * binomial(n - k, r), (k, m, n - r)),
        binomial(n + 1, m + r + 1),
        m + r <= n,
    ),
    "squares of a row": (Sum(binomial(n, k) ** 2, (k, 0, n)), binomial(2 * n, n)),
    "parallel summation": (Sum(binomial(m + k, k), (k, 0, n)), binomial(m + n + 1, n)),
    "subsets of subsets": (
        Sum(binomial(n, k) * binomial(k, m), (k, m, n)),
        2 ** (n - m) * binomial(n, m),
        m <= n,
    ),
    "a harmonic number from a row": (Sum((-1) ** (k - 1) * binomial(n, k) / k, (k, 1, n)), harmonic(n)),
    "the Beta-binomial mean": (Sum(k * beta_binomial, (k, 0, n)), n * a / (a + b)),
    "the hypergeometric mean": (
        Sum(k * binomial(m, k) * binomial(n, r - k) / binomial(m + n, r), (k, 0, r)),
        r * m / (m + n),
        r <= m + n,
    ),
    "odd numbers multiplied": (Product(2 * k - 1, (k, 1, n)), factorial(2 * n) / (2**n * factorial(n))),
    "no birthday shared": (
        Product(1 - k / N, (k, 0, n - 1)),
        factorial(N) / (N**n * factorial(N - n)),
        n <= N,
    ),
    "the geometric series": (Sum(x**k, (k, 0, oo)), 1 / (1 - x), Abs(x) < 1),
    "squares times powers": (Sum(k**2 * x**k, (k, 1, oo)), x * (1 + x) / (1 - x) ** 3, Abs(x) < 1),
    "the geometric variance": (Sum((k - 1 / p) ** 2 * waits, (k, 1, oo)), (1 - p) / p**2, p < 1),
    "the geometric tail": (Sum(waits, (k, n + 1, oo)), (1 - p) ** n, p < 1),
    "the geometric generating function": (
        Sum(q**k * waits, (k, 1, oo)),
        p * q / (1 - (1 - p) * q),
        p < 1,
        q < 1,
    ),
    "the third Poisson moment": (Sum(k**3 * poisson, (k, 0, oo)), lam**3 + 3 * lam**2 + lam),
    "Poisson factorial moments": (Sum(ff(k, m) * poisson, (k, 0, oo)), lam**m),
    "a Poisson count that is not 0": (
        Sum(k * poisson / (1 - exp(-lam)), (k, 1, oo)),
        lam / (1 - exp(-lam)),
    ),
    "the negative binomial series": (
        Sum(binomial(k + r - 1, k) * x**k, (k, 0, oo)),
        (1 - x) ** -r,
        Abs(x) < 1,
    ),
    "Newton's square root": (Sum(binomial(Rational(1, 2), k) * x**k, (k, 0, oo)), sqrt(1 + x), Abs(x) < 1),
    "Mercator's series": (Sum((-1) ** (k + 1) * x**k / k, (k, 1, oo)), log(1 + x), Abs(x) < 1),
    "a series by partial fractions": (
        Sum(p**k / (k * (k + 1)), (k, 1, oo)),
        1 + (1 - p) * log(1 - p) / p,
        p < 1,
    ),
    "the Yule-Simon law has mass 1": (Sum(a * beta(k, a + 1), (k, 1, oo)), 1),
    "a delta sifts": (Sum(KroneckerDelta(k, r) * z[k], (k, 1, N)), z[r], r <= N),
    "pairs in a triangle": (Sum(i + j, (j, 1, i), (i, 1, n)), n * (n + 1) ** 2 / 2),
}

FALSE = {
    "cubes without the square": (Sum(k**3, (k, 1, n)), n * (n + 1) ** 2 / 4),
    "a geometric sum one short": (Sum(x**k, (k, 0, n)), (1 - x**n) / (1 - x), Ne(x, 1)),
    "the geometric series from 1": (Sum(x**k, (k, 1, oo)), 1 / (1 - x), Abs(x) < 1),
    "the geometric series beyond its radius": (Sum(x**k, (k, 0, oo)), 1 / (1 - x), Ne(x, 1)),
    "the second Poisson moment as its variance": (Sum(k**2 * poisson, (k, 0, oo)), lam**2),
    "the hockey stick one row up": (Sum(binomial(k, m), (k, m, n)), binomial(n, m + 1), m <= n),
    "an alternating row that may be the first": (Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0),
    "failures counted as trials": (Sum(k * waits, (k, 1, oo)), (1 - p) / p, p < 1),
    "the logarithmic series without its sign": (Sum(x**k / k, (k, 1, oo)), log(1 - x), Abs(x) < 1),
    "a rising factorial one too long": (Product(a + k, (k, 0, n)), gamma(a + n) / gamma(a)),
}
