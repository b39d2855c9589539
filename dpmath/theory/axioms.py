"""Axioms.

These are the only equations taken without proof. Each is a general fact that does not mention
the Dirichlet process, and each is still evaluated numerically.
"""

from dpmath.proof import Abbreviation, axiom, define
from dpmath.proof.terms import INFINITY, INTEGER, PARTITION, PI, REAL
from dpmath.proof.terms.constructors import (
    ForAll,
    Gamma,
    Integral,
    IntegralOverPositiveDefinite,
    IntegralOverSimplex,
    IntegralOverSpace,
    Product,
    Sum,
    SumOverCounts,
    SumOverPartitions,
    blocks,
    det,
    exp,
    factorial,
    function_sort,
    join,
    open_block,
    symbol,
    tr,
)
from dpmath.proof.terms.functions import Beta, multigamma
from dpmath.theory.symbols import (
    Lam,
    S,
    a,
    b,
    d,
    family,
    i,
    j,
    k,
    matrix,
    mu,
    n,
    nu,
    positive_definite,
    r,
    s,
    t,
    vector,
    x_new,
)

_f = symbol("f", function_sort([PARTITION], REAL))
_u, _v, _A, _M = vector("u"), vector("v"), positive_definite("A"), matrix("M")
_g, _a, _m = family("g"), family("a"), family("m", of=INTEGER)

quad = Abbreviation("quad", (_v, _M), _v.T * _M * _v, tex=r"#1^{\top} #2 #1")

beta_function = define("beta.function", Beta, title="The Beta function")
multivariate_gamma = define(
    "gamma.multivariate", multigamma, title="The multivariate Gamma function", text="It has $d$ factors."
)

gamma_integral = axiom(
    "axiom.gamma",
    Integral(t, 0, INFINITY, t ** (a - 1) * exp(-b * t)),
    Gamma(a) / b**a,
    title="The Gamma integral",
    text="Euler's integral for $\\Gamma$, with a rate $b$.",
)
beta_integral = axiom(
    "axiom.beta",
    Integral(t, 0, 1, t ** (a - 1) * (1 - t) ** (b - 1)),
    Beta(a, b),
    title="The Beta integral",
    text="The constant of the Beta density.",
)
dirichlet_integral = axiom(
    "axiom.dirichlet",
    IntegralOverSimplex(_g, r, Product(i, 1, r, _g[i] ** (_a[i] - 1))),
    Product(i, 1, r, Gamma(_a[i])) / Gamma(Sum(i, 1, r, _a[i])),
    given=[ForAll(i, 1, r, _a[i] > 0)],
    title="The Dirichlet integral",
    text="The Beta integral for $r$ positive weights that sum to 1.",
)
gaussian_integral = axiom(
    "axiom.gaussian",
    IntegralOverSpace(x_new, exp(-quad(x_new - mu, Lam) / 2)),
    (2 * PI) ** (d / 2) * det(Lam) ** (-1 / 2),
    title="The Gaussian integral",
    text="The constant of the normal density in $d$ dimensions.",
)
wishart_integral = axiom(
    "axiom.wishart",
    IntegralOverPositiveDefinite(Lam, det(Lam) ** ((nu - d - 1) / 2) * exp(-tr(S.inv * Lam) / 2)),
    2 ** (nu * d / 2) * det(S) ** (nu / 2) * multigamma(nu / 2, d),
    title="The Wishart integral",
    text="The Gamma integral for positive definite matrices.",
)
exponential_series = axiom(
    "axiom.exponential",
    Sum(k, 0, INFINITY, t**k / factorial(k)),
    exp(t),
    title="The exponential series",
    text="It converges for every real $t$.",
)
multinomial_theorem = axiom(
    "axiom.multinomial",
    SumOverCounts(_m, r, n, factorial(n) * Product(i, 1, r, _g[i] ** _m[i] / factorial(_m[i]))),
    Sum(i, 1, r, _g[i]) ** n,
    title="The multinomial theorem",
    text="The sum runs over all $r$ whole numbers, none negative, that add up to $n$.",
)
determinant_lemma = axiom(
    "axiom.determinant",
    det(_A + _u * _v.T),
    det(_A) * (1 + _v.T * _A.inv * _u),
    title="The matrix determinant lemma",
    text="How a determinant changes when a matrix of rank one is added.",
)
next_item = axiom(
    "axiom.next_item",
    SumOverPartitions(s, n + 1, _f(s)),
    SumOverPartitions(s, n, Sum(j, 1, blocks(s), _f(join(s, j))) + _f(open_block(s))),
    title="Partitions of one more item",
    text="Each partition of $n + 1$ items arises exactly once from a partition of the first $n$, "
    "when the last item joins one of its blocks or opens a new one.",
)
