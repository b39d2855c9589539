"""The book's symbols, and constructors for formulas of your own.

Each symbol brings its conditions wherever it is free:

================  ==========================================================
``i, j, k``       integers
``n, m``          integers, at least 0
``c, r, d``       integers, at least 1
``t``             a real number
``alpha, a, b``   positive numbers, and so is ``beta``
``eta``           a number strictly between 0 and 1
``nu``            a number above d − 1
``x``             vectors ``x[k]`` with d entries; ``x_new`` is a single one
``xbar``          the mean of ``x[1]`` to ``x[n]``, which needs n ≥ 1
``mu, mu0``       vectors
``Lam, S``        symmetric positive definite d × d matrices, and so is ``Sigma``
``s``             a partition
================  ==========================================================

Multiply matrices with ``*`` or ``@``, and write ``A.T``, ``A.inv``, ``det(A)`` and ``tr(A)``.
``A[i, j]`` and ``v[i]`` are entries, from 1. ``block([[A, B], [C, D]])`` joins matrices or numbers.
``normal(x, mu, Lam.inv)`` takes a covariance. ``mu_c``, ``S_q``, ``S_b`` and ``G0`` are as in the book.

Examples
--------
>>> import dpmath as dp
>>> from dpmath.notation import Lam, Sum, k, mu, n, quad, x, xbar
>>> about_mean = Sum(k, 1, n, quad(x[k] - xbar, Lam)) + n * quad(xbar - mu, Lam)
>>> dp.check(Sum(k, 1, n, quad(x[k] - mu, Lam)), about_mean).status
'proved'
"""

from dpmath.proof.terms import INFINITY as oo
from dpmath.proof.terms import PI as pi
from dpmath.proof.terms.constructors import (
    Always,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverPositiveDefinite,
    IntegralOverSimplex,
    IntegralOverSpace,
    Lambda,
    Ne,
    Product,
    Sum,
    SumOverCounts,
    SumOverPartitions,
    block,
    blocks,
    cases,
    converges,
    det,
    digamma,
    empty,
    exp,
    factorial,
    identity,
    indicator,
    integer,
    is_positive_definite,
    items,
    join,
    label,
    log,
    open_block,
    positive,
    real,
    size,
    sqrt,
    tr,
    zeros,
)
from dpmath.proof.terms.functions import AF, Beta, binomial, falling, multigamma
from dpmath.proof.terms.members import Derivative
from dpmath.theory.axioms import quad
from dpmath.theory.bell import bell
from dpmath.theory.concentration import gamma_density
from dpmath.theory.counts import poisson
from dpmath.theory.dirichlet import beta_density, dirichlet
from dpmath.theory.ewens import crp
from dpmath.theory.gaussian import normal, outer, wishart, xbar
from dpmath.theory.laws import KL, Cov, E, Var, binomial_pmf, entropy, multinomial, negative_binomial
from dpmath.theory.normal_wishart import G0, S_q, mu_c
from dpmath.theory.normal_wishart_predictive import S_b, student_t
from dpmath.theory.parametrisations import inverse_gamma, inverse_wishart
from dpmath.theory.stirling import stirling1, stirling2
from dpmath.theory.symbols import (
    Lam,
    S,
    Sigma,
    a,
    alpha,
    b,
    beta,
    c,
    d,
    eta,
    family,
    i,
    j,
    k,
    m,
    matrix,
    mu,
    mu0,
    n,
    nu,
    partition,
    positive_definite,
    r,
    s,
    t,
    vector,
    vectors,
    x,
    x_new,
)

__all__ = [
    "AF",
    "G0",
    "KL",
    "Always",
    "Beta",
    "Cov",
    "Derivative",
    "E",
    "Eq",
    "ForAll",
    "Gamma",
    "Integral",
    "IntegralOverPositiveDefinite",
    "IntegralOverSimplex",
    "IntegralOverSpace",
    "Lam",
    "Lambda",
    "Ne",
    "Product",
    "S",
    "S_b",
    "S_q",
    "Sigma",
    "Sum",
    "SumOverCounts",
    "SumOverPartitions",
    "Var",
    "a",
    "alpha",
    "b",
    "bell",
    "beta",
    "beta_density",
    "binomial",
    "binomial_pmf",
    "block",
    "blocks",
    "c",
    "cases",
    "converges",
    "crp",
    "d",
    "det",
    "digamma",
    "dirichlet",
    "empty",
    "entropy",
    "eta",
    "exp",
    "factorial",
    "falling",
    "family",
    "gamma_density",
    "i",
    "identity",
    "indicator",
    "integer",
    "inverse_gamma",
    "inverse_wishart",
    "is_positive_definite",
    "items",
    "j",
    "join",
    "k",
    "label",
    "log",
    "m",
    "matrix",
    "mu",
    "mu0",
    "mu_c",
    "multigamma",
    "multinomial",
    "n",
    "negative_binomial",
    "normal",
    "nu",
    "oo",
    "open_block",
    "outer",
    "partition",
    "pi",
    "poisson",
    "positive",
    "positive_definite",
    "quad",
    "r",
    "real",
    "s",
    "size",
    "sqrt",
    "stirling1",
    "stirling2",
    "student_t",
    "t",
    "tr",
    "vector",
    "vectors",
    "wishart",
    "x",
    "x_new",
    "xbar",
    "zeros",
]
