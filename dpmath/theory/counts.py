"""Counts and coin tosses."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import INFINITY, INTEGER, Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Gamma,
    Integral,
    Product,
    Sum,
    cases,
    exp,
    factorial,
    integer,
    positive,
    real,
)
from dpmath.proof.terms.functions import AF, Beta
from dpmath.theory import model_adapters as models
from dpmath.theory.axioms import beta_integral, gamma_integral
from dpmath.theory.concentration import gamma_density
from dpmath.theory.dirichlet import beta_density, beta_moments
from dpmath.theory.rising import rising_gamma
from dpmath.theory.symbols import a, b, family, k, n

x, y = family("x", of=INTEGER), integer("y", at_least=0)
total = Sum(k, 1, n, x[k])

lam = positive("lam", r"\lambda")
poisson = Abbreviation(
    "poisson",
    (y, lam),
    lam**y * exp(-lam) / factorial(y),
    tex=r"\operatorname{Poisson}(#1; #2)",
    domain=[y >= 0, lam > 0],
)
poisson_law = define(
    "poisson.definition",
    poisson,
    title="The Poisson distribution",
    text=r"The chance of $y$ events, when they come independently and $\lambda$ are expected.",
    code={
        "dpmath.GammaPoisson.log_likelihood": lambda f, y, lam: math.exp(
            f(models.gamma_poisson(1, 1), [y], lam)[0]
        )
    },
)


def _over_rates(integrand: Term) -> Term:
    return Integral(lam, 0, INFINITY, integrand)


_counts = ForAll(k, 1, n, x[k] >= 0)
_joint = Product(k, 1, n, poisson(x[k], lam)) * gamma_density(lam, a, b)
_constant = b**a / (Gamma(a) * Product(k, 1, n, factorial(x[k])))
_kernel = lam ** (a + total - 1) * exp(-(b + n) * lam)


@result(
    "poisson.marginal",
    _over_rates(_joint),
    _constant * (Gamma(a + total) / (b + n) ** (a + total)),
    given=[_counts],
    title="The marginal likelihood of counts",
    code={"dpmath.GammaPoisson.log_marginal": lambda f, x, a, b: math.exp(f(models.gamma_poisson(a, b), x))},
)
def poisson_marginal(proof: Proof) -> None:
    """The probability of $n$ whole numbers $x_k$ that are counts with one unknown rate."""
    proof.step(
        _constant * _over_rates(_kernel),
        by=[poisson, gamma_density],
        why=r"The powers of $\lambda$ add, and so do the exponents. The other factors leave the integral.",
    )
    proof.qed(by=gamma_integral.at(a=a + total, b=b + n), why="This is the Gamma integral.")


@result(
    "poisson.posterior",
    _joint / _over_rates(_joint),
    gamma_density(lam, a + total, b + n),
    given=[_counts],
    title="The Gamma prior is conjugate to counts",
    code={
        "dpmath.GammaPoisson.posterior": lambda f, lam, x, a, b: models.rate_density(
            f(models.gamma_poisson(a, b), x), lam
        )
    },
)
def poisson_posterior(proof: Proof) -> None:
    """Add the events to the shape, and the number of counts to the rate."""
    proof.step(
        _constant * (_kernel / _over_rates(_joint)),
        by=[poisson, gamma_density],
        why=r"Above the line, collect the powers of $\lambda$ and the exponents.",
    )
    proof.step(
        (b + n) ** (a + total) / Gamma(a + total) * _kernel,
        by=poisson_marginal,
        why="Divide by the marginal likelihood. The factorials and the prior's constant cancel.",
    )
    proof.qed(by=gamma_density, why="That is a Gamma density, constant and all.")


@result(
    "poisson.predictive",
    _over_rates(poisson(y, lam) * gamma_density(lam, a, b)),
    AF(a, y) / factorial(y) * (b / (b + 1)) ** a * (1 / (b + 1)) ** y,
    title="The predictive law of a count",
    code={
        "dpmath.GammaPoisson.log_predictive": lambda f, y, a, b: math.exp(
            f(models.gamma_poisson(a, b), [y])[0]
        )
    },
)
def poisson_predictive(proof: Proof) -> None:
    """A negative binomial law. After some counts, put the posterior's shape and rate for $a$ and $b$."""
    constant = b**a / (Gamma(a) * factorial(y))
    proof.step(
        constant * _over_rates(lam ** (a + y - 1) * exp(-(b + 1) * lam)),
        by=[poisson, gamma_density],
        why=r"Collect the powers of $\lambda$ and the exponents.",
    )
    proof.step(
        constant * (Gamma(a + y) / (b + 1) ** (a + y)),
        by=gamma_integral.at(a=a + y, b=b + 1),
        why="This is the Gamma integral.",
    )
    proof.qed(by=rising_gamma, why="The two Gamma functions make a rising factorial.")


