"""The named distributions, and expectations under them."""

from collections.abc import Callable

from dpmath.proof import Abbreviation, define
from dpmath.proof.terms import INFINITY, INTEGER, Apply, Symbol, Term, TermLike, as_term, expectations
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
    factorial,
    real,
)
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import binomial
from dpmath.theory.concentration import gamma_density
from dpmath.theory.counts import poisson
from dpmath.theory.dirichlet import beta_density, dirichlet
from dpmath.theory.gaussian import normal, wishart
from dpmath.theory.normal_wishart_predictive import student_t
from dpmath.theory.parametrisations import inverse_gamma, inverse_wishart
from dpmath.theory.symbols import a, family, i, k, n, r

p = real("p", where=lambda p: [p > 0, p < 1])
counts, shares = family("m", of=INTEGER), family("p")

binomial_pmf = Abbreviation(
    "binomial_pmf",
    (k, n, p),
    binomial(n, k) * p**k * (1 - p) ** (n - k),
    tex=r"\operatorname{Bin}(#1; #2, #3)",
    domain=[n >= 0, p > 0, p < 1],
)
negative_binomial = Abbreviation(
    "negative_binomial",
    (k, a, p),
    Gamma(a + k) / (Gamma(a) * factorial(k)) * p**a * (1 - p) ** k,
    tex=r"\operatorname{NB}(#1; #2, #3)",
    domain=[k >= 0, a > 0, p > 0, p < 1],
)
multinomial = Abbreviation(
    "multinomial",
    (counts, n, shares, r),
    factorial(n) * Product(i, 1, r, shares[i] ** counts[i] / factorial(counts[i])),
    tex=r"\operatorname{Mult}_{#4}(#1; #2, #3)",
    domain=[n >= 0, r >= 1, ForAll(i, 1, r, (shares[i] > 0) & (counts[i] >= 0))],
)

binomial_law = define(
    "binomial.pmf",
    binomial_pmf,
    title="The binomial distribution",
    text="The chance of $k$ heads in $n$ tosses, if each falls heads with chance $p$.",
)
negative_binomial_law = define(
    "negative_binomial.pmf",
    negative_binomial,
    title="The negative binomial distribution",
    text="The chance of $k$ tails before the $a$th head. The formula does not need $a$ to be whole.",
)
multinomial_law = define(
    "multinomial.pmf",
    multinomial,
    title="The multinomial distribution",
    text="The chance that $n$ draws put $m_i$ into cell $i$, if the $p_i$ sum to 1 and the $m_i$ to $n$.",
)

# How to integrate or sum a body over each law's values, given its variable and its parameters.
SUPPORTS: dict[Definition, Callable[..., Term]] = {
    normal: lambda body, x, *_: IntegralOverSpace(x, body),
    student_t: lambda body, x, *_: IntegralOverSpace(x, body),
    gamma_density: lambda body, x, *_: Integral(x, 0, INFINITY, body),
    inverse_gamma: lambda body, x, *_: Integral(x, 0, INFINITY, body),
    beta_density: lambda body, x, *_: Integral(x, 0, 1, body),
    dirichlet: lambda body, g, _, cells: IntegralOverSimplex(g, cells, body),
    wishart: lambda body, x, *_: IntegralOverPositiveDefinite(x, body),
    inverse_wishart: lambda body, x, *_: IntegralOverPositiveDefinite(x, body),
    poisson: lambda body, x, *_: Sum(x, 0, INFINITY, body),
    negative_binomial: lambda body, x, *_: Sum(x, 0, INFINITY, body),
    binomial_pmf: lambda body, x, trials, _: Sum(x, 0, trials, body),
    multinomial: lambda body, m, total, _, cells: SumOverCounts(m, cells, total, body),
}


def over_values_of(density: Term) -> expectations.Over:
    """What integrates or sums a term over the variable of a named density, which is its first argument."""
    if not isinstance(density, Apply) or density.definition not in SUPPORTS:
        names = ", ".join(law.name for law in SUPPORTS)
        raise TypeError(
            f"A named density is needed, such as gamma_density(u, a, b), not {density}. They are {names}"
        )
    variable, *parameters = density.args
    if not isinstance(variable, Symbol) or any(variable in each.free for each in parameters):
        raise TypeError(f"The first argument of {density} must be a symbol that its parameters do not use")
    return lambda body: SUPPORTS[density.definition](body, *density.args)


def E(value: TermLike, density: Term) -> Term:
    """The expectation of a number, a vector or a matrix, as the first argument of `density` varies.

    >>> from dpmath.notation import a, b, gamma_density, log, positive
    >>> u = positive("u")
    >>> E(log(u), gamma_density(u, a, b))
    E_{gamma_density(u, a, b)}[log(u)]
    """
    return expectations.expectation(over_values_of(density), density, as_term(value))


def Var(value: TermLike, density: Term) -> Term:
    """The variance of a number, or the covariance matrix of a vector, under `density`."""
    return expectations.covariance(over_values_of(density), density, as_term(value), as_term(value), "Var")


def Cov(first: TermLike, second: TermLike, density: Term) -> Term:
    """The covariance of two numbers, or of two vectors, under `density`."""
    return expectations.covariance(over_values_of(density), density, as_term(first), as_term(second))


def KL(density: Term, other: Term) -> Term:
    """The Kullback–Leibler divergence: the expectation of log(density / other) under `density`."""
    over = over_values_of(density)
    if isinstance(other, Apply) and other.definition in SUPPORTS and other.args[0] != density.args[0]:
        raise TypeError(f"Both densities must be of {density.args[0]}, but the second is of {other.args[0]}")
    return expectations.divergence(over, density, other)


def entropy(density: Term) -> Term:
    """The expectation of −log(density), in nats."""
    return expectations.entropy(over_values_of(density), density)