theta = real("theta", where=lambda theta: [theta > 0, theta < 1])


def _over_chances(integrand: Term) -> Term:
    return Integral(theta, 0, 1, integrand)


def _toss(outcome: Term) -> Term:
    return theta**outcome * (1 - theta) ** (1 - outcome)


_tosses = ForAll(k, 1, n, (x[k] >= 0) & (x[k] <= 1))
_tails = Sum(k, 1, n, 1 - x[k])
_tossed = Product(k, 1, n, _toss(x[k])) * beta_density(theta, a, b)
_powers = theta ** (a + total - 1) * (1 - theta) ** (b + _tails - 1)


@result(
    "bernoulli.marginal",
    _over_chances(_tossed),
    Beta(a + total, b + _tails) / Beta(a, b),
    given=[_tosses],
    title="The marginal likelihood of tosses",
    code={
        "dpmath.BetaBernoulli.log_marginal": lambda f, x, a, b: math.exp(f(models.beta_bernoulli(a, b), x))
    },
)
def bernoulli_marginal(proof: Proof) -> None:
    r"""The probability of $n$ outcomes, each 0 or 1, that share one unknown chance $\theta$ of a 1."""
    proof.step(
        _over_chances(_powers) / Beta(a, b),
        by=beta_density,
        why=r"Each 1 brings a factor $\theta$, and each 0 a factor $1 - \theta$.",
    )
    proof.qed(by=beta_integral.at(a=a + total, b=b + _tails), why="This is the Beta integral.")


@result(
    "bernoulli.posterior",
    _tossed / _over_chances(_tossed),
    beta_density(theta, a + total, b + _tails),
    given=[_tosses],
    title="The Beta prior is conjugate to tosses",
    code={
        "dpmath.BetaBernoulli.posterior": lambda f, theta, x, a, b: models.chance_density(
            f(models.beta_bernoulli(a, b), x), theta
        )
    },
)
def bernoulli_posterior(proof: Proof) -> None:
    """Each $x_k$ is 0 or 1. Add the ones to $a$ and the zeros to $b$."""
    proof.step(
        _powers / Beta(a, b) / _over_chances(_tossed),
        by=beta_density,
        why="Above the line, collect the powers.",
    )
    proof.step(
        _powers / Beta(a + total, b + _tails),
        by=bernoulli_marginal,
        why="Divide by the marginal likelihood. The prior's constant cancels.",
    )
    proof.qed(by=beta_density, why="That is a Beta density, constant and all.")


@result(
    "bernoulli.predictive",
    _over_chances(_toss(y) * beta_density(theta, a, b)),
    cases(Eq(y, 1), a, b) / (a + b),
    given=[y <= 1],
    title="The predictive law of a toss",
    code={
        "dpmath.BetaBernoulli.log_predictive": lambda f, y, a, b: math.exp(
            f(models.beta_bernoulli(a, b), [y])[0]
        )
    },
)
def bernoulli_predictive(proof: Proof) -> None:
    """The odds on a 1 are $a$ to $b$. After some tosses, put in the posterior's parameters."""
    proof.step(
        Beta(a + y, b + 1 - y) / Beta(a, b),
        by=beta_moments.at(p=y, q=1 - y),
        why="The toss shifts one parameter by 1.",
    )
    proof.qed(by=Beta, why=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$ in each of the two cases.")
